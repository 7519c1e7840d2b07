"""An asset's history and the report of a real agent, in a real browser."""

import time

import pytest
from playwright.sync_api import expect

from tests.support import plant
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.browser import (
    MARKUP,
    PHONE,
    click_button,
    has_no_overflow,
    list_drawn_plots,
    open_page,
)
from tests.support.summaries import make_hour, write_hours


@pytest.fixture(scope="module")
def agent(program, tmp_path_factory):
    """FIC101 was repaired three days ago, FIC102 oscillates, and P7 has no history."""
    directory, now_s = tmp_path_factory.mktemp("history"), time.time()
    hours = {
        "FIC101": [make_hour()] * 200 + [make_hour(60)] * 200 + [make_hour()] * 72,
        "FIC102": [make_hour()] * 400 + [make_hour(35, "oscillation:tuning")] * 72,
    }
    write_hours(directory / "state", int(now_s // 3600), hours)
    loops = [plant.make_loop_config(name, description=MARKUP) for name in hours]
    with (
        Mosquitto(program("mosquitto"), directory / "broker") as broker,
        AgentProcess(directory, plant.make_settings(broker.url, loops=loops)) as agent,
    ):
        note = {"asset": "FIC101", "text": f"Repacked. {MARKUP}", "ts": now_s - 73 * 3600}
        assert agent.request("/api/annotations", note)[0] < 300
        agent.url, agent.broker = f"http://127.0.0.1:{agent.port}", broker
        yield agent


def test_the_report_leads_to_a_history_that_shows_a_repair_worked(browser, agent):
    with open_page(browser, agent.url, PHONE) as page:
        page.get_by_role("navigation", name="Main").get_by_role("link", name="Report").click()
        expect(page.locator("#worst tbody tr").first).to_contain_text("halve the controller gain")
        expect(page.locator("#new")).to_contain_text("FIC102")
        expect(page.locator("#coverage")).to_contain_text("P7 0% No data")
        assert has_no_overflow(page)
        assert page.pdf().count(b"/Type /Page\n") == 1
        page.locator("#fixed").get_by_role("link", name="FIC101").click()
        expect(page.locator("#repairs")).to_contain_text("The repair worked")
        expect(page.locator("#repairs .written")).to_have_text(f"Repacked. {MARKUP}")
        expect(page.locator("#repairs tr", has_text="Valve travel")).to_contain_text("620")
        plot_ids = list_drawn_plots(page, "#history-plots [data-plot]")
        assert plot_ids == ["history", "history-valve_travel_op_per_hour"]
        expect(page.locator("[data-plot=history] .legend")).to_contain_text("Note")
        assert has_no_overflow(page)


def test_a_repair_that_was_just_noted_is_too_early_to_judge(browser, agent):
    with open_page(browser, f"{agent.url}/assets/FIC102?days=400") as page:
        page.locator("#note-text").fill("Retuned the loop")
        click_button(page, "Save note", "Note saved.")
        expect(page.locator("#repairs")).to_contain_text("Too early to tell")


def test_a_machine_keeps_its_plots_after_a_restart(agent):
    assert "Nothing was evaluated in the last 30 days" in agent.request("/assets/P7")[1]
    with Scada(agent.broker.port) as scada:
        scada.publish_all(plant.make_capture_messages("outer", 8, every_s=60, damage=3))
    wait_until(lambda: agent.get_metric("windows_total") == 8)
    wait_until(lambda: 'data-plot="history"' in agent.request("/assets/P7")[1], interval=0.5)
    assert agent.stop() == 0
    text = agent.start().request("/assets/P7")[1]
    for plot_id in ("envelope", "votes", "history", "history-rms"):
        assert f'data-plot="{plot_id}"' in text
    assert agent.request("/report?from=%3Cb%3E")[0] == 400
