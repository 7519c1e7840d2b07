"""The faults of a control loop that do not alarm by default: oscillation and poor performance."""

from edge_agent.core.faults import (
    OSCILLATION,
    PERFORMANCE,
    DiagnosisSpec,
    FaultSpec,
    IndicatorSpec,
    Ne107,
)

TUNING, EXTERNAL, QUANTIZATION, UNDETERMINED = "tuning", "external", "quantization", "undetermined"
MANUAL, SATURATION, OFFSET, SLUGGISH, NOISE = "manual", "saturation", "offset", "sluggish", "noise"

OSCILLATION_FAULT = FaultSpec(
    OSCILLATION,
    title="Oscillation",
    subject="Stability",
    action=(
        "Put the loop in manual for a few cycles. If the cycle continues, its source is another "
        "loop. If it stops, test the valve with small output steps, then review the tuning."
    ),
    diagnoses={
        TUNING: DiagnosisSpec(
            "aggressive tuning",
            "Confirm that the cycle stops in manual, then halve the controller gain and retune. "
            "On a level loop with a slow cycle, lengthen the integral time instead.",
        ),
        EXTERNAL: DiagnosisSpec(
            "external disturbance",
            "Look for the same period in the set point's source and in upstream loops, and fix it "
            "there. If the cycle stops with this loop in manual, test its valve instead.",
        ),
        QUANTIZATION: DiagnosisSpec(
            "coarse measurement",
            "Increase PV's resolution: narrow the transmitter's range, or reduce the rounding or "
            "deadband between the transmitter and the controller.",
        ),
        UNDETERMINED: DiagnosisSpec("cause undetermined"),
    },
    ne107=Ne107.OFF_SPEC,
    alarms_by_default=False,
    indicators={
        "oscillating": IndicatorSpec("Oscillating"),
        "oscillation_period_s": IndicatorSpec("Oscillation period", "s"),
        "oscillation_amplitude": IndicatorSpec("Oscillation amplitude", "PV units"),
        "oscillation_regularity": IndicatorSpec("Regularity", "of 1"),
    },
)

PERFORMANCE_FAULT = FaultSpec(
    PERFORMANCE,
    title="Poor control",
    subject="Control",
    action="Review the loop's trends with its operators.",
    diagnoses={
        MANUAL: DiagnosisSpec(
            "left in manual",
            "Ask the operators why the loop is in manual, fix that cause, and return it to "
            "automatic.",
            Ne107.CHECK_FUNCTION,
        ),
        SATURATION: DiagnosisSpec(
            "output saturated",
            "Check the valve's size, bypass and supply pressure, the output limits, and whether "
            "the set point is reachable. Retuning will not help.",
        ),
        OFFSET: DiagnosisSpec(
            "offset from set point",
            "Enable or strengthen integral action, and check for an override, an integral limit "
            "or a wrong set point tag.",
        ),
        SLUGGISH: DiagnosisSpec(
            "sluggish response",
            "Run a step test and retune with more gain or a shorter integral time, unless the "
            "loop is meant to absorb surges.",
        ),
        NOISE: DiagnosisSpec(
            "noise moves the valve",
            "Check the transmitter's installation and wiring, then filter PV or reduce the gain "
            "and derivative action.",
        ),
    },
    ne107=Ne107.OFF_SPEC,
    alarms_by_default=False,
    indicators={
        "manual_percent": IndicatorSpec("Time in manual", "%"),
        "saturation_percent": IndicatorSpec("Time saturated", "%"),
        "error_mean": IndicatorSpec("Mean error", "PV units"),
        "error_std": IndicatorSpec("Error spread", "PV units"),
        "op_std_percent": IndicatorSpec("OP spread", "%"),
        "harris_index": IndicatorSpec("Harris index", "of 1"),
    },
)
