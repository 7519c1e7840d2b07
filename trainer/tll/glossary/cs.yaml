format_version: 1
language: Czech and Slovak
terms:
  bearing: ložisk*, ložisek, ložisiek
  outer race: vnější kroužek, vnějšího kroužku, vnějším kroužku
  inner race: vnitřní kroužek, vnitřního kroužku, vnitřním kroužku
  sensor: snímač*, čidl*, senzor*, sond*, měřič*, merač*, teploměr*, průtokoměr*, prietokomer*, hladinoměr*, tlakoměr*
  transmitter: převodník*, prevodník*, vysílač*
  cable: kabel*, vodič*, kábel*, kábl*
  connector: konektor*
  signal: signál*
  valve: ventil*, armatur*, klapk*
  positioner: pozicionér*, pozicioner*, polohovač*
  actuator: servopohon*, pohon ventilu
  sticking: zasek*, vázne, drhne, zadrh*, viazne, zadír*, zatuh*, zaseknut*
  oscillating: kmitá, oscil*
  pump: čerpadl*
  fan: ventilátor*
  gearbox: převodovk*
  coupling: spojk*
  belt: řemen*, remeň, remen*, pás
  filter: filtr*
  seal: těsnění, ucpávk*
  oil: olej*
  unbalance: nevývah*, nevyváž*
  vibration: vibrac*
  noise: hluk*, hluč*, hučí, píská, píska, klepe, rachot*, vrčí
  high: vysok*, zvýšen*
  leaking: únik*, netěs*, teče, tečie, uniká, prosak*
  damaged: poškoz*, poškod*
  broken: vadn*, přerušen*, praskl*, nefunkční, nefunguje, zlomen*, chybn*, pokazen*, utržen*, nejde, prerušen*
  fault: závad*, poruch*, chyb*, problém*
  worn: opotřeb*
  loose: uvolněn*, volný
  ok: v pořádku, v poriadku, správn*, dobrý, dobře, dobre
  normal: v normě, normální
  false alarm: falešný poplach, planý poplach, falešný alarm
  not: není, ne, nebyl*, nezjištěn*, nenalezen*, nie, nebol*, nezisten*
  "no": žádn*, nic
  without: bez
  found: zjištěn*, nalezen*
  checked: zkontrolov*, kontrola, skontrolov*, prověřen*, ověřen*
  monitor: sledov*
  replaced: vyměněn*, vyměnil*, vymenen*, vymenil*
  replace: vyměnit, vymeniť
  replacement: výměna, výměnu, výměny, výměně
  repaired: opraven*, opravil*, repasován*, zavařen*, přetěsněn*
  repair: opravit, oprava, opravu
  tightened: dotažen*, utažen*
  adjusted: seřízen*
  calibrated: zkalibrov*
  cleaned: vyčištěn*
  greased: namazán*, promazán*
  completed: proveden*, hotovo, dokončen*
  ordered: objedn*
  planned: naplánov*, plánov*
  will: bude, budou, budú, proběhne, prebehne
  needs: nutn*, třeba, potřeba
  next: příští*, budúc*
  shutdown: odstávk*, odstávc*
  new: nový, nové, nová
  at: na, v, u, při
  but: ale
  is: je, se, byl, bylo
  reading: měření, meranie, hodnot*
  motor: motor*
  pipe: potrub*, hadic*, přírub*, prírub*
  bolt: šroub*, skrutk*
  light: osvětlen*, osvetlen*
  hot: hřeje, hreje, přehř*, prehriev*, hork*
  play: vůle, vôľa
  wrong: nesmysl*, špatn*, zle, nezmysl*
  erratic: skáče, kolísá, kolíše, vypadáv*
  shows: ukazuje
  no fault found: bez závad, bez závady, bez nálezu, bez poruchy, bez problémů, bez problémov
  works: funguje, funkční
  to be replaced: vyměníme, vymeníme, k výměně, na výměnu, se vymění
  installed: namontov*, osazen*, nainstalov*
  tomorrow: zítra, zajtra
  week: týden, týdn*, týžd*
  weekday: pondělí, úterý, středu, čtvrtek, pátek, sobotu, pondelok, utorok, stredu, štvrtok, piatok
  near: vedle, vedľa, před, za
  and: a
