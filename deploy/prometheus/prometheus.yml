# A complete Prometheus configuration. To extend an existing one, copy rule_files and the job.
global:
  scrape_interval: 30s
  evaluation_interval: 30s

rule_files:
  - plantwatch.rules.yml

scrape_configs:
  - job_name: plantwatch  # the rules and dashboards select this job name
    static_configs:
      - targets: ["127.0.0.1:9464"]
    # For an agent with http.password_file, and with TLS:
    # authorization: {credentials_file: /etc/prometheus/plantwatch.password}
    # scheme: https
    # tls_config: {ca_file: /etc/prometheus/plant-ca.pem}
