format_version: 1
language: Polish
terms:
  bearing: łożysk*, łoż
  outer race: bieżnia zewnętrzna, bieżni zewnętrznej, pierścień zewnętrzny, pierścienia zewnętrznego
  inner race: bieżnia wewnętrzna, bieżni wewnętrznej, pierścień wewnętrzny, pierścienia wewnętrznego
  bearing cage: koszyk*
  envelope: obwiedni*
  sensor: czujnik*, czujk*, sond*, sensor*, enkoder*, presostat*, fotokomórk*, krańców*, termometr*, manometr*
  accelerometer: akcelerometr*
  transmitter: przetwornik*
  thermocouple: termopar*
  flow meter: przepływomierz*
  cable: kabel*, kabl*, przewód, przewod*, okablowan*
  connector: złącz*, wtyk*, wtycz*, styk*, zacisk*
  signal: sygnał*
  reading: odczyt*, wskazani*, pomiar*
  valve: zawór, zawor*, elektrozaw*, zasuw*, przepustnic*
  positioner: pozycjoner*, ustawnik*
  actuator: siłownik*
  stem: trzpie*, trzpień
  packing: dławnic*, dławic*
  sticking: zacin*, zacię*, zaciął, zablokow*, blokuje, przycin*, zapiecz*, zawiesz*, wiesza, ciężko chodzi, skokami
  friction: tarcie
  oscillating: oscyl*
  hysteresis: histerez*
  pump: pomp*
  motor: silnik*
  fan: wentylator*
  gearbox: przekładni*, reduktor*
  coupling: sprzęgł*
  belt: pas, pasek, paski, pasy, pasów, paska, taśm*
  filter: filtr*
  seal: uszczel*
  oil: olej*
  impeller: wirnik*
  bolt: śrub*
  pipe: rura, rury, rurociąg*, wąż
  light: oświetleni*, lamp*, żarów*
  unbalance: niewyważ*
  misalignment: niewspółosiow*, rozosiow*
  vibration: drgani*, drgań, wibrac*
  noise: hałas*, głośn*, szum*, stuk*, piszcz*, wyje, huczy, huk*, buczy, zgrzyt*, terkocz*
  temperature: temperatur*
  hot: gorąc*, grzeje, przegrz*
  high: wysok*, podwyższ*
  play: luz, luzy
  leaking: wyciek*, przeciek*, nieszczeln*, cieknie
  damaged: uszkodz*, uszk
  broken: zepsut*, przerwan*, urwan*, pęknię*, niesprawn*, spalon*, zatart*, przetart*, nie działa
  fault: awari*, uster*, błąd, błęd*, wad*, problem*, nieprawidłow*, uwag, zastrzeżeń
  worn: zużyt*, zużyci*
  loose: luźn*, poluzow*
  ok: sprawn*, w porządku, dobry, dobrym, prawidłow*, poprawn*, dobrze, wszystko gra, bez zarzutu, cicho, płynnie, stabiln*
  normal: w normie, normaln*
  false alarm: fałszywy alarm, alarm fałszywy
  not: nie
  "no": brak, żadnych, nic
  without: bez
  found: stwierdz*, wykry*, znalez*, zauważ*
  shows: pokazuje, wskazuje, widoczn*
  suspected: podejrz*
  checked: sprawdzon*, skontrolowan*
  check: sprawdzić, kontrola, przegląd*
  monitor: do obserwacji, obserw*, monitor*
  replaced: wymienion*, wymienił*, wymieniliśmy
  replace: wymienić
  to be replaced: do wymiany, wymienimy
  replacement: wymian*
  repaired: naprawion*, naprawił*, usunięt*, wyremontowan*, zregenerowan*, przelutowan*, zlutowan*, zespawan*, zaspawan*, uszczelnion*, rozruszan*, udrożnion*, zarobion*
  to be repaired: do naprawy, do remontu, do regeneracji, do kalibracji, do przeglądu, do czyszczenia
  repair: naprawić, napraw*
  installed: zamontowan*, zainstalowan*, założon*, podłączon*
  tightened: dokręcon*, naciągnię*, poprawion*
  adjusted: wyregulowan*, wyosiowan*, wyważon*
  calibrated: skalibrowan*, wykalibrowan*
  calibrate: kalibracj*, skalibrować
  cleaned: wyczyszczon*, oczyszczon*
  clean: wyczyścić, czyszczeni*
  greased: nasmarowan*, przesmarowan*, dosmarowan*
  grease: smar*, nasmarować
  completed: wykonan*, zakończon*, zrobion*, gotowe
  work order: zleceni*
  written: wystawion*, utworzon*
  ordered: zamówi*, zlecon*
  planned: zaplanow*, planow*
  will: będzie, zostanie, zostaną
  needs: trzeba, należy, wymaga*, konieczn*
  awaiting: czeka*, oczek*
  next: następn*, najbliższ*, przyszł*
  shutdown: postój, postoj*
  week: tydzień, tygodni*
  tomorrow: jutro
  yesterday: wczoraj
  new: nowy, nowe, nowa, nowego
  after: po
  still: jeszcze, nadal
  at: na, w, przy, od, do, podczas
  and: i, oraz
  but: ale
  is: jest, się, został, zostało
  all: wszystko
  works: działa, pracuje
  topped up: dolano, uzupełnion*
  closes: domyka, zamyka
  opens: otwiera
  responds: reaguje
  gone: ustąpił*, zniknę*
  erratic: skacze, skokow*
  near: obok, przed, za, koło
  thought: zgłoszon*, podejrzewan*
  not touched: nie ruszano, nie ruszane, nie ruszać
  tested: przetestowan*
  install: montaż
  only: tylko
  no fault found: nic się nie dzieje, bez uwag, bez zastrzeżeń, bez usterek, brak usterek, brak uwag
  meter: miernik*
  diaphragm: membran*
  wrong: bzdur*, źle, zaniża, zawyża, przekłamuj*
  dropouts: gubi, zanik*
  blocked: zatkan*, zapchan*
  weekday: poniedział*, wtorek, środ*, czwart*, piątek, sobot*, niedziel*
