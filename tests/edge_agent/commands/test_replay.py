import numpy as np
import pytest
from click.testing import CliRunner

from edge_agent.commands import main
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.plant import make_loop_config, make_settings, simulate_record

CWRU_ORDERS = {"bpfo": 3.5848, "bpfi": 5.4152, "bsf": 2.3568, "ftf": 0.3983}


def run_replay(agent, *arguments):
    return CliRunner().invoke(main, ["replay", "--config", *map(str, [agent.config, *arguments])])


@pytest.fixture
def stiction_csv(tmp_path):
    signals = simulate_record("stiction")
    rows = np.column_stack([signals.time_s, signals.op, signals.pv])[:800]
    np.savetxt(tmp_path / "loop.csv", rows, delimiter=",", header="time,op,pv", comments="")
    return tmp_path / "loop.csv"


def test_without_a_broker_option_nothing_is_published_or_stored(mosquitto, tmp_path, stiction_csv):
    agent = AgentProcess(tmp_path, make_settings(mosquitto.url))
    with Scada(mosquitto.port, "#") as scada:
        result = run_replay(agent, stiction_csv, "--asset", "FIC101")
        scada.publish("marker", b"1")
        wait_until(lambda: scada.messages)
    assert "ALARM raised: FIC101 stiction" in result.output
    assert [message.topic for message in scada.messages] == ["marker"]
    assert not (tmp_path / "state").exists()


def test_topics_with_traffic_are_refused(mosquitto, tmp_path, stiction_csv):
    agent = AgentProcess(tmp_path, make_settings(mosquitto.url))
    with Scada(mosquitto.port, "#") as scada:
        scada.publish("plant/loops/FIC101", {"op": 1}, retain=True)
        result = run_replay(agent, stiction_csv, "--asset", "FIC101", "--broker", mosquitto.url)
    assert result.exit_code == 1
    assert "already carries traffic" in result.output
    assert len(scada.messages) == 1


@pytest.mark.parametrize(("asset", "message"), [("P7", "kind of asset"), ("X", "FIC101, P7")])
def test_an_unknown_or_mismatched_asset_is_an_error(tmp_path, stiction_csv, asset, message):
    assert (
        message
        in run_replay(
            AgentProcess(tmp_path, make_settings()), stiction_csv, "--asset", asset
        ).output
    )


def test_real_recordings_through_a_real_broker(mosquitto, tmp_path, real_data):
    loops = {"PAP12": "15s", "CHEM17": "20s"}
    bearings = {"105": (12000, 1797), "97": (48000, 1796), "100": (48000, 1725)}
    config = make_settings(
        mosquitto.url,
        loops=[make_loop_config(name, period=period) for name, period in loops.items()],
        machines=[{"id": n, "waveform": f"plant/vib/{n}", "orders": CWRU_ORDERS} for n in bearings],
    )
    files = {name: [real_data / f"loops/{name}.csv"] for name in loops} | {
        name: [real_data / f"vibration/cwru/{name}.npz", "--rate", rate, "--rpm", rpm]
        for name, (rate, rpm) in bearings.items()
    }
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config) as agent:
        for name, file in files.items():
            options = ["--asset", name, "--broker", mosquitto.url, "--listen", "100ms"]
            result = run_replay(agent, *file, *options)
            assert result.exit_code == 0, result.output
            fault, faulty = "stiction" if name in loops else "bearing", name in ("PAP12", "105")
            topic = f"plantwatch/alarms/{name}/{fault}"
            wait_until(
                lambda t=topic, f=faulty: scada.get_latest(f"{t}/{'active' if f else 'evaluable'}")
            )
            assert agent.get_metric("alarm_active", asset=name, fault=fault) == faulty
        assert agent.stop() == 0
        raised = [(event["asset"], event["diagnosis"]) for event in scada.get_events("raised")]
        assert raised == [("PAP12", "stiction"), ("105", "inner")]
