import re

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.commands import main
from edge_agent.console import report
from tests.support.browser import list_drawn_plots, open_chromium, open_page
from tests.support.plant import PUMP, simulate_record

MARKUP_FILE_NAME = "<img src=x onerror=window.ran=1>.csv"


def run_diagnose(*arguments):
    return CliRunner().invoke(main, ["diagnose", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loops = {
        "healthy.csv": ("normal", 900),
        MARKUP_FILE_NAME: ("stiction", 2000),
        "short.csv": ("normal", 20),
    }
    for name, (condition, samples) in loops.items():
        loop = simulate_record(condition)
        rows = np.c_[loop.time_s, loop.op, loop.pv, loop.sp][:samples]
        np.savetxt(name, rows, delimiter=",", header="time,op,pv,sp", comments="")
    return list(loops)


def test_the_report_ranks_and_plots_files_and_is_self_contained_and_printable(
    program, tmp_path, files
):
    capture = simulate_machine(np.random.default_rng(0), "outer", PUMP, seconds=3, damage=3)
    np.savez("pump.npz", samples=capture.samples)
    orders = ",".join(str(getattr(PUMP.orders, key)) for key in ("bpfo", "bpfi", "bsf", "ftf"))
    options = ["--rate", 12000, "--rpm", 1480, "--orders", orders, "--report", "out.html"]
    assert run_diagnose(*files, "pump.npz", "absent.csv", *options).exit_code == 1

    url = (tmp_path / "out.html").as_uri()
    with open_chromium(program("chromium")) as browser, open_page(browser, url) as page:
        names = page.locator("td.asset").all_text_contents()
        assert (set(names[:2]), names[2:]) == (
            {MARKUP_FILE_NAME, "pump.npz"},
            ["short.csv", "healthy.csv"],
        )
        expect(page.get_by_text("absent.csv")).to_be_visible()
        expect(page.get_by_text("Retuning will not cure stiction")).to_be_visible()
        assert {"trend", "pv-op", "envelope", "spectrum", "votes"} <= set(list_drawn_plots(page))
        assert page.evaluate("() => performance.getEntriesByType('resource').length") == 0
        # The ranking, then a page for each recording.
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 5


def test_only_the_worst_are_plotted_but_all_are_ranked(tmp_path, files, monkeypatch):
    monkeypatch.setattr(report, "MAX_PLOTTED_RECORDS", 1)
    result = run_diagnose(*files, "--json", "--report", "out.html")
    assert len(result.stdout.splitlines()) == len(files)
    page = (tmp_path / "out.html").read_text()
    assert re.findall(r"<h2>\d+\. (.{7})", page) == ["&lt;img"]
    assert "healthy.csv" in page


@pytest.mark.parametrize(
    ("name", "message"),
    [("healthy.csv", "ends in .html"), ("absent/out.html", "directory absent does not exist")],
)
def test_an_invalid_report_path_is_rejected_and_overwrites_nothing(tmp_path, files, name, message):
    before = (tmp_path / "healthy.csv").read_bytes()
    result = run_diagnose("--report", name, "short.csv")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert (tmp_path / "healthy.csv").read_bytes() == before
