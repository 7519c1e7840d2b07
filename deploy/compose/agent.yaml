agent: edge-1
broker: {url: "mqtt://plantwatch@mosquitto:1883", password_file: /run/secrets/broker-plantwatch}
http: {listen: "0.0.0.0:9464", password_file: /run/secrets/console}
state_dir: /var/lib/plantwatch/state

# Once docs/operations.md's steps have enrolled this agent at the hub:
# hub:
#   url: http://hub:9465
#   plain_http: true
#   token_file: /var/lib/plantwatch/edge-1.token
#   public_key_file: /var/lib/plantwatch/hub.pub

sources:
  - {topic: "plant/loops/#", format: json}

loops:
  - {id: FIC101, period: 1s, op: plant/loops/FIC101/op, pv: plant/loops/FIC101/pv}
