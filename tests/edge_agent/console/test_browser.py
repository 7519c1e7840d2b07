"""The console of a real agent, in a real browser."""

import csv
import io
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import plant
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.browser import (
    FORMULA,
    MARKUP,
    PHONE,
    click_button,
    has_no_overflow,
    list_drawn_plots,
    open_page,
)

SPECIAL_CHARACTER_ID = """<b>"A&B" {50%}?"""


@pytest.fixture(scope="module")
def agent(program, tmp_path_factory):
    """FIC101 has stiction, P7 a bearing fault, P8 is learning, and the last loop has no data."""
    directory = tmp_path_factory.mktemp("console")
    no_data_loop = plant.make_loop_config("X") | {"id": SPECIAL_CHARACTER_ID, "description": MARKUP}
    no_data_loop["area"] = FORMULA
    assets = {
        "loops": [plant.make_loop_config(area="PM1"), no_data_loop],
        "machines": [
            plant.make_machine_config(area="PM1"),
            plant.make_machine_config("P8", orders=None),
        ],
        "stale_after": "1h",
    }
    with (
        Mosquitto(program("mosquitto"), directory / "broker") as broker,
        AgentProcess(directory, plant.make_settings(broker.url, **assets)) as agent,
        Scada(broker.port) as scada,
    ):
        scada.publish_all(plant.make_loop_messages("stiction", 900))
        scada.publish_all(plant.make_capture_messages("outer", 6, damage=3))
        scada.publish_all(plant.make_capture_messages("normal", 2, name="P8"))
        scada.publish("plant/tags/<i>stray", "1")
        wait_until(lambda: agent.get_metric("alarm_active") == 2)
        wait_until(lambda: "learning" in agent.get("/api/assets/P8")["alarms"]["bearing"]["reason"])
        agent.url = f"http://127.0.0.1:{agent.port}"
        agent.scada = scada
        yield agent


def test_an_alarm_links_to_its_evidence_and_accepts_commands_and_notes(browser, agent):
    with open_page(browser, agent.url, timezone_id="Asia/Tokyo") as page:
        expect(page.locator("#assets .badge").nth(2)).to_have_text("Unknown")
        expect(page.locator("#assets .badge").nth(3)).to_have_text("Learning")
        page.get_by_role("link", name="Valve stiction").click()
        expect(page.get_by_text("Retuning will not cure stiction")).to_be_visible()
        expect(page.get_by_text("Apparent stiction")).to_be_visible()
        assert list_drawn_plots(page)[:2] == ["trend", "pv-op"]
        # The data begins at 14:13 UTC. Text and plots use the browser's time zone, and name it.
        expect(page.locator("#events time")).to_have_text(re.compile(r"2026-09-21 23:.* GMT\+9"))
        expect(page.locator("[data-plot=trend] g.xtick").first).to_contain_text("23:")
        expect(page.locator("[data-plot=trend] .xtitle")).to_have_text("Time (GMT+9)")

        page.get_by_label("Your name").fill("Ana")
        page.get_by_label("What did you find").fill("Packing too tight")
        click_button(page, "Acknowledge", "Acknowledged.")
        expect(page.get_by_role("button", name="Acknowledge")).to_have_count(0)
        click_button(page, "Confirm", "Recorded as confirmed.")
        expect(page.locator("#notes")).to_contain_text("Packing too tight")
        expect(page.get_by_label("What did you find")).to_be_empty()
        page.get_by_label("How long to shelve").select_option("3600")
        click_button(page, "Shelve", "Shelved.")
        expect(page.locator("#alarm")).to_contain_text("Shelved until")
        click_button(page, "Unshelve", "Unshelved.")
        click_button(page, "Save note", "Not done: a note needs text or a verdict")

    raised, *actions = agent.get("/api/events?asset=FIC101")
    action_log = [(event["type"], event["by"]) for event in actions]
    assert action_log == [("acknowledged", "Ana"), ("shelved", "Ana"), ("unshelved", "Ana")]
    assert actions[1]["shelved_until_ms"] - actions[1]["ts_ms"] == pytest.approx(3.6e6, abs=1)
    (note,) = agent.get("/api/annotations?asset=FIC101")
    assert (note["author"], note["verdict"], note["event_id"]) == ("Ana", "confirmed", raised["id"])
    assert "Packing too tight" in agent.request("/assets/FIC101")[1]


def test_a_machine_shows_its_evidence_and_relearns_on_a_phone(browser, agent):
    with open_page(browser, agent.url, PHONE) as page:
        assert has_no_overflow(page)
        page.get_by_role("link", name="Bearing damage: outer race").click()
        expect(page.get_by_text(re.compile(r"BPFO [\d.]+ Hz \(diagnosed\)"))).to_be_visible()
        assert has_no_overflow(page)
        page.get_by_role("link", name="Live signals").click()
        expect(page.locator("#history-range")).to_contain_text("reach back to 2026-09-2")
        # The waterfall needs two stored captures.
        assert [
            plot for plot in list_drawn_plots(page, "#plots [data-plot]") if plot != "waterfall"
        ] == [
            "envelope",
            "velocity",
            "waveform",
            "close-up",
            "spectrum",
            "levels",
            "votes",
        ]
        assert has_no_overflow(page)
        page.get_by_label("Why the baseline").fill("New bearing")
        click_button(page, "Relearn baseline", "The baseline is being relearned.")
        expect(page.locator("#events")).to_contain_text("New bearing")
    assert agent.get("/api/events?asset=P7")[-1]["type"] == "relearned"


def test_search_by_keyboard_and_untrusted_text_is_escaped(browser, agent):
    with open_page(browser, agent.url) as page:
        page.keyboard.press("/")
        page.keyboard.type("a&b")
        expect(page.locator("#assets tbody tr")).to_have_count(1)
        expect(page.locator("#assets")).to_contain_text(MARKUP)
        page.get_by_role("link", name=SPECIAL_CHARACTER_ID).press("Enter")
        expect(page.get_by_text("No signals have arrived yet")).to_be_visible()
        page.get_by_label("Your name").fill(FORMULA)
        page.get_by_label("What did you find").fill(MARKUP)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#notes .written")).to_have_text(MARKUP)

        # Another client's note appears without a reload, and unsent input is preserved.
        page.get_by_label("What did you find").fill("unsent draft")
        agent.request("/api/annotations", {"asset": SPECIAL_CHARACTER_ID, "text": FORMULA})
        expect(page.locator("#notes .written")).to_have_text([FORMULA, MARKUP])
        expect(page.get_by_label("What did you find")).to_have_value("unsent draft")

        page.get_by_role("link", name="All history").click()
        expect(page.locator("#entries .written")).to_have_text([FORMULA, MARKUP])
        with page.expect_download() as download:
            page.get_by_role("link", name="Export CSV").click()
        text = Path(download.value.path()).read_text(encoding="utf-8-sig")
        cells = [(row["by"], row["comment"]) for row in csv.DictReader(io.StringIO(text))]
        assert cells == [(f"'{FORMULA}", MARKUP), ("", f"'{FORMULA}")]

        page.get_by_role("link", name="System").click()
        expect(page.locator("#unmapped")).to_contain_text("plant/tags/<i>stray")
        expect(page.locator("#tag-problems")).to_contain_text("plant/loops/X/pv")


def test_the_ranking_is_sorted_filtered_and_exported(browser, agent):
    agent.request("/api/annotations", {"asset": "P8", "text": "Kupplung GEPRÜFT, no play"})
    with open_page(browser, agent.url) as page:
        ids = page.locator("#assets tbody .asset b")
        expect(ids).to_have_count(4)
        page.get_by_role("link", name="Asset", exact=True).click()
        expect(ids).to_have_text([SPECIAL_CHARACTER_ID, "FIC101", "P7", "P8"])
        page.get_by_role("link", name=re.compile("^Asset")).click()
        expect(ids).to_have_text(["P8", "P7", "FIC101", SPECIAL_CHARACTER_ID])
        page.get_by_label("Search assets").fill("geprüft")
        expect(ids).to_have_text(["P8"])
        expect(page.locator("#assets")).to_contain_text("Note: “Kupplung GEPRÜFT, no play”")
        page.get_by_label("Search assets").fill("")
        page.get_by_label("Area").select_option("PM1")
        expect(ids).to_have_text(["P7", "FIC101"])
        with page.expect_download() as download:
            page.get_by_role("link", name="Export CSV").click()
        text = Path(download.value.path()).read_text(encoding="utf-8-sig")
    columns = ("id", "area", "state", "impact", "title", "action")
    assert [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(text))] == [
        [str(row[name]) for name in columns] for row in agent.get("/api/assets?area=PM1&sort=-id")
    ]
    impacts = [row["impact"] for row in agent.get("/api/assets")]
    assert impacts == sorted(impacts, reverse=True)
    assert impacts[1] > impacts[2] == 0
    rows = csv.DictReader(io.StringIO(agent.request("/assets.csv")[1]))
    assert f"'{FORMULA}" in [row["area"] for row in rows]


def test_a_plot_updates_unless_it_is_zoomed(browser, agent):
    with open_page(browser, f"{agent.url}/assets/FIC101") as page:
        list_drawn_plots(page)
        zoomed, unzoomed = (page.locator(f"[data-plot={name}]") for name in ("trend", "long-trend"))
        before = zoomed.locator("script").text_content()
        box = zoomed.locator(".nsewdrag").first.bounding_box()
        page.mouse.move(box["x"] + 100, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 300, box["y"] + 50, steps=2)
        page.mouse.up()
        expect(zoomed).to_contain_class("zoomed")
        agent.scada.publish_all(plant.make_loop_messages("stiction", 300, first=900))
        expect(unzoomed.get_by_role("heading")).to_have_text("Trend over 20 min")
        assert zoomed.locator("script").text_content() == before
        zoomed.get_by_label("Autoscale").dispatch_event("click")
        expect(zoomed).not_to_contain_class("zoomed")


def test_a_page_shows_an_alert_while_the_server_is_unreachable(browser, agent):
    with open_page(browser, agent.url) as page:
        page.context.set_offline(True)
        page.get_by_label("Kind of asset").select_option("loop")
        expect(page.get_by_role("alert")).to_contain_text("out of date")
        page.context.set_offline(False)
        expect(page.locator("#assets tbody tr")).to_have_count(2)
        expect(page.get_by_role("alert")).to_be_hidden()
