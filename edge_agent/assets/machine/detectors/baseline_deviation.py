"""Compares one channel's features with its baseline statistics."""

import math

from edge_agent.assets.machine.baseline import BaselineStatistics
from edge_agent.assets.machine.detectors.channel_features import (
    FLOOR_BAND_EDGES,
    PEAK_NAMES,
    ChannelFeatures,
)
from edge_agent.assets.machine.detectors.impacts import MIN_PROMINENCE
from edge_agent.assets.machine.detectors.sensor import SensorFault

# Load alone can double the vibration, so a rise counts from a factor of 2.5.
MIN_RISE_DB = 8.0
MIN_RISE_SIGMAS = 4.0
MIN_BROAD_RISE_DB, MIN_BROAD_RISE_SIGMAS = 6.5, 3.0  # of the median band
MIN_STOP_DETECTION_CAPTURES = 4
STOPPED_DB = -14.0
STOPPED_FAULTY_DB = -20.0  # relative to the level of a faulty bearing
SILENT_DB = -30.0  # on one channel, while another still measures vibration
DEAD_DB = -80.0
# Of the baseline's captures, the fraction in which the shaft's line was detected.
MAX_STANDSTILL_SHAFT_FRACTION = 0.3
MIN_RUNNING_SHAFT_FRACTION = 0.7
MAX_IMPACT_FREE_PROMINENCE = MIN_PROMINENCE / 4  # the mean over the baseline's captures
MIN_NEW_IMPACT_SHARPNESS = 0.5
MIN_GROWN_DEPTH, MIN_DEPTH_GROWTH_RATIO = 0.25, 2.5
MIN_LINE_GROWTH_DB, MIN_LINE_GROWTH_SIGMAS = 9.0, 2.0
# A damaged bearing counts as repaired only within this rise over the normal level. If that level
# is unknown, it needs this fall from the faulty level.
MAX_REPAIRED_RISE_DB, MAX_REPAIRED_RISE_SIGMAS = 3.0, 3.0
MIN_REPAIRED_FALL_DB = 2.0
MAX_SAME_LINE_DB = 4.0
MIN_SUPPLY_RISE_DB = 3.0
MIN_BIAS_DRIFT_RMS_RATIO = 4.0
MIN_BIAS_DRIFT_SIGMAS = 8.0
MIN_AMPLITUDE = 1e-30  # keeps the logarithm finite

FLOOR_KEYS = [f"floor_{band}_db" for band in range(len(FLOOR_BAND_EDGES) - 1)]
LEVEL_KEYS = [*FLOOR_KEYS[1:], "high_band_db"]
IMPACT_DEPTH_KEY = "impact_depth"  # absent from baselines of release 0.1.0 until it is learned
SHAFT_DETECTED_KEY = "shaft_seen"

Measurements = dict[str, float]  # checkpoints store these keys


def to_decibels(amplitude: float) -> float:
    return 20 * math.log10(max(amplitude, MIN_AMPLITUDE))


def extract_measurements(features: ChannelFeatures) -> Measurements:
    """The values that a baseline learns."""
    impacts = features.impacts
    return {
        **dict(zip(FLOOR_KEYS, features.floor_db.tolist(), strict=True)),
        **{f"{name}_db": to_decibels(peak) for name, peak in features.peaks.items()},
        "high_band_db": features.high_band_db,
        "rms_db": to_decibels(features.spectra.rms),
        "bias": features.bias,
        SHAFT_DETECTED_KEY: float(features.shaft.is_detected),
        "impacts": impacts.prominence if impacts and impacts.source != "shaft" else 0.0,
        IMPACT_DEPTH_KEY: impacts.depth if impacts and impacts.source != "shaft" else 0.0,
    }


def compute_rms_change_db(rms: float, statistics: BaselineStatistics) -> float:
    return to_decibels(rms) - statistics.get_mean("rms_db")


def compute_floor_rise(
    measurements: Measurements, statistics: BaselineStatistics
) -> tuple[float, float]:
    """The rise that exceeds its limit most, of one band or of most bands, and that limit in dB."""

    def sort_rises(min_rise_db: float, min_sigmas: float) -> list[tuple[float, float]]:
        rises = (
            (
                measurements[key] - statistics.get_mean(key),
                max(min_rise_db, min_sigmas * statistics.compute_std(key)),
            )
            for key in FLOOR_KEYS[1:]  # the lowest band contains flow noise, and no resonance
        )
        return sorted(rises, key=_compute_excess_db)

    highest = sort_rises(MIN_RISE_DB, MIN_RISE_SIGMAS)[-1]
    broad_rises = sort_rises(MIN_BROAD_RISE_DB, MIN_BROAD_RISE_SIGMAS)
    return max(highest, broad_rises[len(broad_rises) // 2], key=_compute_excess_db)


def _compute_excess_db(rise_and_limit: tuple[float, float]) -> float:
    return rise_and_limit[0] - rise_and_limit[1]


def has_new_impacts(features: ChannelFeatures, statistics: BaselineStatistics) -> bool:
    """Whether there are impacts, even weak ones, on a machine whose baseline has none.

    If the baseline has faint ones, they count once their modulation has grown much deeper.
    """
    impacts = features.impacts
    if impacts is None or impacts.source == "shaft":
        return False
    # A defect can coincide with a supply frequency, but cable pick-up seldom raises the high band.
    rise_db = features.high_band_db - statistics.get_mean("high_band_db")
    if impacts.source and rise_db < MIN_SUPPLY_RISE_DB:
        return False
    if not impacts.is_prominent:
        return False
    if statistics.get_mean("impacts") <= MAX_IMPACT_FREE_PROMINENCE:
        return impacts.sharpness > MIN_NEW_IMPACT_SHARPNESS
    if not statistics.has_learned(IMPACT_DEPTH_KEY):
        return False
    mean, std = statistics.get_mean(IMPACT_DEPTH_KEY), statistics.compute_std(IMPACT_DEPTH_KEY)
    return impacts.depth > max(
        MIN_GROWN_DEPTH, MIN_DEPTH_GROWTH_RATIO * mean, mean + MIN_RISE_SIGMAS * std
    )


def compute_line_growth(
    measurements: Measurements, statistics: BaselineStatistics, key: str
) -> float:
    """The rise in decibels of the fault-frequency peak `key`, or 0 if it is not significant."""
    if key not in measurements or not statistics.has_learned(key):
        return 0.0
    rise_db = measurements[key] - statistics.get_mean(key)
    limit_db = max(MIN_LINE_GROWTH_DB, MIN_LINE_GROWTH_SIGMAS * statistics.compute_std(key))
    return rise_db if rise_db > limit_db else 0.0


def is_level_elevated(measurements: Measurements, statistics: BaselineStatistics) -> bool:
    """Whether any high-frequency level is too far above normal to be evidence of a repair."""
    return any(
        measurements[key] - statistics.get_mean(key)
        > max(MAX_REPAIRED_RISE_DB, MAX_REPAIRED_RISE_SIGMAS * statistics.compute_std(key))
        for key in LEVEL_KEYS
    )


def is_at_faulty_level(measurements: Measurements, faulty_statistics: BaselineStatistics) -> bool:
    """Whether no high-frequency level has fallen since the bearing was found faulty."""
    return all(
        faulty_statistics.get_mean(key) - measurements[key] < MIN_REPAIRED_FALL_DB
        for key in LEVEL_KEYS
    )


def has_same_lines(measurements: Measurements, faulty_statistics: BaselineStatistics) -> bool:
    """Whether there are fault-frequency peaks, and the strongest is as high as it was."""
    keys = [f"{name}_db" for name in PEAK_NAMES]
    keys = [key for key in keys if key in measurements and key in faulty_statistics.moments]
    strongest = max(keys, key=faulty_statistics.get_mean, default=None)
    return strongest is not None and (
        abs(measurements[strongest] - faulty_statistics.get_mean(strongest)) < MAX_SAME_LINE_DB
    )


def is_learned_at_standstill(measurements: Measurements, statistics: BaselineStatistics) -> bool:
    """With a fixed speed in its configuration, a machine may have been stopped during learning."""
    if not statistics.capture_count or any(
        measurements[key] - statistics.get_mean(key) < -STOPPED_DB for key in FLOOR_KEYS
    ):
        return False
    return not statistics.is_usable or (
        measurements[SHAFT_DETECTED_KEY] > 0
        and statistics.get_mean(SHAFT_DETECTED_KEY) < MAX_STANDSTILL_SHAFT_FRACTION
    )


def is_stopped_while_faulty(
    measurements: Measurements, faulty_statistics: BaselineStatistics
) -> bool:
    """A level far below the faulty one is a stop or a repair. After a repair, the shaft rotates."""
    if faulty_statistics.capture_count < MIN_STOP_DETECTION_CAPTURES:
        return False
    return (
        measurements["rms_db"] - faulty_statistics.get_mean("rms_db") < STOPPED_FAULTY_DB
        and not measurements[SHAFT_DETECTED_KEY]
        and faulty_statistics.get_mean(SHAFT_DETECTED_KEY) > MIN_RUNNING_SHAFT_FRACTION
    )


def detect_bias_drift(
    bias: float, rms: float, statistics: BaselineStatistics
) -> SensorFault | None:
    drift = bias - statistics.get_mean("bias")
    std = statistics.compute_std("bias")
    if abs(drift) <= max(MIN_BIAS_DRIFT_RMS_RATIO * rms, MIN_BIAS_DRIFT_SIGMAS * std):
        return None
    return SensorFault("bias_drift", f"the signal's zero has moved by {drift:.3g} since learning")


def compute_trends(measurements: Measurements, statistics: BaselineStatistics) -> dict[str, float]:
    """Decibels above the baseline, for the RMS, the high band and each fault-frequency peak."""
    return {
        key.replace("_db", "_trend_db"): value - statistics.get_mean(key)
        for key, value in measurements.items()
        if key.endswith("_db") and key not in FLOOR_KEYS and key in statistics.moments
    }
