format_version: 1
language: Japanese
compounds: true
terms:
  bearing: 軸受, ベアリング, 軸受け, ベアリンク
  outer race: 外輪
  inner race: 内輪
  sensor: センサー, センサ, 検出器, 熱電対, 測温抵抗体, 流量計, 圧力計, 温度計, レベル計, 液面計, エンコーダ, プローブ, ピックアップ, 計器
  transmitter: 伝送器, 発信器
  cable: ケーブル, 配線
  broken cable: 断線
  connector: コネクタ, 端子
  loose connector: 接触不良
  signal: 信号
  valve: バルブ, 弁, 調整弁, ダンパー, ダンパ
  control valve: 調節弁, 制御弁
  positioner: ポジショナー, ポジショナ
  actuator: アクチュエータ
  sticking: 固着, 引っかかり, スティック, 渋い, 引っ掛かり, 動作不良, 固渋
  oscillating: ハンチング
  pump: ポンプ
  motor: モーター, モータ
  fan: ファン, 送風機, ブロワ
  coupling: カップリング
  belt: ベルト
  filter: フィルター, フィルタ
  oil: オイル, 油
  unbalance: アンバランス
  vibration: 振動
  noise: 異音, ゴロゴロ, 騒音, 異常音
  leaking: 漏れ
  damaged: 損傷, 破損, 傷
  fault: 故障, 異常, 不良, 不具合
  worn: 摩耗
  loose: 緩み
  normal: 正常, 良好
  no fault found: 異常なし, 異常無し, 問題なし, 問題ありません, 異常は見られず, 異常ありません, 問題無し, 異常無, 異常は無, 異常はな, 異常見られず, 問題はな, 異常認められず
  false alarm: 誤報, 誤警報, 誤検知
  found: 発見, 検出, 確認
  checked: 点検
  monitor: 経過観察, 様子見
  replaced: 交換済み, 交換済, 交換した, 交換しました, 取替済, 交換実施, 取替実施, 交換を実施, 交換して, 交換後, 取り替えた
  replacement: 交換, 取替
  repaired: 修理済, 修理した, 復旧
  repair: 修理, 補修
  completed: 完了, 実施済, 済み, しました, 実施, 実施した
  ordered: 発注済み, 発注済, 手配済み, 手配済, 発注, 手配, 依頼
  planned: 予定, 計画
  needs: 必要, 要
  next: 次回, 来週
  at: の
  reading: 指示値, 指示
  packing: グランドパッキン
  gearbox: 減速機
  seal: メカシール, シール, ガスケット
  pipe: 配管, ホース
  bolt: ボルト
  hot: 発熱, 過熱, 温度上昇
  spalling: フレーキング, 剥離
  erratic: ふらつ, 不安定, 飛ぶ
  blocked: 詰まり
  "no": なし, 無し
  suspected: 疑い
  tightened: 増し締め, 増締め
  calibration: 校正
  clean: 清掃, 洗浄
  overhaul: 分解整備, オーバーホール, 整備
  gone: 解消
  will: 実施予定
  tomorrow: 明日
  shutdown: 定修, 定期修理
