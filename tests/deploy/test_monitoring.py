import json
import re
import subprocess
import urllib.parse
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import yaml

from edge_agent.review.rows import get_indicator_specs
from tests.support.agent import PLANTWATCH
from tests.support.broker import find_free_port, is_listening, wait_until
from tests.support.deployed import DEPLOY

SETTINGS = DEPLOY / "prometheus" / "prometheus.yml"
RULES = SETTINGS.with_name("plantwatch.rules.yml")
CASES = Path(__file__).with_name("rule_cases.yml")
DASHBOARDS = sorted((DEPLOY / "grafana" / "dashboards").glob("*.json"))


def fetch_json(url, body=None):
    with urllib.request.urlopen(url, body and json.dumps(body).encode()) as response:
        return json.load(response)


def load_rules():
    return [
        rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]
    ]


@pytest.fixture(scope="module")
def prometheus(program, tmp_path_factory):
    """Yield a query function for a Prometheus that scrapes the demo at 1 s intervals."""
    directory, demo_port, prometheus_port = (
        tmp_path_factory.mktemp("prometheus"),
        find_free_port(),
        find_free_port(),
    )
    shipped_settings = SETTINGS.read_text().replace("9464", str(demo_port)).replace("30s", "1s")
    (directory / "prometheus.yml").write_text(shipped_settings.replace(RULES.name, str(RULES)))
    commands = [
        [*PLANTWATCH, "demo", "--http", f"127.0.0.1:{demo_port}"],
        [
            program("prometheus"),
            f"--config.file={directory}/prometheus.yml",
            f"--storage.tsdb.path={directory}/data",
            f"--web.listen-address=127.0.0.1:{prometheus_port}",
        ],
    ]

    def run_query(query):
        query_string = urllib.parse.urlencode({"query": query})
        return fetch_json(f"http://127.0.0.1:{prometheus_port}/api/v1/query?{query_string}")[
            "data"
        ]["result"]

    run_query.url = f"http://127.0.0.1:{prometheus_port}"

    def is_ready():
        with suppress(OSError):
            return is_listening(demo_port) and run_query("up")

    with ExitStack() as stack:
        for command in commands:
            stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        wait_until(is_ready)
        shelve = {"command": "shelve", "asset": "F2", "fault": "sensor"}
        fetch_json(f"http://127.0.0.1:{demo_port}/api/commands", shelve)
        wait_until(
            lambda: run_query("sum(plantwatch_alarm_active) >= 3"), timeout=200, interval=0.5
        )
        yield run_query


def test_promtool_accepts_settings_and_rule_cases(program):
    promtool = program("promtool")
    subprocess.run([promtool, "check", "config", SETTINGS], check=True)
    subprocess.run([promtool, "test", "rules", CASES], check=True)
    firing = re.findall(r"- alertname: (\w+)", CASES.read_text())
    assert set(firing) == {rule["alert"] for rule in load_rules()}


def test_rules_reference_existing_metrics_and_fire_on_demo_faults(prometheus):
    names = {
        name for rule in load_rules() for name in re.findall(r"\b(?:pl|pr)\w+_\w+", rule["expr"])
    }
    # plantwatch_degraded has one series per failing component, and the demo has none.
    assert {name for name in names if not prometheus(name)} == {"plantwatch_degraded"}
    wait_until(lambda: prometheus('count(ALERTS{alertname="PlantwatchFault"}) == 2'))


def test_an_alert_has_its_area_action_and_link(prometheus):
    def find_alert():
        alerts = fetch_json(f"{prometheus.url}/api/v1/alerts")["data"]["alerts"]
        return next((alert for alert in alerts if alert["labels"].get("asset") == "P7"), None)

    wait_until(find_alert)
    alert = find_alert()
    assert alert["labels"]["area"] == "Reaction"
    assert re.match(r"Bearing damage: outer race\. .*bearing", alert["annotations"]["action"])
    with urllib.request.urlopen(alert["annotations"]["link"]) as response:
        assert b"Feed pump" in response.read()


@pytest.mark.parametrize("path", DASHBOARDS, ids=lambda path: path.stem)
def test_every_dashboard_query_returns_data(prometheus, path):
    dashboard = json.loads(path.read_text())
    queries = [
        target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", [])
    ]
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            metric, label = re.fullmatch(
                r"label_values\((\w+), (\w+)\)", variable["query"]
            ).groups()
            queries.append(f'{metric}{{{label}!=""}}')
    assert len(queries) > 5
    # The demo has no temperature sensor, so only the indicator's name is checked.
    assert "temperature_c" in get_indicator_specs()
    queries = [query for query in queries if 'name="temperature_c"' not in query]

    def has_data(query):
        query = query.replace("$instance", ".*").replace("$__rate_interval", "1m")
        query = query.replace("$area", ".*")
        assets = ("FIC101", "P7", "P8")  # P7 has a shaft speed only in some captures
        return any(prometheus(query.replace("$asset", asset)) for asset in assets)

    with suppress(AssertionError):  # a trend needs a baseline first
        wait_until(lambda: all(map(has_data, queries)), interval=1)
    assert [query for query in queries if not has_data(query)] == []
