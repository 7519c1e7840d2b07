format_version: 1
language: Dutch
compounds: true
terms:
  bearing: lager*, kogellager*
  outer race: buitenring*
  inner race: binnenring*
  bearing cage: kooi*
  drive end: aandrijfzijde, az
  sensor: sensor*, opnemer*, voeler*, sonde, fotocel*, naderingsschakelaar*, drukschakelaar*, meter, niveaumet*, drukmet*, temperatuurmet*, encoder*
  transmitter: transmitter*, zender*
  thermocouple: thermokoppel*
  flow meter: flowmeter*, debietmeter*
  cable: kabel*, bekabeling*, bedrading*, draad*
  connector: stekker*, connector*, aansluiting*
  signal: signaal*
  reading: meetwaarde*, meting*
  valve: klep*, afsluiter*, ventiel*, kraan
  control valve: regelklep*, regelventiel*
  positioner: klepstandsteller*, standsteller*, positioner*
  stem: spindel*, klepsteel*
  packing: stopbus*
  sticking: klemt, hangt, hangen, plakt, hapert, stroef, vast, kleeft, steken, plakken, blijft hangen, schokkerig, loopt zwaar, vastgelopen
  oscillating: slingert, oscill*, pendelt, schommelt
  pump: pomp*
  motor: motor*
  fan: ventilator*
  gearbox: tandwielkast*, reductor*
  coupling: koppeling*
  belt: riem*, snaar*, snaren, transportband*
  filter: filter*
  seal: afdichting*, pakking*, keerring*
  oil: olie*
  impeller: waaier*
  bolt: bout*
  pipe: leiding*, slang*, flens*
  light: verlichting*, lamp*
  unbalance: onbalans
  misalignment: uitlijnfout*
  vibration: trilling*, trilt
  noise: geluid*, lawaai*, herrie, piept, ratelt, bromt, giert, jankt, rammelt, kraakt
  temperature: temperatuur*
  hot: heet, warm
  high: hoog, hoge, verhoogd*
  play: speling*
  leaking: lek, lekt, lekkage*
  damaged: schade*, beschadig*
  broken: kapot*, defect*, stuk, gebroken, breuk*, uitgevallen
  fault: fout*, storing*, probleem*, problemen, afwijking*, bijzonderheden, gebreken
  worn: versleten, slijtage*
  loose: los, losse
  ok: in orde, goed, prima, oké, naar behoren, rustig, soepel, klopt, doet het goed, netjes, stil, stabiel, binnen tolerantie, binnen de norm, wat ie moet doen
  normal: normaal, normale
  false alarm: vals alarm, loos alarm, valse melding, onterecht alarm
  not: niet
  "no": geen, niets, niks
  without: zonder
  found: gevonden, geconstateerd, vastgesteld, aangetroffen, waargenomen
  shows: toont, geeft, zichtbaar, wijst
  suspected: vermoed*, mogelijk
  checked: gecontroleerd, nagekeken, geïnspecteerd, gecheckt, gemeten
  check: controleren, nakijken, controle
  monitor: in de gaten houden, volgen, monitoren
  replaced: vervangen, gewisseld, verwisseld, vernieuwd, ververst
  replace: vervang, wisselen, vernieuwen, verversen
  to be replaced: te vervangen, vervangen worden, worden vervangen, nog vervangen, laten vervangen, moet eruit, moeten eruit, gaat eruit
  replacement: vervanging*, wissel*
  repaired: gerepareerd, hersteld, verholpen, opgelost, gangbaar gemaakt, gelast, gesoldeerd, verpakt, gepakt, afgedicht, gefikst
  repair: repareren, herstellen, reparatie*
  action: actie
  overhauled: gereviseerd
  overhaul: reviseren, revisie*
  installed: gemonteerd, geplaatst, geïnstalleerd, aangesloten, erin gezet, ingebouwd, teruggeplaatst, gezet
  tightened: vastgezet, aangedraaid, vastgedraaid, gespannen
  adjusted: afgesteld, bijgesteld, uitgelijnd, gebalanceerd
  calibrated: gekalibreerd, geijkt, ingeregeld
  calibrate: kalibreren
  cleaned: gereinigd, schoongemaakt
  clean: reinigen, schoonmaken
  greased: gesmeerd, nagesmeerd, doorgesmeerd
  grease: smeren, smering, vet
  completed: uitgevoerd, gereed, klaar, afgerond, gedaan
  work order: werkorder*, werkbon*, werkopdracht*
  written: aangemaakt
  ordered: besteld, aangevraagd
  order: bestellen
  planned: bij volgende, bij de volgende, gepland*, ingepland, inplannen, plannen, liggen klaar, ligt klaar, staat voor, stoplijst*
  will: wordt, worden, zal, gaan, komt, komen
  needs: moet, moeten, dient, nodig
  please: graag, aub, svp
  awaiting: wachten op, wacht op
  next: volgende, komende, eerstvolgende
  shutdown: stilstand, onderhoudsstop, stop
  tomorrow: morgen
  yesterday: gisteren
  now: nu, weer
  new: nieuw, nieuwe
  after: na
  still: nog
  at: op, van, bij, aan, voor, tijdens
  and: en
  but: maar
  the: de, het, een
  is: is, zijn, zit, blijft, maakt, werd
  all: alles
  works: werkt, functioneert
  no fault found: niks aan de hand, niets aan de hand, geen bijzonderheden, gb, niets gevonden, niks gevonden, niets te merken, niks bijzonders, niets bijzonders
  rough: ruw
  erratic: rare, vreemde, springt
  topped up: bijgevuld
  gone: weg
  opens: opent
  closes: sluit
  responds: reageert
  cut: doorgesneden
  as planned: volgens planning
  week: week
  near: naast, vlak bij, achter, nabij
  thought: dacht, melding, gemeld
  not touched: niet aangeraakt, ongemoeid
  tested: getest, nagemeten
  only: alleen
  insulation: isolatie*
  runs: draait
  actuator: actuator*, servomotor*, klepaandrijving*
  diaphragm: membraan*
  dropouts: valt weg, valt steeds weg, valt uit, wegvall*
  cracked: scheur*, gescheurd
  blocked: verstopt, vervuild
  wrong: verkeerd*, onjuist*
  weekday: maandag*, dinsdag*, woensdag*, donderdag*, vrijdag*, zaterdag*, zondag*
  not needs: hoeft niet, niet nodig
