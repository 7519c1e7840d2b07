import json

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from tests.support.notes import get_stub_analyzer
from trainer.commands import main


@pytest.fixture(autouse=True)
def _use_stub_analyzer_and_tmp_path(monkeypatch, tmp_path):
    monkeypatch.setattr("trainer.tll.analyzer.NoteAnalyzer", lambda *_: get_stub_analyzer())
    monkeypatch.chdir(tmp_path)


def run_notes(*arguments):
    return CliRunner().invoke(main, ["notes", "notes.csv", *arguments])


def parse_json_lines(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_a_line_for_each_row(tmp_path):
    rows = 'text\n"givare bytt, ok"\n\n""\nbrg noisy\nbrg noisy\n'
    (tmp_path / "notes.csv").write_text(rows)
    first, *rest = parse_json_lines(run_notes("--json"))
    cluster = first["cluster"]
    assert first == {
        "text": "givare bytt, ok",
        "cluster": cluster,
        "group": "sensor",
        "phase": "repaired",
    }
    assert [line["text"] for line in rest] == ["", "", "brg noisy", "brg noisy"]


def test_an_assignment_persists_across_runs(tmp_path):
    (tmp_path / "notes.csv").write_text("id;Short text\n1;widget wobbles\n")
    options = ["--text", "Short text", "--overrides", "pins.yaml"]
    summary = run_notes(*options, "--assign", "0=bearing", "--rename", "0=Widgets").stdout
    assert "*0       1  bearing   Widgets" in summary
    (line,) = parse_json_lines(run_notes(*options, "--explain"))
    assert (line["group"], line["reason"]) == ("bearing", "set by an override")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--text", "remark"], "no column 'remark', only 'id', 'text': select the column with"),
        (["--assign", "0=gearbox"], "write it like --assign 3=bearing|"),
        (["--merge", "0,1"], "need --overrides"),
        (["--overrides", "mistyped.yaml"], "mistyped.yaml: No such file"),
        (["--report", "notes.csv"], "would be overwritten"),
        (["--report", "missing/report.html"], "there is no directory"),
    ],
)
def test_invalid_arguments_report_an_error(tmp_path, arguments, message):
    (tmp_path / "notes.csv").write_text("id,text\n1,brg noisy\n")
    result = run_notes(*arguments)
    assert result.exit_code != 0
    assert message in result.output


def test_report_renders_offline_and_escapes_markup(tmp_path, program):
    markup = "</script><a href='x'>bearing</a> noisy"
    (tmp_path / "notes.csv").write_text(f"id,text\n1,{markup}\n2,cable cut\n3,valve sticks\n")
    assert run_notes("--report", "report.html", "--clusters", "1").exit_code == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(offline=True)
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_function(
            "() => document.querySelectorAll('.scatterlayer .point').length == 6"
        )
        hover = "plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 0}])"
        page.locator(".plot").last.evaluate(hover)
        assert page.locator(".hovertext").text_content() == markup
        assert markup in page.inner_text("body")
        assert page.locator("a[href=x]").count() == 0
        buttons = page.locator(".plot").last.locator(".modebar-btn").all()
        titles = [button.get_attribute("data-title") for button in buttons]
        assert titles == ["Zoom", "Pan", "Autoscale", "Download plot as a PNG"]  # none uploads


def test_blank_lines_after_a_table_are_not_notes(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("id,text\n1,brg noisy\n,\n3,\n\n\n")
    output = CliRunner().invoke(main, ["notes", str(path), "--json"]).output
    assert [json.loads(line)["text"] for line in output.splitlines()] == ["brg noisy", "", ""]
