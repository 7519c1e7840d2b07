"""A decoder wrapper that records the reasons for skipped entries."""

from edge_agent.decode import make_decoder
from edge_agent.decode.config import SourceConfig

NOW_S = 1_790_000_100.0


class RecordingDecoder:
    def __init__(self, format_name, **settings):
        topic = "spBv1.0/#" if format_name == "sparkplug" else "#"
        self.skipped = []
        source = SourceConfig(**{"topic": topic, "format": format_name} | settings)
        self.decoder = make_decoder(source, lambda error: self.skipped.append(error.reason))

    def __call__(self, topic, payload, now_s=NOW_S, retained=False):
        return list(self.decoder.decode(topic, payload, now_s, retained))

    def decode_values(self, *args, **options):
        """Decode one message and return its values by tag."""
        return {item[0]: item[2] for item in self(*args, **options) if isinstance(item, tuple)}
