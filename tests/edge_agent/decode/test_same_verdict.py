"""A signal's verdict does not depend on the format that carried it."""

import numpy as np
import pytest

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.files import read_recordings
from tests.support.gateways import GATEWAYS, ROLES, build_waveform_formats
from tests.support.plant import PUMP, START_S, EngineHarness, make_machine_config, simulate_record


def get_outcome(harness, *alarm):
    harness.process_jobs()
    state = harness.alarms[alarm]
    return state.evaluable, state.active, state.diagnosis, state.score


def evaluate_via_gateway(gateway, loop, count):
    entry = gateway.build_loop_config("FIC101", loop.period_s)
    harness = EngineHarness(sources=[gateway.source], loops=[entry], machines=[])
    for index in range(min(count, len(loop.pv))):
        time_s = START_S + index * loop.period_s
        values = {"FIC101": {role: float(getattr(loop, role)[index]) for role in ROLES}}
        births = [] if index else gateway.encode_births(time_s, values)
        for topic, payload in births + gateway.encode_data(time_s, values):
            harness.dispatcher.dispatch_message(topic, payload, time_s)
    return get_outcome(harness, "FIC101", "stiction")


@pytest.mark.parametrize(("condition", "active"), [("stiction", True), ("normal", False)])
def test_simulated_loop_has_one_verdict_in_all_formats(condition, active):
    [outcome] = {
        evaluate_via_gateway(gateway(), simulate_record(condition), 2000) for gateway in GATEWAYS
    }
    assert outcome[:2] == (True, active)


@pytest.mark.parametrize("name", ["PAP12", "CHEM17"])
def test_real_loop_has_one_verdict_in_all_formats(real_data, name):
    [loop] = read_recordings(real_data / "loops" / f"{name}.csv")
    [outcome] = {evaluate_via_gateway(gateway(), loop, 2000) for gateway in GATEWAYS}
    assert outcome[0]


def test_simulated_bearing_has_one_verdict_in_all_formats():
    rng = np.random.default_rng(0)
    captures = [
        simulate_machine(rng, "outer", PUMP, damage=3, time_s=START_S + index)
        for index in range(10)
    ]
    outcomes = set()
    for encode, tag, source in build_waveform_formats(12000).values():
        harness = EngineHarness(
            sources=[source], loops=[], machines=[make_machine_config(waveform=tag, rpm=PUMP.rpm)]
        )
        for capture in captures:
            harness.send(encode(capture))
        outcomes.add(get_outcome(harness, "P7", "bearing")[:3])
    assert outcomes == {(True, True, "outer")}
