"""The faults of a machine."""

from edge_agent.assets.sensor_fault import create_sensor_spec
from edge_agent.core.faults import BEARING, DiagnosisSpec, FaultSpec, IndicatorSpec, VoteRule
from edge_agent.core.finding import Severity

BEARING_FAULT = FaultSpec(
    BEARING,
    title="Bearing damage",
    subject="Bearing",
    action={
        Severity.WATCH: "Check the bearing's lubrication and follow the trend.",
        Severity.PLAN: "Confirm with a hand-held measurement, and plan to replace the bearing.",
        Severity.URGENT: "Inspect the machine now, and replace the bearing at the first chance.",
    },
    diagnoses={
        "inner": DiagnosisSpec("inner race"),
        "outer": DiagnosisSpec("outer race"),
        "unlocated": DiagnosisSpec("location unknown"),
    },
    vote_rule=VoteRule(raise_score=0.8, raise_windows=5, clear_score=0.2, clear_windows=20),
    indicators={
        "rms": IndicatorSpec("RMS", "{unit}"),
        "velocity_rms_mm_s": IndicatorSpec("Velocity RMS", "mm/s"),
        "kurtosis": IndicatorSpec("Kurtosis"),
        "shaft_rpm": IndicatorSpec("Shaft speed", "rpm"),
        "speed_change_percent": IndicatorSpec("Speed change", "%"),
        "impact_rate_hz": IndicatorSpec("Impact rate", "Hz"),
        "high_band_trend_db": IndicatorSpec("High band rise", "dB"),
        "rms_trend_db": IndicatorSpec("RMS rise", "dB"),
        "likely_cause": IndicatorSpec("Likely cause"),
        "channel": IndicatorSpec("Channel"),
    },
)

# A loose connector is intermittent, so three faulty captures in five raise the alarm.
VIBRATION_SENSOR_FAULT = create_sensor_spec(
    VoteRule(raise_score=0.55, raise_windows=5, clear_score=0.1, clear_windows=10)
)
