from pathlib import Path

import pytest

from edge_agent.assets.machine.config import Geometry
from edge_agent.config.agent import load_config
from edge_agent.core.errors import PlantwatchError

BASE = """\
broker: mqtt://127.0.0.1:1883
sources:
  - {topic: "plant/#", format: json}
"""
LOOP = "{id: A, period: 1s, op: plant/A/op, pv: plant/A/pv}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{BASE}loosp: []", r":4: loosp: unknown key; did you mean 'loops'"),
        (f"{BASE}loops:\n  - {LOOP.replace('period', 'perod')}", r":5: loops\[0\].perod.*'period'"),
        (f"{BASE}loops:\n  - {LOOP.replace('1s', 'fast')}", r":5: loops\[0\].period.*like 500ms"),
        (f"{BASE}loops: [{LOOP.replace('id: A', 'id: A/B')}]", r"loops\[0\].id.*without /"),
        (f"{BASE}loops: [{LOOP}, {LOOP}]", "two assets have the id 'A'"),
        (f"{BASE}loops: []\nloops: []", ":5: loops: given twice"),
        (f"{BASE}machines: [{{id: P7}}]", "either waveform, or points"),
        (f"{BASE}http: 0.0.0.0:9464", ":4: http: .*needs authentication"),
        (f"{BASE}topic_root: a/#", "without wildcards"),
        (BASE.replace("json", "xml"), r":3: sources\[0\].format: .*'json'"),
        (BASE.replace("mqtt://", "http://"), "write it as mqtt://"),
        (BASE.replace("1883", "99999"), "write it as mqtt://"),
        ("", "broker: this key is required"),
        ("- a list", "expected a mapping"),
        ("a: [", "not valid YAML"),
    ],
)
def test_an_error_gives_its_location_and_the_fix(tmp_path, text, message):
    (tmp_path / "agent.yaml").write_text(text)
    with pytest.raises(PlantwatchError, match=message):
        load_config(tmp_path / "agent.yaml")


def test_a_password_in_the_url_is_rejected_and_not_echoed(tmp_path):
    (tmp_path / "agent.yaml").write_text(BASE.replace("//", "//ann:hunter2@"))
    with pytest.raises(PlantwatchError, match="password_file") as error:
        load_config(tmp_path / "agent.yaml")
    assert "hunter2" not in str(error.value)


def test_paths_are_relative_to_the_file_and_secrets_may_be_credentials(tmp_path, monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "console").write_text("secret\n")
    http = "http: {listen: '0.0.0.0:80', password_file: $CREDENTIALS_DIRECTORY/console}"
    (tmp_path / "agent.yaml").write_text(BASE + http)
    config = load_config(tmp_path / "agent.yaml")
    assert (config.state_dir, config.http.read_password()) == (tmp_path / "state", "secret")


def test_geometry_gives_the_published_orders_of_a_6205():
    orders = Geometry(balls=9, ball_diameter=0.3126, pitch_diameter=1.537).compute_orders()
    expected = (3.5848, 5.4152, 2.3568, 0.3983)
    assert (orders.bpfo, orders.bpfi, orders.bsf, orders.ftf) == pytest.approx(expected, abs=1e-3)


def test_the_sample_configuration_is_valid():
    config = load_config(Path(__file__).parents[3] / "configs" / "agent.yaml")
    assert [asset.id for asset in config.assets] == ["FIC101", "P7"]
