"""A regularly sampled signal on an absolute time axis."""

import math
from dataclasses import dataclass

import numpy as np

from edge_agent.core.signals import Floats

MIN_VALID_FRACTION = 0.5
# Values beyond this multiple of the central 96% range are clipped: one spike has a wide spectrum.
OUTLIER_RANGE_FACTOR = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """`values` have unit variance and no gaps. They are float16, as a whole plant is in memory."""

    start_s: float
    period_s: float
    values: Floats

    @classmethod
    def from_samples(cls, samples: Floats, period_s: float, end_s: float) -> "Series | None":
        """Gaps are interpolated. None if `samples` are constant or mostly NaN."""
        indices = np.flatnonzero(np.isfinite(samples))
        if len(indices) < 2 or len(indices) < MIN_VALID_FRACTION * (indices[-1] - indices[0]):
            return None
        values = samples[indices].astype(float)
        tail_count = len(values) // 50
        low, high = np.sort(values)[[tail_count, -1 - tail_count]]
        if low == high:
            return None
        margin = OUTLIER_RANGE_FACTOR * (high - low)
        values = values.clip(low - margin, high + margin)
        if len(indices) <= indices[-1] - indices[0]:
            values = np.interp(np.arange(indices[0], indices[-1] + 1), indices, values)
        start_s = end_s - (len(samples) - 1 - int(indices[0])) * period_s
        return cls(start_s, period_s, ((values - values.mean()) / values.std()).astype(np.float16))

    @property
    def duration_s(self) -> float:
        return (len(self.values) - 1) * self.period_s

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration_s

    def resample(self, start_s: float, step_s: float, count: int) -> Floats:
        """The means over `count` intervals of `step_s`, the first centred on `start_s`.

        Intervals outside the series are zero, which is its mean.
        """
        integral = np.zeros(len(self.values) + 1)
        np.cumsum(self.values, dtype=float, out=integral[1:])
        step = step_s / self.period_s
        edges = (start_s - self.start_s) / self.period_s + 0.5 + (np.arange(count + 1) - 0.5) * step
        return np.diff(np.interp(edges, np.arange(len(integral)), integral)) / step


def remove_trend(values: Floats) -> Floats:
    """Subtract the least-squares line along the last axis."""
    ramp = np.arange(values.shape[-1]) - (values.shape[-1] - 1) / 2
    slope = values @ ramp / (ramp @ ramp)
    return values - values.mean(axis=-1, keepdims=True) - slope[..., None] * ramp


def compute_band_weights(relative_frequencies: Floats, width: float) -> Floats:
    """A Gaussian in the logarithm of frequency, centred on 1, with standard deviation `width`."""
    return np.exp(-0.5 * (np.log(np.maximum(relative_frequencies, 1e-9)) / width) ** 2)


def correlate_rows(pair: Floats) -> float:
    """The absolute correlation of two rows, or 0 if one is constant."""
    first, second = pair - pair.mean(axis=1, keepdims=True)
    return abs(float(first @ second)) / (math.sqrt((first @ first) * (second @ second)) + 1e-12)
