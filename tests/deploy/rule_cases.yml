# For `promtool test rules`. A series has one value per minute.
rule_files: [../../deploy/prometheus/plantwatch.rules.yml]
tests:
  - name: a fault alerts until it is shelved
    interval: 1m
    input_series:
      - {series: 'plantwatch_alarm_active{instance="edge",job="plantwatch",asset="P7",area="PM1",fault="bearing"}', values: 0 1x20}
      - {series: 'plantwatch_alarm_severity{instance="edge",job="plantwatch",asset="P7",area="PM1",fault="bearing"}', values: _ 1x4 3x15}
      - {series: 'plantwatch_alarm_shelved{instance="edge",job="plantwatch",asset="P7",area="PM1",fault="bearing"}', values: _x10 1x10}
      - {series: 'plantwatch_fault{instance="edge",asset="P7",kind="machine",fault="bearing",diagnosis="outer",severity="plan"}', values: _ 1x4 stale}
      - {series: 'plantwatch_fault{instance="edge",asset="P7",kind="machine",fault="bearing",diagnosis="outer",severity="urgent"}', values: _x6 1x14}
      - {series: 'plantwatch_action_info{instance="edge",kind="machine",fault="bearing",diagnosis="outer",severity="plan",title="Outer race",action="Plan."}', values: 1x20}
      - {series: 'plantwatch_action_info{instance="edge",kind="machine",fault="bearing",diagnosis="outer",severity="urgent",title="Outer race",action="Stop."}', values: 1x20}
      - {series: 'plantwatch_console_info{instance="edge",url="https://edge:9464"}', values: 1x20}
    alert_rule_test:
      - {alertname: PlantwatchFault, eval_time: 0m, exp_alerts: []}
      - alertname: PlantwatchFault
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: info, instance: edge, job: plantwatch, asset: P7, area: PM1, fault: bearing}
            exp_annotations: {summary: "P7 has a bearing fault", action: "Outer race. Plan. ", link: "https://edge:9464/assets/P7"}
      - {alertname: PlantwatchUrgentFault, eval_time: 2m, exp_alerts: []}
      - alertname: PlantwatchUrgentFault
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch, asset: P7, area: PM1, fault: bearing}
            exp_annotations: {summary: "The bearing fault of P7 is urgent", action: "Outer race. Stop. ", link: "https://edge:9464/assets/P7"}
      - {alertname: PlantwatchFault, eval_time: 15m, exp_alerts: []}
      - {alertname: PlantwatchUrgentFault, eval_time: 15m, exp_alerts: []}

  - name: a high impact alerts after a day, unless the asset is in alarm
    interval: 4m
    input_series:
      - {series: 'plantwatch_impact{instance="edge",asset="A&B \"1\""}', values: 70x370}
      - {series: 'plantwatch_impact{instance="edge",asset="FIC2"}', values: 70x370}
      - {series: 'plantwatch_impact{instance="edge",asset="FIC3"}', values: 30x370}
      - {series: 'plantwatch_alarm_active{instance="edge",asset="FIC2",fault="stiction"}', values: 1x370}
      - {series: 'plantwatch_fault{instance="edge",asset="A&B \"1\"",kind="loop",fault="oscillation",diagnosis="tuning",severity="watch"}', values: 1x370}
      - {series: 'plantwatch_action_info{instance="edge",kind="loop",fault="oscillation",diagnosis="tuning",severity="watch",title="Oscillation",action="Retune."}', values: 1x370}
      - {series: 'plantwatch_console_info{instance="edge",url="http://edge"}', values: 1x370}
    alert_rule_test:
      - {alertname: PlantwatchHighImpact, eval_time: 23h, exp_alerts: []}
      - alertname: PlantwatchHighImpact
        eval_time: 24h10m
        exp_alerts:
          - exp_labels: {severity: info, instance: edge, asset: 'A&B "1"'}
            exp_annotations:
              summary: 'A&B "1" has had a high impact for a day'
              action: "Oscillation. Retune. "
              link: http://edge/assets/A%26B%20%221%22

  - name: one restart does not alert, but an outage or a restart loop does
    interval: 1m
    input_series:
      - {series: 'up{instance="edge",job="plantwatch"}', values: 1 0 0 1x5 0x10}
      - {series: 'process_start_time_seconds{instance="edge",job="plantwatch"}', values: 1 2x9 3+1x10}
    alert_rule_test:
      - {alertname: PlantwatchAgentDown, eval_time: 2m, exp_alerts: []}
      - alertname: PlantwatchAgentDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, instance: edge, job: plantwatch}
            exp_annotations: {summary: "edge does not respond: see journalctl -u plantwatch"}
      - {alertname: PlantwatchAgentRestarting, eval_time: 9m, exp_alerts: []}
      - alertname: PlantwatchAgentRestarting
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch}
            exp_annotations: {summary: "edge keeps restarting: see journalctl -u plantwatch"}

  - name: a lost broker is one alert
    interval: 1m
    input_series:
      - {series: 'plantwatch_broker_connected{instance="edge",job="plantwatch"}', values: 0x40}
      - {series: 'plantwatch_source_connected{instance="edge",job="plantwatch",source="broker"}', values: 0x40}
      - {series: 'plantwatch_messages_total{instance="edge",job="plantwatch"}', values: 0x40}
      - {series: 'plantwatch_outbox_events{instance="edge",job="plantwatch"}', values: 3x40}
    alert_rule_test:
      - alertname: PlantwatchBrokerLost
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, instance: edge, job: plantwatch}
            exp_annotations: {summary: "edge cannot reach its broker"}
      - {alertname: PlantwatchNoData, eval_time: 30m, exp_alerts: []}
      - {alertname: PlantwatchEventsWaiting, eval_time: 30m, exp_alerts: []}
      - {alertname: PlantwatchServerLost, eval_time: 30m, exp_alerts: []}

  - name: a lost OPC UA server
    interval: 1m
    input_series:
      - {series: 'plantwatch_source_connected{instance="edge",job="plantwatch",source="OPC UA server dcs"}', values: 1 0x20}
    alert_rule_test:
      - {alertname: PlantwatchServerLost, eval_time: 3m, exp_alerts: []}
      - alertname: PlantwatchServerLost
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: edge, job: plantwatch, source: OPC UA server dcs}
            exp_annotations: {summary: "edge cannot reach its OPC UA server dcs"}

  - name: connected, but not receiving or not publishing
    interval: 1m
    input_series:
      - {series: 'plantwatch_broker_connected{instance="edge",job="plantwatch"}', values: 1x260}
      - {series: 'plantwatch_source_connected{instance="edge",job="plantwatch",source="broker"}', values: 1x260}
      - {series: 'plantwatch_messages_total{instance="edge",job="plantwatch"}', values: 0 1x260}
      - {series: 'plantwatch_outbox_events{instance="edge",job="plantwatch"}', values: 0x10 3x40}
    alert_rule_test:
      - {alertname: PlantwatchNoData, eval_time: 2h, exp_alerts: []}
      - alertname: PlantwatchNoData
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: critical, instance: edge, job: plantwatch}
            exp_annotations: {summary: "edge is connected but receives nothing: check the access list"}
      - {alertname: PlantwatchEventsWaiting, eval_time: 20m, exp_alerts: []}
      - alertname: PlantwatchEventsWaiting
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch}
            exp_annotations: {summary: "The broker does not accept the events of edge"}

  - name: a silent gateway and a failing part
    interval: 1m
    input_series:
      - {series: 'plantwatch_gateways_down{instance="edge",job="plantwatch"}', values: 0 2x20}
      - {series: 'plantwatch_degraded{instance="edge",job="plantwatch",part="history"}', values: 1x20}
    alert_rule_test:
      - {alertname: PlantwatchGatewayDown, eval_time: 3m, exp_alerts: []}
      - alertname: PlantwatchGatewayDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch}
            exp_annotations: {summary: "Gateways of edge that are silent: 2"}
      - {alertname: PlantwatchDegraded, eval_time: 10m, exp_alerts: []}
      - alertname: PlantwatchDegraded
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch, part: history}
            exp_annotations: {summary: "The history of edge is failing: see its System page"}

  - name: only sustained drops alert
    interval: 1m
    input_series:
      - {series: 'plantwatch_messages_total{instance="edge",job="plantwatch"}', values: 0+1000x90}
      - {series: 'plantwatch_dropped_total{instance="edge",job="plantwatch",reason="overload"}', values: 0 500x29 500+500x60}
      - {series: 'plantwatch_dropped_total{instance="edge",job="plantwatch",reason="malformed"}', values: 0+10x90}
      - {series: 'plantwatch_dropped_total{instance="edge",job="plantwatch",reason="no_birth"}', values: 0+100x90}
    alert_rule_test:
      - {alertname: PlantwatchOverloaded, eval_time: 20m, exp_alerts: []}
      - alertname: PlantwatchOverloaded
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch, reason: overload}
            exp_annotations: {summary: "edge cannot keep up: give it more CPU, or split the plant"}
      - alertname: PlantwatchRefusingMessages
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, instance: edge, job: plantwatch, reason: no_birth}
            exp_annotations: {summary: "edge drops over 5% as no_birth: see its log"}
