format_version: 1
language: German
compounds: true
terms:
  bearing: lager*, kugellager*, wälzlager*, waelzlager*, rollenlager*
  warehouse: lagerhalle*, lagerraum*, lagerbestand*, ersatzteillager*, auf lager
  outer race: aussenring*
  inner race: innenring*
  bearing cage: käfig*, kaefig*
  rolling element: wälzkörper*, waelzkoerper*
  drive end: as, antriebsseit*, a seite
  non drive end: bs, nas, b seite, lüfterseit*
  envelope: hüllkurve*, huellkurve*
  spalling: pitting*, grübchen*, ausbrüche
  sensor: sensor*, geber*, fühler*, fuehler*, aufnehmer*, sonde*, messstelle*, initiator*, näherungsschalter*, wägezelle*, messgerät*, lichtschranke*, endschalter*, druckschalter*, wächter*, melder*, messung defekt, füllstandsmess*, druckmess*, temperaturmess*, analysator*
  transmitter: messumformer*, transmitter*
  thermocouple: thermoelement*
  flow meter: durchflussmess*
  cable: kabel*, messleitung*, signalleitung*, sensorleitung*, draht*, ader, verdrahtung*
  connector: stecker*, steckverbind*, klemme, klemmen
  loose connector: wackelkontakt*, wackler
  junction box: klemmkasten*, klemmenkasten*
  signal: signal*
  reading: messwert*, messung
  valve: ventil*, armatur, armaturen, schieber*, kugelhahn*, klappe*
  control valve: regelventil*, stellventil*
  positioner: stellungsregler*
  actuator: stellantrieb*
  stem: spindel*
  packing: stopfbuchs*, packung*
  sticking: klemmt, hakt, hängt, haengt, schwergängig*, schwergaengig*, ruckelt, klebt, sitzt fest, bleibt stehen, bleibt hängen, festgegangen, verklemmt, blockiert, ruckweise, hakelt, klemmte
  stiction: haftreibung*
  oscillating: schwingt, pendelt, oszill*
  hysteresis: hysterese
  heat exchanger: wärmetauscher*, waermetauscher*
  variable speed drive: frequenzumrichter*, wechselrichter*
  pump: pumpe*
  motor: motor*
  fan: lüfter*, luefter*, ventilator*, gebläse*
  gearbox: getriebe*
  roll: walze*
  coupling: kupplung*
  belt: riemen*, förderband*, gurt*
  filter: filter*
  seal: dichtung*, dichtring*
  oil: öl, oel, öl*, oelwechsel
  impeller: laufrad*
  bolt: schraube*
  pipe: rohr*, schlauch*, flansch*, dampfleitung*
  light: beleuchtung*, lampe*, leuchte*
  unbalance: unwucht*
  misalignment: ausrichtfehler*, fluchtungsfehler*, fehlausricht*
  vibration: schwingung*, vibration*, vibriert
  noise: geräusch*, geraeusch*, laut, quietscht, pfeift, rattert, brummt, poltert, mahlt, klappert, singt, heult, kreischt, rumpelt, dröhnt, schlägt
  temperature: temperatur*
  hot: heiss, warm, überhitz*
  high: hoch, hohe*, erhöht*, erhoeht*
  rising: steigt, steigen*
  play: spiel
  leaking: undicht*, leck*, tropft
  damaged: schaden*, schäden, beschädig*, beschaedig*, schadhaft*
  broken: defekt*, def, kaputt*, gebrochen, bruch*, gerissen, abgerissen, ausgefallen, ausfall*, n.i.o, nio
  fault: fehler*, störung*, stoerung*, problem*, mangel, mängel, auffälligkeit*, auffaelligkeit*, auffällig, befund, unplausib*, beanstandung*, anzeichen
  worn: verschlissen*, verschleiss*, eingelaufen, ausgeschlagen
  loose: lose, locker*
  ok: i.o, io, in ordnung, einwandfrei*, gut, fehlerfrei*, ruhig, sauber, im grünen bereich, grünen bereich, plausibel, passt, ordnungsgemäss, beanstandungsfrei, stimmt, dicht, wie neu, im rahmen, in toleranz, wie es soll, alles gut, problemlos, störungsfrei, korrekt, richtig, intakt, unbeschädigt, leichtgängig, tadellos
  normal: normal*, unauffällig*, unauffaellig*
  no fault found: o.b, ohne befund, nichts feststellbar, nichts gefunden, nichts festgestellt, kein fehler, keine mängel, keine auffälligkeiten, ohne beanstandung, war nichts, nicht nachvollziehbar, nicht reproduzierbar, kein befund, kein mangel, nichts auffälliges, kein handlungsbedarf, keine störung, kein defekt
  false alarm: fehlalarm*, falschalarm*, falscher alarm, fehlmeldung*
  not: nicht
  "no": kein, keine, keinen, keiner, keinerlei, nichts, nix
  without: ohne
  found: gefunden, festgestellt, feststellbar, erkannt, erkennbar, entdeckt
  shows: zeigt, sichtbar, deutet, meldet, liefert
  suspected: verdacht*, vermutlich, evtl
  checked: geprüft*, geprueft*, überprüft*, kontrolliert*, inspiziert, gemessen, nachgemessen
  check: prüfen, pruefen, überprüfen, kontrollieren, prüfung*, kontrolle
  monitor: beobacht*, überwachen, im auge behalten
  replaced: getauscht*, ausgetauscht*, gewechselt*, ausgewechselt*, ersetzt*, erneuert*, gew
  replace: tauschen*, austauschen, wechseln*, auswechseln, ersetzen, erneuern
  replacement: tausch*, austausch*, wechsel*
  repaired: repariert*, instandgesetzt, instand gesetzt, behoben, beseitigt, gangbar gemacht, abgedichtet, geflickt, gelötet, geschweisst, gerichtet, verpackt, neu verpackt, aufgelegt, nachgelötet, gängig gemacht, entstört, eingeschliffen, nachgesetzt
  repair: reparieren, reparatur*, instandsetz*, beheben
  action: massnahme*, handlungsbedarf
  overhauled: überholt, ueberholt, revidiert, gewartet
  overhaul: überholen, überholung*, wartung*
  installed: eingebaut, montiert, installiert, verbaut, verlegt, angeschlossen
  tightened: nachgezogen, festgezogen, angezogen, befestigt, gespannt, nachgespannt
  adjusted: eingestellt, justiert, nachgestellt, ausgerichtet, ausgewuchtet
  adjust: einstellen, justieren, ausrichten, nachziehen, auswuchten
  calibrated: kalibriert, nachkalibriert, abgeglichen, genullt, parametriert, initialisiert
  calibrate: kalibrieren, kalibrierung*
  cleaned: gereinigt, gesäubert, gespült, ausgeblasen, freigemacht, getrocknet, entfernt
  clean: reinigen, reinigung*
  greased: geschmiert, nachgeschmiert, gefettet, abgeschmiert, nachgefettet
  grease: schmier*, nachschmieren, fett
  completed: erledigt, erl, durchgeführt, durchgefuehrt, abgeschlossen, fertig, erfolgt
  work order: auftrag*, arbeitsauftrag*, meldung geschrieben, meldung erstellt, meldung angelegt
  written: erstellt, angelegt, geschrieben
  ordered: bestellt, beauftragt, angefordert, veranlasst
  order: bestellen
  planned: geplant*, eingeplant, einplanen, vorgesehen, terminiert, termin, vorgemerkt, angesetzt, nächster gelegenheit, liegt bereit, steht an
  will: wird, werden, soll, sollen, kommt, kommen, folgt
  runs: läuft, laeuft
  needs: muss, müssen, sollte, nötig, notwendig, erforderlich, fällig, muessen, benötigt
  please: bitte
  awaiting: warten auf, ausstehend, steht aus
  next: nächst*, naechst*, kommende*
  shutdown: stillstand*, revision*, abstellung*
  week: woche*, kw, kw#
  tomorrow: morgen
  yesterday: gestern
  today: heute
  now: jetzt, wieder
  new: neu, neue, neuer, neues, neuen
  after: nach
  still: noch
  at: am, an, auf, im, beim, bei, vom, von, für, zum, zur, des
  and: und
  but: aber, sondern, jedoch
  the: der, die, das, den, dem
  is: ist, sind, war, wurde, wurden, hat
  all: alles
  works: funktioniert, arbeitet
  erratic: springt, schwankt, spinnt, unruhig
  drifting: driftet, drift
  rough: rau, rauh
  topped up: aufgefüllt, nachgefüllt
  gone: weg, verschwunden
  as planned: wie geplant, planmässig
  opens: öffnet
  closes: schliesst
  responds: reagiert
  weekend: wochenende
  crushed: gequetscht, durchgescheuert, angescheuert
  remove: ausbauen, zerlegen
  chain: kette
  compressor: kompressor*, verdichter*
  near: vor dem, vor der, hinter, neben, nach dem, nach der
  thought: vermutet, dachte, meldete, gemeldet
  not touched: nicht angefasst, nicht betroffen, bleibt dran, unberührt
  tested: durchgefahren, getestet, verglichen
  install: einbau, einbauen, montage
  only: nur
  strainer: schmutzfänger*, sieb
  electrode: elektrode*
  drain: abfluss*, ableiter*
  conveyor: förderschnecke*, förderer*
  gauge: manometer*, thermometer*
  impulse line: impulsleitung*, wirkdruckleitung*
  raceway: laufbahn*
  fluting: riffel*, stromdurchgang*
  diaphragm: membran*
  seat: sitz, kegel
  seized: gefressen, festgefressen, fest
  cracked: riss, risse, angerissen
  blocked: verstopft, zugesetzt, verkrustet, verschmutzt
  corroded: korrodiert, korrosion*, oxidiert, verrostet
  cavitation: kavit*
  frozen: eingefroren
  wrong: falsch, falsche*
  already: schon, bereits
  weekday: montag*, dienstag*, mittwoch*, donnerstag*, freitag*, samstag*, sonntag*
  itself: selbst
  guard: schutzgitter*, schutzhaube*, abdeckung*
  bearing housing: lagergehäuse*, lagerbock*
  tuning: regler, reglerparameter
