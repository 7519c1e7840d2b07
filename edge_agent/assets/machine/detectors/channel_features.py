"""The features of one channel of one capture."""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.machine.detectors.impacts import Impacts, estimate_shaft, find_impacts
from edge_agent.assets.machine.features.envelope import (
    RAW,
    WHITENED,
    WIDE,
    Spectra,
    compute_spectra,
)
from edge_agent.assets.machine.features.envelope_combs import (
    DEFECTS,
    SLIP,
    Combs,
    compute_max_order,
    extract_combs,
    find_shaft,
    get_defect_orders,
)
from edge_agent.assets.machine.features.shaft import Shaft
from edge_agent.core.finding import IndicatorValue
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Flags, Floats, Orders

DEFAULT_RPM, DEFAULT_ORDER = 1800.0, 5.0  # assumed where speed or geometry is not given
MIN_TURNS = 2.4
# Ringing must be several times faster than the impacts, or it has no envelope.
MIN_SAMPLES_PER_IMPACT = 12
FLOOR_BAND_EDGES = (1 / 64, 1 / 16, 1 / 8, 1 / 4, 0.4, 0.6, 0.8)  # of the Nyquist frequency
MIN_NOISE_HZ = 800.0
NOISE_STRIDE = 8  # the floor is constant over more points than this
VELOCITY_BAND_HZ = (10.0, 1000.0)
MIN_VELOCITY_BIN = 3  # lower bins contain leakage from the bias, which integration amplifies
MM_S2_PER_UNIT = {"g": 9806.65, "m/s2": 1000.0, "mm/s2": 1.0}
MM_S_PER_UNIT = {"mm/s": 1.0, "in/s": 25.4}
LINE_NAMES = dict(zip(DEFECTS, ("BPFI", "BPFO", "2 × BSF", "FTF"), strict=True))
PEAK_NAMES = ("bpfi", "bpfo", "bsf", "ftf")
DB_PER_LOG_POWER = 10 / np.log(10)  # decibels in one unit of a power's natural logarithm
_NO_SPEED = Reason(ReasonCode.SPEED_UNKNOWN, "no speed is given")
_NO_GEOMETRY = Reason(ReasonCode.LIMITED_SENSITIVITY, "no geometry is given")


@dataclass(frozen=True, slots=True, eq=False)
class ChannelFeatures:
    """`combs` is None where the geometry cannot be used, and `skip_reason` is then set."""

    channel: int
    spectra: Spectra
    shaft: Shaft
    combs: Combs | None
    skip_reason: Reason | None
    is_undersampled: bool  # too short, or at too low a rate, to show any impacts
    impacts: Impacts | None
    bias: float
    kurtosis: float
    velocity_mm_s: float | None
    is_geometry_estimated: bool = False
    speed_ramp: float = 0.0  # the relative change of speed that order tracking removed
    is_speed_mismatched: bool = False  # whether the signal contradicts the stated speed

    @property
    def impact_matches(self) -> Flags:
        """For each of `DEFECTS`, whether the impacts repeat at its rate."""
        if self.impacts is None or self.combs is None:
            return np.zeros(len(DEFECTS), bool)
        return np.abs(self.impacts.hz / self.combs.hz - 1) < SLIP

    @property
    def noise_rms(self) -> float:
        """The RMS of the signal above `MIN_NOISE_HZ`, without its tones."""
        spectra = self.spectra
        floor = spectra.floor[round(MIN_NOISE_HZ / spectra.step_hz) :: NOISE_STRIDE]
        return spectra.rms * float(np.sqrt(NOISE_STRIDE * np.exp(floor).sum()))

    @property
    def floor_db(self) -> Floats:
        """The noise floor by band. It excludes tones, such as those of imbalance and gears."""
        floor = self.spectra.floor
        edges = np.array([round(edge * len(floor)) for edge in FLOOR_BAND_EDGES])
        means = np.add.reduceat(floor, edges)[:-1] / (edges[1:] - edges[:-1])
        return DB_PER_LOG_POWER * (means + np.log(self.spectra.rms**2 / self.spectra.step_hz))

    @property
    def high_band_db(self) -> float:
        return float(
            DB_PER_LOG_POWER * np.log(self.spectra.rms**2 * float(self.spectra.band_power[WIDE]))
        )

    @property
    def peaks(self) -> dict[str, float]:
        """The envelope's amplitude at each defect's rate, in the signal's unit."""
        if self.combs is None:
            return {}
        amplitudes = self.spectra.compute_envelope_amplitude()[
            self.spectra.find_indices(self.combs.hz)
        ]
        return dict(zip(PEAK_NAMES, amplitudes.tolist(), strict=True))

    @property
    def impact_depth(self) -> float:
        """How far impacts dominate the high band: about 1 when little else is left."""
        rates = [*(self.combs.hz if self.combs else []), self.impacts.hz if self.impacts else 0]
        bins = self.spectra.find_indices(np.array(rates))
        return float(self.spectra.depth[[RAW, WHITENED], WIDE][:, bins].max())

    def build_indicators(self) -> dict[str, IndicatorValue]:
        indicators: dict[str, IndicatorValue] = {"rms": self.spectra.rms, "kurtosis": self.kurtosis}
        if self.velocity_mm_s is not None:
            indicators["velocity_rms_mm_s"] = self.velocity_mm_s
        if self.shaft.is_detected:
            indicators["shaft_rpm"] = 60 * self.shaft.hz
        if self.speed_ramp:
            indicators["speed_change_percent"] = 100 * self.speed_ramp
        if self.impacts and self.impacts.is_strong:
            indicators["impact_rate_hz"] = self.impacts.hz
        return indicators | {f"{name}_peak": peak for name, peak in self.peaks.items()}


def extract_channel_features(
    capture: Capture,
    channel: int,
    signal: Floats,
    orders: Orders | None,
    *,
    is_geometry_estimated: bool = False,
) -> ChannelFeatures:
    """Measure `signal`, a channel of `capture` that has passed the sensor checks."""
    stated_hz = capture.rpm / 60 if capture.rpm else None
    spectra = compute_spectra(
        signal, capture.rate_hz, compute_max_order(orders) * (stated_hz or DEFAULT_RPM / 60)
    )
    shaft = find_shaft(spectra, stated_hz, orders) if stated_hz else estimate_shaft(spectra)
    sampling_reason = _check_sampling(capture, orders)
    missing_parameter = _NO_SPEED if not stated_hz else None if orders else _NO_GEOMETRY
    skip_reason = sampling_reason or missing_parameter
    combs = None
    if orders and not skip_reason:
        combs = extract_combs(spectra, shaft, orders, is_geometry_estimated=is_geometry_estimated)
    bias = float(signal.mean())
    squares = ((signal - bias) / spectra.rms) ** 2
    return ChannelFeatures(
        channel=channel,
        spectra=spectra,
        shaft=shaft,
        combs=combs,
        skip_reason=skip_reason,
        is_undersampled=bool(sampling_reason),
        impacts=find_impacts(spectra, shaft, has_stated_speed=stated_hz is not None),
        bias=bias,
        kurtosis=float(squares @ squares) / len(signal),
        velocity_mm_s=_compute_velocity_mm_s(spectra, capture.unit),
        is_geometry_estimated=is_geometry_estimated,
    )


def _check_sampling(capture: Capture, orders: Orders | None) -> Reason | None:
    """Why impacts cannot show in this capture, if they cannot."""
    shaft_hz = (capture.rpm or DEFAULT_RPM) / 60
    duration_s = len(capture.samples) / capture.rate_hz
    if duration_s * shaft_hz < MIN_TURNS:
        text = f"the capture lasts {duration_s:.2g} s, and {MIN_TURNS / shaft_hz:.2g} s are needed"
        return Reason(ReasonCode.TOO_FEW_SAMPLES, text)
    fastest_order = get_defect_orders(orders).max() if orders else DEFAULT_ORDER
    min_rate_hz = MIN_SAMPLES_PER_IMPACT * fastest_order * shaft_hz
    if capture.rate_hz < min_rate_hz:
        text = f"the sample rate is too low to show impacts: {min_rate_hz:.0f} Hz are needed"
        return Reason(ReasonCode.SAMPLE_RATE_TOO_LOW, text)
    return None


def _compute_velocity_mm_s(spectra: Spectra, unit: str | None) -> float | None:
    if unit not in MM_S2_PER_UNIT and unit not in MM_S_PER_UNIT:
        return None
    low, high = (round(hz / spectra.step_hz) for hz in VELOCITY_BAND_HZ)
    bins = np.arange(max(low, MIN_VELOCITY_BIN), min(high + 1, len(spectra.power)))
    gain = (
        MM_S_PER_UNIT[unit]
        if unit in MM_S_PER_UNIT
        else MM_S2_PER_UNIT[unit] / (2 * np.pi * bins * spectra.step_hz)
    )
    return spectra.rms * float(np.sqrt((spectra.power[bins] * gain**2).sum()))
