format_version: 1
language: Croatian, Serbian and Slovene
terms:
  bearing: ležaj*, ležaje*, лежај*
  sensor: senzor*, osjetnik*, davač*, sond*, tipal*, mjerač*, merač*, merilnik*, сензор*
  transmitter: transmiter*, pretvornik*, pretvarač*
  cable: kabel*, kabl*, кабл*
  connector: konektor*
  valve: ventil*, zasun*, вентил*
  positioner: pozicioner*
  actuator: aktuator*
  sticking: zapinj*, zaglav*, zatika*, zaribal*, blokira*
  pump: pump*, črpalk*, crpk*
  motor: motor*
  fan: ventilator*
  gearbox: reduktor*
  coupling: spojk*, spojnic*, sklopk*
  belt: remen*, jermen*, kaiš*
  filter: filter*, filtar, filtr*
  seal: brtv*, zaptiv*, tesnil*
  oil: ulje, ulja, olje, olja
  pipe: cijev*, cev, cevi, crijev*
  vibration: vibracij*
  noise: buk*, buči, zuji, hrup*, lupa, ropot*, šum*
  hot: grije, greje, pregrij*, pregre*
  leaking: curi, curenj*, pušča*, propušta*
  damaged: ošteć*, poškod*
  broken: neisprav*, pokvar*, pukao, pukl*, prekinut*, ne radi, ne deluje
  fault: kvar*, okvar*, grešk*, napak*, problem*
  worn: istrošen*, obrabljen*
  wrong: krivo, pogrešn*, napačn*
  ok: u redu, v redu, ispravn*, ispravan, uredno, brezhibn*
  normal: normaln*
  false alarm: lažni alarm, lažna uzbuna, lažan alarm
  not: ne, nije, ni, nisu
  "no": nema
  without: bez, brez
  shows: pokazuje, kaže
  checked: pregledan*, provjeren*, proveren*, preverjen*
  replaced: zamijenjen*, zamenjen*, zamenjan*, zamijenil*, zamenil*, zamenjal*, promijenjen*
  replace: zamijeniti, zameniti, zamenjati
  replacement: zamjen*, zamena, zamenu, zamenjav*, menjav*
  repaired: popravljen*, saniran*, otklonjen*
  installed: ugrađen*, vgrajen*, montiran*
  cleaned: očišćen*, očiščen*
  ordered: naručen*, naročen*, poručen*
  planned: planiran*, načrtovan*, predviđen*, predviden*
  will: će, ćemo, bo, bomo, bodo
  needs: treba*, potrebn*
  next: sljedeć*, sledeć*, naslednj*, iduć*
  tomorrow: sutra, jutri
  new: novi, novo, novim, nov
  at: na, u
  and: i, in
  is: je, se, su
