apiVersion: 1
datasources:
  - name: Plantwatch
    uid: plantwatch
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL  # set it in Grafana's environment, or write http://127.0.0.1:9090
    jsonData:
      timeInterval: 30s  # the scrape interval, which rates need to know
