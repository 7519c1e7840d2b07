format_version: 1
language: Turkish
terms:
  bearing: rulman*, yatak*, yatağ*
  outer race: dış bilezik, dış bileziği, dış bilezikte
  inner race: iç bilezik, iç bileziği, iç bilezikte
  sensor: sensör*, algılayıcı*, prob, probu, enkoder*, fotosel*, termokupl*, debimetre*, seviye ölçer
  accelerometer: ivmeölçer*
  transmitter: transmitter*, transmiter*
  cable: kablo*
  connector: konnektör*, soket*
  signal: sinyal*
  valve: vana*, valf*, klape*, damper*, ventil*
  positioner: pozisyoner*
  actuator: aktüatör*
  sticking: sıkış*, takıl*, tutuk*, yapış*
  oscillating: salınım*
  pump: pompa*
  gearbox: redüktör*, şanzıman*
  coupling: kaplin*
  belt: kayış*, bant, bandı*
  filter: filtre*
  seal: conta*, keçe*, salmastra*
  oil: yağ, yağı
  unbalance: balanssız*
  vibration: titreşim*, vibrasyon*
  noise: ses, sesi, sesli, gürültü*, uğultu*, ötüyor, vuruntu*
  high: yüksek
  leaking: kaçak, kaçağı, kaçır*, sızıntı*, sızdır*
  damaged: hasar*
  broken: bozuk, bozul*, kopuk, kopmuş, kırık, arızalı, çalışmıyor, koptu, kırıl*, yırtıl*, yanmış, yandı, dağıl*, patla*
  fault: arıza*, sorun*, hata*, problem*
  worn: aşın*
  loose: gevşe*
  ok: sağlam, iyi, sorunsuz, düzgün, doğru, uygun, temiz
  false alarm: yanlış alarm, hatalı alarm, asılsız alarm
  not: değil
  no fault found: arıza yok, sorun yok, problem yok, hasar yok, arıza bulunamadı, arıza bulunmadı, sorun bulunamadı, arıza tespit edilmedi, sorun görülmedi, sıkıntı yok, anormallik yok, olumsuzluk yok, arızaya rastlanmadı, soruna rastlanmadı
  "no": yok, bulunamadı, bulunmadı, görülmedi, edilmedi
  found: tespit, görüldü, bulundu
  checked: kontrol edildi
  monitor: takip*, izlen*
  replaced: değiştirildi, değişti, yenilendi, değiştirdik
  replace: değiştir
  to be replaced: değiştirilecek, değişecek, değiştirilmeli, değişmeli, yenilenecek, değiştireceğiz
  replacement: değişim*
  repaired: onarıldı, tamir edildi, giderildi
  tightened: sıkıldı
  installed: takıldı
  calibrated: kalibre edildi
  cleaned: temizlendi
  greased: yağlandı, greslendi
  completed: yapıldı, tamamlandı
  work order: iş emri
  ordered: sipariş*
  planned: planlan*
  will: yapılacak, edilecek
  needs: gerek*, lazım
  shutdown: duruş*
  new: yeni
  and: ve
  but: ama
  control valve: kontrol vanası, kontrol valfi
  stem: mili
  motor: motor*
  fan: fan, fanı, fanın, fanında
  pipe: boru*, hortum*, flanş*
  bolt: cıvata*, civata*
  light: aydınlatma*, lamba*
  hot: ısın*, sıcak
  temperature: sıcaklı*
  play: boşluk*
  blocked: tıkalı, tıkan*
  wrong: yanlış, hatalı, saçma*
  erratic: dalgalan*, gidip geliyor
  sluggish: geç cevap, yavaş
  reads: okuyor, gösteriyor, ölçüyor
  not reads: okumuyor, göstermiyor, ölçmüyor
  not closes: kapanmıyor, kapatmıyor
  not opens: açılmıyor, açmıyor
  normal: normal*
  works: çalışıyor
  to be repaired: onarılacak, sökülecek, bakılacak, temizlenecek, takılacak, ayarlanacak, bakıma alınacak
  adjusted: ayarlandı
  gone: kesildi
  awaiting: bekleni*, bekliyor
  next: haftaya, gelecek, önümüzdeki
  tomorrow: yarın
  weekday: pazartesi, salı, çarşamba, perşembe, cuma, cumartesi, pazar
  near: yanında*
