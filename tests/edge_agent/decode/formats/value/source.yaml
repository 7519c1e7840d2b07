topic: "u1/#"
format: value
