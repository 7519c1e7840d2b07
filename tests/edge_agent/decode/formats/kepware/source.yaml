topic: "kep/#"
format: kepware
