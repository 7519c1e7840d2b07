format_version: 1
language: Romanian
terms:
  bearing: rulment*, rulmenț*, lagăr*
  sensor: senzor*, traductor*, sond*, debitmetr*, termocupl*, termorezistenț*, transmițător*
  cable: cablu*
  valve: supap*, vană, vanei, valvă, valva, robinet*, ventil, ventilul, ventilului, vana, valvei, clapet*, electrovalv*
  pump: pompă, pompei
  oil: ulei*
  filter: filtru*
  sticking: bloc*, gripat*, înțepen*, agață
  noise: zgomot*, huruie, zgomotos, bate, fluier*
  leaking: scurger*, pierde*, curge
  broken: defect*, rupt*, ars, spart*, deteriorat*, stricat*
  fault: problem*, defecțiun*
  ok: în regulă, stare bună, bine, corect*, în parametri, în ordine
  false alarm: alarmă falsă
  not: nu
  "no": niciun, nicio
  without: fără
  replaced: înlocuit*, schimbat*
  replacement: înlocuire*
  repaired: reparat*, remediat*, deblocat*, refăcut*
  ordered: comandat*
  planned: programat*, planificat*
  will: va, vor
  needs: trebuie, necesită
  at: la, pe, de
  is: este, fost
  connector: conector*, mufă, mufa
  signal: semnal*
  positioner: poziționer*, pozitionator*
  actuator: servomotor*, actuator*
  motor: motor*
  fan: ventilator*
  gearbox: reductor*
  coupling: cuplaj*
  belt: curea*, curel*, banda
  seal: etanș*, garnitur*, simering*
  pipe: conduct*, țeav*, furtun*
  vibration: vibra*
  hot: încălz*, fierbinte
  worn: uzat*, uzur*
  loose: slăbit*
  wrong: greșit*, eronat*, aiurea
  shows: indică, arată
  normal: normal*
  works: funcțion*
  checked: verificat*, inspectat*
  found: găsit*, constatat*
  to be replaced: de schimbat, de înlocuit, va schimba, va înlocui, vom schimba, vom înlocui
  installed: montat*
  cleaned: curățat*
  adjusted: reglat*, strâns*, aliniat*
  calibrated: calibrat*, recalibrat*
  greased: gresat*
  completed: efectuat*, finalizat*
  next: viitoare, viitor, următo*
  tomorrow: mâine
  new: nou, nouă, noi
  but: dar
