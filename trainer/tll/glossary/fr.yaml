format_version: 1
language: French
terms:
  bearing: roulement*, rlt, rlts, rlmt, roulmt, palier*, coussinet*
  outer race: bague extérieure, bague externe, bague ext, piste extérieure, piste externe
  inner race: bague intérieure, bague interne, bague int, piste intérieure, piste interne
  bearing ball: bille, billes
  drive end: côté accouplement, côté entraînement, côté commande
  envelope: enveloppe
  spalling: écaill*, piqûres
  sensor: capteur*, capt, sonde*, détecteur*, pressostat*, codeur*, cellule, fin de course, analyseur*, thermostat*, électrode*
  accelerometer: accéléro*
  transmitter: transmetteur*
  flow meter: débitmètre*
  cable: câble*, câblage, fil, fils
  connector: connecteur*, connectique, connexion*, bornier*, cosse*
  loose connector: faux contact, mauvais contact
  signal: signal, signaux
  reading: valeur, valeurs, lecture, mesure
  valve: vanne*, électrovanne*, soupape*, robinet*, clapet*, servovanne*
  control valve: vanne de régulation, vanne de réglage, vanne de contrôle
  positioner: positionneur*
  actuator: actionneur*, servomoteur*
  stem: tige
  packing: presse étoupe
  sticking: colle, collage, gomm*, grippé*, grippage, coinc*, bloqué*, accroche, point dur, à coups, broute*, saccad*, force, reste bloquée
  friction: frottement*
  oscillating: oscill*, pompage
  hysteresis: hystérésis
  pump: pompe*
  motor: moteur*
  fan: ventilateur*, ventilo
  gearbox: réducteur*
  coupling: accouplement*
  belt: courroie*, bande, tapis
  filter: filtre*
  seal: joint, joints, garniture*
  oil: huile, vidange
  bolt: boulon*, vis
  pipe: tuyau*, flexible*, conduite, bride*
  light: éclairage, lampe*, ampoule*, néon*
  unbalance: balourd, déséquilibre
  misalignment: désalign*, délignage
  vibration: vibration*, vibre, vibratoire*
  noise: bruit*, bruyant*, siffle*, grince*, gronde*, claque*, couine*, ronfle*, chante
  temperature: température*
  hot: chaud*, chauffe, échauffement, surchauffe
  high: élevé*, haut, haute, fort, forte, fortes
  rising: hausse, augment*
  play: jeu
  leaking: fuit, fuite*, fuyard*
  damaged: endommagé*, abîmé*, dégrad*, détérior*, écrasé*
  broken: hs, h.s, hors service, cassé*, défectueu*, coupé*, sectionné*, panne, mort, défaill*, arraché*, ko
  fault: défaut*, anomalie*, problème*, pb, anormal*, aberrant*, incohérent*, souci
  worn: usé, usée, usés, usées, usure, fatigué*
  loose: desserré*, débranché*
  drifting: dérive
  ok: bon état, bon, bonne, correct*, conforme*, sain, nominal*, impeccable, nickel, bien, bons, juste, étanche, concluant, tourne rond, dans les tolérances, dans la norme, stable, tourne bien, fonctionne bien, cohérent*, intact*, en ordre
  normal: normal*, normaux
  no fault found: ras, r.a.s, rien à signaler, rien d'anormal, rien à faire, rien trouvé, rien constaté, rien de particulier
  false alarm: fausse alarme, fausse alerte, alarme intempestive, alarme injustifiée
  not: pas, non
  "no": aucun, aucune, rien, pas de, pas d
  without: sans
  found: constaté*, trouvé*, détecté*, observé*, relevé*, décelé*
  shows: indique, montre, affiche, visible
  suspected: suspicion, suspect*, probable*
  checked: contrôlé*, vérifié*, inspecté*
  check: contrôler, vérifier, contrôle, vérification, vérif
  monitor: à surveiller, surveill*, à suivre
  replaced: remplacé*, changé, changée, changés, changées, échangé*
  replace: remplacer, changer, on change, on remplace
  to be replaced: à remplacer, à changer, changera, remplacera, changerons, remplacerons
  replacement: remplacement*, changement*, rempl, chgt, échange
  repaired: réparé*, remis en état, remise en état, dépanné*, refait*, résolu*, dégrippé*, débloqué*, repris, reprise, ressoudé*, soudé*, rodé*, recâblé*, recollé*, serti*, réarmé*, débouché*, purgé*
  to be repaired: à réparer, à réviser, à refaire, à faire, à resserrer, à étalonner, à nettoyer, à démonter, à reprendre, à graisser, à prévoir, à recalibrer, à déposer
  adjust: ajuster, régler, aligner, alignement, lignage, équilibrer, équilibrage, retendre
  install: installer, poser, monter, rebrancher, montage, pose
  repair: effectuer, réaliser, dégripper, débloquer, réparer, réparation*, refaire, réfection, resserrer, réviser, révision
  action: intervention
  overhauled: révisé*
  installed: installé*, monté, montée, posé, posée, remonté*, rebranché*, reconnecté*
  tightened: resserré*, refixé*, retendu*
  adjusted: réglé*, ajusté*, aligné*, réaligné*, équilibré*
  calibrated: étalonné*, calibré*, recalibré*, réétalonné*
  calibrate: étalonner, calibrer, étalonnage, recalibrer
  cleaned: nettoyé*
  clean: nettoyer, nettoyage
  greased: graissé, graissés, regraissé*, lubrifié*
  grease: graisser, graissage, graisse
  completed: effectué*, réalisé*, fait, faite, terminé*, soldé*
  work order: ot, ot#, bt, di, ordre de travail, bon de travail, demande d'intervention
  written: créé*, émis*, lancé*
  ordered: commandé, commandée, commandés, en commande, demandé*
  order: commander
  planned: prévu*, planifi*, programm*, prévoir
  will: sera, seront, va
  needs: doit, faut, nécessaire
  awaiting: en attente, attente
  next: prochain*
  shutdown: arrêt
  week: semaine
  tomorrow: demain
  yesterday: hier
  new: neuf, neuve, neufs, nouveau*, nouvel*
  after: après
  still: encore, toujours
  at: sur, du, de, des, d, au, à, pour, dans, en
  and: et
  but: mais
  the: le, la, les, l, un, une
  is: est, sont, été, ne, n
  all: tout
  works: fonctionne*, marche
  frozen: figé*
  topped up: appoint
  closes: ferme
  opens: ouvre, s'ouvre
  responds: répond
  as planned: comme prévu
  it is: c'est
  gone: disparu*
  stiff: dure, dur
  tripping: déclenche*, disjoncte
  near: en amont, en aval, à côté, près, derrière, avant la, avant le, après la, après le
  thought: signalait, signalé, pensait, soupçon*
  not touched: non touché, non touchée, pas touché, pas en cause, hors de cause, pour rien, n'ont rien, n'a rien
  tested: testé*, essai, manœuvré*, comparé*
  only: seulement
  load cell: peson*
  thermocouple: thermocouple*
  gauge: manomètre*, mano, jauge*
  diaphragm: membrane*
  seat: siège
  impeller: roue, turbine
  cracked: fissur*, fêlé*, déchiré*, percé*
  blocked: bouché*, colmaté*, encrassé*, bourrage
  corroded: oxydé*, corrod*, rouill*
  erratic: décroche*, instable, intermittent*, fantaisiste*, yoyo, n'importe quoi
  wrong: faux, fausse, erroné*
  weekday: lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche
  already: déjà
  not needs: pas besoin, pas nécessaire, inutile
