"""Splits a whole vibration recording into windows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.detectors.preconditions import check_channels, get_sensor_faults
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.signals import Capture

PIECES_PER_SEGMENT = 10


def iter_waveform_windows(recording: Capture, options: RecordOptions) -> Iterator[WaveformWindow]:
    """Slow drift and rare spikes need several seconds, so sensors are also checked by segment."""
    pieces = split_capture(recording)
    segment_count = max(1, len(pieces) // PIECES_PER_SEGMENT)
    for indices in np.array_split(np.arange(len(pieces)), segment_count):
        segment = pieces[indices[0] : indices[-1] + 1]
        sensor_faults = {}
        if len(segment) > 1:
            samples = np.concatenate([piece.samples for piece in segment])
            _, _, states = check_channels(replace(recording, samples=samples), None)
            sensor_faults = get_sensor_faults(states)
        yield from (
            WaveformWindow(
                piece,
                options.orders,
                sensor_faults,
                options.is_geometry_estimated,
                options.zone_limits,
            )
            for piece in segment
        )
