topic: "plant/vib/#"
format: waveform
