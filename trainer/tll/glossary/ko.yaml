format_version: 1
language: Korean
compounds: true
terms:
  bearing: 베어링
  outer race: 외륜
  inner race: 내륜
  sensor: 센서, 유량계, 온도계, 압력계, 열전대, 레벨계, 감지기, 엔코더, 프로브
  transmitter: 트랜스미터, 전송기
  cable: 케이블, 배선
  broken cable: 단선
  connector: 커넥터
  signal: 신호
  valve: 밸브
  positioner: 포지셔너
  sticking: 고착, 걸림, 뻑뻑, 끼임, 고착됨
  pump: 펌프
  motor: 모터
  belt: 벨트
  filter: 필터
  oil: 오일
  vibration: 진동
  noise: 소음, 이음, 이상음
  leaking: 누유, 누설, 누수
  damaged: 손상, 파손
  fault: 고장, 불량, 결함, 이상
  worn: 마모
  normal: 정상, 양호
  no fault found: 이상 없음, 이상없음, 문제 없음, 문제없음, 이상 무, 특이사항 없음, 특이사항없음
  false alarm: 오경보, 오알람
  found: 발견, 확인
  checked: 점검
  replaced: 교체함, 교체했, 교체됨, 교체하였, 교환함
  replacement: 교체, 교환
  repair: 수리, 보수, 정비
  completed: 완료, 실시함, 조치함
  ordered: 발주, 주문, 요청
  planned: 예정, 계획
  needs: 필요
  actuator: 액추에이터, 액츄에이터, 구동기
  fan: 송풍기, 팬
  gearbox: 감속기
  coupling: 커플링
  seal: 씰, 가스켓
  pipe: 배관, 호스
  bolt: 볼트
  oscillating: 헌팅
  hot: 발열, 과열
  loose: 풀림, 이완
  erratic: 튐, 불안정, 흔들림
  wrong: 오류, 오지시, 오작동
  reading: 지시값, 측정값
  "no": 없음, 없습니다
  calibration: 교정
  clean: 청소
  next: 다음주, 다음, 차기
  tomorrow: 내일
