topic: "dev/+/measure/+/chunk/+"
format: binary
rate_hz: 6400
binary:
  type: int16
  channels: 3
  scale: 0.5
  samples: 2
  chunk_topic: "dev/{tag}/measure/{capture}/chunk/{index}"
  chunk_order: down
