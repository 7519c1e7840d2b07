apiVersion: 1
providers:
  - name: plantwatch
    folder: Plantwatch
    type: file
    options:
      path: /etc/grafana/dashboards
