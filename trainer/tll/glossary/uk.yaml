format_version: 1
language: Ukrainian
terms:
  bearing: підшипник*
  sensor: датчик*
  cable: кабел*
  valve: клапан*, засувк*
  sticking: заїда*, заклин*
  hot: гріється
  broken: несправний, пошкодж*, обрив*, не працює
  fault: несправност*, дефект*
  false alarm: хибна тривога
  not: не
  "no": немає
  found: виявлен*
  replaced: замінен*, замінил*
  replace: замінити
  replacement: заміна, заміну
  repaired: відремонтован*
  ordered: замовлен*
  planned: запланован*
  needs: потрібн*, необхідн*
