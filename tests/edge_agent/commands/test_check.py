import pytest
import yaml
from click.testing import CliRunner

from edge_agent.commands import main
from tests.support.plant import make_loop_config, make_loop_messages, make_settings
from tests.support.publishing import publish_in_background, stop_listening_after


@pytest.fixture
def run_check(tmp_path):
    def run_command(fields, *options):
        (tmp_path / "agent.yaml").write_text(yaml.safe_dump(fields | {"machines": []}))
        return CliRunner().invoke(main, ["check", "--config", f"{tmp_path}/agent.yaml", *options])

    return run_command


def test_a_valid_configuration_passes_and_writes_no_state(run_check, tmp_path):
    result = run_check(
        make_settings(loops=[make_loop_config(), make_loop_config("TIC7", root="other")])
    )
    assert result.exit_code == 0
    assert "is valid (sources: 3, loops: 2, machines: 0)" in result.stdout
    assert "other/TIC7/op" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["agent.yaml"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"loopz": []}, "did you mean 'loops'"), ({"models": {"loop": "gone"}}, "not a model bundle")],
)
def test_an_invalid_configuration_fails(run_check, change, message):
    result = run_check(make_settings(**change))
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(("extra", "exit_code"), [({"valve": 1}, 0), ({"pv": None}, 1)])
def test_live_fails_on_problems_but_not_on_unmapped_tags(
    run_check, mosquitto, monkeypatch, extra, exit_code
):
    stop_listening_after(monkeypatch, 5)
    with publish_in_background(
        mosquitto.port, lambda n, _: make_loop_messages("normal", 1, n, **extra), 0.02
    ):
        result = run_check(make_settings(mosquitto.url), "--live", "--listen", "2min")
    assert result.exit_code == exit_code
    assert ("Bad quality (1)" if exit_code else "plant/loops/FIC101/valve") in result.stdout
