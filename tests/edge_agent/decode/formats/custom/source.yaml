topic: "plc/#"
format: custom
tag: "{device.name}/{name}"
paths: {items: vals, value: val, time: ts, quality: qc}
quality: siemens
