// Usage: node codec.js encode|decode. Reads and writes a JSON list; bytes are hex strings.
const codec = require("sparkplug-payload").get("spBv1.0");

const input = JSON.parse(require("fs").readFileSync(0, "utf8"));
const convert =
  process.argv[2] === "encode"
    ? (payload) => Buffer.from(codec.encodePayload(payload)).toString("hex")
    : (hex) => codec.decodePayload(Buffer.from(hex, "hex"));
const replaceLong = (_, value) => (value && value.toNumber ? value.toNumber() : value);
process.stdout.write(JSON.stringify(input.map(convert), replaceLong));
