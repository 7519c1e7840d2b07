topic: "vib/#"
format: binary
rate_hz: 12000
