format_version: 1
language: Finnish
compounds: true
terms:
  bearing: laaker*
  outer race: ulkokeh*, ulkoren*
  inner race: sisäkeh*, sisären*
  bearing cage: pidin, pitimen
  drive end: käyttöpä*, käyttöpuol*
  envelope: verhokäyr*
  sensor: antur*, sensor*, valokenno*, rajakytki*, painekytki*, elektrodi*, ilmaisi*
  transmitter: lähetin*, lähettim*
  cable: kaapel*, johto, johdon, johdin*, johdot*
  connector: liitin*, liittim*
  loose connector: kosketushäiriö*
  signal: signaal*
  reading: lukema*, mittausarvo*, mittaus*
  valve: venttiil*
  control valve: säätöventtiil*
  positioner: asennoit*
  actuator: toimilait*
  stem: kara, karan
  sticking: jumi*, takertel*, takertu*, juuttu*, tahmea*, takkuil*, jumit*, nykii, nykiv*, jäykk*, hirttä*
  oscillating: huoju*, värähtelee, heilu*
  pump: pumppu*, pumpu*
  motor: moottor*
  fan: puhallin*, puhaltim*
  gearbox: vaihteisto*, vaihde*, vaihteen
  roll: tela, telan
  coupling: kytkin*, kytkim*
  belt: hihn*
  filter: suodat*
  seal: tiivist*
  oil: öljy*
  impeller: juoksupyör*
  bolt: pultt*, pultit
  pipe: putk*, letku*
  light: valais*, lamppu*, lamput
  unbalance: epätasapaino*
  misalignment: linjausvirhe*
  vibration: värähtely*, tärin*, tärisee, värin*
  noise: ääni*, ääntä, ääntää, melu*, kolisee, vinkuu, rahin*, rohin*, ulvoo, rohisee, jyrisee, jyrin*, rahisee, huutaa, ujelta*, ääntel*
  temperature: lämpötil*
  hot: kuum*, lämpenee
  high: korke*, koholla, kohonn*
  rising: nousee, nousussa, kasva*
  play: välys*, välyst*
  leaking: vuot*, vuod*
  damaged: vaurio*
  broken: rikki, rikkoutu*, viallinen, viallis*, poikki, katken*, hajon*
  fault: vika*, vian, vikoja, häiriö*, ongelm*, poikkea*, virhe*, huomautettavaa
  worn: kulun*, kulum*
  loose: löys*, irti, irron*
  ok: kunnossa, hyvä*, ehjä, ehjät, moitteet*, oikein, täsmää, hyvin
  normal: normaal*
  false alarm: väärä hälytys, turha hälytys, aiheeton hälytys, virhehälyt*, vikahälytys
  alarm: hälyt*
  not: ei, eikä
  without: ilman
  found: havait*, löyty*, löydet*, todet*, huomat*
  shows: näyttää, näkyy, viittaa
  suspected: epäil*
  checked: tarkastettu, tarkistettu, tarkastettiin, tarkistettiin, mitattu, tutkittu
  check: tarkasta, tarkista, tarkastus*, tarkistus*
  monitor: seura*, tarkkail*
  replaced: vaihdettu*, vaihdettiin, vaihdoin, uusittu*, uusittiin
  replace: vaihda, vaihtaa, uusia
  to be replaced: vaihdetaan, vaihdettava*, uusitaan, uusittava, vaihtoon
  replacement: vaihto*, vaihdon, uusinta
  repaired: korjattu*, korjattiin, kunnostettu, hitsattu, juotettu, herkistetty, tiivistetty, paikattu
  to be repaired: korjataan, korjattava, huolletaan, huollettava, kalibroidaan, kunnostetaan, avataan, puhdistetaan, asennetaan, tehdään, linjataan, maalataan, rasvataan
  repair: korjaa, korjaus*
  action: toimenpi*
  overhauled: huollettu, huollettiin
  overhaul: huolto*
  installed: asennettu, asennettiin, paikallaan, laitettu, laitettiin
  tightened: kiristetty, kiristettiin, kiinnitetty
  adjusted: säädetty, linjattu, tasapainotettu, viritetty
  calibrated: kalibroitu, kalibroitiin, nollattu
  cleaned: puhdistettu, pesty, siivottu, putsattu, huuhdeltu, puhdistettiin
  greased: rasvattu, voideltu, rasvattiin
  grease: rasva*, voitelu*
  completed: tehty, valmis, suoritettu
  work order written: työtilaus tehty, työmääräin tehty, tilaus tehty, työpyyntö tehty, tehty työtilaus, tehty työmääräin
  work order: työtilau*, työmääräi*, työpyyn*
  ordered: tilattu, tilauksessa, tilataan, tulossa
  planned: suunnit*, aikataulut*, sovittu
  needs: pitää, täytyy, tarvitsee, vaatii, pitäisi
  awaiting: odot*
  next: seuraava*, ensi
  shutdown: seisok*, seisak*, vuosihuol*
  week: viikko*, viikol*, vko
  tomorrow: huomenna
  yesterday: eilen
  now: nyt
  new: uusi, uudet, uuden
  after: jälkeen
  still: vielä, edelleen
  and: ja
  but: mutta, vaan
  is: "on, oli, ole, ovat"
  all: kaikki
  works: toimii, toimi
  erratic: pätkii, hyppii, väärin, sekoilee
  topped up: lisätty
  closes: sulkeudu, sulkeutuu
  opens: avaudu, aukea
  gone: hävisi, poistui
  near: vieressä, lähellä, edestä, takana
  thought: epäiltiin, luultiin, ilmoitettu
  not touched: ei koskettu, ei kosketa
  tested: testattu, koeajettu
  install: asennus
  no fault found: ei vikaa, ei mitään, ei huomauttamista, ei huomautettavaa
  only: vain
  meter: mittar*
  impulse line: impulssiput*
  diaphragm: kalvo*
  packing: poksi*
  cracked: halke*, murtu*, repe*, särö*
  blocked: tukos*, tukossa, tukkeutu*
  drifting: ryömii, ryömi*
  weekday: maanantai*, tiistai*, keskiviik*, torstai*, perjantai*, lauantai*, sunnuntai*
  bearing replacement: laakerinvaih*, laakerien vaihto
