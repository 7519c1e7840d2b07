"""Splits a long capture into segments for detection."""

from dataclasses import replace

from edge_agent.core.signals import Capture

MIN_SEGMENT_S = 1.0
# With fewer revolutions or samples, adjacent fault frequencies cannot be resolved.
MIN_SEGMENT_REVOLUTIONS = 20
MIN_SEGMENT_SAMPLES = 4096


def split_capture(capture: Capture, min_segment_s: float = MIN_SEGMENT_S) -> list[Capture]:
    """Return equal segments of at least `min_segment_s`, or `capture` if fewer than two fit."""
    segment_s = (
        max(min_segment_s, MIN_SEGMENT_REVOLUTIONS * 60 / capture.rpm)
        if capture.rpm
        else min_segment_s
    )
    segment_count = int(
        len(capture.samples) / max(segment_s * capture.rate_hz, MIN_SEGMENT_SAMPLES)
    )
    if segment_count < 2:
        return [capture]
    length = len(capture.samples) // segment_count
    return [
        replace(
            capture,
            time_s=capture.time_s + start / capture.rate_hz,
            samples=capture.samples[start : start + length],
        )
        for start in range(0, segment_count * length, length)
    ]
