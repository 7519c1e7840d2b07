"""Validates vibration captures of every format, and decodes those sent as JSON."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.signals import Capture, Sample
from edge_agent.decode.base import (
    MAX_TEXT_LENGTH,
    MAX_WAVEFORM_PAYLOAD_BYTES,
    DecodeError,
    Decoder,
    OnSkip,
)
from edge_agent.decode.config import MAX_CHANNELS, SourceConfig
from edge_agent.decode.fields import (
    MAX_EPOCH_S,
    TagTemplate,
    get_by_path,
    parse_json,
    parse_timestamp,
    parse_value,
    pop_timestamp,
    require_object,
)
from edge_agent.decode.identity import SenderTracker, find_identity
from edge_agent.decode.read_status import ReadStatusChecker

MIN_RATE_HZ, MAX_RATE_HZ = 1.0, 1e7
# A real signal's peak is within these bounds in any unit. Byte-swapped floats usually are not.
MIN_PEAK, MAX_PEAK = 1e-20, 1e15


def make_capture(
    tag: str,
    time_s: float,
    rate_hz: object,
    samples: NDArray[Any],
    rpm: object = None,
    unit: object = None,
) -> Capture:
    """Validate `samples`, shaped [samples, channels], and return them as a capture."""
    rate = _parse_positive(rate_hz)
    if rate is None or not MIN_RATE_HZ <= rate <= MAX_RATE_HZ:
        raise DecodeError("no_rate", f"{tag} has no usable sample rate: set rate_hz on its source")
    if not abs(time_s) < MAX_EPOCH_S:  # it could become an alarm's timestamp
        raise DecodeError("bad_time", f"{tag} has a timestamp that is out of range")
    if not samples.size:
        raise DecodeError("malformed", f"{tag} has no samples")
    peak = max(float(samples.max()), -float(samples.min()))
    if peak and not MIN_PEAK < peak < MAX_PEAK:
        raise DecodeError("implausible", f"{tag} peaks at {peak:.3g}: wrong type or byte order?")
    speed = parse_value(rpm)
    return Capture(
        tag,
        time_s,
        rate,
        np.ascontiguousarray(samples, dtype=np.float32),
        rpm=abs(speed) if isinstance(speed, float) and math.isfinite(speed) else None,
        unit=unit if isinstance(unit, str) and 0 < len(unit) <= MAX_TEXT_LENGTH else None,
    )


def get_arrival_time(now_s: float, retained: bool) -> float:
    """Return the time of an undated capture. Reject a retained one: reconnects repeat it."""
    if retained:
        raise DecodeError("stale", "a retained capture with no time is of unknown age")
    return now_s


class WaveformDecoder(Decoder):
    """`{"ts": 1790000000, "rate_hz": 12000, "rpm": 1797, "samples": [...]}`, or other paths."""

    max_bytes = MAX_WAVEFORM_PAYLOAD_BYTES

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._tag_template = TagTemplate(source.tag or "{topic}")
        self._status = ReadStatusChecker(None)
        self._senders = SenderTracker(self._on_skip, "put {keys} in the tag of its source")

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Sample | Capture]:
        body = require_object(parse_json(payload), "the message")
        if self._status.has_failed(topic, body):
            raise DecodeError("bad_value", "the message reports that its read failed")
        paths, unit = self.source.paths, self.source.time_unit
        timestamp, unit = (
            (get_by_path(paths.time, body), unit) if paths.time else pop_timestamp(body, unit)
        )
        interval_s = _parse_positive(get_by_path(paths.interval_s, body))
        rate_hz = 1 / interval_s if interval_s else get_by_path(paths.rate_hz, body)
        capture = make_capture(
            self._tag_template.render_tag(topic, body),
            get_arrival_time(now_s, retained)
            if timestamp is None
            else parse_timestamp(timestamp, unit),
            self.source.rate_hz if rate_hz is None else rate_hz,
            convert_to_channels(get_by_path(paths.samples, body), paths.samples),
            get_by_path(paths.rpm, body),
            get_by_path(paths.unit, body),
        )
        return self._senders.reject_merged([capture], find_identity(body), now_s)


def _parse_positive(raw: object) -> float | None:
    value = parse_value(raw)
    return value if isinstance(value, float) and value > 0 else None


def convert_to_channels(raw_samples: Any, path: str) -> NDArray[np.float64]:
    """Convert numbers, rows, channels or a dict of channels to shape [samples, channels]."""
    try:
        samples = np.array(
            list(raw_samples.values()) if type(raw_samples) is dict else raw_samples, np.float64
        )
    except (ValueError, TypeError):
        raise DecodeError("bad_value", f"{path} is not a regular list of numbers") from None
    if samples.ndim == 1:
        return samples[:, None]
    if samples.ndim != 2 or min(samples.shape) > MAX_CHANNELS:
        raise DecodeError("malformed", f"{path} is not a list of up to {MAX_CHANNELS} channels")
    return samples if samples.shape[0] >= samples.shape[1] else samples.T
