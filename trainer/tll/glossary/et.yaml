format_version: 1
language: Estonian
compounds: true
terms:
  bearing: laager*, laagr*
  sensor: andur*
  cable: kaabel*, kaabl*, juhe
  valve: klapp*, klapi*, ventiil*
  sticking: kiilub, kinni, takerdub
  pump: pump*, pumba*
  belt: rihm*
  oil: õli*
  noise: müra*, undab
  hot: kuumen*
  leaking: leki*, leke
  broken: katki, vigane, purunen*
  fault: rike, riket, viga, vigu
  wrong: valesti, vale
  ok: korras
  false alarm: valehäire*
  not: ei, pole
  shows: näitab
  checked: kontrollitud
  replaced: vahetatud, vahetasime, vahetati
  replacement: vahetus*
  to be replaced: vahetatakse, vahetada, vahetame
  repaired: parandatud, remonditud
  ordered: tellitud
  planned: planeeritud, plaanis
  needs: vaja, vajab
