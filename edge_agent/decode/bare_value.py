"""Decodes payloads that consist of one value."""

from edge_agent.core.signals import Quality, Sample
from edge_agent.decode.base import DecodeError, Decoder
from edge_agent.decode.fields import make_sample

_GOOD = Quality.GOOD


class ValueDecoder(Decoder):
    """`41.2` on topic T gives the tag T, timestamped on arrival."""

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Sample]:
        try:
            text = payload.decode().strip(' "\r\n\t\x00')
        except UnicodeDecodeError:
            raise DecodeError("malformed", "a bare value must be text") from None
        if text.startswith(("{", "[")) or not text.isprintable():
            raise DecodeError("malformed", "not a bare value: check the source's format")
        return [make_sample(topic, now_s, text, Quality.UNDATED if retained else _GOOD)]
