topic: "opcua/#"
format: opcua
