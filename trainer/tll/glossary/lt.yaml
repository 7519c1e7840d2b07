format_version: 1
language: Lithuanian
terms:
  bearing: guol*
  sensor: jutikl*, davikl*, keitikl*
  cable: kabel*, laid*
  valve: vožtuv*, sklend*
  sticking: string*, užstri*, striga
  pump: siurbl*
  motor: varikl*
  belt: dirž*
  oil: alyv*, tepal*
  noise: ūžia, triukšm*
  hot: kaista
  leaking: nuotėk*, teka, leidžia
  broken: suged*, pažeist*, nutrūk*, neveikia
  fault: gedim*, defekt*
  ok: tvarkoje, gerai, tvarking*
  false alarm: klaidingas aliarmas
  not found: nerasta, nenustatyta
  "no": nėra
  checked: patikrint*
  replaced: pakeist*, pakeitėme
  replacement: keitim*, pakeitim*
  replace: pakeisti, keisti
  repaired: sutaisyt*, suremontuot*
  ordered: užsakyt*
  planned: planuoj*, suplanuot*, numatyt*
  will: bus
  needs: reikia
