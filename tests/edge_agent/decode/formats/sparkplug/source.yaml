topic: "spBv1.0/U1/#"
format: sparkplug
