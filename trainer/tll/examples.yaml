# Model-labelled training examples for the note classifiers: by group and phase, one note per line.
format_version: 1
examples:
  bearing:
    found: |
      BPFO visible in envelope, low levels, keep watch
      DE bearing noisy
      NDE brg running hot 85C
      inner race defect frequency with sidebands
      rumbling from the fan bearing
      outer race fault developing on dryer 12
      play in bearing on drive side
      metal flakes in the grease
      envelope levels doubled since last route
      cage frequency showing up, will monitor
      sensor shows BPFI on motor DE
      accelerometer picked up bearing damage
      checked sensor, ok. bearing is noisy
      not the sensor, the bearing is bad
      cable is fine, real bearing defect
      alarm confirmed, bearing rough when turned by hand
      brg seized
      pillow block cracked and bearing worn
      spalling seen on rollers with borescope
      electrical fluting suspected motor bearings
      bearing dry, squealing
      water in bearing housing, races rusty
      high gE on pump inboard
      BSF harmonics rising
      idler bearing collapsed
      thrust bearing temp high, thermocouple verified good
      new bearing already noisy
      no leak but bearing is growling
      bearing noise still there after greasing
      ball pass peaks at 3.58x and harmonics
      brg u/s
      bearing near the discharge valve is grinding
      coupling ok, motor bearing worn
      not misalignment, looks like outer race
      early stage bearing wear, no action yet
      lack of lubrication on DE bearing
      bearing not ok
      6309 sounds rough
      roller bearing knocking, trend going up
      gearbox input shaft bearing damage
      bearing has no grease
      inspected and found pitting on raceway
      bearing vibration not normal
      it was not a false alarm, the bearing is damaged
      shock pulse readings in red on felt roll
      handheld confirms bearing tones
      white metal wiped on turbine journal
      bearing outer ring spinning in housing
      bearing doesn't sound good
      ultrasound shows bearing friction high, keep an eye on it
      BPFO syns i envelopp, låga nivåer, bevakas
      lagerskada DS
      oljud från lager på fläkten
      glapp i lagret FS
      givaren ok, lagret låter illa
      varmgång i lager torkcylinder 14
      Lagerschaden AS Motor
      Lager läuft rau und wird heiß
      Außenringfrequenz im Hüllkurvenspektrum, weiter beobachten
      Sensor i.O., Lager defekt
      Laufgeräusche Wälzlager Pumpe 3
      bruit de roulement côté accouplement
      défaut bague externe, à surveiller
      palier chaud sur ventilateur
      le capteur indique un défaut de roulement
      ruido en rodamiento lado acople
      rodamiento con picaduras en pista exterior
      no es el sensor, el rodamiento está dañado
      chumacera caliente
      ruído no rolamento do motor
      mancal com folga e aquecendo
      defeito na pista interna, acompanhar
      cuscinetto rumoroso lato giunto
      rilevato difetto pista esterna
      cuscinetto scalda, sensore ok
      lager maakt herrie
      lagerschade aan de aandrijfzijde
      laakerivaurio pumpussa
      laakeri pitää ääntä, seurataan
      ulkokehän vikataajuus näkyy
      hałas łożyska silnika
      łożysko się grzeje
      uszkodzenie bieżni zewnętrznej, do obserwacji
      电机轴承异响
      轴承温度偏高，继续观察
      传感器正常，轴承外圈有损伤
      ulyd i lager på vifte
      шум подшипника насоса
      rulman sesli çalışıyor
      軸受から異音あり
      hlučné ložisko motoru
      베어링 소음 발생
      P-204 outbd berring screaming, 92 degC
      hearing a clicking from fan shaft support, peaks at bpfo x2 x3
      swapped accel to be sure - same peaks, so it's the brg
      vib analyst says stage 3 inner ring
      grease black w/ glitter in it NDE
      thought it was the cable but bearing really is shot
      motor barings whining
      no improvement, brg still hot
      Lüfterlager pfeift seit Montag, Kabel geprüft
      Lgr AS hat Spiel
      lagret på vals 3 börjar låta, håller koll
      rlt moteur qui gronde, capteur vérifié OK
      roulemnt ventilo très bruyant
      rodamineto de la bomba 2 suena feo
      balero del motor calentando mucho
      rolamento LA roncando
      cuscineto motore fischia un po
      lager van pomp 4 loopt warm, geen lekkage
      puhaltimen laakerissa kohonnut värähtely
      łożysko od strony napędu głośno pracuje
      3号泵驱动端轴承有杂音
      Käfigschaden vermutet
      подшипник вентилятора греется
      kraftig lejestøj
      M-12 NDE: hi freq noise, crest factor 7, looks like early race dmg
      Operator reports grinding from idler. Confirmed w/ stethoscope, brg
      probe + wiring verified, temp rise is genuine, bearing overheating
      ball defect freq x2 present, no WO yet
      brng housing too hot to touch
      haystack at 2-4kHz, poor lube
      dont think its imbalance, sidebands round BPFI
      rolling element damage on gbx intermediate shaft
      bearing clearance excessive 0.4mm
      shaft lifts in the bearing
      no change since last week, still BPFO
      vib sensor alarm is real: fan brg breaking up
      Lager an Pumpe 7 macht Geräusche, kein Sensorfehler
      Innenringschaden wahrscheinlich
      Lagertemperatur steigt seit Tagen
      Festlager mahlt
      inte givaren utan lagret som är dåligt
      höga enveloppnivåer sugvals, ytterring
      lagerljud, ingen åtgärd ännu
      ce n'est pas le capteur, le roulement est fatigué
      jeu important dans le palier arrière
      ça claque au niveau du roulement
      rodamiento trasero con zumbido, sensor ok
      se escucha golpeteo en el cojinete
      temperatura alta en descanso lado libre
      rolamento do exaustor chiando, sensor testado ok
      vibração alta no mancal, frequência de falha de esfera
      cuscinetto lato opposto con gioco eccessivo
      non è la sonda, è il cuscinetto che cede
      lager klinkt ruw, sensor is goed
      buitenring frequentie zichtbaar
      laakeri käy kuumana, anturi ehjä
      rullalaakerissa rahinaa
      to nie czujnik, łożysko jest zużyte
      wyczuwalny luz na łożysku
      不是传感器问题，是轴承磨损
      轴承缺油，有摩擦声
      kuglelejet larmer
      høy temperatur på lager
      a motor csapágya zajos
      rulment zgomotos la pompă
      bantalan motor berisik dan panas
      θόρυβος στο ρουλεμάν του κινητήρα
      підшипник насоса гріється
      vòng bi động cơ kêu to
      ležaj ventilatora je oštećen
      hlučné ložisko čerpadla, sledujeme
      ops blamed the TT but IR gun agrees, 96C on the outboard brg of K-3
      P-31 rough on coastdown, can feel it in the housing. coupling and seal both look ok
      gE gone from 2 to 9 in a fortnight on the couch roll, harmonics at 7.1x
      agitator A-4 clunking once per rev, lifted shaft w/ bar, 1mm play in the lower bearing
      not cavitation as first thought, its inner race, sidebands at 1x
      brass in the oil sample from ID fan brg, cage breaking up?
      bearing by the speed pickup on conv 3 is blue from heat
      reported as sensor fault, sensor tests good. real damage in the DE brg
      motor 55kW growls at low speed, VSD fed so prob fluting, recheck in a month
      belts fine, pulleys fine, noise is the plummer block
      trodde det var givaren men handmätning ger samma, ytterring på ledvals 4
      fläkt 12 FS skrapar, fettet svart. remmar o koppling ua
      lagret vid ventilgruppen går varmt, 88 gr, håller ögonen på det
      Pumpe P7 lagerseitig laut, Kupplung und Dichtung unauffällig
      erst Kabel vermutet, ist aber wirklich das Loslager
      broyeur 2: chocs à 5,4x sur le palier moteur, l'accouplement n'est pas en cause
      pensaban que era el sensor pero el rodamiento trasero está picado
      bba 12 mancal LA batendo, alinhamento conferido e ok
      ventilatore V3 cuscinetto canta, cinghie a posto
      pomp 8 lager bromt, opnemer nagemeten en die klopt
      sekoittimen alalaakeri rahisee, tiiviste ei vuoda
      łożysko przy sprzęgle P4 wyje, czujnik pokazuje dobrze
      2号风机非驱动端轴承温度85度，探头已核对无误
      vifte 3 leje rumler, remme er fine
      bits of cage in the purged grease, agitator top end
      Not cavitation, suct vlv is wide open. Inner race defect w/ 1x sidebands on 31P07
      Lager AS Pumpe P312 läuft rau, Hüllkurve zeigt Aussenringschaden
      probe is fine, handheld reads the same. its the motor NDE bearing thats going
      SPM rött torkcyl 14 FS, trol. skada ytterring
      rlt cote accouplement ventilo V12 bruyant + chauffe, ecaillage probable
      P-2104B DE brg growling, can hear it from the stairs
      fluting pattern on 6316 ball race freqs, vfd motor M-441, whines at all speeds
      rolamento do exaustor roncando mt, mancal a 92 graus
      lagerljud DS på fläkt FL-203, låter som grus
      rodamiento LA bba 204 con ruido metalico y juego, no es el acople
      BPFO + 3 harmonics in env spectrum ID fan outboard, gE 4.1 was 1.3 in march
      CONV 7 TAIL PULLEY PILLOW BLOCK SQUEALING AND SMOKING
      spun by hand uncoupled, berings feel notchy. nothing done yet
      cuscinetto lato giunto P-18 fischia, picchi pista esterna nello spettro
      lager NDE roerwerk R3 ratelt, metaalslijpsel in het vet
      P-1142 moottorin laakeri rohisee, ulkokehän vikataajuus näkyy
      givaren visar rätt, det är lagret som går varmt 94gr o skramlar
      ulyd fra kulelager på sjøvannspumpe B, blir verre for hver runde
      ložisko ventilátoru V4 hučí a hřeje, asi vydrolená dráha
      felt roll 17 tending side starting to sing, env up 3x. watch it
      CW pump B - peaks at 4.9x n harmonics, matches outer of the 6314
      can hear the balls rattling in the mixer motor
      top brg on vert pump 78 deg and climbing, oil level fine
      slewing ring notchy, steel in the grease
      sleeve brg wiped?? gap volts shifted and babbit in drain
      kiln support roller brg knocking each rev
      exh fan: raised noise floor + non sync peaks, early days
      DE of M-220 sounds like gravel
      brg on the chipper is toast, smoke coming off it
      adapter sleeve loose, inner ring creeping on shaft
      defect tones on gbx output, not gear related
      rasslar i lagret på returvalsen, ser innerring i spektrat
      lager FS tork 31 varmt o torrt
      stötpulsvärdet rött på massapumpen
      Lagerung Ventilator poltert, Hüllkurve auffällig
      rodamiento del tambor de cola rechina y humea
      le palier côté libre chante depuis hier
      rolamento cantando no redutor
      il cuscinetto del rullo gratta
      lager keerrol piept
      laakeri ulvoo, lämpö nousussa
      łożysko bębna piszczy
      滚筒轴承有异响，温度上升
      BRASS FLAKES IN OIL FROM CAGE OF THE 22328 ON SCREEN EXCITER
      cuscinetto lato giunto P-407 rumoroso, picchi pista esterna in aumento
      felt roll 3rd dryer sect back side, inner race defect w/ 1x sidebands getting worse each route
      roulmt cote accouplement ppe P118 tres bruyant, ecaillage bague int d'apres le spectre
      vfd motor by the FW control valve whining, pattern shows electrical fluting outer ring
      tail pulley plummer block CV07 smoking, rollers visible, cage is gone
      Torkcyl 27 FS ytterringsskada syns tydligt i envelop, stigande trend
      Lüfter V312 Loslager läuft rau, Aussenringfrequenz deutl. sichtbar
      P-2204B DE brg growling, 11.2 mm/s, BPFO + harmonics clear in envelope
      spiral freezer fan mtr sounds like gravel, shaft notchy by hand. bearin shot
      inte givaren som spökar, rullagret på barktransp är glappt o går 95 grader
      lager NDE roerwerkmotor tank 6 ratelt, kogels voelbaar beschadigd
      not alignment, not unbalance. ball spin freq all over the spectrum on RAS pump 2 NDE
      missljud lager drivsida massapump 412P03, SPM på rött
      rolamento LA do exaustor EX-03 roncando, graxa preta c/ limalha
      Probe is fine, handheld reads the same. its the fan inboard bearing thats cooking, 104C and rumbling
      lozysko od str. napedu wentylatora WP2 huczy i sie grzeje, luz wyczuwalny
      WÄLZLAGER RÜHRWERK B4 PFEIFT UND WIRD HEISS, späne im fett
      rodamiento lado libre molino martillos con juego y ronquido, 92 grados
      viiran johtotelan laakeri HP rohisee, ulkokehän vikataajuus näkyy
      kiln drive pinion brg throwing grease, black n gritty, 78C
      cooling twr fan 2 - impacts at 3.58x in the time wave, stage 3 by the look of it
      can lift the shaft 1mm with a bar on the sheave end of the exhauster
      not a sensor problem, temp gun agrees, the thrust pads are wiping
      idler trunnion rumbling again, greasing only helps for an hour
      ultrasound 52dB on mtr outboard, crackling, was 30 last month
      BRG ON TAKE UP PULLEY SQUEELING
      coupling and alignment are good so the racket has to be the pump end brg
      white metal in the oil from no2 turbine journal
      motor ran fine uncoupled, gearbox input bearing is the noisy one
      operator says it's the valve chattering but its the 6205 in the little booster pump
      lagret på sugvalsen låter som grus, syns även i spektrat
      rullarna blåanlöpta i FS-lagret, fettet bränt
      Lager am Becherwerk oben mahlt, Sensor ist in Ordnung
      Einlaufspuren und Riffel in der Laufbahn, Stromdurchgang vermutet
      palier ventilateur chauffe a 90°, graissage sans effet
      el rodamiento del tambor motriz canta y bota grasa negra
      mancal do picador batendo forte, acelerometro conferido e ok
      cuscinetto albero lento con gioco eccessivo, si sente a orecchio
      lager van de trommelmotor loopt warm en bromt, opnemer klopt
      moottorin N-pään laakeri ulvoo, rasvaus ei auttanut
      hovedlager på knuser går varmt, metallspon i fettet
      łożysko bębna zwrotnego wyje, koszyk się sypie
      ložisko na ventilátoru hučí a hřeje se
      на дымососе гремит подшипник со стороны муфты, датчик исправен
      fan motorunun ön rulmanından uğultu geliyor
      a szivattyú csapágya melegszik és zúg
      rulmentul de la motor huruie si se incalzeste
      二号风机非驱动端轴承温度高，有异响，探头正常
      送風機の軸受からゴロゴロ音、外輪傷の疑い
      bearing motor conveyor 3 bunyi kasar dan panas
      ležaj na pumpi 2 zuji i grije se
      лагерът на помпата шуми и загрява
      siurblio guolis ūžia ir kaista
      صوت غير طبيعي من رولمان بلي المضخة
      मोटर की बेयरिंग से आवाज़ आ रही है
      grease coming out of the drum brg black and glittery
      shaft has radial slop at the pulley end, can rock it by hand
      sidebands round the inner race tone, stage 2 for now
      brg temp really is 95, confirmed with IR gun, RTD is right
      accel and cable tested good, so the spikes are real impacts from the brg
      belts, sheaves and alignment all ok. it's the fan side bearing
      thought it was cavitation but noise stays with pump dry, bearing rough
      seal is dry, oil ok, but the outboard brg is growling
      ops blame the valve for the noise, actually the motor bearing
      greased it twice this week and the DE still runs hot
      new brg from last month already noisy
      bearing we changed in may is failing again
      oil sample high in tin and lead, sleeve brg wiping
      bronze glitter in the brg oil bottle
      outer ring creeping in the housing, fretting all round
      blue discolouration on rollers, lube starvation
      water in the brg housing, rust on the races
      crest factor and kurtosis climbing on fan NDE
      shock pulse in the red on wire roll 14
      non sync peak at 5.4x with harmonics, motor inboard
      high freq floor lifted, early lube or race problem
      rough when spun by hand, feels like sand in it
      trunnion bearing clunks once a rev
      swing brg has 4mm rock
      wheel bearing hot LH rear
      thrust brg temp creeping up 2 deg a day
      brg next to the speed sensor is collapsing
      bearing under the flow meter platform is screaming
      damper shaft ok, fan brg is the one running hot
      vib sensor picked up a cage fault on the mill motor
      RTD alarm is genuine, paint is blistering on the bearing cap
      not electrical, noise carries on in coast down. bearings
      no looseness, no unbalance, just a bad brg
      motor brgs dry and whistling
      bit of a tick from the idler brg, keep an eye on it
      slight BPFO, nothing urgent, remeasure in 2 wks
      brg doesnt sound right
      bearing isnt happy
      that bearing is on its last legs
      lock washer tab broke, brg walking on the sleeve
      brg seized and took the shaft with it
      found balls lying in the bottom of the guard
      smoke from the snub pulley bearing
      high temperature generator bearing
      gearbox HSS brg pitted, seen on borescope
      not the coupling as first thought, pump brg cage broken
      still hot after regrease, 88C on the NDE
      axial float 0.6mm, thrust worn
      givaren är ok, lagret är verkligen varmt
      uppriktningen ok, det är lagret på DS som väsnas
      smörjning hjälpte inte, lagret låter fortfarande
      metallspån i fettet från pressvalsens lager
      lagerskada bekräftad med handinstrument
      begynnande innerringsskada, följer trenden
      Kupplung ok, Geräusch kommt eindeutig vom Festlager
      Fühler zeigt richtig an, Lager hat wirklich 95 Grad
      trotz Nachschmieren weiter Lagergeräusch
      Lagerluft zu groß, Welle lässt sich anheben
      Stützlager läuft nicht mehr ruhig
      la sonde dit vrai, le palier est brûlant
      ce n'est pas l'accouplement, c'est le roulement arrière
      limaille dans la graisse du palier
      malgré graissage le roulement siffle toujours
      el sensor esta bien, el que calienta es el rodamiento
      no es desbalance, es daño en pista externa
      viruta metalica en la grasa de la chumacera
      sigue sonando el balero aun despues de engrasar
      não é o sensor, o mancal está quente mesmo
      rolamento com pista marcada e muita folga
      la sonda è giusta, il cuscinetto scotta davvero
      non è il giunto, è il cuscinetto lato ventola
      niet de koppeling maar het lager maakt herrie
      lager blijft warm ook na smeren
      anturi on kunnossa, laakeri on oikeasti kuuma
      laakerista kuuluu rutinaa, rasva mustaa
      føleren er ok, det er lejet der larmer
      ulyd fra lager på frisiden, tiltagende
      czujnik sprawny, łożysko faktycznie się grzeje
      to nie sprzęgło, tylko łożysko hałasuje
      snímač je v pořádku, ložisko má vůli
      муфта в норме, гудит задний подшипник
      подшипник рассыпался, вал задран
      підшипник вентилятора гуде і гріється
      sensör sağlam, rulman gerçekten ısınıyor
      csapágyzaj a motor hajtott oldalán
      joc mare in rulmentul tamburului
      轴承跑外圈，温度持续上升
      不是传感器问题，轴承确实磨损
      モーター軸受に剥離あり、振動大
      모터 베어링 발열 및 이음 발생
      vòng bi động cơ kêu to và nóng
      ลูกปืนมอเตอร์มีเสียงดัง
      το ρουλεμάν της αντλίας ζεσταίνεται
      mootori laager undab
      gultnis trokšņo un karst
      el coixinet del motor fa soroll
      یاتاقان پمپ صدا می‌دهد و داغ است
      המיסב של המנוע רועש
      die laer van die pomp raas
      P-3110A MOTOR ODE VIB 9.8 MM/S, BSF + FTF MODULATION
      lime kiln ID fan fixed brg, gE 14 and climbing, audible from the walkway
      rotary valve outboard brg crunching
      bearing on the damper fan end cap too hot to hold
      pulper brg leaking grease n making a hell of a din
      spindle runout 40um, front brgs brinelled after the crash
      washer drum sounds like a jet engine on spin
      cage freq showing on gearbox intermediate shaft
      DE running rough, 2 stage damage, monitor weekly
      kollade fläkt 5, tydlig BPFI på motorns DS
      torkgrupp 3 cyl 41 lagerskada, ej akut
      Schadfrequenz Innenring am Ritzellager, Tendenz steigend
      Umlenktrommel Band 7: Lager fest, Gurt schleift drüber
      bruit de casserole palier côté ventilateur
      ruido metalico en descanso del polin de retorno
      temperatura alta no mancal LOA, 98 graus, cheiro de queimado
      supporto lato puleggia scalda e vibra, sfere rovinate
      lagergeluid motor P12 wordt erger
      kuivaussylinterin 12 laakerivika näkyy verhokäyrässä
      slark i leje på snegl 2
      słychać łożysko na silniku mieszadła
      ložisko motoru píská, teplota 90
      греется опорный подшипник шнека
      redüktör giriş rulmanında vuruntu var
      电机前轴承有周期性冲击，包络值高
      wheel bearing noisy
      play in centre bearing
      fan hub bearing collapsed
      pivot bearing worn
      spherical bearing cracked
      swing bearing has play
      idler pulley bearing squealing
      no grease to slew bearing
      alternator bearing seized
      generator bearing temperature high
      gearbox bearing damaged
      hinge bearing flogged out
    planned: |
      WO written bearing replacement
      replace DE bearing
      bearing to be changed next stop
      new brgs ordered for fan 2
      BPFO high, WO raised
      schedule bearing change at shutdown
      needs new bearings
      c/o motor bearings
      bearing not replaced yet, waiting for parts
      will swap NDE bearing on friday
      bearing replacement planned week 34
      pls regrease pump bearings
      outer race damage, job booked for outage
      sensor fine, bearing must be replaced
      change head pulley brg
      WO 4471 created for inner race fault
      bearing swap postponed to march
      bearing kit on order
      repl worn brg conveyor tail
      motor going out for new bearings next month
      plan to renew both pillow blocks
      bearing needs greasing
      notification raised, noisy bearing
      bearing change added to shutdown list
      greased but still noisy, bearing change scheduled
      replaced sensor, still BPFO, bearing ordered
      overhaul bearing housing
      fit new bearing to idler
      bearing should be replaced soon
      spare bearing reserved, fitters coming tomorrow
      bearing replacement
      contractor booked to replace roll bearings
      bearing will be replaced
      have asked maintenance to change the bearing
      AO skriven lagerbyte
      lagret ska bytas nästa stopp
      byt lager DS
      nytt lager beställt
      lagerbyte inplanerat v 42
      Lagerwechsel beim nächsten Stillstand geplant
      Lager tauschen
      Ersatzlager bestellt
      Lager muss getauscht werden
      Lager wird nächste Woche gewechselt
      Auftrag angelegt, Lagerschaden
      roulement à changer au prochain arrêt
      OT créé pour remplacement roulement
      prévoir changement des paliers
      roulements commandés
      cambiar rodamiento del motor
      se programa cambio de rodamientos
      pendiente sustituir cojinete
      OT generada para rodamiento
      trocar rolamento na próxima parada
      OS aberta para troca do mancal
      rolamento será substituído amanhã
      cuscinetto da sostituire
      programmata sostituzione cuscinetti
      ordinato cuscinetto nuovo
      lager moet vervangen worden
      lager vervangen bij volgende stop
      nieuwe lagers besteld
      laakeri vaihdetaan seuraavassa seisokissa
      työtilaus tehty laakerin vaihdosta
      łożysko do wymiany
      zaplanowano wymianę łożysk
      计划下周更换轴承
      轴承需要更换，已开工单
      leje skal skiftes
      требуется замена подшипника
      rulman değiştirilecek
      ベアリング交換予定
      베어링 교체 예정
      objednáno nové ložisko
      brg change pencilled in for the may stop
      got a 22220 coming from stores, fit thurs
      raised a job for the noisy NDE brg
      Replace Drive End Bearing Conv 12
      bearing cooked, need to change asap
      SAP notif 100234 for BPFI on dryer
      Lager fällig, Tausch KW 12
      Lagertausch steht noch aus
      lager måste bytas snarast
      beställt SKF-lager till P12
      chgt roulements programmé S14
      il faudra changer le roulement
      hay q cambiar los rodamientos en el paro
      rodamiento pedido, llega el lunes
      programar troca de rolamento LOA
      cuscinetti in ordine, cambio alla fermata di agosto
      werkorder aangemaakt voor lagerwissel
      laakerinvaihto sovittu vko 20
      łożyska zamówione, wymiana w piątek
      风机轴承磨损，安排停机更换
      brgs on backorder til june
      job pack ready for DE bearing, waiting permit
      mech to swap brg at next opportunity
      recommend replacing bearing within 2 weeks
      bearing change moved to wk 41
      Bearing repl. due Sat
      get new pillow block from stores and fit
      parts here, bearing not done yet
      Lager bei nächster Gelegenheit erneuern
      Lagerwechsel terminiert auf 14.3.
      Lager noch nicht getauscht, Teil fehlt
      Meldung für Lagertausch geschrieben
      lagerbyte läggs in på stopplistan
      vi byter lagret på torsdag
      on change le roulement demain
      roulement pas encore remplacé, attente pièce
      cambiaremos el rodamiento el sábado
      queda pendiente cambio de baleros
      rodamientos por cambiar
      rolamento a ser trocado
      trocaremos o mancal na parada
      cambio cuscinetti da fare
      cuscinetto ko, aperto ordine
      lagers worden volgende week vervangen
      lager nog vervangen
      laakerit pitää vaihtaa
      laakeria ei vielä vaihdettu, osat tilattu
      łożysko będzie wymienione jutro
      wymiana łożyska w planie
      轴承备件已订，到货后更换
      建议尽快更换轴承
      lagerbytte planlagt uke 12
      csapágycsere betervezve a következő leállásra
      rulmentul va fi înlocuit săptămâna viitoare
      bearing akan diganti minggu depan
      προγραμματίστηκε αλλαγή ρουλεμάν
      потрібно замінити підшипник
      sẽ thay vòng bi vào tuần sau
      P-14 brgs + seal kit kitted up, going in thurs nights. leave the accels on
      planner has the dryer 22 bearing down for the 6th, keep greasing til then
      couldnt get the crane so screw conv brg slips to next wk
      rebearing of spare motor approved, PO with the shop
      notif raised: NDE brg noisy, pls swap at first stop. valve job is separate
      need 2x 6316 C3 for the mill motor, changeout sunday
      lager till sugpressvalsen hemma, monteras på stoppet v18
      hann inte med lagerbytet, flyttat till måndag
      Lager für Rührwerk liegt bereit, Einbau Donnerstag, Sensor bleibt dran
      rlts du ventilo reçus, montage mardi prochain
      rodamientos ya en almacén, se montan el jueves
      rolamento chegou, troca fica pra sábado
      cuscinetti arrivati, montaggio venerdì mattina
      lagers liggen klaar, maandag wisselen
      laakerit varastossa, asennus torstaina
      łożyska są na magazynie, montaż w środę
      轴承已到货，周五停机时换
      nyt leje bestilt, monteres fredag
      contractor confirmed for 9th to rebearing the refiner mtr
      lagerwissel P-610 staat gepland wk 12, opnemer kan blijven zitten
      OS aberta p/ troca dos rolamentos da B-3102, fica pra parada de maio
      outer race spall P-77. booked in for oct shut, keep greasing til then
      AO skapad lagerbyte pump 412, tas på stoppet v.38
      nye lejer bestilt til blæser 2, skiftes i uge 26
      blower NDE bearing NOT changed today, no crane. moved to monday
      22220 EK + sleeve on order for the screw conv, will fit when it lands
      programado cambio de rodamientos vent. tiro inducido pal sabado
      zlecona wymiana lozysk silnika mieszadla M7, termin piatek
      WO 448120 raised to c/o both brgs on CT fan 3 motor, thurs
      OT lancé pr chgt roulements moteur M305, prévu arrêt de mars
      SCHED BRG SWAP BFW PUMP A 14/6 - OPS TO ISOLATE AND LOCK DISCH VALVE
      seal stays, job is thrust bearings only (7310 pair). kitted, on wk 32 plan
      Lagerwechsel Saugzug für KW 41 eingeplant, 22218 bestellt
      Hann ej byta lagret på viraledvalsen, inplanerat tors ist
      ordinati cuscinetti x coclea 2, sostituz. fissata giovedi
      beställt 2st 6312 C3 till omrörarmotorn, byts när de kommer
      puhaltimen laakerinvaihto tilattu, tehdään ens viikon seisokissa
      fitters doing the noisy plummer block tomorow days, permit requested
      mill motor going to the shop for brgs on the 20th
      job in the system for both pillow blocks, no date yet
      stores have no 22316, ordered, 3 wk lead
      chg outboard brg next wash day
      fitters will do the fan brgs over the long weekend
      BPFI getting worse, brought the change forward to tomorrow
      quote accepted for new trunion bearings
      to do: DE brg P-88
      lagerbyte ligger på v.23
      behöver byta lager i skruven, AO finns
      Lager stehen auf der Liste für die Revision
      roulements à prévoir pour l'arrêt d'août
      toca cambiar rodamientos en la próxima parada
      vamos trocar o rolamento domingo
      cambio cuscinetto messo in programma
      laakerin vaihto siirretty ensi kuulle
      Dont pull the coupling yet. pillow block brg change on bucket elev is sched for sat nights
      HIGH LIFT PMP 3 THRUST BALL RACE TO BE RENEWED WK 19, PERMIT REQUESTED
      crusher countershaft bearings noisy - booked for thurs down day, crane reqd
      ordinati cuscinetti x ventilatore torre 2, sostituz. prevista sett 31
      vib xmtr was telling the truth, outer race is going on fin fan E-210C. job in the plan for 14/6
      wentellager vijzel 1 bovenzijde versleten, wissel ingepland wk 12
      pls kit SKF 23140 + sleeve, wire turning roll cracked inner ring, changing it next shut
      ska byta båda lagren i elmotorn P-551 på torsd, kopplingen är ok o får sitta kvar
      aberta OS p/ troca dos rolamentos da peneira vibratória, fica pra parada de domingo
      Lagerwechsel Kohlemühle 3 Motor AS für KW 44 eingeplant, NU 322 bestellt
      WO 448210 raised to swap both motor brgs on ID fan 2 at the Oct outage
      a changer lundi: rlt 6310 moteur surpresseur (piqué), piece reservee au magasin
      AO opprettet, kulelager på kjølevannspumpe B skal skiftes i uke 23
      kuorimarummun tukipyörän laakerinvaihto suunniteltu seisokkiin vk 41, osat tilattu
      OT créé pour remplacer les roulements du tambour de tête T12, prévu arrêt de mars
      nytt sfäriskt rullager beställt t flisskruven, byts v.38
      6316 C3 x2 on order for hydrapulper mtr, NDE is spalled. fit when they land
      se programa cambio de rodamientos bba pulpa 3 pa la parada del jueves, OT 77120
      separator spindle berings rough, vendor coming tues to replace them
      AO lagd på lagerbyte rökgasfläkt 2, tas på höststoppet
      got the 22218s in, fitters will do the fan sat morning
      NDE brg wont last til the shut. put it on this weeks plan
      motor going out to the rewind shop for new brgs on the 14th
      need 2 blokes + puller thursday for the dryer trunnion brg
      pump brgs not done yet, still waiting on parts
      sensor checks out so raising a job for the outboard bearing
      raised 55120 - chg both plummer blocks on tail drum
      lagerbyte på omröraren flyttat till v12, saknar hylsa
      vi tar lagret på fläkten nästa onsdag
      Motorlager kommen beim Sommerstillstand neu
      Lager bestellt, Riemen sind schon getauscht
      on change les roulements du broyeur samedi
      queda pendiente el cambio de chumacera lado libre
      rolamentos ja comprados, troca na proxima preventiva
      cuscinetti in arrivo, li montiamo lunedì
      lagers pomp 4 moeten eruit, staat voor donderdag
      laakerit vaihtoon ensi seisakissa
      lejer på blæser skal skiftes i uge 9
      wymiana łożysk silnika w sobotę, części są
      výměna ložisek převodovky proběhne při odstávce
      подшипники насоса поменяем в четверг
      rulmanlar cumartesi değiştirilecek, malzeme geldi
      下周停机时更换电机两端轴承
      펌프 베어링 다음주 교체 예정
      zamjena ležaja planirana za ponedjeljak
      sẽ thay vòng bi quạt vào tuần sau
      brgs are in stores, job is down for the 21st
      fan coming out next shut for a set of bearings
      motor to go to the shop for bearings
      swap the tail brg when the line stops friday
      crane booked, trunnion brg change wk 22
      kit up for pinion brg, fitters on it tomorrow
      need new bearings on the screen before xmas
      bearing on order, 6 wk lead time, nursing it with grease
      greased for now, brg change is on the outage list
      belts done today, bearings to follow next week
      sensor replaced and still high so brg change is now scheduled
      probe proved good, WO for the bearing is with the planner
      alignment fine. plan a brg change
      brg job deferred to april, no crane
      didnt get to the pump brgs, carried over to nights
      bearing swap cancelled today, rebooked for the 9th
      waiting on a window to do the fan brgs
      contractor quoted for rebabbitting, go ahead given
      recommend changing DE brg within 30 days
      can someone regrease the NDE brg on dayshift
      replace pulley bearing
      c/out swing bearing
      bearings getting done sunday
      we're doing the roll brgs on the next felt change
      brg wants replacing
      spare rotor with new brgs goes in next tuesday
      told planning about the bad brg, they'll slot it in
      put a request in for new pillow blocks
      nya lager ligger på förrådet, monteras på torsdag
      lagret byts i helgen, remmarna är redan bytta
      har skrivit AO på lagret, givaren är ok
      valsen går till verkstad för lagerbyte v 14
      smort tills vidare, lagerbyte på nästa stopp
      neue Lager kommen Montag rein
      Lagertausch auf KW 12 verschoben, Kran fehlt
      Motor geht nächste Woche zum Neulagern
      Sensor i.O., Lagerwechsel beim Planer angemeldet
      roulements reçus, montage jeudi
      graissé en attendant, roulement à changer à l'arrêt
      on fera les paliers la semaine prochaine
      el sabado se cambian los rodamientos del ventilador
      rodamientos llegan el lunes, cambio el martes
      se engraso por ahora, cambio de rodamiento programado
      vamos trocar o mancal na sexta
      rolamento ainda não foi trocado, aguardando peça
      sabato cambiamo i cuscinetti del ventilatore
      cuscinetto non ancora sostituito, manca il ricambio
      lagers zijn binnen, vrijdag wisselen
      lager wordt tijdens de stop vervangen
      laakerit tulevat tiistaina, vaihto sen jälkeen
      nye lagre kommer mandag, byttes da
      łożyska przyjdą we wtorek, wtedy wymiana
      ložiska objednána, vyměníme v pátek
      подшипник заказан, замена в ближайший ППР
      rulman siparişi verildi, gelince takılacak
      a csapágyat pénteken cseréljük
      rulmentii se vor schimba la revizie
      轴承备件已到，周五更换
      次回定修でベアリング交換
      bearing fan dijadwalkan ganti minggu depan
      ще сменим лагера в петък
      سيتم استبدال المحمل غدا
      gultni mainīsim nākamnedēļ
      canviarem el coixinet dilluns
      המיסב יוחלף בשבוע הבא
      WO 66102 RAISED - RENEW BRGS ON ASH CONVEYOR HEAD SHAFT
      2x 6314 reserved, mech crew to swap during CIP window
      will pull the motor wk 6 and do the bearings
      bearing exchange agreed with production for 4 Feb
      hot brg on cooler fan, shutdown requested to change it
      lagerbyte önskas vid tillfälle
      Lager Abgasgebläse zum Tausch vorgemerkt
      DI faite pour changer le palier du convoyeur
      aviso creado para cambio de descansos polea de cola
      solicitada troca do rolamento do redutor
      richiesta sostituzione cuscinetti pompa vuoto
      werkbon gemaakt voor lagerwissel
      laakerinvaihdosta tehty työpyyntö
      zgłoszono łożysko do wymiany na remoncie
      оформлена заявка на замену подшипника
      rulman değişimi için iş emri açıldı
      replace wheel bearings
      adjust wheel bearing preload
      replace steering cylinder bearing
      replace pin and bearing
      replace pins and bearings on linkage
      replace driveline support bearing
      replace articulation bearings
      change out slew bearing
      measure swing bearing wear
      replace strut bearings
      replace fan bearing and belts
      shim pivot bearing
      inspect trunnion bearing
      replace rod end bearing
      replace sheave bearings
      inspect pivot bearing
      inspect support bearing left
      2000 hr mech inspect hitch bearing
      6 monthly inspection of trunnion bearings
      check thrust bearing oil level
      take grease sample from main bearing
      inspect slewing ring
      measure slewing ring play
      grease sheave bearing
      scrape white metal bearing
    repaired: |
      bearing replaced
      replaced DE and NDE bearings
      changed brg, vib back to normal
      new bearings fitted, runs smooth
      regreased bearing, levels dropped
      bearing change completed
      brg swapped during shutdown
      WO closed, bearing renewed
      bearings replaced as planned
      outer race was spalled, put in a new one
      motor back from rewind shop with new bearings
      replaced bearing under the vibration sensor
      bearing replaced, no fault now
      found cage broken, replaced bearing, ok
      greased NDE brg, noise gone
      bearing job done
      installed new pillow block
      BPFO gone after bearing change
      sensor was ok, replaced bearing instead
      bearing replaced yesterday, will recheck next week
      new 6312 in, test run good
      replaced bearings and seals on pump
      rebuilt bearing housing
      lubricated fan bearings
      bearing replacement carried out on nightshift
      the ordered bearing has been installed
      new bearing on drive side
      repld brgs & realigned
      bearing was changed last stop
      old bearing had fluting, insulated one mounted
      lager bytt
      bytte lager DS, nivåer normala
      lagerbyte utfört
      smort lagret, ljudet borta
      nytt lager monterat
      Lager getauscht
      Lagerwechsel erledigt, läuft ruhig
      beide Motorlager erneuert
      Lager nachgeschmiert
      neues Lager eingebaut
      roulement remplacé
      changement roulement effectué, RAS
      palier graissé
      roulements neufs montés
      se cambió el rodamiento
      rodamientos sustituidos, vibración normal
      cambio de cojinete realizado
      rolamento trocado
      realizada troca dos rolamentos
      mancal lubrificado, ruído sumiu
      cuscinetto sostituito
      eseguito cambio cuscinetti, tutto ok
      lager vervangen
      lagers gesmeerd, geluid weg
      laakeri vaihdettu
      laakerin vaihto tehty
      wymieniono łożysko
      łożyska wymienione, drgania w normie
      已更换轴承
      轴承更换完成，振动正常
      更换了电机轴承
      lager byttet
      подшипник заменен
      rulman değiştirildi
      ベアリング交換済み
      베어링 교체 완료
      ložisko vyměněno
      new brgs both ends, job closed
      bearing chnaged, sweet now
      pumped 20g grease into DE brg, dB came down
      replcaed outboard bearing next to the probe
      did the bearing on fan 6 last night
      BRG R&R COMPLETE
      Lager neu, Probelauf ok
      Motorlager wurden gestern gewechselt
      lagerbyte gjort under stoppet
      satt i nytt lager
      rlts changés + graissage
      remplacement du palier terminé
      se reemplazan rodamientos lado libre
      cambiados los baleros, queda ok
      troca de rolamento concluida
      cambiato cuscinetto lato ventola
      nieuw lager erin gezet
      laakerit uusittu molempiin päihin
      po wymianie łożyska drgania spadły
      轴承已换，试车正常
      both brgs done, motor back on line
      Bearing replaced 12/3. No noise.
      put new bearings in the tail pulley
      gave it a shot of grease and the brg quietened
      swapped out failed brg, sensor refitted
      DE brg c/o'd
      bearing renewed under WO 5521
      chngd brng
      Lager wurde am Wochenende ersetzt, Sensor wieder montiert
      neue Lager drin
      Lager gefettet, Geräusch weg
      bytt båda lagren, går tyst
      lagret är utbytt enligt AO
      on a changé le roulement
      roulement remplace ce jour
      paliers regraissés, plus de bruit
      ya se cambiaron los rodamientos
      se colocó rodamiento nuevo
      reemplazo de chumacera ok
      rolamentos substituidos conforme OS
      foi feita a troca do mancal
      montati cuscinetti nuovi
      sostituzione cuscinetto completata
      lager is gisteren vervangen, draait weer rustig
      vaihdettiin moottorin laakerit
      laakeri rasvattu, ääni hävisi
      wymiana łożyska wykonana
      założono nowe łożyska
      更换轴承后振动恢复正常
      轴承加注润滑脂，异响消失
      skiftet leje på pumpe 2
      csapágy kicserélve
      rulment înlocuit
      bantalan sudah diganti
      αντικαταστάθηκε το ρουλεμάν
      підшипник замінено
      đã thay vòng bi
      ležaj zamijenjen
      fan 4 back on, 2 new brgs + new belts, probes refitted, 1.1mm/s
      pulled P-9, outer race spalled 30mm, new pair in and aligned
      purged old grease from the tail brg and repacked, temp down to 50
      brg change on M-6 finished 03:00, cable to the accel untouched
      r&r both trunnion bearings, test ran ok
      lagerbyte P22 färdigt, givarna återmonterade o provkört
      nya lager i motorn, gamla var helt torra
      Lager an Walze 3 gewechselt, Fühler wieder eingeschraubt
      roulements pompe 5 changés, sonde reposée, essai concluant
      cambiados rodamientos del molino, sensor reinstalado, queda operativo
      trocados os dois rolamentos, sensor recolocado
      sostituiti cuscinetti coclea, rimontata la sonda
      beide lagers vernieuwd, opnemer teruggeplaatst
      laakerit uusittu, anturit takaisin paikoilleen
      łożyska wymienione, czujnik założony z powrotem
      old 6309 was blue and pitted. new one in, runs sweet
      changed DE + NDE brgs P-118, vib 9.2 -> 1.6mm/s, rts
      se cambiaron los baleros del motor de la torre, quedo trabajando ok
      łożysko 6308 na pompie P12 wymienione, drgania spadły
      trocado rolamento LOA da bomba de polpa, pista tava toda marcada
      laakerit vaihdettu kuljettimen vetopäähän, ääni hävis
      LAGERBYTE KLART SKRUV 3. tempgivaren återmonterad
      beide Kugellager Motor M14 getauscht, Probelauf i.O.
      swaped flange bearing under the rotary feeder, job closed
      byttet lager DE på 21-PA-003, testkjørt ok
      insulated brg installed on M-902 after the fluting, noise gone
      fan motorunun rulmanlari degistirildi, ses kesildi
      sostituiti cuscinetti ventilatore VE-7, ora non vibra piu
      cut seized brg off the head drum shaft, fitted new, belt running 03:40
      FD FAN INBD BEARING REPLACED, ACCEL REFITTED ON SAME STUD
      nytt rullager monterat i sodapannefläkten, gamla hade spräckt hållare
      roulement HS remplacé sur ppe P204, plus de bruit
      r&r collapsed taper rollers on mixer input, set endfloat .004"
      Didnt need a new motor after all just bearings. done & handed back
      bytt lager båda sidor P-551, provkört ua
      knocked in a new 6205, quiet as a mouse
      old brg was in pieces, new SKF on and running
      both ends done on M-7, back in service 14:30
      re-lubed NDE 30g, dB dropped from 48 to 31
      rebabbitted the journal, temps normal
      fitted insulated brg + earth ring
      nytt lager sitter i, provkört ua
      lagren bytta på båda sidor
      Lager raus, neues rein, läuft
      roulement neuf en place, vibrations revenues à la normale
      quedó cambiado el balero
      rolamento novo montado, liberado pra operação
      messo cuscinetto nuovo, ora gira bene
      uudet laakerit paikallaan
      kuglelejer på decanter 2 skiftet, kører fint igen uden støj
      aerator 4 motor back in with insulated bearing, old was fluted. no more noise
      trocado rolamento LOA bomba de licor negro, pista toda marcada. liberado p/ operação
      beide Rillenkugellager Motor M17 getauscht, Probelauf i.O.
      Stehlager Förderband 5 war fest, erneuert u. gefettet, laeuft wieder
      Lagerhaveri sodapannans luftfläkt åtgärdat, nytt 22224 + klämhylsa monterat
      cambiados baleros del motor de la llenadora, ya no zumba
      hållaren sprucken i kullagret på omrörare 3. nytt ditsatt, provkört ua
      syöttövesipumpun moottorin laakerit vaihdettu, värinät nyt 1,1mm/s
      chipper outbd spherical c/o complete, clearance set .004, temps steady 52C
      changed DE + NDE brgs on 31-PM-06, vib down from 9 to 1.4
      bottle washer drive flange brg rusted solid, swaped for stainless insert, ok
      wymieniono łożyska 6312 w silniku pompy P-8, drgania w normie
      bytt lager ds+fs på mixerpumpen, går tyst nu
      rlts ventilo tirage remplacés, cage cassée sur l'ancien. essai ok
      unplugged the RTD, pulled hsg, put new roller bearing in, RTD back on. old one badly pitted
      sostituiti cuscinetti coclea fanghi, erano grippati. provata ok
      Head pulley bearing collapsed on nights. cut off, new 22220 fitted, belt running 0430
      RENEWED ANGULAR CONTACT PAIR ON REFLUX PUMP. QUIET NOW. RTS
      didnt need a new gearbox after all, just input shaft taper rollers. replaced + shimmed, done
      both ends done on the mixer motor, 6309s, sweet now
      pressed new brgs onto the rotor, temp probe refitted, running 45C
      gave the DE 10 shots of grease and the squeal went away
      WO 7781 closed - pillow blocks renewed, belts retensioned
      old brg had spun on the shaft. sleeved it and put a new one in
      bearing job finished 0300, vib check next week
      thrust brg c/o'd, no more axial float
      nya lager i växeln, provkört, inga missljud
      lagerbytet gjort igår, givaren flyttad tillbaka
      Lager neu, Welle war noch gut
      Loslager ersetzt, nächste Messung in 2 Wochen
      roulements moteur changés ce matin, plus de bruit
      se montaron rodamientos nuevos y se alineo el conjunto
      substituição dos rolamentos concluída, equipamento liberado
      messi cuscinetti nuovi al mandrino, vibrazioni rientrate
      nieuwe lagers erin gezet, draait weer stil
      uudet laakerit paikallaan, koeajo ok
      satt inn nytt lager på drivende
      założono nowe łożyska, wentylator chodzi cicho
      ložiská vymenené, chod v poriadku
      поставили новый подшипник, шум пропал
      redüktör rulmanları yenilendi, ses kesildi
      csapágycsere megtörtént, a gép csendes
      s-au schimbat rulmentii la ventilator
      bearing pompa sudah diganti, getaran normal
      ベアリング交換実施、異音解消
      new brgs in, runs quiet
      motor back from the shop with new bearings
      fan brgs done, belts reused
      brg change complete, recheck vib in a week
      bearings replaced, will follow up next route
      did the DE brg last night, NDE was fine
      pulled it, brg was in bits, new one fitted and shimmed
      both plummer blocks and sleeves new as of this morning
      WO closed, bearing and seals renewed
      job 4471 done: brgs, lip seals, fresh oil
      knocked the old brg off, warmed the new one on, boxed up
      pumped grease in, temp dropped 15 deg
      flushed the housing and repacked the brg
      reset brg clearance, temps normal
      remetalled journal back in, turbine on bars
      sensor was right. brg changed on nights
      took the probe off to change the bearing, probe back on after
      noise was the brg after all, swapped
      planned brg change carried out as per WO
      the brgs we ordered went in today
      rebearinged the motor
      no more BPFO since the swap
      vib down to 1.2 after bearing change
      nytt lager på plats, provkört ok
      lagren är bytta, ny mätning nästa vecka
      fick i nya lager i natt, tyst nu
      lagerbyte utfört enligt AO, givaren återmonterad
      beide Lager neu, Probelauf ohne Befund
      Lager gewechselt, Kontrollmessung folgt
      Motor neu gelagert und wieder eingebaut
      Lagertausch wie geplant erledigt
      roulements neufs en place, essai concluant
      palier refait hier, contrôle vibratoire dans 15 jours
      quedaron instalados los rodamientos nuevos
      ya se cambio el balero, medir la otra semana
      cambio de rodamientos terminado, equipo entregado
      rolamentos novos montados, sem ruido
      troca do mancal feita no turno da noite
      cuscinetti nuovi, gira liscio
      fatto cambio cuscinetti, ricontrollare tra un mese
      lagers zitten erin, proefgedraaid
      laakerinvaihto tehty, seurataan
      nye lejer monteret, kører stille
      lagerbytte utført i natt
      po wymianie łożysk drgania spadły
      nová ložiska namontována
      замена подшипников выполнена, вибрация в норме
      rulman değişimi yapıldı
      új csapágy beépítve
      更换轴承后振动正常，继续观察
      베어링 교체 후 소음 없음
      đã thay bạc đạn bơm
      guolis pakeistas
      เปลี่ยนลูกปืนเรียบร้อยแล้ว
      gultnis nomainīts
      یاتاقان تعویض شد
      NEW SKF 6310 EACH END, MEGGER OK, RECOUPLED
      brg + hsg changed on take up, belt tracked
      topped up brg oil and temp came down to 60
      put the spare cartridge bearing in, back on line 14:20
      renoverat motorn med nya lager
      Lager nachgeschmiert, Geräusch weg
      changement des 2 paliers OK
      se realiza cambio de rodamientos y retenes
      efetuada troca de rolamentos do motor
      sostituzione cuscinetti eseguita
      lager + keerring vervangen
      vaihdettu laakerit ja stefat
      wymiana łożysk zakończona
      произведена замена подшипника
      wheel bearings replaced
      replaced pivot pin and bearings
      generator bearings replaced
  sensor:
    found: |
      sensor faulty
      cable damaged at the connector
      accelerometer loose on its stud
      signal flatlined since tuesday
      ski slope in spectrum, bad sensor
      bias voltage out of range
      transmitter drifting
      reading stuck at 4 mA
      sensor on DE bearing is dead
      bearing temp probe reads -200
      bearing is fine, cable is cut
      not a bearing fault, loose connector
      false bearing alarm caused by broken cable
      water in junction box
      no signal from accel
      intermittent dropouts on channel 3
      RTD open circuit
      cable chafed against the guard
      sensor fell off the bearing housing
      flow meter reads zero with pump running
      valve ok, transmitter frozen
      PT204 reading erratic
      impulse line blocked
      spikes in the data, probably wiring
      sensor not working
      no reading on level xmtr
      50 Hz hum, ground loop on shield
      thermocouple u/s
      forklift ran over sensor cable
      magnet mount came off
      bad contact in plug gives noisy trend
      bearing sensor gives implausible values
      no bearing damage, sensor is the problem
      prox probe gap voltage wrong
      not stiction, flow signal is noisy
      values jump when cable is wiggled
      pressure gauge shows 2 bar more than the transmitter
      speed pickup missing pulses
      measurement frozen
      sensor not ok
      high temp alarm on bearing due to faulty probe
      signal clipping at full scale
      sensor out of calibration
      position feedback sensor on valve erratic
      checked cable, found break near gland
      encoder fault
      givarfel
      kabelbrott på givaren vid lagret
      glappkontakt i kopplingslådan
      ingen signal från givare
      lagret ok, givaren trasig
      givaren sitter löst
      Sensor defekt
      Kabelbruch am Aufnehmer
      Wackelkontakt am Stecker
      kein Signal vom Schwingungssensor
      kein Lagerschaden, Sensorkabel gequetscht
      Messwert eingefroren
      capteur HS
      câble coupé sur capteur du palier
      faux contact connecteur
      pas de signal sur la sonde
      transmetteur dérive
      sensor dañado
      cable del acelerómetro roto
      sin señal del transmisor
      rodamiento bien, sensor suelto
      lectura errática de la sonda
      sensor com defeito
      cabo rompido no sensor do mancal
      mau contato no conector
      transmissor sem sinal
      sensore guasto
      cavo tranciato
      nessun segnale dalla sonda del cuscinetto
      sensor kapot
      kabelbreuk bij opnemer
      geen signaal van transmitter
      anturi rikki
      kaapeli poikki
      anturilta ei tule signaalia
      czujnik uszkodzony
      brak sygnału z czujnika łożyska
      przerwany przewód
      传感器故障
      轴承振动探头松动
      电缆破损，无信号
      føler defekt
      обрыв кабеля датчика
      sensör arızalı
      センサー断線
      센서 불량
      vadný snímač
      ch 4 reads nothing, brg feels fine by hand
      accel hanging by its lead
      temp jumps 20 to 850 and back, not real
      cabel melted on steam pipe
      sesnor on gearbox brg giving garbage
      LT-301 stuck at 55% while tank drains
      rats chewed the wires
      bearing alarm is bogus, probe is knocked loose
      Geber liefert nur Rauschen
      Lagertemperaturfühler zeigt Unsinn
      Kabel am Ventil-Sensor angescheuert
      givarkabeln klämd bakom skyddet
      konstiga spikar, troligen givaren
      sonde de temp palier donne n'importe quoi
      plus de signal accéléro
      el sensor de vibracion marca cero
      cable pelado cerca del rodamiento
      leitura congelada no transmissor de vazão
      sensor do rolamento solto
      trasmettitore fuori scala
      opnemer op lagerhuis zit los
      lämpötila-anturi näyttää väärin
      czujnik drgań pokazuje bzdury
      压力变送器读数不准
      vib reading pegged at max, machine is smooth
      accel mount stripped
      BOV 0V on ch2
      oil soaked connector at DE brg
      trend flat for 3 days, gateway input dead?
      cable jacket split, braid showing
      level xmitter bouncing all over
      pt100 on motor bearing open cct
      wireless node battery dead, no data
      valve is moving ok but flowmeter doesnt register
      its not the brg its the pickup
      sensor knocked off by scaffolders
      Sensor am Lager abgefallen
      Leitung zum Aufnehmer durchgescheuert
      Drucktransmitter driftet, Ventil i.O.
      Signal springt, Lager unauffällig
      givaren visar orimliga värden
      vatten i kontakten till accelerometern
      inget lagerfel, kabeln är av
      capteur décollé du palier
      mesure figée, transmetteur en défaut
      roulement ok, c'est le câble
      sensor no marca
      el transmisor da valores locos
      no hay falla de rodamiento, es el cable
      sensor não está lendo
      cabo esmagado perto da válvula
      sinal intermitente do acelerômetro
      la sonda non legge
      connettore ossidato
      cuscinetto a posto, cavo schiacciato
      sensor geeft rare waarden
      lager ok, kabel doorgesneden
      anturi irronnut laakeripesästä
      mittaus pätkii, liitin hapettunut
      czujnik nie działa
      łożysko ok, urwany kabel
      传感器无输出
      轴承没问题，是线缆接触不良
      信号时断时续
      az érzékelő hibás
      cablul senzorului este rupt
      kabel sensor putus
      ο αισθητήρας δεν δίνει σήμα
      датчик не працює
      cảm biến bị hỏng
      المستشعر معطل
      เซ็นเซอร์เสีย
      brg temp on P-3 says 180C, housing is cold to touch
      FT-88 shows flow with the block valve shut and line drained
      LT-12 froze at 62%, cv drove wide open as a result. valve itself is fine
      thought bearing was going but its the accel, base cracked
      pressure tx downstream of PCV-3 hunting, local gauge dead steady
      vib spikes on fan 2 line up with crane moves, screen not earthed
      pH probe sluggish, coated in lime
      level switch LSH-4 not making, float stuck
      TI-207 went to -200 overnight
      conduit crushed by the valve station, TT wires exposed
      DP cell legs full of sludge, reads low
      lagertemp hoppar mellan 40 o 200, lagret är kallt. glapp nånstans
      nivågivaren står still fast tanken töms, ventilen gör det den ska
      flödesmätaren efter reglerventilen visar noll
      PT100 im Lagerschild zeigt 850 Grad, Lager handwarm
      Drucksensor vor dem Regelventil hängt, Ventil fährt normal
      le débitmètre en amont de la vanne décroche, la vanne n'y est pour rien
      la PT100 del rodamiento marca 300 grados y está frío
      transmissor de nível travado em 40%, válvula responde normal
      sonda temperatura cuscinetto impazzita, il supporto è freddo
      niveaumeting blijft hangen, klep doet het goed
      virtausmittaus näyttää nollaa vaikka venttiili on auki
      przetwornik ciśnienia za zaworem pokazuje zero, zawór sprawny
      液位计显示不变，阀门动作正常
      trykktransmitter viser feil, ventilen er ok
      sensor de nivel TQ-04 travado em 100% c/ tanque vazio
      vibgivarens kabel klämd vid lagerhuset, signalen kommer o går. lagret ok
      valve strokes fine, its the flowmeter reading 12 m3/h on a empty line
      termocoppia TE-88 interrotta, a DCS va a fondo scala
      water inside PT-118 head, terminals green, 3.6mA
      pH probe glass cracked AIT-507, stuck on 7
      brg temp shows 200C but housing is cold to touch. RTD is duff
      czujnik drgan na W2 gubi sygnal, kabel przetarty
      ski slope on ch4 only, pickup is hanging loose off its stud. not touched
      Drucktransmitter PT207 hängt bei 4mA, Manometer zeigt 6 bar
      sonde temp palier P31 deconne, valeur saute qd on touche le cable
      senzorul de presiune PT-14 da valori aiurea, cablu ars langa cuptor
      nivågivare tank 6 driver, visar 15% för mkt mot pejling
      LT 220 FLATLINED AT 47% SINCE SUNDAY, SIGHT GLASS SAYS 70
      druktransmitter PT-45 verloopt, wijkt 0,8 bar af vd testmeter
      TT-3041 jumping 60 to 850 and back, o/c somewhere
      transmisor FT-310 marca cualquier cosa, la valvula ni se mueve y el caudal real es estable
      TI-4410 visar -200, avbrott i pt100 el kabeln
      accel cable on P-9 chafed thru to the screen, bias volts 0
      gassdetektor 70-AB-012 står i feil, skitten? nei, sensoren er død
      ch7 just noise, no machine peaks at all
      tank is half full but the radar says empty
      TE on the winding reads 20 lower than its twin
      4-20 loop sitting at 3.6
      O2 analyser wandering all over the shop
      keyphasor missing every other pulse
      weigh scale wont hold zero
      mag base found on the floor
      photo eye misaligned, keeps dropping out
      moisture in the M12 plug
      consistency meter disagrees with lab by 0.8
      someone stood on the accel lead
      big low freq hump on the spectrum, amp saturating
      pressure reading stays the same whatever we do
      givaren har ramlat av
      mätningen ligger platt sedan igår
      fukt i kontaktdonet, signalen fladdrar
      pH-mätaren driver
      Messung zeigt konstant Null, Geber prüfen lassen?
      Initiator schaltet nicht
      la mesure de niveau fait n'importe quoi
      el medidor de flujo marca negativo
      célula de carga oscilando
      il trasmettitore dà valori a caso
      meting staat op nul terwijl pomp draait
      mittari näyttää mitä sattuu
      sonda pokazuje głupoty
      压力表指示不准
      trasmettitore portata FT33 fuori scala a linea ferma, display spento a tratti
      transmetteur PT204 figé a 4mA, de l'eau dans le boitier
      kabel t vibgivaren på lager 2 avskavd, signalen kommer o går
      TT-4471 jumping 60 to 850 and back when u wiggle the lead
      brg temp on mill pinion shows 200C, housing is cold to touch. RTD open cct
      magflow on raw water inlet reads 35 l/s with line isolated, terminal head full of water
      transmissor de nivel LT-510 oscilando sem parar c/ tanque parado, sinal ruim
      termocupla TE-88 del horno marca cualquier cosa, cable quemado
      pH probe CIP return glass cracked, reads 7 in evry buffer
      prox sw on stacker boom smashed by rock, no signal to plc
      sakeuslähetin QT-415 näyttää nollaa vaikka massa virtaa, kaapeli murtunut
      sonde O2 bassin 2 dérive, 3 mg/l d'écart avec le portable
      valve moves fine, its FT-118 thats dropping to 3.6mA every few mins
      LT 302 FROZEN AT 47% WHILE SIGHT GLASS GOES UP AND DOWN
      druktransmitter PT-77 blijft hangen op 2,1 bar ook drukloos
      temp.giver TT-109 hopper opp og ned, irr i kontakten
      nivågivare blektorn visar fullt fast tornet är tomt
      Pt100 Lagertemp. Pumpe 4 zeigt -200, Fühlerbruch. Lager selbst handwarm
      accelerometer on P-14 giving ski slope, bias volts 0.3, cable crushed under guard
      PT-2231 driver, ligger 0,8 bar över manometern o kontrollinstr
      vib reading on P9 DE pegged at 99, pump is smooth as silk
      brg temp goes from 40 to 140 in one sec, thats not real
      level shows 104% with an empty vessel
      someone stood on the accel lead, its hanging by a thread
      analyser stuck on last value since midnight
      valve is ok, the position feedback pot is noisy
      50Hz hum all over ch 4, shield probably open
      bearing is fine but the puck has come unglued
      FT-220 and FT-221 disagree by 15%, 220 is the liar
      impulse lines on PDT-31 frozen solid
      wireless vib node on fan 6 offline, battery ok
      TE on the gbx reads ambient, pulled out of its pocket
      givaren på lager 4 ger bara brus
      vatten i kontakten till accelerometern, värdena far iväg
      Füllstandsonde verkrustet, zeigt dauernd voll
      kein Lagerschaden, Aufnehmer sitzt locker
      le capteur de vibration du palier 2 décroche par moments
      la pt100 del cojinete marca 300 grados, el cojinete esta frio
      sensor de vibração do mancal sem leitura desde ontem
      il pressostato non commuta, cavo schiacciato
      temperatuurmeting lager valt steeds weg, lager zelf is koud
      värinäanturi irronnut laakeripesästä
      trykkmåler viser feil, manometeret sier 4 bar
      czujnik temperatury łożyska pokazuje bzdury
      snímač hladiny ukazuje nesmysly
      датчик вибрации на подшипнике врёт, сам подшипник в норме
      seviye sensörü yanlış okuyor
      a nyomástávadó jele ugrál
      senzorul de temperatura nu mai indica nimic
      振动值跳变，轴承正常，是探头线缆破皮
      압력 센서 값이 튐
      senzor tlaka ne radi, kabel oštećen
      temperatuuriandur näitab valesti
      ο αισθητήρας στάθμης δείχνει λάθος
      เซ็นเซอร์อุณหภูมิอ่านค่าผิดปกติ
      temp jumps 80 degrees in a second then comes back, cant be real
      brg temp reads minus 50
      bearing temp showing 850 with the machine stopped
      vib trend dead flat for 3 days while the pump runs
      flow shows 20 with the pump off and valve shut
      level says full, dipped it and its half
      pressure reads 2 bar with the line open to atmosphere
      DCS value doesnt match the local gauge, gauge is right
      two temps on the same pipe 12 degrees apart
      reading only changes when you tap the housing
      online system says 25mm/s, handheld says 2
      bearing is cool, the reading is wrong
      brg fine, cable rubbed through on the guard
      bearing ok but pickup hanging off by its lead
      bearing alarm is down to water in the connector
      machine is smooth, its the accel thats noisy
      valve strokes fine, flow signal is the thing thats jumping
      not stiction, the level measurement is stepping
      valve is healthy, limit switch doesnt make
      ZT feedback frozen while the valve moves normally
      loop hunting cos the dP cell is noisy
      node hasnt reported since tuesday
      no data from the gearbox channel
      4-20 sitting at 22mA
      mA drops to zero when it rains
      pH slow and slope down to 70%
      radar locking on to the agitator
      ultrasonic level loses echo in foam
      scale wont zero, drifts 40kg
      encoder missing counts
      speed feedback dropping out
      gas head in fault
      sample line to the analyser plugged, reading stale
      thermowell snapped off
      lead melted on the steam line
      forklift took out the conduit to the transmitter
      screen not earthed, mains hum on the signal
      mag base sliding down the housing
      stud stripped, accel rocks
      wires swapped on the thermocouple, reads backwards
      transmitter display blank
      new sensor fitted last week has already failed
      recalibrated monday and its drifted again
      false high vib alarms from a bad cable
      false trip, faulty prox
      spurious low level alarm, float switch sticking
      pressure switch stuck
      tacho not picking up
      coolant temp sender u/s
      fuel gauge not working
      generator temperature sensor failure
      PT on the valve outlet is reading low
      probe in the bearing housing is cracked
      harness chafed near the speed sensor
      lagertempen hoppar mellan 20 och 200, lagret är svalt
      flödet visar 30 fast pumpen står
      lagret ok men givaren har lossnat
      ventilen går fint, det är flödesmätningen som hoppar
      inga värden från mätpunkten sen i fredags
      falsklarm pga trasig kabel
      Lagertemperatur springt auf 300 Grad, Lager kalt
      Anzeige 40% bei leerem Behälter
      Ventil arbeitet normal, Messung schwankt
      Fehlalarm durch Wackelkontakt am Geber
      Durchflussmessung zeigt Null trotz Förderung
      la mesure de niveau reste à 50% cuve vide
      palier froid mais la sonde affiche 150
      fausse alarme due au câble abîmé
      la vanne est bonne, c'est le débitmètre qui déconne
      el nivel marca 80 con el tanque vacio
      rodamiento bien, el acelerometro esta suelto
      la valvula responde, el transmisor es el que falla
      temperatura do mancal pulando, mancal frio, deve ser o pt100
      nível marcando cheio com tanque vazio
      la misura di portata resta a zero con pompa in marcia
      cuscinetto freddo, la sonda segna 200
      niveau geeft 100% aan terwijl de tank leeg is
      lager is goed, kabel van de opnemer is stuk
      pintamittaus näyttää täyttä vaikka säiliö on tyhjä
      laakeri ehjä, anturin johto poikki
      nivåmåling fryser på samme verdi
      lejet er fint, men føleren sidder løs
      pomiar poziomu stoi w miejscu
      łożysko dobre, urwany przewód czujnika
      měření teploty vypadává
      показания расходомера скачут, клапан в порядке
      подшипник холодный, а термометр показывает 120
      rulman normal, sensör kablosu kopmuş
      a hőmérő hülyeséget mutat
      液位显示不变，实际已排空
      阀门正常，流量计读数乱跳
      温度計の指示がふらつく、軸受は正常
      유량계 지시값 불량
      pembacaan sensor tekanan tidak stabil
      cảm biến áp suất báo sai
      датчикът за ниво показва грешно
      الحساس يعطي قراءة خاطئة
      spiediena devējs rāda nepareizi
      el sensor de nivell no llegeix bé
      החיישן מראה ערך שגוי
      سنسور دما خراب است
      AI-204 reading stuck at 7.00 all shift
      accel on pos 12 bias 24V, open circuit somewhere
      signal noisy whenever the welder is on
      ch 7 overall zero, machine running
      TT-88 burnout upscale
      speed probe gap too big, dropping pulses
      dP transmitter equalising valve left cracked open, reads low
      consistency meter way off vs lab
      weigh belt reads tonnage when empty
      skidbacke i spektrat, troligen givarfel
      kabelbrott till mätpunkt 14
      Drahtbruch Meldung am AI Kanal 3
      Radar verliert Echo bei Schaum
      défaut capteur sur voie 4, signal à 0
      sin señal del acelerometro del molino
      cabo do sensor mastigado por rato
      sonda di livello sporca, dà falsi allarmi
      geen signaal van trillingssensor 3
      lämpötilamittaus pomppii
      signalet fra giveren faller ut
      brak sygnału z przetwornika
      нет сигнала с датчика давления
      termokupl açık devre
      振动探头无输出
      coolant temp gauge u/s
      oil pressure gauge reads zero
      fuel level sender faulty
      air pressure gauge broken
      speed sensor fault
      boost sensor fault code
      oil leaking from pressure sender
      pressure switch leaking
      ladder proximity switch faulty
      door limit switch broken
      hour meter stopped
      tacho not working
      payload sensor error
      depth encoder not counting
      inclinometer u/s
      wiring to speed sensor chafed
      level sensor plug broken
      outdoor temperature sensor defective
      flow temperature sensor reads wrong
      wind vane sensor frozen
      speedometer u/s
      oil level switch faulty
      coolant flow switch u/s
      resolver fault on hoist
      smoke detector faulty
      overspeed switch tripping early
      kwh meter not working
    planned: |
      WO written cable replacement
      sensor shall be replaced next stop
      replace accelerometer on NDE bearing
      new transmitter ordered
      cable needs replacing
      recalibrate FT101
      instrument tech to fix connector tomorrow
      sensor not changed yet
      WO raised for faulty probe
      repl speed sensor
      rewire junction box at shutdown
      bearing ok, sensor to be swapped
      calibration scheduled for monday
      waiting on new cable
      will remount accel next week
      repair damaged wiring to temp sensor
      change bearing RTD
      sensor replacement
      no signal, ticket sent to electricians
      plan to reroute sensor cable away from steam line
      pls fix loose sensor
      c/o pressure sender
      spare probe on order, eta 2 wks
      taped cable for now, new one ordered
      install new vibration sensor
      transmitter upstream of valve will be replaced
      E&I booked to look at dead channel
      AO skriven kabelbyte
      givaren ska bytas vid nästa stopp
      byt givare på lager FS
      ny kabel beställd
      Sensortausch geplant
      Kabel muss erneuert werden
      neuer Aufnehmer bestellt
      Fühler am Lager tauschen
      capteur à remplacer
      remplacement du câble prévu lundi
      sonde commandée
      cambiar sensor del rodamiento
      se solicita cable nuevo
      calibración del transmisor programada
      substituir cabo do sensor
      troca do sensor agendada
      aguardando transmissor novo
      sensore da sostituire
      prevista sostituzione cavo
      sensor moet vervangen worden
      nieuwe kabel besteld
      anturi vaihdetaan ensi viikolla
      uusi kaapeli tilattu
      czujnik do wymiany
      zamówiono nowy kabel
      计划更换传感器
      电缆待更换
      sensor skal byttes
      необходимо заменить датчик
      センサー交換予定
      sensör sipariş edildi
      sparky to run new cable to brg sensor monday
      accel dead - replacement requested
      need a new probe on TT12
      REPL COOLANT TEMP SENSOR
      put in WO for the flaky xmtr
      sensor swap next outage, bearing itself is ok
      Kabeltausch für Freitag eingeplant
      Sensor soll ersetzt werden
      givarbyte vid nästa stopp
      el ska byta kabeln
      DI faite pour changer le capteur
      cable a remplacer cote palier
      sensor pendiente de cambio
      se cambiará el transmisor mañana
      solicitada troca do acelerometro
      richiesta taratura trasmettitore
      opnemer wordt morgen vervangen
      anturin vaihto suunniteltu
      zlecono wymianę czujnika na łożysku
      已订购新的振动传感器
      new accel on its way
      IE to re-terminate cable next day shift
      RTD to be renewed when motor is out
      raised ticket to swap the level radar
      sensor cable rerun scheduled
      cal due on FT12, booked
      Ersatzsensor angefordert
      Elektriker tauscht morgen das Kabel
      Sensor am Lager bei Stillstand wechseln
      ny givare beställd till lagret
      kabeln ska dras om
      prévoir remplacement capteur palier
      l'électricien changera le câble demain
      hay que cambiar el sensor
      se pidió acelerómetro nuevo
      recalibrar transmisor de nivel
      sensor precisa ser trocado
      providenciar cabo novo
      cavo da rifare
      sonda ordinata
      kabel vervangen staat gepland
      sensor nog te vervangen
      anturi menee vaihtoon
      kaapeli korjataan huomenna
      trzeba wymienić czujnik
      kalibracja przetwornika w przyszłym tygodniu
      传感器明天更换
      安排仪表工校准变送器
      új érzékelő megrendelve
      senzorul trebuie schimbat
      sensor perlu diganti
      θα αλλαχθεί το καλώδιο αύριο
      заплановано заміну датчика
      cần thay cáp cảm biến
      E&I to pull new cable to the DE accel on wed, brg itself is healthy
      spare mag meter coming from other site, swap on the 12th
      TT-44 on the list for friday, dont touch the valve
      put a request in to get the pH probe changed
      radar LT-9 to go back to vendor, loan unit arriving monday
      havent got to the prox probe yet, moved to sat
      ny nivågivare på väg, monteras v9, ventilen rörs inte
      instrument tar tempgivaren på lagret imorgon
      PT100 Lager 2 wird Dienstag getauscht, Lager selbst ok
      sonde pH à changer jeudi, pièce en magasin
      se cambia el transmisor el lunes, la válvula no se toca
      cabo do acelerômetro fica pra parada, rolamento tá bom
      trasmettitore in ordine, lo montiamo lunedì
      nieuwe flowmeter komt volgende week
      uusi paineanturi tulossa, asennetaan maanantaina
      czujnik temperatury łożyska do wymiany w piątek, łożysko ok
      trasmettitore livello LT-9 da sostituire, ODL emesso per fermata agosto
      PT-33 nyomástávadó cseréje betervezve keddre, az új megrendelve
      prox probe + ext lead 3Y to be changed at next stop, notif 10077342 approved
      FT-2207 READS 8% HIGH, RECAL BOOKED FOR 21ST
      PT upstream of PCV-14 has blown diaphragm, replacment added to TAR scope
      WO raised replace dead accelerometer K-101 DE. bearing itself no issue
      will swap the drifting DO probe nxt shift, spare reserved in stores
      OT 55812 para cambiar sonda de pH del reactor, se hara el lunes
      E&I to repull damaged t/c cable kiln zone 2 on wed
      troca do transmissor PIT-221 agendada p/ quinta, aguardando andaime
      uus lämpöanturi tilattu TI-508:aan, vaihto torstaina
      Auftrag angelegt: def. PT100 am Lager 2 tauschen, Termin Di.
      AO lagd på byte av konc.givaren QT-301, ventilen behöver ej röras
      ny tryckgivare beställd till PT-118, monteras v12
      AO opprettet for bytte av nivåtransmitter 20-LT-104, tas i stansen
      instr byter trasig givarkabel TT-72 imorgon fm
      new radar ordered for LT-610, eta 3 wks, dip manually til then
      load cell hopper 2 not replaced yet, vendor coming fri to do it
      nieuwe kabel voor trillingsopnemer besteld, E&I legt hem volgende week
      debitmetre FT112 HS, neuf commandé, pose prévue S24
      inst dept to look at swapping the dead accel fri
      new load cell quoted, PO going out
      need a 10m lead for ch4, none in stores
      O2 cell due for replacement next pm
      encoder on the to-do list for the stop
      will get sparky to remake the plug
      givare finns ej i förråd, beställer
      el tar kabeln på måndag
      Geber ist im Zulauf, Tausch dann
      on remplacera la sonde au prochain arrêt
      falta cambiar el termopar
      vai trocar o transmissor amanhã
      sonda da cambiare appena arriva
      sonda temp pastorizzatore starata, emesso OdL x sostituirla sabato
      Drucktransmitter PT 5510 defekt, Ersatz bestellt, Einbau beim nä. Stillstand
      stack O2 cell is dead, replacment booked w/ vendor for the 22nd
      nieuwe niveausensor besteld voor put 3, oude is defect, wordt di gemonteerd
      new radar ordered for LT-905, old one keeps losing echo. ETA 3 wks
      pedido transmisor nuevo para PIT-301, se cambiara el martes con instrumentacion
      weightometer load cell drifting, req raised, swap planned w/ next belt stop
      vadný snímač teploty TI-204, nový objednán, výměna naplánována na středu
      zlecono wymianę przetwornika ciśnienia PT-61, termin na postój w piątek
      programada troca do cabo do sensor de vibraçao do britador p/ sexta, OM 40031
      turbidity sensor filter 6 faulty, spare reserved, job assigned to Priya for Fri
      WILL CHANGE OUT FAILED SKIN TC 7 AND 9 ON H-101 DURING TAR
      givarkabel varvtalsvakt skadad, el drar ny på onsdag AO 55871
      Auftrag angelegt: Schwingungsaufnehmer Turbine Lg.2 tauschen (Signalausfall), Termin 12.05.
      capteur niveau cuve lait T4 HS, commande passée, pose prévue jeudi
      beställt ny konduktivitetsgivare till QT-640, monteras nästa stopp
      flödesmätare FT-12 före reglerventilen trasig, byte inplanerat v 9
      no brg job needed, temp element is duff. sparky scheduled to fit new pt100 monday
      E&I to rerun damaged cable to gearbox accel on next down day WO 90314
      dP xmitter upstream of FV-220 wont hold zero, on tomorows list for swap + 5 pt cal
      instro to look at and swap LT-12 first thing monday
      new accel on order, leave the alarm shelved til then
      pH electrode due for change, in next weeks PM
      cable run to TT-9 has to be redone, needs scaffold first
      brg is ok. raised WR for the prox probe
      loop cal on PT-404 booked for the 3rd
      gas detector head failed bump, replacement coming from Perth
      givarbyte på torkcyl 14 inlagt på stopplistan
      el ska dra om kabeln till vibgivaren
      neuer Drehgeber kommt Mittwoch, dann Tausch
      Kabel zum Lagerfühler muss neu gezogen werden
      prévoir remplacement de la sonde du palier
      hay que cambiar el transmisor de flujo, ya se pidio
      sensor de nivel será trocado amanhã
      trasmettitore da ritarare alla prossima fermata
      nieuwe trillingsopnemer komt volgende week
      anturin kaapeli uusitaan huomenna
      ny føler er bestilt, monteres når den kommer
      czujnik drgań do wymiany, zamówiony
      термопару заменим на следующей неделе
      sensör kablosu yarın yenilenecek
      az érzékelőt jövő héten cseréljük
      温度传感器已申购，到货后更换
      sensor level akan diganti besok
      senzor bo zamenjan naslednji teden
      new transmitter arriving thursday
      E&I have the level probe on their list for monday
      job in for a new accel
      tech coming out to look at the analyser and fit a new cell
      flow meter goes off for cal next month
      bearing is fine, cable gets replaced on the down day
      valve ok, raised a ticket for the flow tx
      taped the cable for now, proper replacement booked
      bypassed the switch till the new one comes
      need a new thermocouple for zone 3
      RTD still not changed, no spare
      sensor swap pushed to next week
      reterminate JB 12 when the area is isolated
      pls recal LT-4
      replace boost pressure sensor
      repair wiring to temp sender
      fit new encoder at shutdown
      vendor sending a replacement node under warranty
      load cells getting recalibrated friday
      to do: remount accel on fan DE
      brg temp probe to be swapped at next stop, brg itself ok
      ny givare kommer på fredag
      instrument tar nivågivaren på måndag
      tejpat kabeln så länge, ny dras på stoppet
      lagret ok, AO på givarbyte
      neuer Sensor kommt Donnerstag
      Messumformer geht nächste Woche zur Kalibrierung
      Lager ok, Aufnehmer wird beim Stillstand getauscht
      nouveau capteur attendu mardi
      on changera le câble demain, roulement ok
      el lunes instrumentacion cambia el sensor
      transmisor nuevo llega la otra semana
      sensor novo chega quinta, instrumentação vai instalar
      nuova sonda in arrivo, montaggio venerdì
      maandag komt er een nieuwe sensor in
      uusi anturi tulee torstaina
      ny transmitter kommer i næste uge
      nowy czujnik będzie w piątek
      nový snímač dorazí ve středu
      датчик заказали, поставим как придёт
      yeni sensör gelince takılacak
      senzorul trebuie inlocuit, comandat
      明天更换变送器
      伝送器は来週交換予定
      센서 교체 필요, 자재 발주
      cần thay cảm biến mức
      devējs jānomaina, pasūtīts
      החיישן יוחלף מחר
      RAISED NOTIF FOR INST TO REPLACE FAULTY LSH-22
      spare accel requested from stores, fit at next route
      sensor to be moved to a better spot during the stop
      new cable needed, 30m, ask contractor for price
      AO på kabelbyte till mätpunkt 9
      Sensor tauschen sobald Ersatz da ist
      capteur à changer, pièce en commande
      se solicita cambio de termocupla
      pedir sensor novo e trocar na parada
      sensore da sostituire appena arriva
      anturi pitää vaihtaa
      требуется замена датчика
      replace fuel gauge
      replace temperature gauge
      repair oil pressure gauge
      replace coolant level sensor
      replace engine speed sensor
      replace exhaust temperature sensor
      replace brake pressure switch
      replace lube pressure switch
      replace grease pressure sensor
      replace boom position sensor
      replace steering angle sensor
      replace hydraulic oil temp sender
      replace strut pressure transducer
      replace seat switch sensor
      replace ladder limit switch
      adjust proximity switch on mast
      replace hour meter
      replace thermocouples on exhaust
      repair wiring to level sensor
      repair sensor harness
      calibrate position sensors
      check fuel sender
      fit new pressure gauges
      change out crank sensor
    repaired: |
      replaced the sensor
      cable replaced
      replaced sensor on drive-end bearing
      new accelerometer installed, signal ok
      connector cleaned and tightened
      transmitter recalibrated
      re-terminated cable in JB, readings normal
      swapped bearing temp probe
      glued sensor back on
      bearing was fine, changed the cable
      fixed broken wire
      sensor change done
      blew out impulse lines, reading good now
      replaced flow transmitter next to control valve
      new cable pulled
      zeroed PT, matches gauge
      sensor remounted, ski slope gone
      WO completed, RTD renewed
      false alarm from loose connector, tightened it
      dried out junction box, signal is back
      bearing high temp, replaced sensor
      repld t/c
      new sensor in place
      cable repaired as scheduled
      no bearing fault, sensor replaced
      plugged the sensor back in
      replaced accel and cable, will monitor
      givare bytt
      bytt kabel, signal ok
      bytte givaren på lagret DS
      kontakten åtdragen
      kabelbyte klart
      Sensor getauscht
      Kabel am Lagersensor erneuert
      Stecker nachgezogen, Signal wieder da
      Messumformer neu kalibriert
      capteur remplacé
      câble réparé, signal correct
      sonde du palier changée
      sensor reemplazado
      se cambió cable del sensor del rodamiento
      transmisor calibrado
      sensor trocado
      cabo substituído, sinal normal
      feito reaperto do conector
      sensore sostituito
      riparato cavo sonda cuscinetto
      sensor vervangen
      kabel gerepareerd
      anturi vaihdettu
      laakerin anturin kaapeli korjattu
      wymieniono czujnik
      naprawiono przewód czujnika łożyska
      已更换传感器
      轴承温度探头已更换
      重新接线后信号恢复正常
      kabel udskiftet
      датчик заменен
      kablo değiştirildi
      ケーブル交換完了
      센서 교체 완료
      put new plug on the accel lead, good now
      sensor on NDE brg swapped out
      xmtr re-ranged and cal'd
      found wire off in JB, reconnected
      cable spliced + heatshrunk
      replced tacho
      Aufnehmer neu verklebt
      Lagersensor ersetzt, Werte plausibel
      ny givare på plats
      kabeln lagad
      capteur roulement remplacé ce matin
      connecteur ressoudé
      se ajustó el conector del sensor, señal ok
      cambiamos la sonda de la chumacera
      substituido sensor no mancal LA
      ripristinato cablaggio sensore
      stekker opnieuw aangesloten, signaal terug
      kaapeli uusittu ja testattu
      czujnik przy łożysku wymieniony
      更换探头后读数正常
      accel re-stuck w/ epoxy, data good
      new RTD in the brg
      remade the cable gland
      tightened sensor stud, spikes gone
      xmtr swapped for spare
      changed battery in wireless vib sensor
      cleaned probe tip, reading ok now
      Sensor neu befestigt
      Kabel geflickt, Messung läuft
      Fühler im Lagerschild ausgetauscht
      skruvat fast givaren
      ny kabel dragen
      capteur refixé sur le palier
      câblage repris, mesure ok
      se reconectó el cable del sensor
      sensor nuevo instalado en chumacera
      cabo emendado, leitura voltou
      trocado o sensor da válvula
      sensore rimontato
      cambiato cavo accelerometro
      nieuwe opnemer geplaatst op lager
      kabel hersteld
      anturi kiinnitetty uudelleen
      uusi lähetin asennettu
      czujnik dokręcony, sygnał wrócił
      zamontowano nowy przetwornik
      传感器已重新固定
      线缆已修复
      kábel kijavítva
      senzor înlocuit pe rulment
      sensor telah diganti
      ο αισθητήρας αντικαταστάθηκε
      кабель замінили
      đã thay cảm biến
      تم استبدال الحساس
      rodded out the tappings on PT-31, tracks the gauge again
      wiped the lens on the level laser, reading right now
      hot bearing alarm was a corroded terminal, remade it
      new t/c in zone 3, valve was never the problem
      repulled 20m of cable to the fan accel, bias 11.8V
      descaled conductivity cell and recal'd
      spolat impulsrören, visar rätt igen
      bytt pt100 i lagerhuset, lagret orört
      Sonde gereinigt und abgeglichen, Ventil nicht angefasst
      capteur de niveau nettoyé, mesure revenue, vanne non touchée
      limpiado el sensor junto a la válvula, ya marca bien
      refeita a ligação do termopar do mancal
      pulita la sonda a monte della valvola
      druksensor naast de klep vervangen
      pinta-anturi puhdistettu, näyttää taas oikein
      oczyszczono sondę poziomu, wskazuje poprawnie
      new accel + lead on cooler fan, bias back to 11.8v
      painelähetin PT-77 vaihdettu ja viritetty, näyttää taas oikein
      defekt flowmåler FT21 udskiftet, måler korrekt igen
      FT-88 was 4% out, rezeroed and trimmed, as left in tol
      bytte pt100 i TT-215, visar rätt nu
      capteur de pression en aval de la vanne changé, mesure ok
      rifatto cablaggio sonda TT-301 ossidato, adesso legge giusto
      Füllstandsonde LT55 erneuert u. abgeglichen, Messwert passt wieder
      blew out plugged impulse lines dp cell 1140, reads true now
      fukt i kontakten på vibgivare lager 3, ny kontakt ditsatt. klart
      CLEANED BUILDUP OFF LEVEL FORK LSH-31, SWITCHING OK AGAIN
      replaced PT-402 xmtr, ranged 0-16 barg, loop chk good
      loose wire in JB14 was causing the brg temp spikes. reterminated, steady now
      wymieniono przetwornik cisnienia PT-109, wskazania ok
      speed pickup smashed on elevator boot - put a new one on, gapped 2mm
      pH elektrode vervangen en gekalibreerd, meting weer goed
      no need to pull the control valve, fitted new thermocuple and loop settled right down
      cambiado cable del acelerometro B-12, ya da señal
      termopar do forno 2 substituido, leitura normalizou
      skarvat avgrävd kabel till flödesmätaren, signal åter
      new 100mV/g on the stud, spectrum looks sane
      dried and resealed the JB, no more dropouts
      put the prox back to -10V gap
      re-spanned LT-5, agrees with dip
      swapped in spare encoder
      crimped new ferrules on the RTD tails
      limmat dit givaren igen
      ny kontakt pålödd
      Geber justiert, zählt wieder
      sonde nettoyée et recalée
      se le puso conector nuevo al acelerómetro
      passado cabo novo até o sensor
      rifatto il connettore
      anturi putsattu, toimii
      hi vib on blower brg was a broken accel connector. made off new one, reads 1.8 now
      byttet defekt trykktransmitter på innløp RO, looptest ok
      substituido termopar do mancal da turbina, estava rompido. leitura normalizada
      remplacé sonde pH sortie neutralisation + étalonnage 4/7, mesure ok
      se reemplazo sensor de velocidad faja 4 q estaba quebrado, queda operativo
      chlorine sensor reading low - new membrane + electrolyte, recal'd, matches DPD now
      ny induktiv givare monterad balpress, funkar
      never touched the valve. flow transmiter was 12% out, re-zeroed and trimmed, loop steady
      flowmeter FT-410 elektronica vervangen en opnieuw ingeregeld, meet weer goed
      LT-718 visade fel, kalibrerat om o tätat förskruvningen, klart
      sheet break photo eye dead, fitted new, tested ok
      Sensorkabel an FT 203 erneuert (Kabelbruch), Messwert wieder plausibel
      swapped PT-1180 for spare 3051, ranged 0-16 bar, loop chkd to DCS good
      reterminated corroded t/c wires in JB-44, TI-623 no longer spiking
      rats chewed thru level tx cable at sump 9, spliced and put in conduit. signal back
      cambiato trasduttore pressione PT-19 guasto, segnale 4-20 ora ok
      REPLACED HOLD TUBE RTD ON HTST, VERIFIED VS REF, QA SIGNED
      transmisor LT-22 descalibrado, ajustado cero y span, ya mide bien
      pinta-anturi LT-233 vaihdettu uuteen ja viritetty, toimii
      bytt pt100 i lagerhuset på raffinör 1, gamla hade avbrott. visar rätt nu
      dried out the JB and remade the gland, signal solid
      stuck the accel back on with fresh epoxy
      blew down the impulse legs, LT agrees with glass again
      hi brg temp was just a loose wire on the RTD, nipped up
      swapped the card end connector, ch3 good
      wiped the lens on the photoeye, line running
      valve was innocent. re-ranged FT-90 and loop settled
      new thermocouple in, old one was open
      skruvade fast givaren på lagerhuset igen
      ny kabel dragen till accelerometern, signalen tillbaka
      Sonde gereinigt und neu abgeglichen
      Schwingungssensor am Lager 3 erneuert, Lager i.O.
      cosse resserrée sur la PT100, mesure stable
      se empalmo cable del sensor de vibracion
      refeita a conexão do transmissor, sinal ok
      sostituita sonda sul cuscinetto, ora legge 48 gradi
      stekker van de opnemer vernieuwd
      lähetin nollattu ja impulssiputket huuhdeltu
      skiftet kabel til vibrationsføler
      przelutowano wtyczkę czujnika, działa
      čidlo vyměněno, měří správně
      перепаяли разъём датчика, сигнал появился
      basınç transmitteri değiştirildi
      am inlocuit senzorul de vibratii de pe lagar
      已重新固定探头，信号恢复正常
      đã thay cảm biến nhiệt độ
      new accel on, reading sensible again
      cable was cut, joined it and heat shrunk
      glued the pad back on
      screwed the pickup back in, brg was never the issue
      cleaned the probe and it reads right now
      zeroed the dP cell, matches sight glass
      bled air out of the impulse lines, agrees with gauge now
      thawed the sensing line and lagged it
      moved the cable away from the VFD, noise gone
      earthed the shield at one end, clean spectrum
      swapped wires round, reads the right way
      changed battery in the wireless vib sensor, reporting
      power cycled the flow meter and it came back
      buffered the pH at 4 and 7
      span was wrong, corrected in the transmitter
      realigned the photo eye
      prox regapped, counts ok
      false alarms stopped after new cable
      high bearing temp turned out to be the RTD, replaced
      valve fine, changed the transmitter and loop is steady
      sensor changed, will check trend tomorrow
      WO complete, LT replaced and loop checked
      spare analyser installed, old one sent for repair
      torkade kontakten, signalen ok igen
      givaren satt lös, skruvade dit den
      ny givare på plats, lagret var ok
      nollade transmittern, stämmer nu
      Kabel neu aufgelegt, Wert wieder da
      neuer Fühler drin, Anzeige passt
      Aufnehmer wieder angeklebt
      capteur neuf en place, mesure correcte
      sonde nettoyée, la valeur est revenue
      sensor nuevo puesto, ya marca bien
      se seco la caja y volvio la señal
      sensor recolocado no mancal, leitura voltou
      limpeza da sonda feita, medindo certo
      rifatto il connettore, segnale tornato
      nieuwe sensor erop, meting klopt weer
      anturi kiinnitetty takaisin, näyttää oikein
      ny føler sat i, viser rigtigt nu
      podłączono kabel, sygnał wrócił
      konektor opraven, signál je zpět
      датчик закрепили, показания восстановились
      sensör temizlendi, doğru okuyor
      érzékelő cserélve, jó a jel
      重新接线后显示正常
      センサー交換し指示正常に復帰
      kabel sensor sudah disambung
      senzor zamenjan, radi
      devējs nomainīts, rāda pareizi
      سنسور تعویض شد
      REPLACED BNC AND CABLE CH 5, BIAS 12V
      found wire off at TB3, landed it
      LT-6 recal done, as left ok
      moisture in head, dried + resealed TT-12
      swapped sensor, same brg, alarm gone
      bytt givare o kabel pos 22
      Stecker getrocknet und abgedichtet
      câble refait, signal ok
      se cambia acelerometro dañado
      sensor substituído e testado
      cavo sostituito
      opnemer opnieuw vastgezet
      kaapeli korjattu
      wymieniono czujnik i przewód
      датчик заменён
      replaced fuel sender
      coolant sensor replaced
      replaced pressure gauge
      outdoor sensor replaced
      repaired wiring to speed sensor
  valve:
    found: |
      valve sticking
      stiction on FCV101
      control valve hunting
      valve stuck at 40%
      positioner faulty
      sawtooth OP and square PV, classic stiction
      packing too tight, stem jumps
      valve not responding to small moves
      3% deadband on step test
      actuator diaphragm leaking air
      valve passing when closed
      not tuning, the valve is sticky
      transmitter ok, valve hangs
      loop oscillates, valve moves in steps
      stem scored
      backlash in the linkage
      valve won't close
      slow stroke on LV204
      flow sensor shows valve is not moving
      damper jams half open
      gland leaking on steam valve
      valve doesn't follow setpoint
      hysteresis about 5 percent
      stiction confirmed by bump test
      vlv seized
      solenoid valve u/s
      limit cycle on level loop, suspect valve, monitoring
      OP ramps but PV does not move then jumps
      no air to actuator
      relief valve lifting early
      valve still sticks after retuning
      trim eroded
      valve not ok
      stem friction high
      check valve chattering
      ventilen kärvar
      reglerventil hänger sig, svänger
      glapp i ställdonet
      lägesställaren trasig
      Regelventil klemmt
      Ventil hakt, Regelkreis schwingt
      Stellungsregler defekt
      Sensor ok, Ventil schließt nicht
      vanne grippée
      la vanne colle, boucle oscille
      fuite presse-étoupe vanne
      válvula se atasca
      válvula de control no responde
      posicionador con falla
      válvula agarrando
      haste da válvula emperrada
      valvola bloccata
      valvola si muove a scatti
      regelklep blijft hangen
      klep sluit niet goed
      venttiili jumittaa
      säätöventtiili takertelee
      zawór się zacina
      zawór nie domyka
      调节阀卡涩
      阀门动作迟缓，回路振荡
      ventil henger
      клапан заедает
      vana sıkışıyor
      バルブ固着
      ventil se zasekává
      FV-210 only moves when OP changes 4%
      cv is sticky as
      flow cycling every 3 min, stem sticks then lets go
      posiitoner hunting
      vavle wont open past 60
      meter checks out, it's the valve binding
      air hissing from actuator
      Stellventil ruckelt bei kleinen Hüben
      Klappe schwergängig
      ventilen går ryckigt
      stiction på nivåventilen
      vanne de régul reste coincée à 30%
      la valvula se queda pegada
      valvula nao fecha totalmente
      valvola di regolazione dura, loop pendola
      klep reageert traag
      venttiili ei liiku kunnolla
      zawór regulacyjny pracuje skokowo
      控制阀有死区，流量波动
      OP moves 5% before flow reacts
      TCV overshoots then sits
      stick-slip on the reflux vlv
      not a tuning issue, valve hangs at 35
      positioner air leak
      valve slow to open
      sensor fine; cv not tracking
      stem bent
      steam valve wont seat
      Ventil bleibt bei 40% stehen
      Regelventil reagiert nicht
      Antrieb am Ventil bläst ab
      ventilen öppnar inte helt
      reglerventilen följer inte utsignalen
      la vanne ne répond pas
      vanne ne ferme plus
      tige de vanne dure
      la válvula no abre
      válvula con juego muerto, lazo oscila
      válvula não responde ao comando
      válvula dando passagem
      la valvola non chiude
      posizionatore instabile
      klep gaat niet open
      regelklep loopt schokkerig
      venttiili ei sulkeudu
      venttiili vuotaa läpi
      zawór nie reaguje
      zawór przepuszcza
      阀门不动作
      调节阀内漏
      ventilen lukker ikke
      a szelep akad
      supapa de reglare se blochează
      katup kontrol macet
      η βαλβίδα κολλάει
      клапан заїдає
      van điều khiển bị kẹt
      الصمام عالق
      FV-18 needs 4% before it budges, flow tx checked against clamp-on and agrees
      PIC-7 swinging, put in manual and it stops. bumps show 3% slip jump
      blamed the level tx but LV-3 is hanging at 20
      TV-9 shut on the DCS yet line is hot downstream
      air blowing out of the top of the actuator on the bypass
      feedback arm on HV-2 positioner flapping about
      dilution vlv slams from 10 to 30, nothing in between
      retuned twice, no help. its mechanical, stem drags
      ångventilen står kvar på 35 fast utsignal 50, givaren stämmer
      FV-12 hackar, regleringen svänger
      Dampfregelventil bleibt stehen und springt dann, Messung stimmt
      la vanne vapeur avance par à-coups, le capteur est bon
      la reguladora de vapor no cierra del todo, el transmisor mide bien
      LV-20 dando tranco, transmissor conferido
      la regolatrice TV-4 resta indietro, misura corretta
      stoomklep blijft op 30 staan, meting klopt
      höyryventtiili liikkuu nykien, mittaus kunnossa
      zawór pary stoi na 30 i przeskakuje, pomiar dobry
      FCV-210 sticking, OP ramps 6% before it jumps. sawtooth on trend
      lägesställaren på PV-18 blåser luft o följer inte börvärdet
      vanne de regul LV45 reste bloquée à 30% malgré consigne 80
      inget fel på nivågivaren, reglerventilen stänger ej helt
      PV-1180 PASSING WHEN 0%, DOWNSTREAM LINE HOT
      FV-312 kärvar runt 40%, reglering pendlar
      FV-41 kontrol vanası takılıyor, %50 den sonra açmıyor
      säätöventtiili FV-220 jumittaa, virtausmittaus on kyllä kunnossa
      zawor regulacyjny LV-8 zacina sie, silownik syczy
      posicionador de la FV-102 oscila solo, aun en manual
      la regolatrice vapore TV-12 trafila da chiusa
      reguleringsventil 24-LV-011 henger, hopper 5% av gangen
      feedback arm hanging off the DVC on steam letdown
      air pissing out of actuator diaphram LV-33
      gland blowing on spray water CV, stem jerky. just noting it
      cv wont go past 62% open, stem looks scored
      Regelventil TV204 hakt, fährt nur ruckweise
      pump surging only cos the recirc control vlv has loads of deadband, pump itself ok
      valvula de controle PV-330 agarrando, atuador vazando ar
      xmtr checks out, the swing is from TV-402 positioner hunting
      output walks up 8% then the flow takes off
      recirc wont come off its seat
      ball valve on stock line takes 20s to start moving
      square wave on PV, triangle on OP
      travel feedback lags demand by 6%
      booster relay buzzing, valve jittery
      letdown valve blowing by
      damper linkage sloppy
      dosing vlv gummed up
      spool in the positioner sticks when cold
      ventilen fastnar i stängt läge
      vridspjället glappar
      reglerventilen läcker igenom
      Ventil macht erst bei 15% auf
      la vanne reste ouverte
      la válvula tarda mucho en abrir
      válvula não veda
      la valvola fa fatica a muoversi
      klep doet niks onder de 20%
      venttiili jää auki
      zawór nie trzyma
      zawor regulacyjny pary zacina sie na 25%, siłownik syczy
      säätöventtiili FV-1207 takertelee, asennoitin ei pysy ohjeessa
      flow meter is not the problem, basis wt valve has about 4% backlash in the linkage
      valvola regolatrice TV-52 trafila da chiusa e lo stelo va a scatti
      actuador de la LV-7 con fuga de aire x la membrana, no abre completo
      filter 3 outlet modulating rotork trips on torque mid travel
      ställdon LV-88 läcker luft, orkar inte stänga. givaren visar rätt
      positioner on PV-17 blowing air constantly and hunting
      valvula de control FCV-105 se pega, no responde a cambios chicos
      vanne de regul PCV12 reste bloquée à 60% malgré consigne 20
      lägesställaren på ångventilen följer ej börvärdet, står o pumpar
      LCV ON DEAERATOR PASSING BADLY AT 0%, LEVEL CREEPS UP
      steam TCV on cooker 2 wont go past 40 open, actuator diaphram sounds split
      Regelventil TV 410 hakt, fährt nur ruckweise, Haftreibung
      rattle ops blamed on pump brg is the recirc control vlv, plug loose on stem and chattering
      attemp spray cv slow to respond, stem scored n packing blowing
      válvula de controle de vapor PV-230 agarrando, posicionador caçando direto
      FV-3302 sticking, OP ramps 6% before it jumps. sawtooth on the trend
      regelklep LCV-31 blijft plakken, klepstandsteller staat te pendelen
      reglerventil FV-204 kärvar runt 30%, kretsen självsvänger
      FIC-12 output moves 4% before the flow does anything
      level loop cycling every 6 min, stops in manual, stem looks jerky
      tx is good, the steam valve only gets to 70 when asked for 100
      air pissing out of the actuator vent on PV-9
      cant get tight shutoff on the dump vlv
      FV-77 slams shut below 10%
      retuning didnt help, packing is cranked down way too hard
      positioner says 50, stem indicator says 35
      bypass damper seized half open
      ventilen rör sig i steg, sågtand i trenden
      inget fel på givaren, det är ventilen som nyper
      Regelklappe bleibt bei 20% stehen
      Ventil schließt nicht ganz, Durchfluss trotz 0%
      la vanne vapeur broute, le capteur est bon
      la valvula de nivel no cierra del todo
      válvula de vapor dando passagem
      la valvola non segue il segnale, resta indietro del 8%
      klep reageert pas na 5% uitsturing
      venttiili ei aukea kunnolla, anturi ok
      ventilen hakker og henger etter
      zawór pary nie domyka
      regulační ventil se zasekává kolem 40 %
      регулирующий клапан ходит рывками
      kontrol vanası komuta geç cevap veriyor
      a szabályozószelep akadozik
      调节阀动作迟缓，有死区，变送器没问题
      調節弁の動きが渋い
      control valve macet di 30%
      regulacijski ventil zapinje
      vārsts ķeras un neaizveras
      OP has to move 5% before anything happens
      output ramps, flow sits, then jumps
      controller output triangle wave, PV square wave
      swing stops when the loop goes to manual, valve overshoots small steps
      asked for 40 got 25, stem not following
      flow with the valve at zero
      still flowing when shut, seat gone
      wont come off the seat until 15%
      takes 90 secs to stroke, should be 10
      valve goes fully open on its own
      positioner venting nonstop
      feedback linkage on the valve is sloppy
      no air to the actuator, reg blocked
      actuator spring broken
      bonnet leaking
      valve banging and chattering near closed
      damper stuck at 30%
      inlet vanes jammed, actuator straining
      PSV lifting early
      NRV not holding, pump spins backwards
      MOV wont close from the panel
      solenoid doesnt pull in
      transmitter checked fine, its the valve thats sticking
      no fault on the sensor, valve is the culprit
      level tx is right, the LCV is hanging up
      tuning is not the issue, there's 3% stiction
      pump ok, low flow is the discharge valve not opening
      bearing noise reported is really the valve cavitating
      repacked last month and sticking again
      new positioner didnt cure it, still jerky
      valve on the bearing cooling water is stuck shut
      valve isnt tracking
      brake valve leaking
      mätningen stämmer, ventilen hänger efter
      utsignalen rampar men flödet står still och hoppar sen
      ventilen släpper igenom i stängt läge
      inget fel på pumpen, ventilen öppnar inte fullt
      spjället sitter fast
      Messung ok, Ventil folgt dem Sollwert nicht
      Stellsignal läuft, Durchfluss springt erst später
      Ventil lässt durch
      Antrieb vom Regelventil bläst Luft ab
      le transmetteur est bon, la vanne ne suit pas
      la vanne laisse passer fermée
      el transmisor esta ok, la valvula no obedece
      la valvula tiene pase estando cerrada
      transmissor ok, a válvula é que não abre tudo
      válvula demora pra responder e passa do ponto
      trasmettitore ok, è la valvola che si impunta
      meting is goed, de klep loopt achter
      klep laat door in dichte stand
      mittaus ok, venttiili ei seuraa ohjetta
      måleren er ok, ventilen følger ikke signalet
      pomiar dobry, zawór nie reaguje na sygnał
      ventil nedovírá
      датчик исправен, клапан не отрабатывает задание
      клапан пропускает в закрытом положении
      vana tam kapanmıyor
      a szelep nem zár rendesen
      vana nu inchide complet
      调节阀内漏，关不严
      バルブが全閉にならない
      컨트롤 밸브 동작 불량
      วาล์วค้างไม่เปิด
      الصمام عالق ولا يفتح
      la vàlvula s'encalla
      השסתום נתקע
      شیر کنترل گیر می‌کند
      PIC-7 limit cycling, 2.5% stiction est
      CV slow and sloppy, 6% deadband on bump test
      FV-2 fails to open on demand
      valve hunting, positioner gain too high
      ESD valve only went 80% on test
      TCV gland blowing steam
      level control valve making flow spike each time it breaks free
      ventilen fastnar vid små ändringar
      Regelventil Dampf ruckt, Kreis schwingt
      vanne de niveau dure à manoeuvrer
      valvula con histeresis, lazo oscilando
      válvula emperrada na posição fechada
      valvola bloccata aperta
      regelklep staat te jagen
      venttiili jumittaa 40% kohdalla
      ventilen sitter bom fast
      zawór stanął w połowie
      заклинило задвижку
      vana yarıda kalıyor
      阀门卡在50%不动
    planned: |
      WO raised to repack valve
      valve overhaul at next shutdown
      replace positioner
      new actuator ordered
      sticky valve, to be serviced in outage
      valve needs repacking
      repl brake valve
      will pull FCV204 on thursday
      stiction confirmed, work order written
      trim kit on order
      schedule valve for rebuild
      loosen packing and stroke test
      valve not repaired yet
      transmitter is fine, valve must be overhauled
      repair leaking drain valve
      positioner calibration planned
      valve replacement
      vendor coming next week for the sticking valve
      valve on turnaround list
      change out relief valve
      awaiting diaphragm for actuator
      AO skriven på ventilen
      ventilen ska renoveras vid stoppet
      byt lägesställare
      Ventil wird bei Revision überholt
      Stellantrieb bestellt
      Ventil tauschen
      vanne à réviser au prochain arrêt
      remplacement positionneur prévu
      cambiar válvula de control
      reparación de válvula programada
      válvula será revisada na parada
      trocar gaxeta da válvula
      valvola da revisionare
      ordinato nuovo posizionatore
      revisie regelklep ingepland
      venttiili huolletaan seisokissa
      asennoitin tilattu
      zawór do wymiany
      zaplanowano remont zaworu
      计划检修调节阀
      阀门需更换填料
      запланирован ремонт клапана
      vana değişecek
      pull the valve at TAR
      repack LCV12 when line is down
      new positioner coming, install wk 9
      sticky cv - job raised
      REPLACE STEERING VALVE
      Ventilrevision für Mai vorgesehen
      Packung muss neu
      ventilbyte planerat
      révision vanne planifiée
      se pidió kit para la válvula
      agendada manutenção do posicionador
      valvola verrà smontata alla fermata
      klep staat op de lijst voor de stop
      venttiilin huolto tilattu
      zawór zostanie wymieniony w czasie postoju
      调节阀卡涩，待大修处理
      valve tagged for next TA
      soft goods ordered for PCV7
      will repack cv monday
      actuator rebuild pending
      recommend valve overhaul
      Ventil kommt bei nächster Abstellung raus
      neuer Stellungsregler ist bestellt
      ventilen ska plockas ner
      AO lagd på kärvande ventil
      vanne à démonter
      kit de joints commandé pour la vanne
      se programará mantenimiento de la válvula
      desmontar válvula en la parada
      válvula aguardando reparo
      abrir OS para a válvula
      valvola da smontare
      in attesa ricambi attuatore
      klep moet gereviseerd worden
      venttiili avataan seisakissa
      zawór do przeglądu na postoju
      阀门定位器待更换
      已报修调节阀
      szelep felújítása tervezve
      revizia vanei este programată
      katup dijadwalkan diperbaiki
      η βαλβίδα θα επισκευαστεί
      lên kế hoạch sửa van
      FV-7 tagged for pull at the october TAR, flowmeter stays in
      diaphragm kit for LV-2 due in tues, fit same day
      havent got round to repacking TV-5, now sat nights
      valve shop booked 14th for the sticky basis weight vlv
      added PCV-8 trim to outage scope
      packningssats till FV-3 beställd, görs på onsdag
      Membran für Stellantrieb kommt Montag, Einbau danach
      membrane actionneur commandée, pose jeudi
      kit de la válvula llega el lunes, se monta enseguida
      posicionador novo chega terça, instalação na sequência
      posizionatore in ordine, montaggio giovedì
      klep FV4 gaat er tijdens de stop uit
      venttiili irrotetaan huoltoon viikolla 30
      oprava regulacniho ventilu TV-17 naplanovana na stredu, ucpavka objednana
      fisher guy booked 4th to overhaul antisurge vlv actuator
      sticky TCV on the bearing oil cooler is on next weeks plan for strip down
      havent done the I/P on HV-61 yet, reschedualed to sat nights
      zamówiony pozycjoner do FV-61, montaż zaplanowany na postój
      programada revisão da válvula FV-115 p/ dia 18, sede dando passagem
      pedida membrana p/ actuador LV-207, se monta la semana q viene
      WO 77231 repack + free up LV-12, sched tues, run on bypass meanwhile
      Stellungsregler FV310 wird Donnerstag getauscht, Ersatz liegt bereit
      planerat byte av lägesställare FV-907 mån, ställning bokad
      trim kit ordered for PCV-905, goes in at the outage
      regelklep TCV-19 gaat er in de stop uit voor revisie, WO aangemaakt
      revision vanne PCV-78 (gommage) planifiée au prochain arret, kit cdé
      stiction 4% on basis wt valve, approved for pull at nxt wash-up. leave FT alone
      POSITIONER ON FV-3302 TO BE REPLACED WK 19, PARTS IN
      posizionatore PV-44 in ordine, lo montiamo martedi
      job raised for new actuator springs dump valve, planner has it down for 12 Nov
      reglervent LV-22 ska renoveras v 44, AO finns
      bestilt ny aktuator til PV-2031, jobb satt opp uke 9
      nytt ställdon beställt till TV-140, byte på höststoppet
      sending the letdown vlv out for refurb in may
      seat + plug on order from vendor
      to be pulled and bench tested at the stop
      smart positioner retrofit approved for FV-9
      ventilen åker till verkstan på stoppet
      Ventil geht zur Überholung
      vanne à déposer lors de l'arrêt
      se enviará la válvula al taller
      válvula vai pra oficina
      valvola andrà in officina
      programado desmontaje de válvula de control PV-440 por agarrotamiento, parada de abril
      contractor booked 3 May to replace seized actuator on aeration air modulating valve
      ny positioner best. till ytviktsventilen PM2, sätts dit när den kommit
      PV-6014 stiction 5%, added to turnaround scope for pull and overhaul
      new trim on its way for LV-41 (cavitated), fitters to do it soon as it arrives
      TV-315 hänger sig, planerat ventilbyte på vårstoppet
      DVC6200 ordered for the white liquor cv, old positioner is toast. install wk 27
      pianificata revisione valvola di regolaz. LV-210 alla fermata di agosto, otturatore eroso
      atuador da FV-71 vazando, reparo agendado p/ dia 18, kit ja solicitado
      kit membrane commandé pr servomoteur de la TCV-8, intervention planifiée S14
      reguleringsventil LV-2040 henger, overhaling planlagt til revisjonsstansen
      Speisewasserregelventil undicht im Sitz, Überholung in Revision beauftragt
      Stellungsregler an FV 118 defekt, Tausch für Donnerstag geplant
      gonna change the I/P on FCV-9 tmrw dayshift, sticks. spare is in the shop
      FV-310 kontrol vanası takılıyor, pozisyoner siparişi verildi, haftaya değişecek
      AO skriven för renovering av manöverdon PV-902, utförs v44
      notif 1002877 approved: repack HP bypass control valve sunday, scaffold going up fri
      ACTUATOR REBUILD ON FLOT CELL 4 DART VALVE SCHEDULED NEXT SHUT
      leave TT alone, swing is from sticky glycol control vlv. WO in to strip it wed
      höyryn säätöventtiilin toimilaite vaihdetaan ens viikolla, työtilaus tehty
      FV-8 coming out at the turnaround for new trim
      soft goods kit ordered for the letdown valve
      valve shop to collect PCV-3 on tuesday
      sticky LV not fixed yet, cant isolate till the weekend
      transmitter fine. job in for a new positioner
      pls repack TV-301 next opportunity
      ventilen ska ner på verkstan vid stoppet
      Stellantrieb wird nächste Woche überholt
      vanne à déposer au prochain arrêt
      se cambiará el posicionador el viernes
      válvula vai para oficina na parada
      valvola da revisionare, ricambi ordinati
      regelklep gaat er tijdens de stop uit
      venttiilin huolto sovittu viikolle 8
      ventil skal overhales til sommer
      zawór do regeneracji w czasie postoju
      ремонт клапана назначен на пятницу
      vana gelecek duruşta sökülecek
      szelepfelújítás a nyári leálláskor lesz
      计划大修时解体检修调节阀
      밸브 포지셔너 교체 요청함
      ventilul va fi reparat saptamana viitoare
      valve comes out on the 12th for a strip
      new actuator lands next week
      job in for a new positioner on the steam valve
      valve guys here thursday for the LCV
      running on bypass until the valve can be changed
      lubed the stem for now, overhaul at the outage
      transmitter already changed, valve is next, booked for monday
      FT is fine, WO written on the valve
      seat and plug kit on backorder
      PSV due for recert, swap in march
      repack postponed, couldnt get a permit
      valve still to do
      replace relief valve
      repair leaking control valve
      need to free off the damper on the next stop
      spare valve being built up, goes in wk 30
      nytt ställdon kommer nästa vecka
      ventilen tas på höststoppet
      kör på bypass tills ventilen kan bytas
      neuer Stellungsregler kommt Freitag
      Ventil geht in der Revision in die Werkstatt
      Messung ok, Auftrag für Ventil geschrieben
      la vanne part en révision lundi
      positionneur neuf attendu semaine 12
      la valvula se baja en la parada de mayo
      el jueves cambian el actuador
      atuador novo chega segunda
      la valvola va in officina alla fermata
      klep gaat volgende week naar de werkplaats
      uusi asennoitin tulossa
      ventilen tages ud ved næste stop
      zawór pójdzie do warsztatu w poniedziałek
      ventil půjde do opravy při odstávce
      клапан снимем на ревизию в останов
      vana revizyonu planlandı
      阀门待停车时更换填料
      調節弁は定修で分解整備予定
      valve akan diperbaiki saat shutdown
      vārstu remontēsim pirmdien
      ADD LV-330 TO TAR LIST, STEM SCORED
      positioner swap arranged with ops for tues night
      ordered repair kit for PCV, ETA may
      get the valve out and looked at next stop
      Ventil zur Revision anmelden
      révision de la vanne prévue en juin
      valvula programada para mantencion
      programar revisão da válvula
      prevista sostituzione attuatore
      klep staat op de stoplijst
      zawór zaplanowany do naprawy
    repaired: |
      valve repacked
      replaced positioner, loop stable
      freed up sticking valve
      valve overhauled during stop
      loosened packing, oscillation gone
      new actuator fitted
      lubricated stem, strokes ok
      control valve changed
      positioner recalibrated
      stiction fixed
      replaced valve downstream of flow meter
      cleaned trim and seat
      valve job completed, no more hunting
      tightened actuator linkage
      I/P swapped
      sensor was fine, rebuilt the valve
      new valve in
      replaced diaphragm, tested ok
      valve back from workshop and reinstalled
      exercised valve, moves freely now
      repld sol vlv
      ventil bytt
      ventilen renoverad, svänger inte längre
      packbox justerad
      Ventil überholt
      Stellungsregler getauscht
      Stopfbuchse neu verpackt, Ventil läuft wieder
      vanne remplacée
      positionneur réglé, boucle stable
      válvula reparada
      se cambió el actuador
      válvula trocada
      feita revisão da válvula
      valvola revisionata
      sostituito posizionatore
      regelklep gereviseerd
      klep vervangen
      venttiili vaihdettu
      toimilaite korjattu
      wymieniono zawór
      已更换阀门定位器
      调节阀检修完毕
      клапан заменен
      バルブ修理完了
      backed off gland nuts, cv moves nice now
      new trim + packing in FV3
      vlv stripped, cleaned, reassembled
      autotuned the positioner, hunting stopped
      stiction gone after overhaul
      Ventil gangbar gemacht
      Spindel gereinigt und gefettet
      bytt ställdon på ångventilen
      vanne dégrippée
      se destrabó la válvula
      atuador substituído e testado
      valvola smontata e pulita
      klepsteel gesmeerd, loopt weer soepel
      venttiilin tiivisteet vaihdettu
      zawór naprawiony, działa
      阀门已修好
      eased the packing, no more cycling
      cv rebuilt & stroke tested
      new I/P fitted
      greased stem and cycled it, free now
      swapped actuator diaphram
      Ventil zerlegt und gereinigt
      Packung erneuert, kein Schwingen mehr
      ventilen smord och motionerad
      ny lägesställare monterad
      presse-étoupe refait
      vanne révisée, plus d'oscillation
      se lubricó vástago de la válvula
      válvula desarmada y limpiada
      posicionador recalibrado
      válvula destravada
      valvola sbloccata
      rifatta baderna valvola
      klep schoongemaakt en getest
      asennoitin viritetty
      venttiili huollettu, ei enää jumita
      wyczyszczono zawór
      wymieniony siłownik zaworu
      调节阀已解体清洗
      更换填料后阀门动作正常
      szelep kicserélve
      supapa a fost reparată
      katup sudah diperbaiki
      η βαλβίδα επισκευάστηκε
      đã sửa van
      تم إصلاح الصمام
      fished a bolt out of the seat of LV-6, shuts tight again
      FV-11 graphite packing out, PTFE in, deadband now 0.3%
      blew out the air line to the positioner, strokes in 4s
      lapped plug and seat on PCV-2, boxed up. PT left as is
      nytt membran i ställdonet, går mjukt
      Kegel und Sitz eingeschliffen, Ventil dicht
      clapet et siège rodés, vanne étanche
      cambiada empaquetadura de FV-8, el caudalímetro no se tocó
      haste polida e gaxeta nova, válvula suave
      rifatte tenute attuatore, corsa regolare
      toimilaitteen kalvo vaihdettu, anturiin ei koskettu
      got a lump of weld slag out of the cage TV-29, boxed up, shuts tight again
      new positioner on LCV-7 + autotuned. hunting gone
      revisionata valvola di regolaz. FV-71, cambiato otturatore, rimessa in linea
      bytt packbox på FV-55, går mjukt nu
      ställdon utbytt PV-410, slagtestat o klart
      ops blamed the level tx but was split diaphragm in the actuator. renewed, ok
      klepstandsteller FCV-8 vervangen, klep loopt weer netjes mee
      PLUG AND SEAT CHANGED PV-640, LEAK TEST PASSED
      no more stiction on 14FV203 after todays overhaul
      se destrabo y lubrico vastago de la TCV-15, ya regula bien
      positionneur FV208 remplacé + autocalib faite, RAS depuis
      swopped clogged I/P on the caustic cv, back in auto
      feito reparo no atuador da LV-402, trocadas vedacoes, liberada
      am schimbat pozitionerul la robinetul de reglare FV-23, merge bine acum
      reglerventilen efter pump 7 isärtagen, ny kägla isatt. tät nu, givaren orörd
      LV-315 asennoitin vaihdettu, ei huoju enää
      Membran am Stellantrieb LV12 gewechselt, Ventil regelt wieder sauber
      overhalt reg.ventil TV-66, ny spindel og pakning, i drift igjen
      repacked FV-118, polished stem, strokes smooth 0-100 now
      feedback linkage refitted w/ loctite on feedwtr reg valve, tracks fine
      worked the valve back and forth, freed off
      took up the slack in the damper linkage
      new soft goods in the actuator
      cleaned the nozzle/flapper, positioner behaves now
      spare valve in, old one to the shop
      ventilen isärtagen o rengjord
      Ventil ausgebaut, gereinigt, wieder drin
      joints de l'actionneur changés
      se aflojó el prensaestopas y ya no se pega
      válvula lubrificada, voltou ao normal
      zawór rozebrany i wyczyszczony
      skiftet aktuator på reg.ventil FV-14, testet fullt slag, i drift igjen
      DIAPHRAGM REPLACED IN PCV-203 ACTUATOR, BENCH SET 6-30, BACK IN AUTO
      Kegel und Sitz am Regelventil PV 27 erneuert, Hubtest ok
      positionneur FCV-331 changé et réglé, plus de pompage
      feedback arm had fallen off TV-19 positoner, refitted w loctite and recal
      regelklep stoom TCV-5 gereviseerd, nieuwe spindel + pakking, loopt weer soepel
      LV-508 asennoitin vaihdettu ja kalibroitu, ei huoju enää
      nytt membran isatt i ställdonet TV-46, pumpen behövde inte röras
      new positioner on blow line cv + autotune. tracking good
      se destrabo valvula reguladora de vapor y se cambio empaquetadura, modula normal
      repacked FV-512 w/ live loaded ptfe, stroked 0-100, deadband now under 0.5
      dug a weld bead out of fuel gas control valve cage, lapped seat, shuts tight
      feita troca do posicionador da LV-118, testado 0-50-100 ok
      sostituito attuatore pneum. su PV-64, molla rotta. ora regola bene
      naprawiono zawór regulacyjny FV-22, wymieniony pozycjoner, dziala plynnie
      bytt lägesställare på FV-733, kört autokalib, reglerar fint nu
      kärvande reglerventil lutlinjen isärtagen rengjord o ompackad. ok
      brine dosing ctrl vlv - fitted exchange electric actuator, limits set, handed back
      swapped out thickener u/flow pinch control valve, sleeve was torn. off bypass now
      level swings werent the transmitter. freed up sticky LV-66 stem and lubed, flat line now
      backed the gland nuts off half a turn, loop has stopped hunting
      new I/P and air reg on FV-3, strokes nicely
      cleaned gunk out of the positioner spool
      exercised the valve end to end a few times and it came good
      TV-9 back from the shop and in line
      solenoid coil swapped, XV opens now
      plug n seat lapped, no passing
      smorde spindeln o motionerade ventilen, går lätt nu
      Stopfbuchse neu verpackt, Ventil läuft wieder sauber
      membrane de la vanne changée, capteur non touché
      se cambio el actuador y se probo recorrido
      posicionador recalibrado, malha estável
      sbloccata valvola e ingrassato lo stelo
      klep gangbaar gemaakt en getest
      venttiilin tiivisteet uusittu
      ny positioner sat på ventilen
      zawór rozebrany i wyczyszczony, działa
      клапан перебрали, ход плавный
      vana söküldü temizlendi yerine takıldı
      ventil vyčištěn a seřízen
      阀门定位器已更换，动作正常
      バルブのグランドパッキン交換済み
      ventil zamijenjen novim
      eased the packing and the cycling stopped
      worked the valve back and forth till it freed off
      stroked it a few times with some oil on the stem, good now
      new positioner on, follows within 0.5%
      fixed air leak on the actuator
      put the feedback arm back on the positioner
      blew out the air line to the valve, strokes ok
      valve back from overhaul and in service
      new seat and plug, tight shutoff
      got a lump of scale out of the trim
      sensor was fine, valve repacked
      valve overhauled, bump test next week
      WO closed, actuator swapped
      damper linkage rewelded
      reset the travel stops on the FCV
      ran autocal on the DVC, ok now
      hunting gone since the valve was changed
      ny ventil på plats, reglerar bra
      lossade packboxen lite, svängningen borta
      ventilen tillbaka från verkstan o monterad
      neuer Antrieb drauf, Ventil fährt sauber
      Spindel gereinigt und gefettet, regelt wieder
      vanne neuve en place, boucle stable
      presse étoupe desserré, la vanne ne colle plus
      valvula nueva puesta y probada
      se lubrico el vastago, ya no se pega
      válvula voltou da oficina e foi montada
      posizionatore nuovo, ora segue bene
      nieuwe klep erin, regelt weer goed
      venttiili herkistetty, toimii
      ny aktuator sat på, virker nu
      rozruszano zawór, chodzi płynnie
      ventil rozchozen a promazán
      клапан расходили, работает нормально
      pozisyoner ayarlandı, vana düzgün çalışıyor
      szelep kitisztítva, működik
      阀杆清理润滑后不再卡涩
      밸브 분해 정비 완료
      vārsts salabots
      FV-19 STRIPPED, NEW STEM + PACKING, STROKED OK
      positioner retuned, hunting stopped
      replaced air filter reg on valve
      greased damper linkage, moves freely
      ventil renoverad och återmonterad
      Ventil getauscht, Regelung stabil
      valvula reparada y en servicio
      válvula revisada e instalada
      klep gereviseerd
      zawór naprawiony
  no_fault:
    found: |
      no fault found
      no bearing fault found
      false alarm
      checked, all ok
      NFF
      bearing inspected, no damage
      valve stroked fine, no stiction
      sensor and cable checked ok
      vibration levels normal
      nothing abnormal on route
      bearing sounds fine
      not a bearing problem, just a speed change
      alarm due to startup, machine healthy
      no sign of BPFO
      valve is not sticking
      transmitter verified against gauge, within tolerance
      could not reproduce, running normally
      no issues
      listened with stethoscope, nothing heard
      no action needed
      pump runs smooth and quiet
      spurious alert during washdown, equipment fine
      bearings ok
      no need to replace the bearing
      handheld reading shows nothing wrong
      step test good, valve follows well
      no noise no heat no play
      all good
      inspection done, no defects
      cable tested, no break
      alarm was caused by grade change, not a fault
      no leaks, no abnormal noise
      bearing not damaged
      routine check completed, condition good
      looked at spectrum, clean
      temps and vibes within limits
      WO cancelled, nothing wrong with the valve
      couldn't find anything
      bearing fault ruled out
      sensor is working correctly
      opened housing, bearing like new
      in good condition
      oscillation came from upstream, valve ok
      no evidence of wear
      operating as expected
      nuisance alarm, ignore
      did not find any problem with the sensor
      motor checked no probs
      healthy
      trend is flat and low, no concern
      inget fel hittat
      falsklarm
      lager kontrollerat, ua
      ingen lagerskada
      ventilen går fint, kärvar inte
      allt normalt
      kein Fehler gefunden
      Fehlalarm
      Lager geprüft, i.O.
      kein Lagerschaden feststellbar
      Ventil ohne Befund
      alles unauffällig
      RAS
      fausse alarme
      aucun défaut de roulement
      vanne contrôlée, fonctionne correctement
      pas d'anomalie sur le capteur
      sin novedad
      falsa alarma
      no se encontró falla en el rodamiento
      válvula revisada, todo bien
      equipo opera normal
      nenhuma falha encontrada
      alarme falso
      rolamento sem defeito
      sensor verificado, tudo ok
      nessuna anomalia
      falso allarme
      cuscinetto controllato, nessun difetto
      valvola funziona regolarmente
      geen afwijkingen gevonden
      vals alarm
      lager gecontroleerd, in orde
      ei vikaa
      väärä hälytys
      laakeri tarkastettu, kunnossa
      laakerivikaa ei havaittu
      nie stwierdzono usterki
      fałszywy alarm
      łożysko sprawdzone, bez uwag
      brak uszkodzeń zaworu
      未发现异常
      误报警
      轴承检查正常，无故障
      阀门无卡涩
      ingen feil funnet
      дефектов не обнаружено
      arıza yok
      点検の結果異常なし
      이상 없음
      bez závad
      went and looked, nowt wrong
      brg checked w/ SPM, all green
      no stiction seen on bump test
      alarm was rubbish, machine's fine
      cant hear anything unusual from the bearings
      sensor reads same as handheld
      no defects noted
      ran it up, no vib, no noise
      not faulty
      valve tested 0-100-0 no probs
      Lager läuft sauber, nichts zu hören
      Kontrolle ohne Beanstandung
      Ventil klemmt nicht
      kollat lagret, inget fel
      hittar inget konstigt
      rien d'anormal sur le palier
      controle vanne ok pas de gommage
      rodamiento en buen estado
      no hay ruido ni vibración anormal
      inspeção feita, nada encontrado
      não há falha no rolamento
      tutto regolare
      non risultano problemi al sensore
      niks aan de hand met het lager
      ei havaittu poikkeavaa
      venttiili toimii normaalisti
      wszystko w porządku
      łożysko nie jest uszkodzone
      现场检查一切正常
      轴承没有问题
      had a listen, sweet as
      all readings in the green
      alarm from hammering nearby, brg fine
      valve responds to 0.5% steps
      nothing to see here
      checked brg temp w/ gun: 42C normal
      no play, no noise
      sensor swap not needed, works fine
      unable to find any fault
      cable meggered good
      isnt sticking
      no bpfo, no bpfi
      visual insp ok
      false trip, nothing wrong w/ bearing
      zero defects on walkdown
      kein Handlungsbedarf
      Lager abgehört, keine Geräusche
      Sensor und Kabel in Ordnung
      Ventil fährt sauber durch
      nichts festgestellt
      Werte im grünen Bereich
      inga tecken på lagerskada
      givaren fungerar som den ska
      ser bra ut
      roulement sain
      rien constaté
      la vanne ne colle pas
      tout est nominal
      sin anomalías en el rodamiento
      la válvula funciona bien
      no se detecta nada
      valores dentro de rango
      sem anormalidades
      válvula operando normalmente
      rolamento em perfeito estado
      nulla da segnalare
      il cuscinetto non presenta danni
      sensore funzionante
      geen lagerschade
      klep werkt naar behoren
      niets gevonden
      kaikki kunnossa
      anturi toimii
      ei laakerivauriota
      zawór działa poprawnie
      nic nie wykryto
      łożyska w dobrym stanie
      轴承状态良好
      阀门动作灵活，未见异常
      未发现轴承故障
      alt ok, ingen avvik
      nem találtunk hibát
      alarmă falsă, totul în regulă
      tidak ada kerusakan pada bantalan
      δεν βρέθηκε βλάβη
      несправностей не виявлено
      kiểm tra bình thường, không có lỗi
      rulmentul este în stare bună
      téves riasztás
      لا يوجد عطل
      sensor works
      valve works as it should
      sensor and wiring both fine
      bearing and sensor ok
      checked valve and transmitter, both good
      cable ok
      called out for noise on P-6, its the compressor next door. pump is sweet
      ops reckoned FV-3 was sticking, did 1% steps both ways, follows every one
      suspected brg on fan 9, took full set of readings, nothing there
      TT-12 compared with ref thermometer, 0.2 apart, leaving it
      stripped the coupling guard and looked, all as it should be
      IR survey of the switchroom, no hot spots
      reported leak was just condensation, nothing to fix
      belt tension checked, spot on
      oil sample back from lab, clean
      alarm came in during hydrotest, nothing wrong with the machine, close the notif
      walked the line, everything normal
      valve signature matches the baseline, friction normal
      wiggled every connector, signal rock steady
      watched it a full shift, never missed a beat
      high level alm was real process upset, tx and valve both did their job
      borescoped gearbox, no marks on teeth or bearings
      P-2 vib 1.2 mm/s, brgs 45C, happy with that
      was told the bearing is noisy. it isnt
      request raised in error, unit is fine
      leak test passed
      megger and loop check on FT-4 all passed
      driften trodde lagret var dåligt, mätte, helt normalt
      provkört ventilen 0-100, följer fint, inget att göra
      rond på pumparna, allt lugnt
      larmet berodde på spolning, maskinen mår bra
      kollat uppriktning, inom tolerans
      Bediener meldete Geräusch, vor Ort nichts feststellbar
      Ventil durchgefahren, hakt nicht, Auftrag kann zu
      Messung mit Referenz verglichen, stimmt
      Getriebe inspiziert, Verzahnung wie neu
      l'opérateur signalait un bruit, rien entendu sur place
      vanne manœuvrée sur toute la course, pas de point dur
      sonde comparée à l'étalon, écart nul
      ronde faite, tout va bien
      avisaron de ruido en la bomba, se revisa y está perfecta
      válvula probada en todo el recorrido, no se pega
      transmisor contrastado, mide correcto
      operação reclamou de vibração, medi e tá normal
      testei a válvula, não agarra
      conferi sensor e cabo, tudo certo
      segnalato rumore, sul posto tutto a posto
      provata valvola, nessun attrito, niente da fare
      melding trilling, ter plaatse niets te merken
      klep getest, loopt soepel
      epäiltiin laakeria, mitattu, ei mitään
      venttiili ajettu läpi, ei takertele
      zgłoszono hałas, na miejscu wszystko gra
      zawór przetestowany, nie zacina się
      操作工反映有异响，现场检查无问题
      阀门全行程测试正常
      sjekket pumpa, fant ingenting galt
      ventil afprøvet, alt i orden
      wiggle tested TT-95 cable end to end, rock steady, no fault
      revisado motor M-40, sin novedad
      checked P-301 for reported noise, nothing abnormal
      no BPFO, no BPFI, nothing in the envelope. motor healthy
      hittar inget fel på omröraren, går som den ska
      vibmätn P-808 grönt på alla punkter, ingen lagerskada
      ventil FV-40 provkörd hela slaget, kärvar INTE
      Opened gbx inspection cover, teeth like new, oil clean
      lyssnat på lagren m stetoskop, ua
      sjekket kompressor B, fant ikke noe galt
      sprawdzono pompe P4, bez uwag
      Pumpe P7 kontrolliert, o.B.
      ops thought LV-9 was stuck, loop was simply in manual. valve ok
      P-203 nagekeken, geen bijzonderheden
      controle vib ventilateur 3: RAS
      PT-17 vs test gauge spot on, no adj needed
      kontrollert PT-310 mot kalibrator, ingen avvik
      temp blip = normal warm up after start, nothing to fix
      jämfört TT-19 mot referens, stämmer. ingen åtg
      falsa alarma, rodamientos sin ruido ni temperatura
      FALSE ALARM, ALL NORMAL AT THE MACHINE
      soap tested all flanges, zero bubbles, cancel the notif
      alignmnt checked, within tol, left as is
      falsklarm, allt normalt på plats
      turha hälytys, laakerit ok ja lämmöt normaalit
      alarme falso, valvula responde normal, nao ta travando
      trodde det läckte vid växeln men bara spolvatten, den är hel o tät
      brgs fine, 48C and 1.1mm/s. no action
      controllato riduttore nastro 4, tutto regolare
      MEGGERED M-220 >2G ALL PHASES, NO DEFECTS
      round done on compressors, all good
      loos alarm, klep en transmitter doen het gewoon goed
      Stellventil FV22 durchgefahren, klemmt nicht, alles iO
      fałszywy alarm, łożyska ciche, zawór chodzi normalnie
      thermo scan mcc 3 no hotspots
      verificat ventilatorul V2, totul in regula
      PT-66 contrastado con patron, mide bien, no se toca
      stroked FV-220 0/25/50/75/100, no stiction no overshoot
      tjekket omrører, ingen fejl fundet
      kollat pump 12, inga konstigheter
      falso allarme, cuscinetti a posto nessun rumore
      rond fläktrum utan anm
      suspected bad bearing on the blower - it isnt. smooth and quiet
      tarkastettu puhallin 2, ei vikaa
      pompa kontrol edildi, herhangi bir sorun yok
      couldnt reproduce. watched it 2 hrs, ran perfect
      vib alert was just the scaffolders banging about next door, fan is ok
      verifiquei sensor e cabo do TT-12, td certo
      positioner diag on PCV-51 came back clean, travel dev <0.5%
      kontrola čerpadla Č3, bez závad
      téves riasztás, a motor rendben, nincs hiba
      vanne TV18 testée, aucun point dur, rien a faire
      dipped T-12, agrees with the radar, transmiter is not faulty
      low flow alm was planned rate cut. pump, meter & cv all behaving
      fausse alerte, le capteur est juste et le niveau normal
      Fehlalarm, Lagertemp. normal, keine Geräusche
      inspecionada bomba B-21, nenhuma anomalia
      called out for leak under HX-4, its rainwater. nowt wrong
      wrong tag on the request?? P-44B looked over and its absolutley fine
      had a good look, cant fault it
      readings same as always
      nothing out of the ordinary on P-3
      alarm caused by the fork truck hitting the plinth, machine unharmed
      brgs cool and quiet
      bump tested both directions, crisp response
      loop checked 4/12/20, bang on
      cal check as found within spec, no adjustment
      false call, running beautifully
      spectrum clean as a whistle
      operator error, equipment is fine
      opened it up expecting damage, found none
      stethoscope on both ends - silent
      no further action, vib back down by itself
      tx and gauge read the same
      zero play in shaft, spins freely
      valve does exactly what its told
      cable rings out fine
      couldnt see or hear a thing wrong
      weekly round, no remarks
      not stiction, not anything, trend is flat
      bearing condition green on all points
      checked after trip, undamaged
      ingenting att rapportera
      lyssnat, låter som det ska
      mätt om, låga nivåer, inget larm
      ventilen testad, inga konstigheter
      såg inget fel på kabeln
      hittade inget
      ok vid kontroll
      läuft wie es soll
      nachgemessen, alles im Rahmen
      keine Mängel erkennbar
      war nichts
      rien de particulier
      tourne rond, pas de bruit
      mesures dans les tolérances
      no se ve nada raro
      todo dentro de lo normal
      trabaja sin problemas
      nada de anormal
      tá rodando liso
      gira bene, nessun rumore
      non ho trovato niente
      draait netjes
      niks bijzonders
      ei huomauttamista
      käy hyvin
      nic się nie dzieje
      pracuje bez zarzutu
      运行良好
      检查后没发现问题
      kører fint
      low flow alm came in cos line was down for CIP, equipment all fine
      CHKD CL2 DOSING SKID PER OPERATOR REQUEST - ALL OK NO LEAKS
      turha hälytys, anturi näyttää oikein, tarkistettu käsimittarilla
      falsklarm, givaren stämmer mot referens
      meggered mill lube motor >2G all phases, healthy
      sjekket vifte 3 etter melding om ulyd, ingen feil funnet
      vib.larm kom under uppstart, mätt om vid normal drift allt grönt
      hittar inget fel på skruvpressen, går som den ska
      Fehlalarm, TT 340 mit Referenz verglichen, passt
      falszywy alarm, łożyska pompy w porządku, temp 45st
      monthly route on boiler feed pumps, no change from baseline, no defects
      alert on refiner came from grade change, values normal before n after. no issue
      inspecionado redutor da TC-08, nada de anormal
      fausse alerte, la vanne FV20 suit bien la consigne
      Stellventil durchgefahren, klemmt nicht, kein Mangel feststellbar
      falsa alarma, el sensor mide bien comparado con patron
      looked at agitator wobble w/ Dave, there isnt any. runout well in tol
      loos alarm, regelklep loopt netjes mee, geen afwijking
      controle vibratoire ventilateur V3: RAS, roulements en bon etat
      laakerit kuunneltu ja mitattu, ei vikaa
      rond renseriet utan anm
      čerpadlo zkontrolováno, bez závad, planý poplach
      burning smell at MCC 4 was roofers outside. thermal scan clean
      Tug tested + rang out probe cable TE-55, no breaks, reading stable
      cant hear any cavitation on intake pmp 1, suction press and amps normal
      alarme falso, mancais c/ temperatura normal e sem ruído
      PT-808 checked against test gauge, spot on. no adj needed
      LAGERTEMP OK 51 GR, operatören hade läst fel rad
      rodamientos del secador no presentan daño, temp y vibracion normales
      sprawdzono zawór reg. i siłownik, bez uwag
      LT reads correct, tank really was that full. instrument ok
      transmitter kontrollert mot kalibrator, innenfor toleranse, alt ok
      Provkört reglerventil TV-120 hela slaget, kärvar ej, u.a.
      called out for noisy brg on P-310. listened, took readings, all normal
      kollat lager på fläkt 7 efter larm, inget onormalt
      anti surge vlv partial stroke passed, time in spec
      Lager Pumpe 12 abgehört u. gemessen, o.B.
      ingen läcka vid P-33, bara kondens från röret ovanför
      valvula PV-12 testada em campo, nao ta travando, tudo certo
      NFF on conveyor 12, ran it 40 min loaded, couldnt fault it
      controllato trasmettitore LT-8, nessuna anomalia, legge giusto
      not passing. downstream of PCV-72 stone cold when shut, ultrasonic quiet
      tjekket omrører i tank 9, ingen fejl, kører normalt
      positioner isnt faulty, loop was just left in manual. valve follows fine
      FALSE ALARM. HI VIB WAS SCAFFOLDERS KNOCKING THE FRAME, MACHINE FINE
      metal detector passed all 3 test wands, nowt wrong w it
      vérifié débitmètre suite demande prod, aucune anomalie
      stroked FV-101 0/25/50/75/100, no stiction, nothing wrong with it
      ställdon o lägesställare kontrollerade, inga fel funna
      pomp P-21 nagekeken na melding, niks aan de hand
      verdichter 2 kontrolliert wg. angebl. Geräusch, alles normal
      suspected BPFI turned out to be neighbour machine running speed, brg is good
      fan bearings not hot, 46C both ends w/ IR gun. closing
      falso allarme vibrazioni sul mulino, cuscinetti a posto
      opened gearbox insp cover, teeth good oil clean no metal
      crusher brg grease sample back from lab, clean, no wear. no action
      revisada bomba 5 por supuesto ruido, sin novedad
      ops reported leak under evap pump, its just washdown water. dry everywhere
      temp.opnemer TT-62 vergeleken met ijkthermometer, klopt gewoon
      obchod sprezarkowni, nie stwierdzono wycieków ani usterek
      went to look at the hot bearing, 38 degrees. someone cant read
      pulled the cap, grease is clean, races shiny, boxed it back up
      no sign of the leak ops were on about
      vib spike was the crane going past
      compared TT with the dry block at 3 points, bang on
      alarm limit was set too low, nothing up with the fan
      all 4 points green this month
      couldnt get it to play up, ran 2 hrs
      no bpfo, no bpfi, floor is flat
      cable and plug inspected, no damage
      not sticking, not passing, not leaking
      reading was real and is within normal range for that speed
      duplicate notification, equipment ok
      bearing doesnt need changing, its fine
      pump is running like a dream
      was told the xmtr was drifting. it isnt
      lagret är inte skadat
      var ute o kollade, hör inget konstigt
      ventilen följer utsignalen fint
      kein Lagerschaden erkennbar
      Meldung nicht nachvollziehbar, Anlage läuft einwandfrei
      Ventil und Stellungsregler geprüft, alles gut
      pas de jeu ni de bruit au roulement
      déplacement pour rien, la pompe tourne bien
      no se encontró falla en el sensor
      se inspecciona valvula, trabaja sin problema
      rolamento sem folga e sem ruido
      fui ver e estava tudo normal
      cuscinetto non presenta difetti
      giro di ispezione, tutto regolare
      geen lagerschade te zien in het spectrum
      klep doet gewoon wat ie moet doen
      laakerissa ei havaittu vikaa
      kierros tehty, kaikki kunnossa
      ingen tegn til lagerskade
      intet unormalt ved pumpen
      na ložisku nebyla zjištěna žádná závada
      дефектов подшипника не выявлено
      осмотрели, всё работает штатно
      rulmanda herhangi bir sorun yok
      a szelep jól működik, hibát nem találtunk
      verificat, nu sunt probleme
      现场检查轴承无异响，温度正常
      点検の結果、特に問題なし
      점검 결과 특이사항 없음
      sudah dicek, tidak ada masalah
      pregledano, sve u redu
      gedimų nerasta
      تم الفحص ولا توجد مشكلة
      ελέγχθηκε, όλα καλά
      called to a hot bearing, it was 45C
      hot brg reported, stone cold when I got there
      noisy pump reported, sounds the same as its twin
      ops say valve sticks. stepped it 1% each way, followed every time
      they said the level was wrong, dipped it, its right
      told the tx had drifted, it hasnt
      supposed leak is rain water
      spike was someone hammering on the pipe
      alarm came in during washdown, back to normal by itself
      alarm was just the start up transient
      vib blip from a truck going by
      high temp was the sun on the housing
      threshold too tight, machine is healthy
      wrong tag on the request, this one is fine
      opened the housing, brg like new, closed up
      inspected races and rollers, no marks
      grease looks clean, no metal
      no defect frequencies, no harmonics, trend flat
      no play, no heat, no noise
      neither the bearing nor the sensor has a problem
      sensor, cable and bearing all check out
      5 point check on the PT, as found within 0.1%
      checked against the master gauge, same
      cal check passed, no adjustment
      insulation and continuity good on the probe cable
      valve signature same as new
      valve opens and closes like it should
      valve does what it is asked
      seat leak test passed
      loop is steady, cant see any cycling
      couldnt hear anything
      cant find anything wrong with the fan
      watched it for an hour, never missed a beat
      running sweet
      runs like a top
      going well, no complaints from ops
      as good as the day it went in
      nothing doing here
      oil sample came back normal
      thermography shows nothing
      PM done, no defects found
      inspection complete, nothing to repair
      brg doesnt need replacing after all, cancel the WO
      no need to touch the valve
      replacement not required, sensor is good
      belts tight, coupling good, oil level ok
      guards on, no leaks, temps normal
      not a fault, pump was switched off
      it's meant to sound like that
      previous reading was a bad measurement by me, retest normal
      bearing has not failed
      transmitter is not faulty
      there is no stiction in this valve
      sensor not damaged
      didnt find any leak
      hasnt tripped since, tests all good
      operatören hörde ljud men allt låter normalt
      larm vid uppstart, inget fel på lagret
      ventilen gör som den ska
      givaren visar samma som referensen
      kunde inte återskapa felet
      inget glapp, ingen värme, inget ljud
      lagret behöver inte bytas
      öppnade lagerhuset, ser ut som nytt
      ronderat, allt lugnt
      angeblich heißes Lager hat 42 Grad
      Ventil macht was es soll
      Fühler mit Referenz verglichen, keine Abweichung
      weder Spiel noch Geräusch am Lager
      Lager muss nicht getauscht werden
      Alarm kam vom Anfahren, Maschine ok
      Rundgang ohne Auffälligkeiten
      konnte nichts finden
      bruit signalé, sur place rien d'anormal
      la vanne fait ce qu'on lui demande
      pas besoin de changer le roulement
      capteur comparé au mano, identique
      alarme due au démarrage, machine saine
      reportaron ruido pero el equipo trabaja normal
      la valvula abre y cierra sin problema
      no hace falta cambiar el rodamiento
      no se aprecia juego ni ruido
      alarma por el arranque, equipo en buen estado
      no tiene nada la bomba
      reclamaram de barulho mas está tudo normal
      não precisa trocar o rolamento
      transmissor bate com o manômetro
      não foi encontrado defeito na válvula
      segnalato rumore ma gira tutto bene
      non serve cambiare il cuscinetto
      la valvola apre e chiude senza problemi
      trasmettitore coincide col campione
      melding van geluid maar niets te horen
      lager hoeft niet vervangen te worden
      sensor wijkt niet af
      klep doet wat hij moet doen
      ilmoitettu äänestä, mitään ei kuulu
      laakeria ei tarvitse vaihtaa
      venttiili toimii niin kuin pitää
      meldt om støy, men alt er normalt
      ventilen kører som den skal
      ingen grund til at skifte lejet
      zgłoszenie niepotwierdzone, pompa pracuje prawidłowo
      łożysko nie wymaga wymiany
      zawór nie zacina się
      hlášený hluk se nepotvrdil
      snímač měří správně
      жалоба на шум не подтвердилась
      подшипник замены не требует
      клапан ходит плавно, заеданий нет
      датчик показывает верно
      оглянули, зауважень немає
      ses şikayeti vardı, her şey normal
      vana takılmıyor, düzgün çalışıyor
      a csapágynak nincs baja
      mindent rendben találtunk
      rulmentul este in stare buna
      nu s-a gasit niciun defect
      反映有异响，现场检查一切正常
      阀门无卡涩，动作灵活
      传感器校验合格，无需更换
      軸受に異常なし、交換不要
      バルブ動作確認、良好
      베어링 이상 없음
      kondisi bearing masih bagus
      đã kiểm tra, máy chạy tốt
      ตรวจสอบแล้วปกติ
      ležaj je ispravan, nema buke
      проверено, няма проблем
      kontrollitud, kõik korras
      सब ठीक है, कोई समस्या नहीं
      pārbaudīts, viss kārtībā
      revisat, tot correcte
      נבדק, הכל תקין
      بررسی شد، مشکلی ندارد
      alles is reg, geen fout gevind nie
      ROUTE COMPLETE ALL POINTS BELOW ALERT
      nothing heard, nothing felt
      looked fine to me
      inspected, satisfactory
      alarm cleared on its own, machine checked ok
      no leak, floor was wet from cleaning
      valve test passed
      retested, first reading was a fluke
      bearing condition good
      sensor verified against portable, within 2%
      no abnormal noise or vibration
      nothing wrong w the brg, alarm was from a speed change
      mätt om, inga förhöjda nivåer
      allt ser bra ut
      keine Auffälligkeiten am Ventil
      Sichtprüfung ohne Mängel
      Werte im Normalbereich
      contrôle ok
      pas d'anomalie constatée sur le capteur
      equipo operando en condiciones normales
      sin fugas ni ruidos
      equipamento operando normalmente
      sem sinais de desgaste no rolamento
      nessun problema riscontrato
      alles in orde bevonden
      ei poikkeavaa
      ingen avvik funnet
      отклонений нет
      herhangi bir anormallik görülmedi
      设备运行正常
      floor was only wet from hosing, no leak
      no leak found, it was condensation
      first reading was a one off, second one fine
  other:
    found: |
      oil leak at gearbox
      coupling insert worn
      belt squealing
      fan unbalance, 1x high
      misalignment between motor and pump
      pump cavitating
      mechanical seal leaking
      loose foundation bolts
      gear mesh sidebands rising
      light out in pump room
      handrail damaged
      filter dp high
      motor trips on overload
      steam leak on flange
      door won't close
      aircon not cooling
      tyre flat
      engine low on power
      crack in boom
      hose burst
      bearing ok, vibration is from unbalance
      not the bearing, coupling is worn
      valve is fine, controller tuning too aggressive
      pump not pumping
      impeller eroded
      chute blocked
      conveyor belt tracking off
      no oil in sight glass
      won't start
      guard missing
      corrosion on tank roof
      motor winding hot
      VFD fault F12
      structure resonance at 24 Hz
      radio u/s
      battery flat
      water on floor near valve station
      pipe support broken next to the sensor
      heat exchanger fouled
      production stopped for grade change
      operator training today
      spare parts inventory count
      meeting with vendor
      see attached
      test
      shift handover
      load bearing beam rusted
      windscreen cracked
      high vibration on pump
      noisy gearbox
      no power to panel
      brakes dragging
      hoist cable frayed
      seat torn in cab
      not working
      overheating
      leaking
      blocked
      cylinder creeping
      printer offline
      no hot water
      pump has no flow
      soft foot on motor
      unit running at half speed
      wrong value in report
      oil sample shows water
      paper break at press section
      smell of burning from switchroom
      oljeläckage växellåda
      obalans i fläkten
      remmen slirar
      belysning trasig i hallen
      Ölverlust am Getriebe
      Kupplung ausgeschlagen
      Unwucht am Lüfter, Lager ok
      Tür klemmt
      Pumpe fördert nicht
      fuite d'huile réducteur
      courroie usée
      balourd ventilateur
      porte du local cassée
      fuga de aceite en reductor
      bomba cavita
      correa floja
      motor no arranca
      vazamento no selo da bomba
      correia desalinhada
      lâmpada queimada
      perdita olio riduttore
      cinghia usurata
      pompa non parte
      olielekkage tandwielkast
      koppeling versleten
      öljyvuoto vaihteessa
      hihna löysällä
      wyciek oleju z przekładni
      pompa nie pracuje
      减速机漏油
      皮带跑偏
      风机不平衡
      течь масла
      yağ kaçağı var
      油漏れ
      puddle under the gbx
      2x rpm high axial, prob alignment
      roller door jammed
      toilet blocked
      V belts glazed
      agitator blade bent
      dust everywhere around the bagger
      Hydraulikschlauch porös
      Kran außer Betrieb
      pumpen läcker vid tätningen
      fissure sur le châssis
      ruido en la caja de engranajes
      escada enferrujada
      quadro elettrico aperto
      dak lekt
      kuljetin pysähtyi
      pęknięta osłona
      冷却水管漏水
      gland follower on pump weeping
      fan blades caked w/ dust, 1x up
      eyewash station empty
      PLC comms down
      gearbox oil milky
      strange smell in MCC room
      pump shaft bent
      lagging missing on steam line
      brg fine, its the belt flapping
      loop oscillates from aggressive gain
      compressor surging
      Motor brummt, Phase fehlt
      Geländer locker
      Zahnflanken verschlissen
      Wasser im Keller
      kedjan har hoppat av
      stopp i avloppet
      pompe désamorcée
      engrenage bruyant
      disjoncteur déclenche
      fuga de agua en la tubería
      el compresor se dispara
      engranaje desgastado
      motor desarmando
      piso escorregadio
      engrenagem com dente quebrado
      compressore in blocco
      perdita aria
      pomp slaat af
      ketting te slap
      ovi ei sulkeudu
      moottori ei käynnisty
      sprężarka się wyłącza
      brak prądu w hali
      空压机跳闸
      齿轮磨损
      olajszivárgás a hajtóműnél
      curea uzată
      pipa air bocor
      διαρροή λαδιού
      đèn nhà xưởng bị hỏng
      не працює освітлення
      engine oil leak
      LV2210 fuel cap missing
      no rear camera, steering fault
      rh track roller u/s
      boom light not working
      slew motor noisy
      air leak under cab
      hydraulics slow
      two way radio faulty
      auto lube not working
      no drive in reverse
      wiper not operating
      machine won't track
      gear selector sticking
      door latch sticking
      no heat in building
      roller seized on return belt
      no power at socket
      no grease getting to bucket pins
      reading lamp blown
      signal horn dead
      new operator on shift
      nothing coming out of the chute
      pressure low at header
      pump doesn't prime
      steam blowing from the flange just before TV-4, valve itself ok
      1x at 11mm/s on ID fan, buildup on the wheel. bearings quiet
      P-8 gravelly, suction strainer dp high, cavitating. not the brgs
      pipe hanger broken above the flowmeter
      exchanger E-3 not making temp, both TTs check out, so fouled
      loop cycles because gain is 8, valve steps clean
      coupling rubber in bits on the baseplate, brgs feel smooth
      insulation wet round the control valve station
      puddle of oil under the bearing pedestal, coming from the gearbox drain plug
      chain guard rubbing, sounds like a bearing but isnt
      tank really is overflowing, level tx is right
      läckage i fläns efter reglerventilen, ventilen är hel
      remmarna tjuter på fläkt 2, lagren låter fint
      ångledningen droppar på plan 3
      Rohr hinter dem Regelventil undicht, Ventil selbst dicht
      Riemen schlägt, Lager sind es nicht
      fuite sur la bride à côté du capteur
      desbalanceo en ventilador, rodamientos sin problema
      fuga en tubería antes de la válvula
      vazamento na linha perto do transmissor
      perdita dalla flangia vicino alla valvola
      leiding lekt vlak bij de flowmeter
      putki vuotaa venttiilin vieressä
      nieszczelna rura obok czujnika
      阀门旁边的管道漏水
      lyset er gået i kælderen
      wyciek z uszczelki na włazie zbiornika Z-3
      Keilriemen Gebläse 2 eingerissen, flattert
      mech seal P-510 dripping approx 30/min
      kytkimen joustokumi murtunut, muruja suojan alla
      zuigfilter P-12 zit verstopt, pomp caviteert
      banda transportadora 3 rajada en el borde, como 2 mts
      E-204 fouled, dP double normal (both tx verified good)
      flänsläcka ångledning plan 2, blåser rejält
      handrail rusted thru lvl 3 east stair
      perdita olio dal carter riduttore, pozza a terra
      V BELTS ON AHU 4 CRACKED AND SLIPPING
      mtr M-63 tripping on earth fault, windings smell burnt
      pinhole in the condensate pipe 2m after FCV-31, valve not affected
      obalans fläkt 5, beläggning på hjulet. lagren låter bra
      high 2x axial, cplg misaligned. bearings show no damage
      chipped tooth on bull gear, seen thru the hatch
      fuite garniture meca pompe P115, roulements ok
      spricka i fundamentet under P-33
      tubulação de vapor sem isolamento e c/ corrosao perto do PT-40
      lyset virker ikke i pumpekælderen, 3 armaturer døde
      trap 14 blowing live steam
      grating loose on level 3
      wire guide torn, sheet wandering
      sump overflowing again
      gbx breather spitting oil
      motor pulling 20% over FLA
      screw conveyor flights worn thin
      cooling tower fill collapsed
      vane pass high, running way off BEP
      2x line freq on motor, rotor bars?
      HMI screen frozen
      air dryer icing up
      hopper bridging
      base grout crumbling, frame rocks
      pump gland dripping more than usual
      shower nozzles plugged
      dålig ventilation i ställverket
      transportbandet går snett
      kondensatfällan blåser
      Kondensatableiter bläst durch
      Förderschnecke blockiert
      purgeur HS
      la cinta se desvía
      moega entupida
      scarico intasato
      lopende band loopt scheef
      viemäri tukossa
      taśma schodzi na bok
      地沟堵塞
      trocador de calor TC-2 com placa furada, passando agua pro produto
      hakekuljettimen hihna ajaa sivuun ja reuna rispaantunut
      spricka i fundamentet under vakuumpump 2, en bult av
      high 1x on kiln fan is buildup on the impeller, no brg tones
      lekkasje i sveis på kjølevannsrør ved siden av trykkgiveren
      Hydraulikschlauch Ballenpresse undicht, Öllache am Boden
      riduttore nastro 6 perde olio dal coperchio, guarnizione andata
      accouplement pompe P7 : flector déchiré, les roulements n'ont rien
      hål i rörböj efter reglerventilen, sprutar bakvatten
      STEAM LEAK AT PIPE FLANGE 3M DOWNSTREAM OF TV-40, GASKET BLOWN
      verlichting pompkelder kapot, 3 armaturen doen t niet
      mtr 44M2 tripping on earth fault, winding U phase 0.1 meg
      handrail rusted thru on clarifier 2 walkway
      CV03 belt ripped 2m along edge near the splice
      dP tx is right, the strainer really is plugged solid w/ rag
      case packer drive chain streched and jumping teeth
      kilremmar spruckna o slirar på fläkt 14
      revestimiento del chute gastado, ya hay perforacion y cae mineral
      mech seal on P-1702 dripping approx 30 dpm, bearings feel ok
      pęknięta osłona sprzęgła pompy P-14, brak dwóch śrub
      gland on the stock pump spraying everywhere
      fan is out of balance, brgs are taking it ok for now
      oil level low in gbx sight glass
      drive belts glazed and flapping
      loop swings because the gain is way too high, valve is fine
      flow really is low, suction strainer half blocked. FT ok
      cracked weld on the bracket that holds the bearing guard
      VSD keeps faulting on overvoltage
      puddle under the heat exchanger
      coupling spider chewed up
      someone left the hose running by the valve station
      gear tooth chipped, shows at mesh freq w sidebands
      pump wont prime
      e-stop button cover missing
      pumpen kaviterar, lagren låter bra
      oljeläckage vid växellådan
      Unwucht am Lüfterrad durch Anbackungen, Lager unauffällig
      Druckluftleitung bläst ab
      courroie détendue, ça patine
      bomba cavitando por bajo nivel del estanque
      vazamento no selo mecanico, rolamentos ok
      perdita d'aria dal cilindro
      fundatiebouten los, motor staat te schudden
      pumpun akselitiiviste vuotaa
      течь по фланцу возле клапана
      konveyör bandı yırtılmış
      folyik az olaj a hajtóműből
      联轴器不对中导致振动大，轴承无损伤
      pompa bocor di seal
      remen je pukao
      fan out of balance, bearings still ok
      vibration is misalignment, brgs show nothing
      1x dominant, dirty impeller, no bearing tones
      noise is the belt slapping the guard, not the brg
      not the bearing, coupling is dry
      motor hot from a blocked cowl, bearings cool
      rotor bar sidebands on the mill motor
      structure resonates at 24Hz
      guard over the bearing is rattling
      crack in the pedestal under the brg
      sensor is right, the tank is actually overflowing
      pressure really is low, impeller worn. PT checked ok
      high dP is real, filter loaded
      valve ok, oscillation comes from the upstream boiler
      valve and tx both fine, tuning too aggressive
      pipe support broken next to the control valve
      lagging missing round the flow meter
      cant reach the valve, ladder is gone
      light out above the transmitter rack
      wasps nest by the level sensor
      steam trap blowing through
      pump losing prime
      compressor not loading
      motor wont start, no volts
      supply cable to the motor damaged
      drive trips on earth fault
      PLC card in fault
      screen mesh holed
      belt tracking off
      hyd oil leak at the boom
      engine overheating
      aircon not cold
      seat torn
      bucket teeth worn
      transformer fan damaged
      oil leakage in hub
      error in pitch regulation
      gearbox noisy, teeth pitted
      burner keeps locking out
      product off spec
      obalans i fläkten, lagren utan anmärkning
      det är remmarna som tjuter, inte lagret
      givaren visar rätt, filtret är igensatt
      ventilen ok, regulatorn är för hårt trimmad
      motorn löser ut på överström
      Geräusch kommt vom Riemen, nicht vom Lager
      Messung stimmt, Sieb ist wirklich zu
      Ventil ok, Regler zu scharf eingestellt
      Schutzgitter am Lager lose
      le bruit vient de la courroie, pas du roulement
      capteur ok, le filtre est vraiment colmaté
      fuite sur la bride à côté de la vanne
      la vibracion es por desalineacion, rodamientos bien
      el sensor marca bien, la bomba no levanta presion
      guarda del acople suelta
      vibração é desbalanceamento, mancais ok
      bomba não succiona
      il rumore viene dalle cinghie, cuscinetti ok
      motore scatta per sovraccarico
      trilling komt door onbalans, lagers zijn goed
      pomp slaat niet aan
      tärinä johtuu epätasapainosta, laakerit kunnossa
      viften er i ubalanse, lagrene er ok
      drgania od niewyważenia, łożyska dobre
      teče ucpávka čerpadla
      вибрация из-за расцентровки, подшипники в норме
      двигатель не запускается
      titreşim balanssızlıktan, rulmanlar sağlam
      pompa basmıyor
      风机叶轮积灰不平衡，轴承正常
      ポンプのメカシールから漏れ
      벨트 마모 심함
      băng tải bị rách
      สายพานขาด
      تسرب زيت من المضخة
      sūknim tek eļļa
      la corretja està trencada
      נזילת שמן מהמשאבה
      GEARBOX OIL MILKY, WATER INGRESS
      v belt snapped on supply fan
      compressor safety guard missing
      roof leaking over MCC
      boiler tube leak suspected
      high 2x, angular misalignment
      pump deadheading, discharge line blocked
      motor terminal box cover cracked
      dust everywhere at transfer point
      slang spräckt på hydraulaggregatet
      Pumpe zieht Luft
      fuite d'huile au réducteur
      filtro intasato
      V-snaar versleten
      pęknięta rama
      течь сальника насоса
      fire alarm panel showing a fault
      reversing alarm not working
      smoke alarm beeping in the switchroom
      low oil alarm on the compressor
      high level alarm in the sump
      inspect operator cab and seat
      monthly inspection of track rolls
      3 monthly insp conveyor rollers
      500h inspection carry rolls
      investigate noise when slewing
      investigate knocking in the gearbox
      strange noise from somewhere in the mill
      check accumulator pressure
      check belt tension
      check oil levels
      guide rollers worn flat
      rubber lagging peeling off the roll
      battery terminals corroded
      transmission slipping in 3rd
      auto lube not pumping
      grease line broken
      driver seat wont adjust
      isolator switch broken
      inspect
      handbrake cable stretched
      throttle cable sticking
      door release cable snapped
      winch cable birdcaged
      seat adjuster cable u/s
      battery cable rubbed through
      earth cable off the frame
      welding cable insulation cut
      aerial cable pinched in door
      network cable unplugged in office
      festoon cable dragging on crane
      pull wire slack along walkway
      guy wire loose on stack
      lanyard cable frayed
      bonnet cable seized
      starter cable hot
      heater cable open circuit
      charger cable damaged
      radio cable u/s
      camera cable crushed
      cable reel not retracting
      cable drum noisy
      wiring to work lights chafed
      cab wiring melted
      engine harness rubbing
      wiring harness burnt behind dash
      wiper wiring shorted
      horn wiring fault
      trailer wiring damaged
      alternator wire broken
      wire off the starter
      beacon wiring u/s
      heater wiring burnt
      boom light wiring cut
      wiring loom hanging down
      harness clamp missing
      wiring untidy in panel
      tyre worn to the wire
      wire mesh guard torn
      broken wire on hoist rope
      sump plug leaking
      drain plug stripped
      metal on magnetic plug
      glow plug fault
      spark plug fouled
      welsh plug weeping
      filler plug missing
      trailer plug smashed
      three phase plug cracked
      jump start socket damaged
      wheel studs sheared
      manifold stud snapped
      broken stud on flange
      heat shield rattling
      splash shield torn
      dust shield missing
      battery terminal loose
      motor terminals burnt
      hose connector weeping
      air connector leaking
      chain connector worn
      ignition switch faulty
      wiper switch broken
      light switch u/s
      e stop button stuck in
      selector switch loose
      master switch tripping
      window switch not working
      joystick switch faulty
      changeover switch jammed
      turn signal not flashing
      radio signal poor in pit
      no gps signal
      no picture on reversing camera
      remote control dropping out
      two way radio crackling
      display screen blank
      dash lights out
      warning lamp stays on
      instrument panel cracked
      instrument air leak
      boom drifting down
      tray drifts when loaded
      blade creeping down
      steering drifting left
      hoist cylinder drift
      lube pump not building pressure
      lube system alarm
      lube line blown
      lube fault keeps coming up
      lube injectors blocked
      lube tank low
      lube oil leak at cooler
      lube reel leaking
      grease pump u/s
      grease injector leaking
      grease leak on boom
      grease drum empty
      grease system fault
      no grease to linkage
      grease nipple broken off
      central greasing not cycling
      lube oil cooler fouled
      carrier roller leaking
      top roller collapsed
      bottom rollers worn
      load roller u/s
      return rollers seized
      door rollers worn
      impact roller missing
      fairlead roller stuck
      idler leaking
      track pads loose
      track frame cracked
      pin and bush worn
      bushes flogged out
      play in steering linkage
      slew ring bolts loose
      slew brake dragging
      swing gearbox leaking
      final drive leaking
      diff noisy
      driveshaft vibration
      uni joint worn
      ball joint has play
      tie rod end worn
      wheel hub leaking
      axle seal weeping
      transmission slipping
      transmission overheating
      converter temp high
      engine derating
      engine low power
      engine will not start
      engine shuts down under load
      engine hunting at idle
      engine blowing smoke
      engine oil pressure low
      low coolant level alarm
      high exhaust temperature
      hydraulic oil running hot
      low pilot pressure
      brake pressure low
      low air pressure warning
      high temp alarm on engine
      fault code active
      intermittent electrical fault
      electrical fault no power
      comms fault to plc
      controller not booting
      ecm fault
      circuit board burnt
      short circuit in cabinet
      earth fault on feeder
      alternator not charging
      batteries flat
      turbo noisy
      exhaust leak
      muffler holed
      fuel leak at injector
      fuel cap missing
      water pump leaking
      fan belt squealing
      radiator blocked
      air con not cold
      heater not working
      cab pressuriser noisy
      seat collapsed
      seat belt frayed
      armrest broken
      mirror smashed
      wipers u/s
      horn not working
      reverse alarm silent
      siren faulty
      fire suppression discharged
      fire bottle pressure low
      accident damage to ladder
      accident damage rear guard
      impact damage to handrail
      access stairs will not lower
      walkway grating loose
      door latch broken
      bucket tooth missing
      wear plate lifted
      cracks in boom
      accumulator lost charge
      rotary joint leaking
      swivel leaking
      o ring blown
      hydraulic hose burst
      suspension strut flat
      flat tyre
      rim cracked
      wheel nuts loose
      dust suppression sprays blocked
      drill rod stuck
      compressor not unloading
      transformer oil hot
      transformer fan stopped
      generator windings hot
      slip ring brushes worn
      converter cabinet overheating
      yaw motor tripped
      no heating in building
      heat exchanger scaled up
      circulation pump stopped
      air in the system
      expansion vessel flat
      wrong controller settings
      time clock set wrong
      cage door bent
      ladder cage damaged
      mill balls low
      channel iron bent
      magnet separator not lifting
      hv cable hit by loader
      feeder cable sheath split
      cable ramp damaged
      throttle position error
      temp error code on display
    planned: |
      replace air filter
      repair oil leak
      WO raised for coupling change
      laser alignment scheduled
      change gearbox oil
      new belts ordered
      500 hr service
      paint handrails next week
      fan to be balanced at shutdown
      replace mech seal
      fit new lights in workshop
      clean strainer
      scaffold requested for tank inspection
      repl pos 3 tyre
      weld crack in chute
      annual fire extinguisher inspection due
      pump overhaul planned
      needs new impeller
      retune level controller
      order gloves and rags
      install guard on conveyor
      c/o hydraulic pump
      motor swap booked for sunday
      software update tomorrow
      bearing is fine, alignment to be done
      top up coolant
      replace bucket teeth
      rebuild engine
      repair aircon
      remove old pipework
      monthly lube round
      fabricate bracket
      replace power cable on welder
      tighten hold down bolts
      needs cleaning
      supply and fit wear plates
      change out lift cylinder
      waiting for crane
      replace broken mirror
      inspect boom for cracks
      build scaffold for valve access
      byt filter
      AO skriven på oljeläckage
      uppriktning planerad
      målning av golv nästa vecka
      Ölwechsel geplant
      Keilriemen tauschen
      Dichtung bestellt
      Regal im Ersatzteillager aufbauen
      vidange à faire
      remplacer courroies
      nettoyage prévu
      cambiar filtro de aire
      alineación programada
      pintar barandas
      trocar óleo do redutor
      limpeza agendada
      sostituire cinghie
      prevista pulizia vasca
      filter moet vervangen worden
      uitlijnen ingepland
      öljynvaihto ensi viikolla
      hihnat tilattu
      wymienić filtr
      zaplanowano malowanie
      计划更换皮带
      下周清洗过滤器
      требуется замена масла
      フィルター交換予定
      order more printer toner
      sandblast and paint tank 4
      swap pump 2 for the spare next wk
      1000H MECH SVCE
      REPAIR CRACKED HANDRAIL
      Filterwechsel nächste Woche
      Gerüst bestellen
      städa pumprummet
      prévoir lignage moteur
      cambio de aceite pendiente
      instalar proteção na correia
      da verniciare la scala
      koppeling besteld
      valaisimet vaihdetaan
      przegląd suwnicy zaplanowany
      安排清理水箱
      lube route 4 due
      crane cert next month
      need more rags
      replace worn pump wear ring
      motor to go for rewind
      UPS batteries ordered
      Schulung am Freitag geplant
      Kette muss gespannt werden
      Motor wird morgen getauscht
      pumpbyte nästa vecka
      peinture à refaire
      commander des gants
      revisar extintores
      se cambiará la bomba
      programar pintura
      motor será rebobinado
      riduttore da revisionare
      vloer wordt geverfd
      pumppu vaihdetaan
      pompa do remontu
      计划检修电机
      szűrőcsere jövő héten
      vopsirea podelei este planificată
      oli akan diganti besok
      cần vệ sinh bể
      2000 hr electrical service
      TV4410 repair windscreen
      FV1002 replace water pump
      500H mech insp track frame
      tidy up workshop
      weekly inspection of conveyor
      change out engine
      replace track roller
      rectify steering fault
      fit wheel chocks
      repack lift cylinder
      replace seat belt
      grease boom pins
      repair grease line
      replace drag rope
      rotate tyres
      PM due on compressor
      carry out crack repairs
      reseal pump
      take oil samples
      investigate and repair air leak
      new mech seal for P-4 on order, bearings can be reused
      fan clean and balance booked for the 9th, no brg defect
      laggers coming thurs to redo the pipe by FCV-2
      scaff going up monday for the roof job
      impeller swap in june, leave brgs alone
      balansering bokad till tisdag, inget lagerfel
      Rohrstück neben dem Ventil wird Freitag erneuert
      lignage prévu jeudi, roulements bons
      correas pedidas, se montan el martes
      troca do selo programada, rolamentos ok
      cinghie ordinate, montaggio lunedì
      isolatie bij de klep wordt morgen hersteld
      HX-11 BUNDLE PULL AND HYDROBLAST SCHEDULED 3/10
      welder coming tmrw for the cracked pipe suport beside LV-18
      planlagt bytte av hydraulikkslanger på kran uke 15
      ordinate cinghie nuove compressore 1, montaggio lunedi
      gearbox oil change due, put on wk 27 list, 2 drums ordred
      AO skriven på takläckan ställverk 2, firma kommer ons
      ny plantätning beställd P-219, byts nästa v
      remplacement des manches du filtre prévu sem 36, commande passée
      WO in for new impeller P-620, june shutdown. brgs are ok to reuse
      laser align booked for fri on the transfer pump
      sparkies will change burnt contactor cubicle 4F on sunday stop
      se programa cambio de acople bba P-9 para el 22, repuesto pedido
      Reinigung Plattenwärmetauscher W5 für Samstag eingeplant
      scaffold ordered for tank 9 roof painting, starts mon
      balansering av rökgasfläkten inbokad 14/5, ej lagerfel
      säiliön 4 pesu ja pinnoitus tilattu vko 30
      isolatie leiding naast regelklep wordt dinsdag vernieuwd, steiger besteld
      konveyör bandı değişimi cumartesiye planlandı, sipariş verildi
      refractory patch not started, contractor now confirmed for the 16th
      solda da chapa do chute programada p domingo
      tank 6 internal inspection set for sept
      doctor blades to be changed tonight
      sparks to megger the motor friday
      get the drains jetted
      relining of the chute awarded
      filtbyte på onsdag
      Kranprüfung steht an
      curage des caniveaux à planifier
      hay que destapar el drenaje
      calha precisa de reparo
      OT generada para vulcanizar banda 7 el domingo
      zandfilter 4 krijgt volgende maand nieuw filterbed, opdracht is verstrekt
      lipeäputken vuotava hitsisauma korjataan seisokissa, hitsari tilattu
      prévoir nacelle, remplacement des manches du dépoussiéreur programmé le 16
      freezer door seals and hinges to be replced at weekend, parts in stores
      ordinate cinghie nuove x soffiante 3, da montare giovedi
      new impeller + wear ring on order for sludge pmp, to fit in Jan
      beställt ny plantätning t P-208, byts nästa stopp (lagren ok)
      SAG mill reline scheduled 9th-12th, liners on site
      limpeza quimica da caldeira 2 agendada p/ parada geral
      sootblower 12 lance bent, replacement put on outage list
      E-204 bundle pull + hydroblast booked for wk 36
      byte av huggknivar planerat till tisdag fm
      ställning beställd, taket över kemikalielossningen ska lagas v 21
      a kazán tápszivattyú tömszelence cseréje jövő keddre beütemezve
      laggers coming monday to redo pipe insulation either side of the control valve
      PRESS FELT CHANGE PLANNED WEDS 0600
      neuer Frequenzumrichter für Pumpe 9 bestellt, Umbau KW 7
      Getriebeölwechsel Extruder 1 für Freitag eingeplant
      WO raised to laser align P-66, 0.4mm offset. brgs are fine dont order any
      sparkies to change the MCC bucket fri
      order 4 new SPB belts for the ID fan
      tank 3 internal inspection due in June
      fan needs a wash and trim balance, bearings can stay
      painters booked for the pipe rack
      replace wiper blades
      500 hr service loader 2
      uppriktning av pump 5 planerad till torsdag
      Gleitringdichtung bestellt, Tausch nächste Woche
      vidange réducteur à faire vendredi
      programar limpieza del intercambiador
      troca de correias agendada
      da sostituire il giunto elastico
      filters worden maandag vervangen
      hihnat vaihdetaan perjantaina
      zaplanowano wymianę sprzęgła
      запланирована замена масла в редукторе
      kayışlar haftaya değişecek
      明天更换滤芯
      fan gets balanced on friday, brgs stay in
      alignment booked, bearings dont need doing
      new coupling arrives monday
      seal kit on order for P-8, brgs ok
      motor goes for rewind next month
      control engineer to retune the loop, valve is ok
      scaffold needed by the control valve for the pipe repair
      replace handrail next to the level transmitter
      guard over the brg to be remade
      oil change due
      filters getting done on nights
      replace pos 3 tyre
      weld cracks in bucket
      install handrails
      2000h mech service
      fläkten balanseras på fredag, lagren ok
      ny koppling kommer måndag
      neue Riemen kommen Dienstag
      Pumpe wird nächste Woche ausgerichtet, Lager ok
      on nettoie l'échangeur samedi
      el viernes se alinea la bomba, rodamientos bien
      selo novo chega terça
      venerdì cambiamo le cinghie
      nieuwe koppeling komt maandag
      pumppu linjataan ensi viikolla
      nye reimer er bestilt
      w piątek osiowanie pompy
      центровку сделаем в четверг
      filtreler yarın değişecek
      下周清洗换热器
      来週ベルト交換予定
      filtru mainīsim rīt
      gearbox swap scheduled for Easter
      order new hydraulic hose
      clean cooler fins next PM
      thermography of switchboard booked
      filterbyte nästa vecka
      Pumpe muss ausgerichtet werden
      peinture du local prévue
      cambiar aceite del compresor
      trocar mangueira
      pulizia vasca programmata
      repair reversing alarm
      repair horn and alarm
      reseal transmission pump
      replace wear rollers
      replace light switch
      repair crack in the wall and weld
      flush and change coolant
      replace operator seat
      replace park brake cable
      replace accelerator cable
      replace gear shift cable
      replace winch cable
      replace battery cables
      replace seat cable
      replace ladder cable
      replace door cable
      replace antenna cable
      replace earth strap
      replace motor supply cable
      repair heater cable
      repair pull cord
      tidy cables in cab
      secure loose cables under deck
      run new cable to lights
      install data cable
      inspect hoist cables
      repair lighting wiring
      repair wiring to horn
      repair wiring to beacon
      repair air con wiring
      repair starter wiring
      repair burnt wiring in engine bay
      repair cab wiring
      repair wiring to wiper motor
      repair wiring on ladder
      replace engine wiring harness
      replace main harness
      replace transmission harness
      repair chassis loom
      rewire work lights
      rewire control panel
      repair wire to alternator
      repair broken wire on horn
      replace pull wire
      replace sump plug
      replace drain plugs
      inspect magnetic plugs
      replace glow plugs
      replace spark plugs
      fit new plug to extension lead
      replace trailer plug
      replace jump start plug
      replace wheel studs
      replace exhaust studs
      drill out broken stud
      replace turbo heat shield
      fit rock shield
      clean battery terminals
      replace hose connectors
      replace ignition switch
      replace isolator switch
      replace wiper switch
      replace horn button
      replace emergency stop switch
      replace headlight switch
      replace key switch
      replace indicator switch
      replace toggle switch on dash
      replace display screen
      replace monitor in cab
      repair camera
      replace radio aerial
      repair remote control receiver
      replace instrument panel globes
      repair boom drift
      rectify hoist drift
      calibrate transmission
      calibrate joystick
      carry out engine timing calibration
      250 hour lube service
      500 hr lube and mechanical service
      weekly lube service
      daily lube and inspection
      replace lube pump
      repair lube system
      repair lube fault
      replace lube injectors
      replace lube hose
      fill lube tank
      replace lube filter
      repair lube leak
      overhaul autolube pump
      change out grease pump
      replace grease injectors
      replace grease hose
      repair grease leak
      fill grease tank
      grease all pins
      grease track rollers
      fit grease nipples
      replace carrier rollers
      change out load rollers
      replace bottom rollers
      replace top roller
      replace conveyor return rollers
      replace trough rollers
      replace door rollers
      replace guide roller
      change out front idler
      replace pins and bushes
      replace bushes in linkage
      shim bucket pins
      replace ball studs
      replace steering ball joints
      replace uni joints
      replace drive shaft
      change out final drive
      change out wheel motor
      change out differential
      change out swing gearbox
      replace turbo
      replace water pump
      replace alternator
      replace starter motor
      replace fan hub
      replace belt tensioner
      replace pump drive coupling
      repair engine derate
      investigate low power
      investigate engine noise
      investigate high oil temperature
      investigate low oil pressure
      check hydraulic pressures
      adjust pump pressures
      check coolant level
      check and record temperatures
      measure wear on tracks
      download fault codes
      rectify electrical fault
      repair alarm fault
      replace ecm
      replace relay
      replace control card
      replace power supply
      replace accumulator
      recharge accumulators
      reseal rotary joint
      replace brake pads
      replace suspension strut
      replace tyre position 3
      retorque wheel nuts
      repair accident damage
      repair access ladder
      replace windscreen
      regas air conditioner
      service fire suppression
      crack test frame
      weld cracks in chassis
      replace cutting edge
      replace screen panels
      replace mill liners
      electrical inspection 3 monthly
      test earth leakage
      statutory inspection of pressure vessel
      repair ladder cage
      replace ball cage on float
      move cables for the relocation
      reroute cable around the pit
      re route supply cable
      cable laying for new feeder
      cable works at substation
      pull cable to new mcc
      extend cable to the pump shed
      shift cable off the haul road
      survey cable route
      roll up spare cable
      cable handling for the move
      add another length of cable
      disconnect and store cables
      install cable bridge
      hv cable testing
      replace torque converter harness
      clean substation
      fortnightly substation inspection
      contractor labour week 12
      goods receipt j smith
    repaired: |
      replaced filter
      oil changed
      coupling replaced and aligned
      fan balanced, vibration ok
      new belts fitted
      fixed steam leak
      mech seal changed
      cleaned strainer
      tightened foundation bolts
      lights repaired
      pump replaced
      painted floor
      service completed
      welded crack in frame
      retuned PID, loop stable
      bearings fine, realigned motor
      topped up oil
      gearbox overhauled
      reset breaker, running again
      guard refitted
      unblocked chute
      replaced fuse
      housekeeping done
      impeller cleaned, no more vibration
      replaced hose next to the valve
      tyre changed
      motor rewound
      updated PLC program
      generator replaced
      scaffold removed
      safety training completed
      replaced gasket, no leaks
      filter bytt
      bytt olja i växeln
      fläkten balanserad
      remmar spända
      Filter gewechselt
      Kupplung erneuert
      Pumpe ausgerichtet
      Halle gereinigt
      courroie remplacée
      vidange effectuée
      fuite réparée
      filtro cambiado
      se reparó fuga de vapor
      se realizó limpieza
      óleo trocado
      correia substituída
      sostituita guarnizione
      eseguito allineamento
      olie ververst
      riem vervangen
      suodatin vaihdettu
      öljyt vaihdettu
      wymieniono pasek
      naprawiono oświetlenie
      已更换滤芯
      联轴器对中完成
      масло заменено
      filtre değiştirildi
      ベルト交換済み
      shimmed motor feet, 1x down
      washed down area
      LED floods put up
      new chain and sprockets on
      leak clamped
      Riemen nachgespannt
      Beleuchtung instandgesetzt
      tätning bytt på pumpen
      garniture mécanique changée
      se soldó el soporte
      ventilador balanceado
      filtri puliti
      waaier gereinigd
      kytkin vaihdettu
      dolano oleju
      照明已修复
      sump pumped out
      re-lagged the pipe
      new impeller in
      swapped contactor
      roof patched
      drained and refilled gearbox
      Motor getauscht
      Gleitringdichtung ersetzt
      Ölstand aufgefüllt
      pumpen renoverad
      moteur remplacé
      appoint d'huile fait
      se cambió el acople
      bomba reparada
      se rellenó aceite
      motor substituído
      pintura concluída
      rabboccato olio
      pompa sostituita
      pomp gereviseerd
      ovi korjattu
      silnik wymieniony
      电机已更换
      地面已清扫
      olaj lecserélve
      filtru schimbat
      lampu sudah diganti
      ο ιμάντας αντικαταστάθηκε
      đã thay dầu
      greased door hinges
      cleaned cab
      replaced seat
      hoist rope changed
      oil samples taken
      new pump commissioned
      cleared the strainer ahead of FV-6, full flow again
      new seal in P-11, bearings not touched
      welded pinhole in the line next to the flow meter
      hosed off fan wheel, 1x down to 2, brgs were fine all along
      halved the gain on LIC-3, steady now. valve is good
      swapped coupling spider, left the probes where they were
      rensat filtret före ventilen
      bytt remmar, lagren rördes ej
      Schmutzfänger vor dem Ventil gereinigt
      joint de bride remplacé en aval de la vanne
      reparada fuga al lado del sensor
      correias trocadas, não mexemos nos rolamentos
      pulito filtro prima della valvola
      pakking vervangen naast de sensor
      hihnat vaihdettu, laakereihin ei koskettu
      wymieniono uszczelkę przy zaworze
      rensat silen före reglerventilen, fullt flöde nu
      lagat trasigt gallerdurk vid blekeriet
      motor queimado foi rebobinado e instalado, rodando
      kapotte persluchtslang verpakking vervangen
      welded up the hole in cyclone cone, plate 6mm
      wymienione paski klinowe wentylatora W5, lozysk nie ruszano
      washed fan wheel & trim balanced 42g. was never the brg
      REPLACED 3 BELTS AND TENSIONED, GUARD BACK ON
      soldada la fuga en linea de agua junto al caudalimetro, listo
      shimmed soft foot + realigned M-15, vib down to 1.8
      pulito scambiatore E-3 e cambiate guarnizioni, finito
      leaking gasket on spool below TT-40 renewed, torqued up
      Sicherung und Schütz im Schaltschrank 6 getauscht, Rührwerk läuft wieder
      hihnakuljettimen kaavari vaihdettu uuteen
      tresses du presse etoupe pompe eau brute refaites, ne fuit plus
      skiftet olje og luftefilter på gir, ferdig
      bytt kopplingsgummi P-71, igång igen
      cleared rags out of sump pump impellor, pumping again
      new cartridge seal in P-207, dry. didnt touch bearings
      changed lube oil filters K-2, dp back to 0.3
      jetted the drains
      new felt on, running
      tracked the belt
      regrouted base
      changed steam trap
      rebooted HMI
      rotor balanced in situ
      schaberblad bytta
      Abfluss freigemacht
      purgeur remplacé
      se destapó la tolva
      desentupido o dreno
      bytt kopplingsgummi på P-119 o riktat upp, klart
      replaced burnt contactor in bucket 7C, mixer runs
      re-bolted loose floor grating next to LT-40 stand, barrier tape removed
      vib was loose hold down bolts NOT the bearing. shimmed soft foot + torqued, 2.1 now
      homogeniser piston packings done + oil changed, handed bk to prod
      sveiset sprekk i trakt over knuser, ferdig
      rensat stopp i rejektledningen, ventilen var det inget fel på
      nya filterdukar monterade på slampressen
      kompressorin ilmansuodattimet ja öljyt vaihdettu
      welded patch on cyclone feed box, good for now
      pulito scambiatore a piastre e cambiate guarnizioni, rimesso in servizio
      wymieniony pęknięty wąż hydrauliczny prasy, olej uzupełniony
      changed doctor blade on 2nd press
      fuite sur tuyauterie eau glacée réparée, manchette ressoudée
      motor da bomba 6 rebobinado e reinstalado, rodando normal
      CLEARED RAG BALL FROM INLET PUMP 2 IMPELLER, BACK IN DUTY
      se cambiaron mallas rotas del harnero 2, entregado a operaciones
      schraper transportband 2 vervangen en afgesteld
      Keilriemen Abluftventilator erneuert und gespannt, Lager waren ok
      new cartridge seal in 12-P-4A, flush lined up, no leaks
      lasered it in, 0.03 offset now. brgs left alone
      hosed out the chute and restarted
      reset the overload, running
      new mech seal in, no drips
      halved the gain on FIC-3 and the cycling stopped, valve was never the problem
      put 3L of 220 in the gearbox
      changed the globe over the valve platform
      bytte remmar o spände
      Kupplungspakete erneuert, Lager ok
      turbine nettoyée et équilibrée
      se cambio sello mecanico de la bomba
      reaperto dos parafusos da base feito
      cambiato olio e filtri
      lekkende flens opnieuw gepakt
      juoksupyörä puhdistettu
      byttet pakning på flens ved ventilen
      wymieniono paski klinowe
      отцентровали насос, вибрация ушла
      kaplin lastiği değiştirildi
      风机叶轮已做动平衡
      oli gearbox sudah diganti
      balanced the fan, vib down to 2, bearings untouched
      realigned, no need for bearings
      retuned the loop and the swing went, valve is fine
      dropped the gain, steady now. nothing wrong with the valve
      cleaned the strainer, flow back, meter was right
      noise was the guard, bent it back
      tightened hold down bolts, vib halved, brg fine
      put 5 litres in the gearbox
      new belts on
      new lamp in above the valve station
      clamped the leak next to the transmitter
      dug out the chute, running again
      breaker reset, motor running
      pump swapped for the spare
      control parameters updated
      system vented, heating works again
      oil changed, sample again in a month
      coupling insert done, realign next stop if needed
      balanserade fläkten, lagren var ok
      trimmade om regulatorn, ventilen är ok
      nya remmar på plats
      Lüfter gewuchtet, Lager nicht betroffen
      Regler neu eingestellt, Ventil war in Ordnung
      neue Dichtung drin, dicht
      lignage refait, roulements non touchés
      courroies neuves en place
      se alineo la bomba y bajo la vibracion, rodamientos ok
      se destapo el filtro, el sensor estaba bien
      ventilador balanceado, mancais ok
      pulita la girante, vibrazioni sparite
      nieuwe snaren erop
      puhallin tasapainotettu, laakerit ok
      nye reimer satt på
      wyważono wentylator, łożyska dobre
      подтянули болты, вибрация снизилась
      fan balansı alındı
      重新找正后振动正常
      ベルト張り調整実施
      siksna nomainīta
      החלפנו את המסנן
      REPLACED DRIVE CHAIN AND SPROCKETS
      unblocked drain
      motor rewound and refitted
      repacked pump gland
      tätat läckan
      courroie retendue
      se soldo la tolva
      giunto sostituito
      replaced throttle cable
      replaced handbrake cable
      new battery cables fitted
      winch cable replaced
      repaired light wiring
      repaired wiring to reverse alarm
      engine harness replaced
      rewired the beacon
      sump plug replaced
      replaced broken wheel studs
      heat shield refitted
      replaced ignition switch
      lube pump replaced
      repaired lube line
      lube service completed
      grease pump changed out
      track rollers replaced
      replaced return rollers
      bushes replaced
      transmission calibrated
      control unit replaced
      controller parameters corrected
      heating curve adjusted
      system vented and refilled
      strainer flushed, heating restored
      circulation pump replaced
      transformer replaced
      repaired hydraulic leak in hub
      accident damage repaired
