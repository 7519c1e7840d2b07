global: {scrape_interval: 30s, evaluation_interval: 30s}
rule_files: [plantwatch.rules.yml]
scrape_configs:
  - job_name: plantwatch
    authorization: {credentials_file: /run/secrets/console}
    static_configs: [{targets: ["agent:9464"]}]
