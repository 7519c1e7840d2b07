# The whole stack on one machine: ./make-secrets, edit agent.yaml, docker compose up --detach
# Every port is published on loopback only, since none of them has TLS here.
name: plantwatch

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

services:
  mosquitto:
    <<: *confined
    image: eclipse-mosquitto:2.0
    user: mosquitto
    command:
      - sh
      - -c
      - >-
        umask 077 && cat /run/secrets/broker-users > /etc/mosquitto/plantwatch.passwords
        && mosquitto_passwd -U /etc/mosquitto/plantwatch.passwords
        && cat /shipped/plantwatch.acl > /etc/mosquitto/plantwatch.acl
        && exec mosquitto -c /mosquitto/config/mosquitto.conf
    tmpfs: ["/etc/mosquitto:mode=1777"]
    ports: ["127.0.0.1:1883:1883"]
    secrets: [broker-users]
    volumes:
      - ./mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - ../mosquitto:/shipped:ro
      - mosquitto:/mosquitto/data

  agent:
    <<: *confined
    build: {context: ../.., dockerfile: deploy/compose/Dockerfile}
    depends_on: [mosquitto]
    cpus: 1.5
    mem_limit: 2g
    stop_grace_period: 2m
    ports: ["127.0.0.1:9464:9464"]
    secrets: [broker-plantwatch, console]
    volumes:
      - ./agent.yaml:/etc/plantwatch/agent.yaml:ro
      - agent:/var/lib/plantwatch

  # Started with --profile hub. Its image holds PyTorch, and is large.
  hub:
    <<: *confined
    profiles: [hub]
    build: {context: ../.., dockerfile: deploy/compose/Dockerfile, args: {EXTRAS: "[trainer]"}}
    command: [plantwatch-trainer, hub, --config, /etc/plantwatch/hub.yaml]
    cpus: 2
    mem_limit: 8g
    ports: ["127.0.0.1:9465:9465"]
    secrets: [hub]
    volumes:
      - ./hub.yaml:/etc/plantwatch/hub.yaml:ro
      - hub:/var/lib/plantwatch

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    secrets: [console]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/plantwatch.rules.yml:/etc/prometheus/plantwatch.rules.yml:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      PROMETHEUS_URL: http://prometheus:9090
    ports: ["127.0.0.1:3000:3000"]
    secrets: [grafana]
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

secrets:
  broker-users: {file: secrets/broker-users}
  broker-plantwatch: {file: secrets/broker-plantwatch}
  console: {file: secrets/console}
  hub: {file: secrets/hub}
  grafana: {file: secrets/grafana}

volumes: {mosquitto: {}, agent: {}, hub: {}, prometheus: {}, grafana: {}}
