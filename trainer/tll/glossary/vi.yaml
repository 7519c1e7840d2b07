format_version: 1
language: Vietnamese
terms:
  bearing: vòng bi, ổ bi, bạc đạn, ổ lăn, ổ trục, gối đỡ
  sensor: cảm biến, đầu dò, đồng hồ đo
  cable: cáp, dây cáp, dây tín hiệu
  valve: van
  pump: bơm
  motor: động cơ
  oil: dầu
  sticking: kẹt
  noise: kêu, tiếng ồn
  leaking: rò rỉ
  broken: hỏng, đứt, hư, vỡ, cháy, gãy
  fault: lỗi, bất thường
  normal: bình thường
  false alarm: báo động giả
  not: không, chưa
  checked: kiểm tra
  replacement: thay, thay thế
  repair: sửa, sửa chữa
  already: đã
  planned: kế hoạch, dự kiến, lên lịch
  will: sẽ
  needs: cần
  is: bị
  signal: tín hiệu
  positioner: bộ định vị
  fan: quạt
  gearbox: hộp số, hộp giảm tốc
  belt: dây đai, dây curoa, băng tải
  filter: lọc
  seal: phớt, gioăng
  pipe: đường ống, ống
  vibration: rung
  hot: nóng
  worn: mòn, rơ
  loose: lỏng
  wrong: sai
  erratic: chập chờn
  ok: tốt, ổn định
  found: phát hiện
  cleaned: đã vệ sinh
  completed: xong, hoàn thành
  ordered: đã đặt, đặt hàng, đặt mua
  next: tuần sau, tuần tới
  tomorrow: ngày mai
  new: mới
