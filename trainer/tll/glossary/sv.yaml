format_version: 1
language: Swedish
compounds: true
terms:
  bearing: lager*, lagr*, kullager*, rullager*, lgr
  outer race: ytterring*, ytterban*
  inner race: innerring*, innerban*
  bearing cage: rullhållar*, kulhållar*, hållarskad*, hållarfrekvens*
  rolling element: rullkropp*, rullelement*
  drive end: ds, drivsid*
  non drive end: fs, frisid*, förarsid*
  envelope: envelop*, stötpuls*
  spalling: skalning*, flagning*, gropbildning*
  sensor: givar*, giv, sensor*, vibrationsgivar*, lägesgivar*, fotocell*, lastcell*, nivåvakt*, flödesvakt*, tryckvakt*, varvtalsvakt*, sond*, elektrod*, gränsläge*, detektor*
  accelerometer: accelerometer*, accelerometr*
  transmitter: transmitter*, transmittr*
  flow meter: flödesmätar*
  cable: kabel*, kabl*, sladd*
  connector: kontakt, kontakten, kontakter, kontaktdon*, plint*, anslutning*
  loose connector: glappkontakt*
  junction box: kopplingslåd*, kopplingsbox*, kopplingsdos*
  signal: signal*
  reading: mätvärd*, mätning*
  valve: ventil*, spjäll*, vridspjäll*, vent, reglervent
  control valve: reglerventil*, styrventil*
  positioner: lägesställar*, lägesregulator*
  actuator: ställdon*, manöverdon*
  stem: spindel*, spindl*
  packing: packbox*
  sticking: kärv*, fastn*, hakar, hänger sig, trög*, hackar, ryckig*, nyper, hängt sig, häng, rycker, hakat, klibb*
  oscillating: sväng*, pendl*, oscill*, självsväng*
  hysteresis: hysteres*
  pump: pump*
  motor: motor*
  fan: fläkt*, ventilator*, ventilation*
  gearbox: växel*, växl*
  roll: vals*, torkcylind*
  coupling: koppling*
  belt: rem, remmen, remmar, remmarna, kilrem*, drivrem*
  filter: filter*, filtr*
  seal: tätning*, packning*
  oil: olja, olje*, oljan
  impeller: pumphjul*, fläkthjul*
  bolt: bult*, skruv*
  pipe: rör, röret, slang*, ledning*, fläns*, rörböj*
  light: belysning*, lamp*, lysrör*
  unbalance: obalans*
  misalignment: uppriktningsfel*, snedställ*, feluppriktad
  vibration: vibration*, vibrer*
  noise: oljud*, missljud*, buller*, väsnas, skramlar, tjuter, låter, ljud*, gnissl*, brummar, rassl*, skrap*
  temperature: temperatur*
  hot: varm, varmt, varmgång*, het
  low: låg, låga, lågt
  high: hög, höga, högt, förhöjd*, förhöjt
  rising: ökar, ökande, stiger, stigande
  levels: nivå*
  play: glapp*
  leaking: läck*
  damaged: skad*
  broken: trasig*, sönder, defekt*, avsliten, avslitet, brott*, haveri*, havererat, död, ur funktion
  fault: fel, felet, felaktig*, problem*, avvikel*, anmärkning*, anm
  worn: sliten, slitet, slitna, slitage*
  loose: lös, löst, lösa, lossnat
  ok: okej, bra, fint, fin, fina, felfri*, hel, helt ok, som den ska, som det ska, tyst, stämmer, rätt, tät, tätt, lugnt, mjukt, låter bra, låter fint, inom tolerans, mår bra, går fint, går bra, utan problem, grönt, frisk*, korrekt*, visar rätt
  normal: normal*
  no fault found: ua, u.a, utan anmärkning, utan anm, inget att anmärka, inget onormalt, inget konstigt, inget fel, inga fel, inga problem, inget att göra, ingen åtg, inga konstigheter, hittade inget, inget att rapportera, ingenting att rapportera, inga anmärkningar, inga avvikelser, inget avvikande, inget särskilt, inget märkbart, hittar inget, inget hittat, ingen fara, inget att notera
  false alarm: falsklarm*, falskt larm, fellarm*, falskalarm*
  alarm: larm*
  not: inte, ej, icke
  "no": inget, ingen, inga, ingenting
  without: utan
  found: hittat*, hittad*, funnet, funna, upptäck*, konstater*, noter*, påträff*
  shows: visar, syns, indiker*, tyder
  suspected: misstänk*, trolig*
  checked: kontrollerad*, kontrollerat*, kollat, kollad*, inspekterad*, inspekterat, undersökt*, uppmätt
  check: kontrollera, kolla, kontroll, undersök
  monitor: bevak*, håll koll, hålls under uppsikt, följ upp, följs, följer, avvakta*
  replaced: bytt, bytt*, utbytt*, byttes, bytte, ersatt*, ersatte, utbytta, skiftat, skiftad, satt dit, satte dit, isatt*, ilagd, satt i
  replace: byt, byta, ersätt
  to be replaced: bytas, bytes, byts, ersättas, ska bytas, skall bytas, bör bytas
  replacement: byte*, utbyte*
  repaired: lagad*, lagat, reparerad*, reparerat*, åtgärdad*, åtgärdat*, fixad*, fixat, skarvad*, skarvat, färdig*, lödd, lött, omlödd, svetsat, svetsad*, tätat, tätad, ordnat, avhjälpt, ompackad, omdragen, dragen, packat om
  repair: laga, lagas, reparera, repareras, reparation*, åtgärda, åtgärdas
  action: åtgärd, åtgärder
  overhauled: renoverad*, renoverat*, servad*
  overhaul: renovera, renoveras, renovering*, översyn*
  installed: monterad*, monterat*, installerad*, installerat*, ditsatt*
  tightened: åtdragen, åtdraget, åtdragna, efterdrag*, fastsatt, spänd*, drog åt, dragit åt, skruvat fast, skruvad, fastskruvad, skruvade fast, satte fast, fäst, spände, drog
  adjusted: justerad*, justerat*, uppriktad*, balanserad*, riktat, justerade, inställd, trimmad, trimmat, injusterad, injusterat, nollad, nollat
  adjust: justera, justeras
  calibrated: kalibrerad*, kalibrerat*, omkalibrerad*
  calibrate: kalibrera, kalibreras
  cleaned: rengjord*, rengjort*, rensad*, rensat, städat, spolat, rengjorde, rensade, tvättat, tvättad, blåst ren, urblåst, renblåst
  clean: rengör*, rensa, städa
  greased: smort*, smord*, smorde, eftersmort, fettat
  grease: smörj*, fett, fettet
  completed: klar, klart, klara, utförd*, utfört*, genomförd*, genomfört*, gjort, avslutad*
  work order: ao, arbetsorder*, felanmäl*
  written: skriven, skrivet, skrivit, skapad, lagd, upplagd
  ordered: beställd*, beställt*, på väg
  order: beställ, beställa, beställs, beställer
  planned: planer*, inplaner*, inbokad*, inbokat, bokad, bokat, schemalag*, inlagt, inlagd, stopplist*, vi tar, tas på, tas vid, utförs, beställning*
  will: ska, skall, kommer att, byter, ska göras
  needs: måste, behöver, bör, behövs, krävs
  awaiting: väntar, inväntar
  next: nästa, kommande
  shutdown: stopp, stoppet, underhållsstopp*, höststopp*, vårstopp*, revision*
  week: vecka*
  tomorrow: imorgon, i morgon
  yesterday: igår
  today: idag
  now: nu
  new: ny, nytt, nya
  after: efter
  still: fortfarande, ännu, än
  at: på, vid, i, till, för, från
  and: och
  but: men
  is: är, har, var
  works: fungerar, funkar, följer fint
  bad: dålig*
  erratic: orimlig*, hoppar, spikar, konstig*
  topped up: påfylld, påfyllt, fyllt på
  as planned: enligt plan, enligt ao
  gone: borta
  chain: kedj*
  opens: öppnar
  closes: stänger
  it is: det är
  stuck: sitter fast, fast
  near: före, bredvid, intill, nära, bakom, framför, uppströms, nedströms
  thought: trodde, tyckte, rapporterade, klagade
  not touched: orörd, orört, orörda, rörs inte, rörs ej, rördes ej, rördes inte, ej röras, inte röras, ej rörda
  tested: provkör*, testad*, testat, mätte, jämfört
  to be installed: monteras, installeras, görs, flyttat till
  strainer: sil, silen
  balancing: balansering*
  control: reglering*
  only: bara
  remounted: återmonter*
  all: allt
  meter: mätar*
  drifting: driver
  listened: lyssnat
  glued: limmat, limmad
  drain: avlopp*
  conveyor: transportör*, transportband*
  gauge: manometer*, manometr*, termometer*
  impulse line: impulsrör*, impulsledning*
  diaphragm: membran*
  seat: säte*, kägl*
  sawtooth: sågtand*
  cracked: sprick*, spruck*, spräck*
  blocked: igensatt*, pluggad*, stopp i
  corroded: ärg*, oxid*, rost, rostig*, korro*
  cavitation: kaviter*, kavitation*
  seized: skuret, skurit, havererad*
  implausible: spökar, felvisning*, visar fel
  no signal: signalbortfall, avbrott
  frozen: fryst, frusen, fruset
  freed: motionerad*, motionerat, lossad, gjort gångbar
  weekday: måndag*, tisdag*, onsdag*, torsdag*, fredag*, lördag*, söndag*, helgen
  again: igen
  already: redan
  scaffold: ställning*
  bearing housing: lagerhus*
  guard: skydd, skyddet, kåpa, kåpan
