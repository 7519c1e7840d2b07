"""Splits a channel's velocity into shaft orders, and names the cause of a high level."""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.machine.features.velocity import (
    ORDERS,
    VelocitySpectrum,
    compute_velocity_spectrum,
    locate_shaft_hz,
    measure_steadiness,
)
from edge_agent.assets.machine.level_faults import IMBALANCE, LOOSENESS, MISALIGNMENT
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats

FIRST, SECOND, THIRD = 1, 3, 5  # indices into `ORDERS`
MIN_CAUSE_POWER_FRACTION = 0.5
MIN_MISALIGNMENT_RATIO = 0.6  # of the amplitude at 2x to that at 1x
# Looseness has this many further orders, each with this fraction of the largest amplitude.
MIN_LOOSENESS_LINES, MIN_LOOSENESS_RATIO = 3, 0.15
NOISE_BAND_END_HZ = 40.0  # integration amplifies an accelerometer's noise most below it
MIN_STEADINESS = 0.5
# A sensor that moves with its machine has this fraction of its power below the band.
MAX_MOTION_POWER_FRACTION = 0.05
MAX_UNSTATED_SHAFT_HZ = 61.0  # a two-pole motor on a 60 Hz supply

_IS_HIGHER_ORDER = ~np.isin(ORDERS, (1, 2))
_IS_LOOSENESS_ORDER = (ORDERS % 1 > 0) | (ORDERS >= 5)

LOW_FREQUENCY_NOISE = Reason(
    ReasonCode.INCONCLUSIVE, "the velocity is low-frequency noise, as from the sensor or its cable"
)
UNSTEADY = Reason(
    ReasonCode.INCONCLUSIVE,
    "the vibration is not steady: the machine moves, or its speed or load is changing",
)


@dataclass(frozen=True, slots=True, eq=False)
class ChannelVelocity:
    channel: int
    signal: Floats
    spectrum: VelocitySpectrum
    rms: float
    order_powers: Floats | None  # at each of `ORDERS`; None without a speed, or if unresolved

    @property
    def rotor_power(self) -> float:
        """The power of the lines that a bearing defect does not produce."""
        if self.order_powers is not None:
            return float(self.order_powers[FIRST] + self.order_powers[SECOND])
        return self._measure_strongest_line(MAX_UNSTATED_SHAFT_HZ)

    def find_disturbance(self, limit: float) -> Reason | None:
        """Why `rms`, which is above `limit`, may not be the steady vibration of the machine."""
        spectrum, power = self.spectrum, self.rms**2
        if self.order_powers is not None and self.order_powers.sum() > power / 2:
            return None
        if measure_steadiness(self.signal, spectrum) < MIN_STEADINESS:
            return UNSTEADY
        if not spectrum.is_integrated:
            return None
        line_power = self._measure_strongest_line(NOISE_BAND_END_HZ)
        upper_power = spectrum.power[round(NOISE_BAND_END_HZ / spectrum.step_hz) :].sum()
        if line_power + upper_power < min(limit**2, power / 2):
            return LOW_FREQUENCY_NOISE
        motion_power = spectrum.signal_power[: spectrum.first_bin].sum()
        is_moving = motion_power > MAX_MOTION_POWER_FRACTION * spectrum.signal_power.sum()
        return UNSTEADY if is_moving else None

    def _measure_strongest_line(self, end_hz: float) -> float:
        index = self.spectrum.power[: round(end_hz / self.spectrum.step_hz) + 1].argmax()
        return float(self.spectrum.measure_lines(np.array([index], float))[0])


def measure_channel(capture: Capture, channel: int, signal: Floats) -> ChannelVelocity:
    """`signal` is that `channel` of `capture`, whose speed is positive or None."""
    stated_hz = capture.rpm / 60 if capture.rpm else None
    spectrum = compute_velocity_spectrum(signal, capture.rate_hz, capture.unit, stated_hz)
    order_powers = None
    if stated_hz and (shaft_hz := locate_shaft_hz(spectrum, stated_hz)):
        order_powers = spectrum.measure_lines(ORDERS * (shaft_hz / spectrum.step_hz))
    return ChannelVelocity(channel, signal, spectrum, spectrum.rms, order_powers)


def classify_orders(order_powers: Floats, total_power: float) -> tuple[str, str] | None:
    """The diagnosis and its evidence, if shaft orders explain most of `total_power`."""
    min_power = MIN_CAUSE_POWER_FRACTION * total_power
    if order_powers.sum() <= min_power:
        return None
    is_strong = _IS_HIGHER_ORDER & (order_powers > MIN_LOOSENESS_RATIO**2 * order_powers.max())
    if is_strong.sum() >= MIN_LOOSENESS_LINES and (is_strong & _IS_LOOSENESS_ORDER).any():
        return LOOSENESS, f"it has {is_strong.sum()} strong shaft orders besides 1× and 2×"
    first, second, third = order_powers[[FIRST, SECOND, THIRD]].tolist()
    is_second_strong = second > MIN_MISALIGNMENT_RATIO**2 * max(first, third)
    if is_second_strong and first + second + third > min_power:
        return MISALIGNMENT, f"{_format_fraction(second, total_power)} of it is at 2× shaft speed"
    if first > min_power:
        return IMBALANCE, f"{_format_fraction(first, total_power)} of it is at 1× shaft speed"
    return None


def _format_fraction(power: float, total_power: float) -> str:
    return f"{min(power / total_power, 1):.0%}"
