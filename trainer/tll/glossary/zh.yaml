format_version: 1
language: Chinese
compounds: true
terms:
  bearing: 轴承, 軸承, 轴瓦, 培林
  outer race: 外圈, 外环
  inner race: 内圈, 內圈, 内环
  bearing cage: 保持架
  rolling element: 滚动体, 滚珠, 滚子
  drive end: 驱动端, 驅動端, 负荷端
  non drive end: 非驱动端, 自由端
  envelope: 包络
  spalling: 剥落, 点蚀
  sensor: 传感器, 傳感器, 感測器, 感应器, 探头, 探頭, 热电阻, 仪表, 编码器, 接近开关, 限位开关, 测点, 電極, 电极, 温度计, 感測, 传感
  accelerometer: 加速度计
  transmitter: 变送器, 變送器, 液位计
  thermocouple: 热电偶
  flow meter: 流量计
  cable: 电缆, 電纜, 线缆, 信号线, 接线, 线路, 导线, 屏蔽线
  broken cable: 断线
  connector: 接头, 插头, 端子, 连接器
  loose connector: 接触不良
  signal: 信号, 訊號
  reading: 读数, 示值, 数值
  drifting: 漂移
  erratic: 跳变, 不稳定, 时有时无, 不准, 时断时续, 乱跳
  valve: 阀门, 閥門, 阀, 閥, 挡板
  control valve: 调节阀, 控制阀, 調節閥
  positioner: 定位器, 閥門定位器
  actuator: 执行器, 执行机构, 膜头, 執行器
  valve stem: 阀杆
  packing: 填料, 盘根
  sticking: 卡涩, 卡滞, 卡住, 卡死, 粘滞, 黏滞, 卡阻, 卡顿, 发卡, 卡澀, 卡滯, 不动作
  oscillating: 振荡, 震荡, 波动
  pump: 泵
  motor: 电机, 馬達, 马达, 电动机
  fan: 风机, 风扇
  gearbox: 齿轮箱, 减速机, 减速箱
  coupling: 联轴器
  belt: 皮带, 输送带
  filter: 过滤器, 滤芯, 滤网
  seal: 密封, 机封, 垫片
  oil: 润滑油, 油
  impeller: 叶轮
  bolt: 螺栓, 螺丝
  pipe: 管道, 软管, 管路
  light: 照明, 灯
  unbalance: 不平衡
  misalignment: 不对中
  vibration: 振动, 震动, 振動
  noise: 异响, 噪音, 噪声, 异音, 異音, 杂音, 摩擦声
  temperature: 温度, 溫度
  hot: 过热, 发热
  high: 偏高, 过高, 升高, 高, 偏大, 超标
  leaking: 泄漏, 漏
  damaged: 损坏, 損壞, 损伤, 破损, 破皮, 老化, 裂纹, 开裂, 烧损, 撕裂
  broken: 断裂, 坏, 失效, 失灵, 断, 烧毁
  fault: 故障, 异常, 異常, 问题, 缺陷
  worn: 磨损, 磨損
  loose: 松动, 鬆動, 松脱, 脱落
  ok: 良好, 完好, 无误, 没问题, 合格, 平稳, 灵活, 准确, 一致
  normal: 正常
  false alarm: 误报警, 误报, 誤報, 虚警, 假报警
  alarm: 报警
  not: 未, 不, 没, 尚未
  "no": 无, 無, 没有, 未见
  found: 发现, 發現, 检测到
  shows: 显示
  suspected: 疑似, 怀疑
  checked: 检查, 檢查, 已检查, 经检查, 复测
  monitor: 观察, 监测, 关注, 跟踪
  replaced: 已更换, 已更換, 更换了, 换了, 已换, 换好, 更换后
  replacement: 更换, 更換, 换
  to be replaced: 待更换, 待换, 后更换, 时更换, 再更换
  repaired: 已修复, 修好, 已处理, 已维修, 修复了, 已解决, 已检修
  repair: 维修, 修复, 修理, 检修, 处理
  tightened: 已紧固, 拧紧, 重新紧固, 重新接, 重新固定
  calibrated: 已校准, 重新校准, 已标定
  calibration: 校准, 标定, 校验
  clean: 清洗, 清理, 清洁
  grease: 润滑脂, 润滑, 加脂
  completed: 完成, 完毕, 已完成, 恢复
  afterwards: 后
  already: 已, 已经, 已做
  work order: 工单, 工單, 已开工单, 已下工单
  ordered: 已订购, 订购, 已下单, 采购, 订货, 已申请, 已订, 报修, 已报修, 申请, 申购, 已申购, 已提报, 已报计划
  planned: 计划, 計劃, 計畫, 安排, 已安排, 预计, 定于, 拟
  will: 将, 准备, 择机, 届时, 到货后
  needs: 需要, 需, 须, 建议
  awaiting: 等待, 待
  next: 下次
  next week: 下周
  next month: 下月, 下个月
  shutdown: 停机, 大修, 停车
  tomorrow: 明天
  new: 新
  but: 但
  greased: 加注, 已加油, 补脂
  gone: 消失
  works: 动作灵活, 运行平稳, 工作正常
  deadband: 死区
  sluggish: 迟缓
  tripping: 跳闸
  gears: 齿轮
  compressor: 压缩机, 空压机
  near: 旁边, 附近
  thought: 反映, 以为
  not touched: 未动, 不用动
  tested: 测试, 核对
  gauge: 压力表
  no fault found: 无问题, 没发现问题, 未见异常, 未发现异常, 无异常, 無異常, 一切正常
  diaphragm: 膜片
  seat: 阀座, 阀芯
  passing: 内漏, 关不严, 关不死
  blocked: 堵塞, 堵
  corroded: 腐蚀, 锈蚀, 氧化, 进水
  wrong: 失真, 虚高, 错误
  adjusted: 已调整, 重新调整, 重新找正, 重新对中
  balancing: 动平衡
  alignment: 找正, 对中
  weekday: 周一, 周二, 周三, 周四, 周五, 周六, 周日, 周末
