format_version: 1
language: Hungarian
compounds: true
terms:
  bearing: csapágy*
  sensor: érzékelő*, szenzor*, jeladó*, távadó*, szonda*, mérő*, hőelem*, hőmérő*
  cable: kábel*, vezeték*
  valve: szelep*, csappantyú*, tolózár*
  pump: szivattyú*
  oil: olaj*
  filter: szűrő*
  sticking: akad*, szorul*, beragad*, ragad*, megszorul*, elakad*
  noise: zaj, zajos*, zúg*, zörög*, búg*, hangos*, sípol*, kopog*
  leaking: szivárg*, folyik, csöpög*, ereszt*
  broken: hibás, rossz, szakadt, sérült, törött, eltört, elszakad*, tönkre*, meghibásod*, sérül*
  fault: hiba, hibát, hibája
  ok: rendben, hibátlan, jól, megfelelő*, ép
  false alarm: téves riasztás, vaklárma, hamis riasztás, téves jelzés
  not: nem, nincs
  found: talál*
  replaced: kicserél*, lecserél*, cserélve, cseréltük, cseréltem
  replacement: csere*, cseré*
  repaired: kijavít*, megjavít*, javítva, felújítva, felújítottuk, helyreállít*
  ordered: megrendel*
  planned: tervez*, betervez*, ütemez*, beütemez*
  needs: kell, szükséges
  connector: csatlakoz*
  signal: jel, jele, jelet
  positioner: pozicionál*, pozícionál*, helyzetbeállít*
  actuator: működtető*, állítómű*
  motor: motor*
  fan: ventilátor*
  gearbox: hajtómű*
  coupling: tengelykapcsol*, kuplung*
  belt: szíj*, ékszíj*, heveder*
  seal: tömít*, tömszelence*
  pipe: cső, csöv*, tömlő*
  vibration: rezg*, vibrá*
  hot: meleg*, forró
  worn: kopott, kopás*
  loose: laza, meglazul*
  erratic: ugrál*, ingadoz*
  normal: normál*
  works: működik
  checked: ellenőriz*, átvizsgál*, megnéz*
  to be replaced: cseréljük, kicseréljük, cserélni, cserélendő, kicserélni
  repair: javítás*, felújítás*
  installed: beépítve, beszerel*, felszerel*
  cleaned: kitisztít*, megtisztít*, tisztítva
  adjusted: beállítva, meghúzva
  calibrated: kalibrálva
  completed: megtörtént, kész, elvégez*
  will: lesz, fogjuk
  next: jövő, következő
  tomorrow: holnap
  shutdown: leállás*
  new: új
  but: de
