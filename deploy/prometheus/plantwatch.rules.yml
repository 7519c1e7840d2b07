groups:
  # The agent has already voted, so alarms have no `for`. Remove the group if SCADA announces alarms.
  - name: plantwatch-plant
    rules:
      - alert: PlantwatchFault
        expr: plantwatch_alarm_active == 1 unless plantwatch_alarm_shelved
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.asset }} has a {{ $labels.fault }} fault"
          # These are looked up, so that an alert's labels have no free text and do not change.
          action: &action >-
            {{ range printf `plantwatch_action_info and on (instance, kind, fault, diagnosis, severity)
            plantwatch_fault{instance=%q, asset=%q, fault=~%q}`
            $labels.instance $labels.asset (or $labels.fault ".+") | query | sortByLabel "title" -}}
            {{ .Labels.title }}. {{ .Labels.action }} {{ end }}
          link: &link >-
            {{ range printf `plantwatch_console_info{instance=%q}` $labels.instance | query -}}
            {{ .Labels.url }}/assets/{{ $labels.asset | urlquery | reReplaceAll "[+]" "%20" }}{{ end }}
      - alert: PlantwatchUrgentFault
        expr: plantwatch_alarm_severity == 3 unless plantwatch_alarm_shelved
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.fault }} fault of {{ $labels.asset }} is urgent"
          action: *action
          link: *link
      - alert: PlantwatchHighImpact
        # Faults that do not alarm, such as poor control, once they persist.
        expr: plantwatch_impact >= 60 unless on (instance, asset) plantwatch_alarm_active == 1
        for: 1d
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.asset }} has had a high impact for a day"
          action: *action
          link: *link

  # An agent that is down or has no data raises no alarms, so the plant appears healthy.
  - name: plantwatch-agent
    rules:
      - alert: PlantwatchAgentDown
        expr: up{job="plantwatch"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not respond: see journalctl -u plantwatch"
      - alert: PlantwatchAgentRestarting
        expr: changes(process_start_time_seconds{job="plantwatch"}[30m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting: see journalctl -u plantwatch"
      - alert: PlantwatchBrokerLost
        expr: plantwatch_broker_connected == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its broker"
      - alert: PlantwatchServerLost
        expr: plantwatch_source_connected{source!="broker"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its {{ $labels.source }}"
      - alert: PlantwatchNoData
        # Long enough for a plant that only sends hourly captures.
        expr: >-
          increase(plantwatch_messages_total[3h]) == 0
          and on (instance, job) plantwatch_source_connected == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is connected but receives nothing: check the access list"
      - alert: PlantwatchGatewayDown
        expr: plantwatch_gateways_down > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Gateways of {{ $labels.instance }} that are silent: {{ $value }}"
      - alert: PlantwatchDegraded
        expr: plantwatch_degraded
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.part }} of {{ $labels.instance }} is failing: see its System page"
      - alert: PlantwatchOverloaded
        expr: increase(plantwatch_dropped_total{reason="overload"}[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot keep up: give it more CPU, or split the plant"
      - alert: PlantwatchRefusingMessages
        expr: >-
          rate(plantwatch_dropped_total{reason!="overload"}[15m])
          > ignoring (reason) group_left 0.05 * rate(plantwatch_messages_total[15m])
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops over 5% as {{ $labels.reason }}: see its log"
      - alert: PlantwatchEventsWaiting
        expr: plantwatch_outbox_events > 0 and plantwatch_broker_connected == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The broker does not accept the events of {{ $labels.instance }}"
