"""The pages of a real agent whose loops have faults that do not alarm."""

import numpy as np
import orjson
import pytest

from edge_agent.assets.loop.simulator.causes import simulate_cause
from tests.support import plant
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until

SAMPLE_COUNT = 900
TITLES = {"FIC1": "Poor control: left in manual", "FIC2": "Poor control: offset from set point"}


def make_cause_messages(name, cause):
    (record,) = simulate_cause(np.random.default_rng(2), cause, 1, SAMPLE_COUNT)
    for index in range(SAMPLE_COUNT):
        values = {role: float(getattr(record, role)[index]) for role in ("op", "pv", "sp")}
        values |= {"ts": plant.START_S + index, "mode": "MAN" if record.manual[index] else "AUTO"}
        yield f"plant/loops/{name}", orjson.dumps(values)


@pytest.fixture(scope="module")
def agent(program, tmp_path_factory):
    """FIC1 is in manual. FIC2 has an offset and FIC3 no data, both with every alarm off."""
    directory = tmp_path_factory.mktemp("findings")
    no_alarms = {"stiction": False, "sensor": False}
    loops = [
        plant.make_loop_config("FIC1", mode="plant/loops/FIC1/mode"),
        plant.make_loop_config("FIC2", alarms=no_alarms),
        plant.make_loop_config("FIC3", alarms=no_alarms),
    ]
    assets = {"loops": loops, "machines": [], "stale_after": "1h"}
    with (
        Mosquitto(program("mosquitto"), directory / "broker") as broker,
        AgentProcess(directory, plant.make_settings(broker.url, **assets)) as agent,
        Scada(broker.port) as scada,
    ):
        scada.publish_all(make_cause_messages("FIC1", "manual"))
        scada.publish_all(make_cause_messages("FIC2", "offset"))
        wait_until(lambda: agent.request("/")[1].count("Poor control") == len(TITLES))
        yield agent


@pytest.mark.parametrize(
    ("asset_id", "action"), [("FIC1", "Ask the operators"), ("FIC2", "integral action")]
)
def test_fault_shows_with_its_title_and_action(agent, asset_id, action):
    for path in ("/?state=fault", f"/assets/{asset_id}"):
        status, page = agent.request(path)
        assert status == 200
        assert TITLES[asset_id] in page
        assert action in page


def test_asset_without_alarms_or_data_is_unknown(agent):
    assert "FIC" not in agent.request("/?state=healthy")[1]
    assert "FIC3" in agent.request("/?state=unknown")[1]
    assert agent.request("/assets/FIC3")[0] == 200
