from dataclasses import replace

import pytest

from edge_agent.analysis.roles import apply_role, exclude_from_alarm
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.plant import GroupMember, OscillationGroup, PlantRole
from edge_agent.core.reasons import WAITING_FOR_DATA

MEMBERS = GroupMember("a", "FIC1", 0.9, 1.0), GroupMember("b", "FIC2", 0.1, 0.8)
GROUP = OscillationGroup(1, 60.0, MEMBERS, ["evidence"], None)
DISTURBED = PlantRole(GROUP, is_explained=True)
STICKY = Finding.create_fault("stiction", "stiction", 0.9, "evidence")
TUNING = Finding.create_fault("oscillation", "tuning", 0.9, "evidence")


def test_a_disturbed_loop_names_the_source_and_alarms_for_nothing():
    valve, oscillation = apply_role(STICKY, DISTURBED), apply_role(TUNING, DISTURBED)
    assert (valve.verdict, valve.reason_code) == ("unknown", "disturbed")
    assert (oscillation.verdict, oscillation.diagnosis) == ("fault", "external")
    assert "FIC1" in oscillation.reason
    assert exclude_from_alarm(oscillation).verdict is Verdict.UNKNOWN


@pytest.mark.parametrize("finding", [STICKY, TUNING])
def test_a_fault_that_the_source_does_not_explain_stands(finding):
    assert apply_role(finding, replace(DISTURBED, is_explained=False)) == finding


@pytest.mark.parametrize("role", [DISTURBED, PlantRole(slaves=["FIC2"])])
@pytest.mark.parametrize("fault", ["stiction", "oscillation"])
def test_lost_data_outranks_a_role(fault, role):
    finding = Finding.create_unknown(fault, WAITING_FOR_DATA)
    assert apply_role(finding, role) == finding


def test_a_sensor_fault_stands_in_a_disturbed_loop():
    finding = Finding.create_fault("sensor", "spikes", 1.0, "evidence")
    assert apply_role(finding, DISTURBED) == finding


def test_a_source_without_a_fault_of_its_own_is_not_healthy():
    finding = apply_role(Finding("oscillation", Verdict.HEALTHY), PlantRole(GROUP, is_source=True))
    assert (finding.verdict, finding.diagnosis) == ("fault", "undetermined")
