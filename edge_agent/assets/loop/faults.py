"""The faults of a control loop."""

from edge_agent.assets.sensor_fault import create_sensor_spec
from edge_agent.core.faults import STICTION, FaultSpec, IndicatorSpec, VoteRule
from edge_agent.core.finding import Finding

STICTION_FAULT = FaultSpec(
    STICTION,
    title="Valve stiction",
    subject="Valve",
    action=(
        "Confirm with small output steps in manual, then check the valve's packing, positioner "
        "and air supply. Retuning will not cure stiction."
    ),
    vote_rule=VoteRule(raise_score=0.73, raise_windows=5, clear_score=0.25, clear_windows=10),
    indicators={
        "deadband_op": IndicatorSpec("Deadband", "OP units"),
        "slip_op": IndicatorSpec("Slip", "OP units"),
        "position_offset_op": IndicatorSpec("Position offset", "OP units"),
        "apparent_stiction_op": IndicatorSpec("Apparent stiction", "OP units"),
        "valve_travel_op_per_hour": IndicatorSpec("Valve travel", "OP units/h"),
        "valve_reversals_per_hour": IndicatorSpec("Valve reversals", "per hour"),
    },
)

TRANSMITTER_FAULT = create_sensor_spec(
    VoteRule(raise_score=0.9, raise_windows=3, clear_score=0.1, clear_windows=5)
)


def create_transmitter_fault(diagnosis: str, evidence: str) -> Finding:
    return Finding.create_fault(TRANSMITTER_FAULT.id, diagnosis, 1.0, evidence)
