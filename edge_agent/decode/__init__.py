"""Decodes gateway payloads into samples and captures. No other package branches on a format."""

from collections.abc import Callable, Sequence
from importlib import import_module

from edge_agent.decode.base import Decoded, DecodeError, Decoder, OnSkip
from edge_agent.decode.config import SourceConfig

__all__ = ["DecodeError", "Decoded", "Decoder", "combine_decoders", "make_decoder"]


def make_decoder(source: SourceConfig, on_skip: OnSkip = lambda error: None) -> Decoder:
    """Create the decoder of `source`. `on_skip` receives errors that leave a message usable."""
    # Imported on first use, so that an agent with no Sparkplug source never loads protobuf.
    module_name, _, class_name = source.format_spec.decoder_path.rpartition(".")
    return getattr(import_module(f"{__name__}.{module_name}"), class_name)(source, on_skip)


def combine_decoders(
    decoders: Sequence[Decoder], on_skip: OnSkip
) -> Callable[[str, bytes, float, bool], Sequence[Decoded]]:
    """Return a `decode` function for sources that share a topic. It raises only if all do."""

    def decode_message(topic: str, payload: bytes, now_s: float, retained: bool) -> list[Decoded]:
        decoded: list[Decoded] = []
        errors = []
        for decoder in decoders:
            try:
                decoded += decoder.decode(topic, payload, now_s, retained)
            except DecodeError as error:
                errors.append(error)
        if len(errors) == len(decoders):
            raise errors[0]
        for skipped in errors:
            on_skip(skipped)
        return decoded

    return decode_message
