# A Plantwatch agent. Commented settings show their defaults; docs/configuration.md has them all.
agent: edge-1                  # unique among the agents on a broker
broker: mqtt://127.0.0.1:1883
# state_dir: state             # relative paths start at this file's directory
# http: 127.0.0.1:9464         # any other address needs a password

sources:
  - {topic: "plant/loops/#", format: json}    # {"ts": 1790000000.5, "op": 41.2, "pv": 7.9, "sp": 8}
  - {topic: "plant/vib/#", format: waveform}  # {"ts": 1790000000, "rate_hz": 12000, "rpm": 1797, "samples": [...]}

loops:
  - id: FIC101
    period: 1s
    op: plant/loops/FIC101/op
    pv: plant/loops/FIC101/pv
    sp: plant/loops/FIC101/sp

machines:
  - id: P7
    waveform: plant/vib/P7
    orders: {bpfo: 3.5848, bpfi: 5.4152, bsf: 2.3568, ftf: 0.3983}

# Recordings are retained so that a late note can still label them. A loop uses up to 6 MB,
# and a channel of one-second 12 kHz captures 12 MB.
# history: {every: 1h, keep: 10d, quota_mb: 2000}
