format_version: 1
language: Italian
terms:
  bearing: cuscinett*, cusc, bronzin*
  outer race: pista esterna, anello esterno
  inner race: pista interna, anello interno
  bearing cage: gabbia
  drive end: lato accoppiamento, lato giunto, lato comando
  envelope: inviluppo
  spalling: vaiolatur*, sfaldatur*
  sensor: sensor*, sonda, sonde, trasduttor*, pressostat*, encoder*, fotocellul*, finecorsa, analizzator*, livellostat*, strument*, rilevator*
  accelerometer: accelerometr*
  transmitter: trasmettitor*
  thermocouple: termocoppi*, termoresistenz*
  flow meter: misuratore di portata, flussimetr*
  cable: cavo, cavi, cavett*, cablaggi*, filo, fili
  connector: connettor*, morsett*, collegament*
  loose connector: falso contatto
  signal: segnal*
  reading: lettur*, misura
  valve: valvol*, valv, elettrovalvol*
  control valve: valvola di regolazione, valvola di controllo, regolatrice
  positioner: posizionator*
  actuator: attuator*
  stem: stelo
  packing: premistoppa, baderna
  sticking: blocca*, incepp*, incoll*, grippat*, impunt*, incastr*, a scatti, dura, duro, resta indietro
  friction: attrito
  oscillating: oscill*, pendol*
  hysteresis: isteresi
  pump: pompa, pompe
  motor: motor*
  fan: ventilator*, ventola
  gearbox: riduttor*
  coupling: giunto
  belt: cinghi*, nastro
  filter: filtr*
  seal: tenuta, guarnizion*, paraolio
  oil: olio
  impeller: girante
  bolt: bullon*, viti
  pipe: tubo, tubi, tubazion*, flangia, linea
  light: illuminazione, lampad*, luci
  unbalance: squilibri*, sbilanci*
  misalignment: disalline*
  vibration: vibrazion*, vibra
  noise: rumor*, fischi*, cigol*
  temperature: temperatur*
  hot: caldo, calda, scalda, surriscald*
  high: alto, alta, alte, alti, elevat*
  play: gioco
  leaking: perdit*, perde, trafila*
  damaged: dannegg*, danno, danni, rovinat*
  broken: rotto, rotta, rotti, rottura, difettos*, interrott*, tranciat*, bruciat*, non funziona, ko
  fault: guast*, difett*, anomal*, problem*, errat*, avaria
  worn: usur*, consumat*
  loose: allentat*, lento, scollegat*, staccat*
  ok: a posto, buono stato, buone condizioni, bene, regolarmente, corrett*, integr*, perfett*, giusto
  normal: normal*, regolare, regolari, nella norma
  false alarm: falso allarme
  not: non
  "no": nessun, nessuna, nessuno, niente, nulla
  without: senza
  found: rilevat*, riscontrat*, trovat*, notat*
  shows: indica, mostra, segna, presenta
  suspected: sospett*, possibile, probabile
  checked: controllat*, verificat*, ispezionat*
  check: controllare, verificare, controllo, verifica, ispezione
  monitor: da monitorare, monitor*, tenere sotto controllo
  replaced: sostituit*, cambiat*
  replace: sostituire, cambiare
  to be replaced: da sostituire, da cambiare
  replacement: sostituzion*, cambio, sost, sostituz
  repaired: riparat*, ripristinat*, sistemat*, risolt*, sbloccat*, rifatt*
  repair: riparare, riparazion*, ripristinare, revisionare, revisione
  overhauled: revisionat*
  installed: installat*, montat*, ricollegat*, rimontat*, messo, messi, messa
  tightened: serrat*, strett*, fissat*
  adjusted: regolato, regolata, regolati, regolate, allineat*, bilanciat*, equilibrat*
  calibrated: tarat*, calibrat*, ritarat*, ricalibrat*
  calibrate: tarare, taratura, calibrare, calibrazione
  cleaned: pulit*
  clean: pulire, pulizia
  greased: ingrassat*, lubrificat*
  grease: ingrassare, ingrassaggio, lubrificare, grasso
  completed: eseguit*, effettuat*, fatto, fatta, completat*, terminat*
  work order: odl, odl#, ordine di lavoro, odm, ordine
  written: emess*, apert*, creat*
  ordered: ordinat*, richiest*, in ordine, in arrivo
  order: ordinare
  planned: programm*, pianific*, previst*, prevedere
  will: sarà, verrà, saranno, verranno, andrà
  needs: deve, bisogna, necessari*, occorre, serve, va
  awaiting: in attesa
  next: prossim*
  shutdown: fermata, fermo
  week: settimana
  tomorrow: domani
  yesterday: ieri
  new: nuov*
  after: dopo
  still: ancora
  at: su, sul, sulla, sullo, del, della, dello, dell, di, al, alla, nel, nella, per, dal, da
  and: e, ed
  but: ma
  the: il, lo, la, le, l, gli, un, una
  is: è, sono, stato, stata, si
  with: con
  all: tutto
  works: funziona*, lavora
  no fault found: nulla da segnalare, niente da segnalare, niente da fare
  to be repaired: da rifare, da smontare, da fare, da riparare, da revisionare, da tarare, da pulire, da verniciare, da ritarare, da registrare, da allineare, da ingrassare
  topped up: rabboccat*
  install: installare, montare, montaggio, montiamo
  closes: chiude
  opens: apre
  responds: risponde
  crushed: schiacciat*
  corroded: ossidat*
  gone: sparit*
  near: vicino, accanto, a monte, a valle, prima della, prima del, dopo la, dopo il, dietro
  thought: segnalato, segnalata, pensavano
  not touched: non toccato, non toccata, non toccati, non c'entra
  tested: provat*, testat*
  only: solo
  meter: misurator*
  gauge: manometr*, termometr*
  load cell: cella di carico
  diaphragm: membran*
  seat: sede, otturator*
  cracked: crep*, cricc*, forat*, strappat*
  blocked: intasat*, ostruit*, sporc*
  erratic: starat*, instabil*, ballerin*, salta, impazzit*, fuori scala
  cavitation: cavit*
  weekday: lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica
  already: già
