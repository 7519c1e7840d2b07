topic: "plant/loops/#"
format: json
