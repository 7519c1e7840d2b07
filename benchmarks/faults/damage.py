"""Corrupts well-formed messages, as a faulty gateway or a misconfigured publisher would."""

import gzip
import json
import random
from contextlib import suppress

Message = tuple[str, bytes]

EDGE_CASE_VALUES = [
    *(b"null", b"true", b'""', b"[]", b"{}", b"-0", b"NaN", b"-Infinity", b"1e308", b"1e999"),
    *(b"-1", b"1e-320", b"9" * 400, b"253402300800", b'"2026-02-30T25:61:00Z"', b'"\\ud800"'),
    *(b'"I/O Timeout"', b'"%s"' % (b"x" * 600), b"[[1],[2,3]]", b'[1,"a",null]', b'{"":{"":1}}'),
    *(b"[" * 40 + b"]" * 40, b'{"a":' * 40 + b"1" + b"}" * 40, b"[" * 1100 + b"]" * 1100),
]
BYTE_PATCHES = [
    b"\x00",
    b"\xff",
    b"\xff" * 10,
    b"\xef\xbb\xbf",
    b"\x1f\x8b",
    b'"',
    b"\\",
    b"{",
    b"[",
    b",",
]
# Each exceeds a size limit. They are slow to send, so they are rare.
OVERSIZED_PAYLOADS = [
    b"1" * (17 << 20),
    gzip.compress(b" " * (64 << 20)),
    b"[" + b"0," * 200_000 + b"0]",
]
OVERSIZED_FRACTION = 1e-4
_PLACEHOLDER = "placeholder"


def corrupt_message(rng: random.Random, message: Message, other_messages: list[Message]) -> Message:
    topic, payload = message
    if rng.random() < OVERSIZED_FRACTION:
        return topic, rng.choice(OVERSIZED_PAYLOADS)
    if rng.random() < 0.05:  # unique topics, to check that per-topic caches are bounded
        topic += f"/{rng.getrandbits(40)}" * rng.choice([1, 1, 1, 60])
    offset = rng.randrange(len(payload) + 1)
    match rng.randrange(10):
        case 0:
            return topic, payload[:offset]
        case 1:
            return topic, rng.randbytes(rng.randrange(200))
        case 2:
            return topic, rng.choice(other_messages)[1]  # usually another format
        case 3:
            return topic, payload[:offset] + rng.choice(other_messages)[1][offset:]
        case 4:
            return topic, gzip.compress(payload, 1, mtime=0)[: offset + 10]
        case 5 | 6:
            with suppress(ValueError):
                text = json.dumps(_insert_placeholder(rng, json.loads(payload))).encode()
                return topic, text.replace(
                    json.dumps(_PLACEHOLDER).encode(), rng.choice(EDGE_CASE_VALUES)
                )
    for _ in range(rng.randint(1, 4)):
        offset, patch = (
            rng.randrange(len(payload) + 1),
            rng.choice([*BYTE_PATCHES, rng.randbytes(2)]),
        )
        payload = payload[:offset] + patch + payload[offset + rng.randrange(3) :]
    return topic, payload


def _insert_placeholder(rng: random.Random, node: object) -> object:
    if not isinstance(node, dict | list) or not node or rng.random() < 0.1:
        return _PLACEHOLDER
    key = rng.choice(list(node)) if isinstance(node, dict) else rng.randrange(len(node))
    node[key] = _insert_placeholder(rng, node[key])
    return node
