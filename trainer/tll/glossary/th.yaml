format_version: 1
language: Thai
compounds: true
terms:
  bearing: ตลับลูกปืน, ลูกปืน, แบริ่ง
  sensor: เซ็นเซอร์, เซนเซอร์, ทรานสมิตเตอร์, หัววัด
  cable: สายสัญญาณ, สายเคเบิล
  valve: วาล์ว
  sticking: ติดขัด, ค้าง, ฝืด
  pump: ปั๊ม
  motor: มอเตอร์
  belt: สายพาน
  oil: น้ำมัน
  vibration: สั่น
  noise: เสียงดัง, เสียง
  hot: ร้อน
  leaking: รั่ว
  broken: เสีย, ชำรุด, ขาด, แตก
  fault: ผิดปกติ, ปัญหา
  wrong: เพี้ยน
  reading: อ่านค่า
  normal: ปกติ
  "no": ไม่พบ, ไม่มี
  not: ไม่
  checked: ตรวจสอบ
  replacement: เปลี่ยน
  repair: ซ่อม
  completed: แล้ว, เรียบร้อย, เสร็จ
  planned: วางแผน, แผน, กำหนด
  will: จะ
  needs: ต้อง
