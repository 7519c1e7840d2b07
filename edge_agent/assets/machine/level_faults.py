"""The faults of a machine's overall vibration and temperature, and their scores."""

import math
from dataclasses import replace

from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.faults import (
    TEMPERATURE,
    VIBRATION,
    DiagnosisSpec,
    FaultSpec,
    IndicatorSpec,
    VoteRule,
)
from edge_agent.core.finding import FAULT_SCORE, Finding, Severity

HIGH_LEVEL, RISING_LEVEL = "high_level", "rising_level"
IMBALANCE, MISALIGNMENT, LOOSENESS = "imbalance", "misalignment", "looseness"
# A level's score goes from 0 to 1 between its limit divided and multiplied by this ratio.
SCORE_RATIO = 1.1

_VOTE_RULE = VoteRule(raise_score=0.65, raise_windows=5, clear_score=0.15, clear_windows=10)

VIBRATION_FAULT = FaultSpec(
    VIBRATION,
    title="Excessive vibration",
    subject="Vibration",
    action={
        Severity.WATCH: "Check whether speed or load has changed, and follow the trend.",
        Severity.PLAN: "Take a spectrum to find the cause, and plan a repair.",
        Severity.URGENT: "Inspect the machine now: vibration at this level causes damage.",
    },
    diagnoses={
        IMBALANCE: DiagnosisSpec(
            action="Check the rotor for deposits, wear and lost parts, then balance it."
        ),
        MISALIGNMENT: DiagnosisSpec(
            action="Check the coupling, soft foot and pipe strain, then align the shafts."
        ),
        LOOSENESS: DiagnosisSpec(
            action="Check the hold-down bolts, the baseplate and the bearings' fits."
        ),
        HIGH_LEVEL: DiagnosisSpec(),
        RISING_LEVEL: DiagnosisSpec(),
    },
    vote_rule=_VOTE_RULE,
    indicators={
        "velocity_rms_mm_s": IndicatorSpec("Velocity RMS", "mm/s"),
        "zone": IndicatorSpec("ISO 20816 zone"),
        "velocity_1x_mm_s": IndicatorSpec("Velocity at 1×", "mm/s"),
        "velocity_2x_mm_s": IndicatorSpec("Velocity at 2×", "mm/s"),
        "velocity_over_baseline": IndicatorSpec("Velocity over baseline", "×"),
        "velocity_rise_mm_s_per_day": IndicatorSpec("Velocity rise", "mm/s a day"),
        "next_zone": IndicatorSpec("Next zone"),
        "next_zone_min_days": IndicatorSpec("Next zone, earliest", "days"),
        "next_zone_max_days": IndicatorSpec("Next zone, latest", "days"),
        "acceleration_rms_g": IndicatorSpec("Acceleration RMS", "g"),
        "acceleration_over_baseline": IndicatorSpec("Acceleration over baseline", "×"),
    },
)

TEMPERATURE_FAULT = FaultSpec(
    TEMPERATURE,
    title="Excessive temperature",
    subject="Temperature",
    action={
        Severity.WATCH: "Check the lubrication, cooling and load, and follow the trend.",
        Severity.PLAN: "Check the lubrication, cooling and load, and plan an inspection.",
        Severity.URGENT: "Reduce the load or stop the machine, and inspect its bearings now.",
    },
    diagnoses={HIGH_LEVEL: DiagnosisSpec(), RISING_LEVEL: DiagnosisSpec()},
    vote_rule=_VOTE_RULE,
    indicators={
        "temperature_c": IndicatorSpec("Temperature", "°C"),
        "temperature_over_baseline_c": IndicatorSpec("Temperature over baseline", "°C"),
        "temperature_rise_c_per_day": IndicatorSpec("Temperature rise", "°C a day"),
    },
)


def score_excess(excess: float, half_width: float) -> float:
    """0.5 at an `excess` of 0, reaching 0 and 1 at `half_width` to either side."""
    return min(max(FAULT_SCORE + FAULT_SCORE * excess / half_width, 0.0), 1.0)


def score_level(level: float, limit: float) -> float:
    return score_excess(math.log(level / limit), math.log(SCORE_RATIO)) if level > 0 else 0.0


def create_zone_fault(
    diagnosis: str, velocity_mm_s: float, limits: ZoneLimits, detail: str = ""
) -> Finding:
    """The finding for a `velocity_mm_s` in zone C or D. `detail` is appended to its reason."""
    zone = limits.get_zone(velocity_mm_s)
    limit_mm_s = limits.c_mm_s if zone == "D" else limits.b_mm_s
    text = f"{velocity_mm_s:.1f} mm/s RMS is in zone {zone}, above {limit_mm_s:g} mm/s{detail}"
    score = score_level(velocity_mm_s, limits.b_mm_s)
    finding = Finding.create_fault(VIBRATION, diagnosis, score, text)
    return replace(finding, severity=Severity.URGENT if zone == "D" else Severity.PLAN)
