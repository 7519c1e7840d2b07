"""The sensor fault, whose diagnoses and actions are the same for every asset type."""

from edge_agent.core.faults import SENSOR, DiagnosisSpec, FaultSpec, Ne107, VoteRule

_DIAGNOSES = {
    "flatline": DiagnosisSpec(
        action="The signal is frozen. Check the sensor's power, cable and input channel."
    ),
    "clipping": DiagnosisSpec(
        action="The signal hits its limit. Check the sensor's range and the input's gain.",
        ne107=Ne107.OFF_SPEC,
    ),
    "dropouts": DiagnosisSpec(action="The signal cuts out. Check the cable and connectors."),
    "spikes": DiagnosisSpec(
        action="The signal has stray spikes. Check the connectors, shield and earthing."
    ),
    "bias_drift": DiagnosisSpec(
        action="The signal's zero is moving. Check the sensor's bias voltage and temperature.",
        ne107=Ne107.OFF_SPEC,
    ),
    "ski_slope": DiagnosisSpec(
        action="Low frequencies swamp the signal. Check the sensor's mounting and cable."
    ),
}


def create_sensor_spec(vote_rule: VoteRule) -> FaultSpec:
    return FaultSpec(
        SENSOR,
        title="Sensor fault",
        subject="Sensor",
        action="Check the sensor, its cable and its gateway's settings.",
        diagnoses=_DIAGNOSES,
        ne107=Ne107.FAILURE,
        vote_rule=vote_rule,
    )
