format_version: 1
language: Portuguese
terms:
  bearing: rolamento*, rolam, rolto, mancal, mancais, chumaceira*
  outer race: pista externa, pista exterior, anel externo, anel exterior
  inner race: pista interna, pista interior, anel interno, anel interior
  bearing cage: gaiola
  drive end: lado acoplado, lado do acoplamento
  non drive end: loa, lna
  sensor: sensor*, sonda*, transdutor*, pressostato*, encoder*, fim de curso, analisador*, eletrodo*, detector*, instrumento*
  accelerometer: acelerômetro*
  transmitter: transmissor*
  thermocouple: termopar*
  flow meter: medidor de vazão, caudalímetro*
  cable: cabo, cabos, cabeamento, cablagem, fio, fios, fiação
  connector: conector*, conexão, ficha, borne*
  loose connector: mau contato, mau contacto, mal contato
  signal: sinal
  reading: leitura*
  valve: válvula*, válv, eletroválvula*
  control valve: válvula de controle, válvula de controlo
  positioner: posicionador*
  actuator: atuador*, actuador*
  stem: haste
  packing: gaxeta*
  sticking: agarr*, emperr*, travad*, travando, trava, presa, preso, prende*, encravad*
  friction: atrito
  oscillating: oscil*, caçando
  hysteresis: histerese
  pump: bomba*
  motor: motor*
  fan: ventilador*, exaustor*
  gearbox: redutor*
  coupling: acoplamento*
  belt: correia*, esteira*
  filter: filtro*
  seal: selo*, vedação, retentor*, junta*
  oil: óleo
  bolt: parafuso*
  pipe: tubulação, tubagem, mangueira*, linha, flange*
  light: iluminação, lâmpada*, luminária*
  unbalance: desbalance*, desequilíbr*
  misalignment: desalinh*
  vibration: vibração, vibrações, vibrando
  noise: ruído*, barulho*, chiando, ronc*, batendo, cantando
  temperature: temperatura*
  hot: quente, aquec*, superaquec*, esquent*
  high: alto, alta, altos, elevad*
  play: folga
  leaking: vazamento*, vazando, fuga*
  damaged: danific*, dano, danos
  broken: quebrad*, rompid*, partid*, queimad*, avariad*, defeituos*, cortad*, estragad*, não funciona
  fault: falha*, defeito*, avaria*, problema*, anomalia*, anormal*, errad*, irregularidade*
  worn: desgast*, gasto, gasta
  loose: solt*, froux*, desconectad*
  ok: bom estado, bom, boas condições, em ordem, bem, perfeito estado, conforme, certo, certinho, suave, liso, estável, normalizad*, corret*, de acordo
  normal: normal, normais
  false alarm: alarme falso, falso alarme
  not: não, nem
  "no": nenhum, nenhuma, nada
  without: sem
  found: detect*, detet*, encontr*, constat*, identific*, observ*
  shows: mostra, indica*, apresenta*, marcando
  suspected: suspeit*, possível
  checked: verificad*, inspecionad*, checad*, testad*, verifiquei, conferi, conferid*, testei, medi
  check: verificar, inspecionar, inspeção, verificação
  monitor: monitorar, monitorizar, acompanh*, vigiar
  replaced: trocad*, trocou, trocamos, troquei, substituíd*, substituiu
  replace: trocar, substituir
  replacement: troca, substituição
  repaired: reparad*, consertad*, corrigid*, resolvid*, sanad*, revisad*, refeit*, recuperad*, emendad*, destravad*, soldad*, liberad*
  repair: reparar, reparo, reparação, consertar, corrigir, revisar, revisão
  installed: instalad*, montad*, reconectad*, colocad*, coloquei, recolocad*, instalei
  tightened: apertad*, reapertad*, fixad*, apertei, reapertei
  adjusted: ajustad*, alinhad*, balancead*, regulad*
  adjust: ajustar, alinhar, reapertar
  calibrated: calibrad*, recalibrad*, aferid*
  calibrate: calibrar, calibração
  cleaned: limpo, limpa, limpos
  clean: limpar, limpeza
  greased: lubrificad*, engraxad*, relubrificad*
  grease: lubrificar, lubrificação, graxa
  completed: realizad*, feito, feita, concluíd*, efetuad*, executad*, finalizad*
  work order: os, os#, ordem de serviço, ordem de trabalho, ordem de manutenção
  written: aberta, criad*, emitid*, gerad*
  ordered: encomendad*, solicit*, pedido, requisitad*, comprad*, a caminho
  planned: program*, planej*, planead*, agend*, previst*, fica pra, fica para
  will: será, serão, vai, vamos
  needs: precisa, necessário, necessária, necessita, deve
  awaiting: aguard*, pendente
  next: próxim*
  shutdown: parada, paragem
  week: semana
  tomorrow: amanhã
  yesterday: ontem
  new: novo, nova, novos, novas
  after: após, depois
  still: ainda
  at: "no, na, nos, nas, do, da, dos, das, de, em, para"
  and: e
  but: mas
  the: o, a, um, uma
  is: é, está, foi, foram, tá
  with: com
  all: tudo, td
  works: funciona*, operando, opera
  to be replaced: trocaremos, substituiremos, ser trocado, ser trocada, ser substituído, ser substituída
  order: providenciar, encomendar, comprar
  install: instalar, montar, instalação, montagem
  remove: desmontar, retirar
  closes: fecha, fechando
  opens: abre, abrindo
  responds: responde*
  gone: sumiu, desapareceu
  frozen: congelad*
  crushed: esmagad*
  gears: engrenage*
  near: perto, ao lado, junto, antes da, depois da, a montante, a jusante, atrás
  thought: reclamou, reclamação, achavam, relatou
  not touched: não mexemos, não mexer, não mexido, sem mexer
  only: só, apenas
  meter: medidor*
  load cell: célula de carga
  no fault found: nada de anormal, nada anormal
  gauge: manômetro*, termômetro*
  diaphragm: diafragma*, membrana*
  seat: sede, obturador*
  passing: dando passagem, passagem
  cracked: trinc*, rachad*, furad*, rasgad*
  blocked: entupid*, obstruíd*, sujo, suja
  corroded: oxidad*, corro*, enferruj*
  erratic: intermitente*, instável, louco, maluco, descalibrad*, variando
  bad: ruim
  impeller: rotor
  cavitation: cavit*
  weekday: segunda, terça, quarta, quinta, sexta, sábado, domingo
  already: já
