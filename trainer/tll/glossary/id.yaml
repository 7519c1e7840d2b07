format_version: 1
language: Indonesian and Malay
terms:
  bearing: bantalan, laher, laker, klaher, bearing, galas
  cable: kabel
  valve: katup, valve, injap, kran, keran
  pump: pompa
  oil: oli
  sticking: macet, seret, nyangkut, tersangkut, lengket, tersekat
  noise: berisik, bising, bunyi, berbunyi, suara, kasar, dengung
  hot: panas
  leaking: bocor, kebocoran, rembes
  broken: rusak, putus, pecah, patah, sobek, mati, rosak, terbakar
  fault: kerusakan, masalah, kelainan, gangguan, kendala, temuan
  ok: baik, aman, bagus, lancar, sesuai, elok
  false alarm: alarm palsu
  not: tidak, belum
  "no": tidak ada
  found: ditemukan
  replaced: diganti, ditukar
  replacement: penggantian, ganti
  repaired: diperbaiki
  already: sudah, telah
  ordered: dipesan
  planned: dijadwalkan, rencana*, direncanakan, jadwal, dijadualkan
  will: akan
  needs: perlu, harus
  at: pada, di
  sensor: sensor, penderia
  transmitter: transmiter, pemancar
  belt: sabuk
  pipe: pipa, selang, paip
  vibration: getaran, getar, bergetar, vibrasi
  worn: aus, oblak
  loose: kendor, longgar, lepas
  wrong: salah, ngaco, error
  reading: pembacaan, bacaan
  normal: normal
  checked: dicek, diperiksa, pengecekan, cek
  to be replaced: akan diganti, perlu diganti, harus diganti, belum diganti, akan ditukar
  to be repaired: akan diperbaiki, perlu diperbaiki, akan dikalibrasi
  repair: perbaikan
  installed: dipasang, terpasang
  tightened: dikencangkan
  cleaned: dibersihkan
  calibrated: dikalibrasi
  completed: selesai, dilakukan
  awaiting: menunggu, tunggu
  next: depan
  tomorrow: besok, esok
  new: baru
  and: dan
  but: tapi, tetapi
