format_version: 1
language: Norwegian and Danish
compounds: true
terms:
  bearing: lager*, lagre*, leje*, kuleleje*, kugleleje*
  outer race: ytterring*, yderring*, ytre ring
  inner race: innerring*, inderring*, indre ring
  sensor: sensor*, føler*, giver*, måler*, detektor*, fotocelle*, sonde*, probe
  transmitter: transmitter*
  cable: kabel*, kabl*, ledning, ledningen
  connector: stik, stikket, kontakt, kontakten, plugg
  valve: ventil*, spjeld*, spjæld*
  control valve: reguleringsventil*
  actuator: aktuator*
  sticking: henger, hænger, treg, træg, sitter fast, sidder fast, kiler, binder, hakker, fastlåst, kilt, går tregt, går trægt, sat sig
  oscillating: svinger, pendler
  pump: pumpe*
  fan: vifte*, ventilator*, blæser*
  gearbox: girkasse*, gearkasse*, gir
  coupling: kobling*
  belt: reim*, rem, kilerem*
  filter: filter*
  seal: tetning*, tætning*, pakning*
  oil: olje*, olie*
  unbalance: ubalan*
  vibration: vibrasjon*, vibration*
  noise: støy*, støj*, ulyd*, larmer, mislyd*, hyler, brummer, rumler, skraper, piper, lyd
  high: høy, høye, høyt, høj, høje, højt
  leaking: lekk*, læk*, utæt
  damaged: skade*, beskadig*
  broken: defekt*, ødelagt*, brudd*, brud*, knækket, i stykker
  fault: feil*, fejl*, avvik*, unormal*
  worn: slitt, slidt, slitasje*
  loose: løs, løst, løse
  ok: i orden, fint, korrekt, stemmer, bra, godt, fin, fine, rolig, stille, innenfor, som den skal, riktig, rigtig*
  false alarm: falsk alarm, feilalarm*, fejlalarm*
  not: ikke
  "no": ingen, intet, ingenting
  without: uten, uden
  found: funnet, fundet, oppdaget, konstateret, påvist, fant, fandt
  shows: viser
  checked: sjekket, tjekket, kontrollert, kontrolleret, inspisert, efterset
  monitor: overvåk*, overvåg*, følges
  replaced: byttet, skiftet, udskiftet, utskiftet, erstattet
  replace: bytt, bytte, skift, skifte, udskift, udskifte
  to be replaced: byttes, skiftes, udskiftes
  replacement: udskiftning*, utskifting*, skift*, bytte*
  repaired: reparert, repareret, utbedret, udbedret, fikset, overhalt, renoveret, sveiset, svejset, loddet, tettet, tætnet, ordnet, lappet, skjøtet, pakket om
  repair: repareres, reparasjon*, overhales
  installed: montert, monteret, satt inn, sat på, sat i, isat, satt på, påsat, installert, installeret
  tightened: strammet, spændt, efterspændt, ettertrukket
  adjusted: justert, justeret, rettet opp, avbalansert, afbalanceret, innstilt, indstillet
  calibrated: kalibrert, kalibreret
  cleaned: rengjort, renset
  greased: smurt
  completed: utført, udført, ferdig, færdig
  work order: arbeidsordre*, arbejdsordre*, ao
  written: opprettet, oprettet
  ordered: bestilt
  planned: planlag*, planlegg*, planlæg*
  will: skal, vil
  needs: må, bør, trenger, behov, kræver, krever
  next: neste, næste
  shutdown: stans*, nedlukning*
  week: uke, uge
  new: ny, nytt, nyt, nye
  after: etter, efter
  at: på, ved, i, til, af, av
  and: og
  but: men
  is: er, har, ble, blev
  works: fungerer, virker
  closes: lukker
  opens: åpner, åbner
  tomorrow: i morgen
  hot: varm, varmt
  near: før, foran, bag, bak, ved siden af, ved siden av
  thought: trodde, troede
  not touched: ikke rørt, urørt
  wrong: galt, forkert
  to be installed: monteres
  tested: testet, afprøvet
  light: lys, lyset, belysning*, armatur*
  only: bare, kun
  flow meter: flowmåler*
  all: alt
  accelerometer: akselerometer*, accelerometer*
  positioner: positioner*, posisjoner*, posisjonær*, stillingsregulator*
  stem: spindel*, spindl*
  packing: pakkboks*, pakdåse*
  signal: signal*
  reading: måling*, måleverdi*, måleværdi*
  junction box: koblingsboks*, samledåse*
  motor: motor*
  pipe: rør, røret, slange*, flens*, flange*
  bolt: bolt*, skrue*
  impeller: løpehjul*, løbehjul*, pumpehjul*
  cracked: sprekk*, sprukk*, revne*
  blocked: tett, tilstoppet, stoppet til
  play: slark*, slør
  erratic: hopper, ustabil*, springer
  normal: normal*
  no fault found: ingen feil, ingen fejl, intet at bemærke, ingenting å bemerke, ikke noe unormalt, intet unormalt, uten anmerkning
  overhaul: overhaling*, renovering*, renoveres
  awaiting: venter, afventer, avventer
  weekday: mandag*, tirsdag*, onsdag*, torsdag*, fredag*, lørdag*, søndag*
  now: nå, nu
