format_version: 1
language: Spanish
terms:
  bearing: rodamiento*, rodam, rodto, rdto, cojinete*, balero*, rulemán*, chumacera*, balinera*, rolinera*, rodaje*
  outer race: pista exterior, pista externa, anillo exterior, aro exterior
  inner race: pista interior, pista interna, anillo interior, aro interior
  bearing cage: jaula
  drive end: lado acople, lado acoplamiento, lado accionamiento
  envelope: envolvente
  spalling: picadura*, picado, descascarill*
  sensor: sensor*, sonda*, captador*, detector*, transductor*, presostato*, encoder*, fotocélula*, fotocelda*, final de carrera, analizador*, electrodo*, instrumento*
  accelerometer: acelerómetro*
  transmitter: transmisor*
  thermocouple: termopar*, termocupla*
  flow meter: caudalímetro*, flujómetro*
  cable: cable*
  connector: conector*, conexión, conexiones, borne*
  loose connector: falso contacto, mal contacto
  signal: señal*
  reading: lectura*
  valve: válvula*, válv, electroválvula*
  control valve: válvula de control, válvula reguladora, reguladora
  positioner: posicionador*
  actuator: actuador*
  stem: vástago*
  packing: empaquetadura*, prensaestopa*
  sticking: atasc*, pega, pegad*, agarrot*, trabad*, traba, atorad*, atora, engancha, gripad*, a saltos, a tirones, se queda, clavad*, dura
  friction: fricción, rozamiento
  oscillating: oscil*
  hysteresis: histéresis
  pump: bomba*, bba
  motor: motor*
  fan: ventilador*
  gearbox: reductor*
  coupling: acoplamiento*, acople
  belt: correa*, banda, cinta, faja*
  filter: filtro*
  seal: sello*, junta, juntas, retén, cierre mecánico
  oil: aceite
  impeller: impulsor, rodete
  bolt: tornillo*, perno*
  pipe: tubería*, manguera*, línea, brida*
  light: iluminación, lámpara*, luminaria*, alumbrado, luz, luces
  unbalance: desbalance*, desequilibr*
  misalignment: desaline*
  vibration: vibración, vibraciones, vibra
  noise: ruido*, zumb*, suena, golpeteo, chirri*, rechina*, canta, ronc*, ronquido*, silba*, grita
  temperature: temperatura*
  hot: caliente, calienta, calentamiento, sobrecalent*, recalent*
  high: alto, alta, altos, altas, elevad*
  play: holgura, juego
  leaking: fuga*, gotea*, pierde
  damaged: dañad*, daño*, deteriorad*, mal estado
  broken: roto, rota, rotos, rotura, averiad*, defectuos*, cortad*, quemad*, estropead*, no funciona
  fault: falla*, fallo*, avería*, defecto*, problema*, anomalía*, anormal*, errátic*, errónea*, novedad*
  worn: desgast*, gastad*
  loose: suelt*, floj*, desconectad*
  ok: bien, buen estado, correct*, en orden, buenas condiciones, dentro de rango, perfecto estado, dentro de parámetros, conforme, perfect*, estable
  normal: normal*
  false alarm: falsa alarma, alarma falsa
  not: "no, ni"
  "no": ningún, ninguna, nada
  without: sin
  found: detect*, encontr*, encuentra*, observ*, aprecia*
  shows: muestra, indica, marca, presenta
  suspected: sospech*, posible
  checked: revisad*, revisó, inspeccionad*, verificad*, comprobad*, verificó, inspeccionó
  check: revisar, verificar, comprobar, inspeccionar, revisión, inspección
  monitor: vigilar, monitorear, monitorizar, seguimiento, en observación
  replaced: cambiad*, cambió, se cambio, se cambia, se cambian, cambiaron, cambiamos, sustituid*, sustituyó, sustituye*, reemplazad*, reemplazó, se reemplazo, se reemplaza, reemplazaron, remplazad*
  replace: cambiar, sustituir, reemplazar, remplazar
  to be replaced: cambiará*, sustituirá*, reemplazará*, cambiaremos, sustituiremos, reemplazaremos, por cambiar
  replacement: cambio, sustitución, reemplazo
  repaired: reparad*, reparó, se repara, arreglad*, solucionad*, corregid*, corrigió, soldó, destrabó, destrabad*, liberó, liberad*, empalm*
  repair: reparar, reparación, arreglar, corregir
  installed: instalad*, instaló, se instala, montad*, montó, colocad*, reconectad*, colocó, coloca, reconectó, puso, montaron, instalaron, colocaron, pusieron, monto, instalo
  tightened: apretad*, reapretad*, apretó, tensad*
  adjusted: ajustad*, ajustó, se ajusta, alinead*, balancead*, alineó, balanceó, tensó
  adjust: ajustar, alinear, apretar
  calibrated: calibrad*, calibró, recalibrad*, se calibra
  calibrate: calibrar, calibración, recalibrar
  cleaned: limpiad*, limpió, se limpia
  clean: limpiar, limpieza
  greased: engrasad*, lubricad*, engrasó, lubricó, reengrasad*
  grease: engrasar, lubricar, engrase, grasa, lubricación
  completed: realizad*, realizó, se realiza, hecho, terminad*, completad*, finalizad*, efectuad*, ejecutad*, listo
  work order: ot, ot#, orden de trabajo, aviso
  written: cread*, generad*, genera, emitid*, abierta
  ordered: pedido, pedida, pedidos, solicit*, pidió, pide, pidieron, encargad*
  planned: program*, planific*, previst*, planead*, agendad*
  will: será, va a, realizará, reparará, revisará, hará, enviará, mandará
  needs: hay que, debe, requiere, necesita, necesario, recomienda, urge, falta, toca
  awaiting: pendiente*, esperando, en espera, a la espera
  next: próxim*, siguiente
  shutdown: parada, paro
  week: semana
  tomorrow: mañana
  yesterday: ayer
  new: nuev*
  after: tras, después
  still: aún, todavía, sigue
  at: en, de, del, al, para, por
  and: "y"
  but: pero, sino
  the: el, la, los, las, un, una
  is: es, está, están, se, fue, ha, hay
  with: con
  all: todo
  works: funciona*, opera, operando, operativ*, trabaja
  order: pedir, comprar
  topped up: rellenó, rellenad*
  remove: desmontar, desarmar, retirar
  install: instalar, montar, colocar
  closes: cierra
  opens: abre
  responds: responde
  gone: desapareció
  bearing housing: descanso*
  gears: engranaje*
  near: junto, al lado, cerca, antes de, después de, aguas arriba, aguas abajo, detrás
  thought: pensaban, creían, avisaron, reportan, reportaron, reporta
  not touched: no se toca, no se tocó, no se tocan, sin tocar
  tested: probad*, prueba, contrastad*, se revisa
  to be installed: se monta, se montan, montaje
  only: solo
  no fault found: sin novedad, nada raro, nada anormal, sin problemas, sin observaciones, sin anomalías, sin falla, sin fallas, todo en orden, sin hallazgos, no tiene nada
  meter: medidor*
  load cell: célula de carga, celda de carga
  loosened: aflojó, aflojad*
  gauge: manómetro*, termómetro*
  diaphragm: membrana*, diafragma*
  seat: asiento*, obturador*
  cracked: fisur*, grieta*, rajad*, quebrad*, perforad*
  blocked: tapad*, obstruid*, taponad*, sucio, sucia
  corroded: sulfatad*, oxidad*, corro*
  erratic: cualquier cosa, intermitente*, inestable*, salta, descalibrad*
  frozen: congelad*
  cavitation: cavit*
  weekday: lunes, martes, miércoles, jueves, viernes, sábado, domingo
  already: ya
  not needs: no hace falta, no requiere, no necesita, no es necesario
