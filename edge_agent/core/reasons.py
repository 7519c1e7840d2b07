"""Why a finding has its verdict: a stable code for programs, and text for people."""

from enum import StrEnum
from typing import NamedTuple


class ReasonCode(StrEnum):
    """Published as `reason_code`. Codes may be added, but a released one keeps its meaning."""

    NONE = ""
    # The data is missing or unusable.
    WAITING_FOR_DATA = "waiting_for_data"
    NO_DATA = "no_data"
    SOURCE_DOWN = "source_down"
    GATEWAY_DOWN = "gateway_down"
    MESSAGES_MISSED = "messages_missed"
    BAD_QUALITY = "bad_quality"
    STALE_DATA = "stale_data"
    IMPLAUSIBLE_DATA = "implausible_data"
    CLOCK_SKEW = "clock_skew"
    SPEED_MISMATCH = "speed_mismatch"
    MISCONFIGURED = "misconfigured"
    SENSOR_FAULT = "sensor_fault"
    # The asset's operating state.
    MANUAL_MODE = "manual_mode"
    STOPPED = "stopped"
    OP_SATURATED = "op_saturated"
    OP_CONSTANT = "op_constant"
    PV_STEADY = "pv_steady"
    LOW_SIGNAL = "low_signal"
    # The data is valid but insufficient.
    COLLECTING = "collecting"
    LEARNING = "learning"
    CONFIRMING = "confirming"
    TOO_FEW_SAMPLES = "too_few_samples"
    SPARSE_UPDATES = "sparse_updates"
    SAMPLE_RATE_TOO_LOW = "sample_rate_too_low"
    SPEED_UNKNOWN = "speed_unknown"
    UNIT_UNKNOWN = "unit_unknown"
    INCONCLUSIVE = "inconclusive"
    # The agent's own state.
    OVERLOAD = "overload"
    MODEL_UNAVAILABLE = "model_unavailable"
    DETECTOR_FAILED = "detector_failed"
    AGENT_STOPPED = "agent_stopped"
    REMOVED = "removed"
    # Remarks on a fault or healthy verdict.
    FAULT_EVIDENCE = "fault_evidence"
    OSCILLATING = "oscillating"
    SYNCHRONOUS_IMPACTS = "synchronous_impacts"
    DISTURBED = "disturbed"
    CASCADE_MASTER = "cascade_master"
    FAULT_ENDED = "fault_ended"
    LIMITED_SENSITIVITY = "limited_sensitivity"


class Reason(NamedTuple):
    code: ReasonCode
    text: str


WAITING_FOR_DATA = Reason(ReasonCode.WAITING_FOR_DATA, "waiting for data")
