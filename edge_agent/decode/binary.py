"""Decodes raw waveforms, sent in one message or in numbered chunks."""

import re
import string
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.signals import Capture
from edge_agent.decode.base import MAX_WAVEFORM_PAYLOAD_BYTES, DecodeError, Decoder, OnSkip
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.waveform import get_arrival_time, make_capture

MAX_CHUNKS = 4096
MAX_PENDING_CAPTURES = 1024
MAX_PENDING_BYTES = 64 << 20
_CHUNK_OVERHEAD_BYTES = 128  # bounds the memory of many tiny chunks
CHUNK_TIMEOUT_S = 60.0
_PLACEHOLDER_PATTERNS = {"tag": ".+", "capture": "[^/]+", "index": r"\d{1,9}", "count": r"\d{1,9}"}


@dataclass(slots=True)
class _ChunkBuffer:
    """The chunks received so far for one tag's capture."""

    capture_id: str
    started_s: float
    last_received_s: float
    chunks: dict[int, bytes] = field(default_factory=dict)
    size: int = 0

    @property
    def memory_bytes(self) -> int:
        return self.size + _CHUNK_OVERHEAD_BYTES * len(self.chunks)


class BinaryDecoder(Decoder):
    max_bytes = MAX_WAVEFORM_PAYLOAD_BYTES

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._layout = layout = source.binary
        self._dtype = np.dtype(layout.type).newbyteorder(layout.byte_order)
        self._row_bytes = self._dtype.itemsize * layout.channels
        self._capture_bytes = (
            layout.samples and layout.header_bytes + layout.samples * self._row_bytes
        )
        self._chunk_topic = layout.chunk_topic and re.compile(
            "".join(
                re.escape(text) + (f"(?P<{name}>{_PLACEHOLDER_PATTERNS[name]})" if name else "")
                for text, name, _, _ in string.Formatter().parse(layout.chunk_topic)
            )
        )
        self._buffers: dict[str, _ChunkBuffer] = {}  # by tag, least recently updated first
        self._memory_bytes = 0

    def reset(self, *, births_missed: bool = True) -> None:
        for tag in list(self._buffers):
            self._discard_buffer(tag)

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Capture]:
        now_s = get_arrival_time(now_s, retained)
        if not self._chunk_topic:
            return [self._decode_capture(topic, payload, now_s)]
        if not (match := self._chunk_topic.fullmatch(topic)):
            raise DecodeError("malformed", "the topic does not match chunk_topic")
        tag = match["tag"]
        buffer = self._add_chunk(tag, match["capture"], int(match["index"]), payload, now_s)
        if "count" in match.groupdict():
            if len(buffer.chunks) < int(match["count"]):
                return []
        elif buffer.size < (self._capture_bytes or 0):
            return []
        self._pop_buffer(tag)
        indices = sorted(buffer.chunks, reverse=self._layout.chunk_order == "down")
        if abs(indices[-1] - indices[0]) >= len(indices):
            raise DecodeError("incomplete", f"a chunk of {tag} is missing")
        joined = b"".join(buffer.chunks[index] for index in indices)
        return [self._decode_capture(tag, joined, buffer.started_s)]

    def _add_chunk(
        self, tag: str, capture_id: str, index: int, chunk: bytes, now_s: float
    ) -> _ChunkBuffer:
        # A capture id may be reused, so a timeout or a changed chunk also starts a new capture.
        if (existing := self._buffers.get(tag)) and (
            existing.capture_id != capture_id
            or abs(now_s - existing.last_received_s) > CHUNK_TIMEOUT_S
            or existing.chunks.get(index, chunk) != chunk
        ):
            self._discard_buffer(tag)
        buffer = (
            self._pop_buffer(tag)
            if tag in self._buffers
            else _ChunkBuffer(capture_id, now_s, now_s)
        )
        if index not in buffer.chunks:
            buffer.chunks[index] = chunk
            buffer.size += len(chunk)
        buffer.last_received_s = now_s
        if buffer.size > self.max_bytes or len(buffer.chunks) > MAX_CHUNKS:
            raise DecodeError(
                "too_large", f"{tag} is over {self.max_bytes >> 20} MiB or {MAX_CHUNKS} chunks"
            )
        self._buffers[tag] = buffer
        self._memory_bytes += buffer.memory_bytes
        while self._memory_bytes > MAX_PENDING_BYTES or len(self._buffers) > MAX_PENDING_CAPTURES:
            self._discard_buffer(next(iter(self._buffers)))
        return buffer

    def _pop_buffer(self, tag: str) -> _ChunkBuffer:
        self._memory_bytes -= self._buffers[tag].memory_bytes
        return self._buffers.pop(tag)

    def _discard_buffer(self, tag: str) -> None:
        self._pop_buffer(tag)
        self._on_skip(
            DecodeError("incomplete", f"a capture of {tag} was discarded with chunks missing")
        )

    def _decode_capture(self, tag: str, raw: bytes, time_s: float) -> Capture:
        layout = self._layout
        size = len(raw) - layout.header_bytes
        if size <= 0 or size % self._row_bytes or len(raw) != (self._capture_bytes or len(raw)):
            raise DecodeError("incomplete", f"{len(raw)} bytes do not match the layout of {tag}")
        samples = np.frombuffer(raw, self._dtype, offset=layout.header_bytes)
        if self._dtype.kind == "i" and _is_byte_swapped(samples):
            raise DecodeError("implausible", f"{tag} is full-scale noise: wrong byte order?")
        if layout.scale != 1:
            with np.errstate(all="ignore"):
                samples = samples * layout.scale
        return make_capture(tag, time_s, self.source.rate_hz, samples.reshape(-1, layout.channels))


def _is_byte_swapped(counts: NDArray[Any]) -> bool:
    """Detect the wrong byte order, which gives uniform noise that resembles a healthy bearing."""
    head = counts[:2048]

    def compute_median_magnitude(values: NDArray[Any]) -> float:
        return float(np.median(np.abs(values / np.iinfo(values.dtype).max)))

    return (
        len(head) >= 256
        and 0.4 < compute_median_magnitude(head) < 0.6
        and compute_median_magnitude(head.byteswap()) < 0.25
    )
