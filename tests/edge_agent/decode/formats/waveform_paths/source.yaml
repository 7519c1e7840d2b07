topic: "vibration"
format: waveform
tag: "{assetId}/{sensorId}"
paths: {samples: value, time: dateTime, interval_s: samplingInterval}
