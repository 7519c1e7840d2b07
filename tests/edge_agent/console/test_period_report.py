import time

import pytest
import yaml
from click.testing import CliRunner

from edge_agent.commands import main
from edge_agent.config.agent import load_config
from edge_agent.console.period_report import render_period_report, resolve_period
from edge_agent.console.period_review import PeriodReview
from edge_agent.store.summary_reader import open_summary_reader
from tests.support import plant
from tests.support.browser import MARKUP
from tests.support.summaries import make_hour, write_hours

END_HOUR = 480_013  # 2024-10-04 13:00 UTC
END_S, WEEK = END_HOUR * 3600, 168
HEALTHY, FAULTY = [make_hour()], [make_hour(40)]
TUNING = [make_hour(20, "oscillation:tuning")]
HOURS = {
    "chronic": FAULTY * 2 * WEEK,
    "new": HEALTHY * (2 * WEEK - 3) + [make_hour(80)] * 3,
    "worse": TUNING * WEEK + [make_hour(50, "oscillation:tuning")] * WEEK,
    "fixed": [make_hour(90)] * (WEEK + 100) + HEALTHY * 68,
    "brief": HEALTHY * (WEEK + 50) + TUNING + HEALTHY * (WEEK - 51),
    # None of these has shown that its fault is gone.
    "silent": FAULTY * (WEEK + 84) + [None] * 84,
    "manual": FAULTY * (WEEK + 42) + [make_hour(unknown=["stiction"])] * 126,
    "unevaluated": TUNING * (WEEK + 84) + [make_hour(unknown=["oscillation"])] * 84,
    "intermittent": (TUNING * 12 + HEALTHY * 72) * 4,
}


def write_config(directory):
    loops = [plant.make_loop_config(name, description=MARKUP) for name in [*HOURS, "absent"]]
    path = directory / "agent.yaml"
    path.write_text(yaml.safe_dump(plant.make_settings(loops=loops, machines=[])))
    return path


@pytest.fixture(scope="module")
def config_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("report")
    write_hours(directory / "state", END_HOUR, HOURS | {"removed": FAULTY * WEEK})
    return write_config(directory)


@pytest.fixture
def review(config_path):
    config = load_config(config_path)
    with open_summary_reader(config.state_dir) as reader:
        yield PeriodReview(reader, config.assets, END_S - WEEK * 3600, END_S)


def list_ids(listing):
    return [entry.asset.id for entry in listing.entries]


def run_report(config_path, output_path, *options):
    arguments = ["report", "--config", str(config_path), "--out", str(output_path), *options]
    return CliRunner().invoke(main, arguments)


def test_changes_need_evidence(review):
    assert list_ids(review.list_new()) == ["new"]
    assert list_ids(review.list_worse()) == ["worse"]
    assert list_ids(review.list_fixed()) == ["fixed"]


def test_a_fault_that_has_just_begun_ranks_by_its_harm_and_a_fixed_one_last(review):
    worst = list_ids(review.list_worst())
    assert (worst[:2], worst[-1], len(worst)) == (["new", "worse"], "fixed", 8)


def test_a_rarely_evaluated_fault_does_not_displace_the_usual_cause(tmp_path):
    usual = [make_hour(10, "oscillation:external", unknown=["stiction"])]
    write_hours(tmp_path / "state", END_HOUR, {"chronic": usual * 160 + FAULTY + usual * 7})
    text = render_period_report(load_config(write_config(tmp_path)), END_S - WEEK * 3600, END_S)
    assert "external disturbance" in text
    assert "Valve stiction" not in text


def test_coverage_counts_missing_and_unknown_time(review):
    coverage = review.compute_coverage()
    assert coverage.fraction == pytest.approx((7 + 0.5 + 0.25) / 10, abs=0.005)
    assert (coverage.full_count, coverage.partial_count, coverage.never_count) == (7, 2, 1)
    assert [(gap.asset.id, gap.reason_code) for gap in coverage.gaps] == [
        ("absent", "no_data"),
        ("manual", "manual_mode"),
        ("silent", "no_data"),
    ]


def test_the_command_defaults_to_the_last_week_that_has_data(config_path, tmp_path):
    assert run_report(config_path, tmp_path / "report.html").exit_code == 0
    text = (tmp_path / "report.html").read_text()
    assert "Retuning will not cure stiction" in text
    assert "The history runs from 2024-09-2" in text
    assert "&lt;img src=x" in text
    assert not any(part in text for part in ("<img", "<script", "removed", 'href="/'))


def test_a_period_without_data_is_not_reported_as_healthy(config_path, tmp_path):
    text = render_period_report(load_config(config_path), END_S + 86400, END_S + 2 * 86400)
    assert "condition is unknown" in text
    text = render_period_report(load_config(write_config(tmp_path)), END_S - 86400, END_S)
    assert "condition is unknown" in text
    assert "no history yet" in text


def test_times_are_dates_epoch_seconds_or_durations(config_path):
    config = load_config(config_path)
    assert resolve_period(config, "2d", "2024-10-04T15:00+02:00") == (END_S - 2 * 86400, END_S)
    assert resolve_period(config, str(END_S - 60), None) == (END_S - 60, END_S)
    start_s, end_s = resolve_period(config, "1980-01-01", "2999-01-01")
    assert (end_s - start_s, end_s) == pytest.approx((401 * 86400, time.time()), abs=60)


@pytest.mark.parametrize(
    ("name", "options", "expected_message"),
    [
        ("report.html", ["--from", "soon"], "`from` is 'soon'"),
        ("report.html", ["--from", "2024-10-02", "--to", "2024-10-01"], "is not before its end"),
        ("agent.yaml", [], "must end in .html"),
        ("missing/report.html", [], "cannot write the report"),
    ],
)
def test_bad_options_name_the_cause(config_path, tmp_path, name, options, expected_message):
    result = run_report(config_path, tmp_path / name, *options)
    assert result.exit_code == 1
    assert expected_message in result.output
