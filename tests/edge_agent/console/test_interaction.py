"""Double clicks, slow requests, concurrent tabs and changing alarms, in a real browser."""

import csv
import io
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from edge_agent.core.alarms import Alarm, AlarmChangeSet
from edge_agent.core.faults import BEARING, SENSOR, STICTION
from edge_agent.store.state import StateStore
from edge_agent.user_requests import Note
from tests.support import plant
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.browser import click_button, open_page

LOOP_IDS = ["L1", "L2", "L3", "L4"]
DOUBLE_CLICK_INTERVAL_MS = 250


def make_raised_alarm(asset, fault, diagnosis):
    alarm = Alarm(asset, fault, active=True, acknowledged=False, diagnosis=diagnosis)
    return replace(alarm, event_id=f"{asset}-{fault}", since_s=plant.START_S, action="Inspect it.")


def make_event(alarm, event_type):
    identity = {"id": alarm.event_id, "type": event_type, "ts_ms": plant.START_S * 1000}
    return alarm.describe() | identity


def store_alarms(directory):
    """P7's diagnosis has changed, L4 cleared while shelved, and OLD is not configured."""
    alarms = [make_raised_alarm(asset, STICTION, STICTION) for asset in [*LOOP_IDS, "OLD"]]
    alarms += [make_raised_alarm("L3", SENSOR, "frozen"), make_raised_alarm("P7", BEARING, "outer")]
    events = [make_event(alarm, "raised") for alarm in alarms]
    cleared = replace(alarms[3], active=False, diagnosis="normal", event_id="L4-cleared")
    cleared = replace(cleared, shelved_until_s=4e9)
    events.append(make_event(cleared, "cleared"))
    alarms += [cleared, replace(alarms[-1], diagnosis="inner")]
    store = StateStore(directory)
    store.save_changes(AlarmChangeSet({alarm.key: alarm for alarm in alarms}, events))
    store.add_note(Note(asset="OLD", text="Valve scrapped"), plant.START_S)
    store.database.close()


@pytest.fixture(scope="module")
def agent(program, tmp_path_factory):
    directory = tmp_path_factory.mktemp("interaction")
    store_alarms(directory)
    settings = {
        "loops": [plant.make_loop_config(name) for name in LOOP_IDS],
        "machines": [plant.make_machine_config(name) for name in ("P7", "P8")],
        "stale_after": "1h",
        "state_dir": str(directory),
    }
    with (
        Mosquitto(program("mosquitto"), directory / "broker") as broker,
        AgentProcess(directory, plant.make_settings(broker.url, **settings)) as agent,
    ):
        with Scada(broker.port) as scada:
            scada.publish_all(plant.make_capture_messages("normal", 10, name="P8"))
        agent.url, agent.broker = f"http://127.0.0.1:{agent.port}", broker
        yield agent


def double_click_slowly(page, name):
    """Two separate clicks at one position, between which the page has time to refresh."""
    button = page.get_by_role("button", name=name, exact=True)
    button.hover()  # waits until the button is in view, stationary and not covered
    box = button.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
        page.wait_for_timeout(DOUBLE_CLICK_INTERVAL_MS)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def list_event_types(agent, asset):
    return [event["type"] for event in agent.get(f"/api/events?asset={asset}")]


def test_a_double_click_submits_once(browser, agent):
    with open_page(browser, f"{agent.url}/alarms/L1-stiction") as page:
        double_click_slowly(page, "Acknowledge")
        assert list_event_types(agent, "L1") == ["raised", "acknowledged"]
        double_click_slowly(page, "Shelve")
        assert list_event_types(agent, "L1") == ["raised", "acknowledged", "shelved"]
        double_click_slowly(page, "False alarm")
        wait_until(lambda: agent.get("/api/annotations?asset=L1"))
    assert len(agent.get("/api/annotations?asset=L1")) == 1


def test_relearn_shows_the_learning_progress_at_once(browser, agent):
    with open_page(browser, f"{agent.url}/assets/P8") as page:
        bearing_row = page.locator("#alarms .status-row").first
        expect(bearing_row.locator(".badge")).to_have_text("Healthy")
        page.get_by_label("Why the baseline").fill("New bearing")
        click_button(page, "Relearn baseline", "The baseline is being relearned.")
        assert bearing_row.locator(".badge").inner_text() == "Learning"
        assert "Learning, 0 of 8" in bearing_row.inner_text()


def test_an_alarm_page_has_the_title_of_the_current_diagnosis(browser, agent):
    with open_page(browser, f"{agent.url}/alarms/P7-bearing") as page:
        assert page.locator("#alarm h2").inner_text() == "Bearing damage: inner race"
        assert "inner race" in page.title()
        assert "Raised as “Bearing damage: outer race”" in page.locator("#alarm").inner_text()


def test_an_alarm_that_cleared_while_shelved_keeps_its_title(browser, agent):
    with open_page(browser, agent.url) as page:
        for path in ("/?q=L4", "/assets/L4", "/history?asset=L4"):
            page.goto(agent.url + path)
            text = page.locator("main").inner_text()
            assert "not raised" not in text
            assert "Valve stiction" in text
            assert "Cleared" in text


def test_history_and_its_export_give_the_shelve_duration(browser, agent):
    command = {"command": "shelve", "asset": "L3", "fault": STICTION, "duration": "2h"}
    agent.request("/api/commands", command)
    agent.request("/api/commands", command | {"command": "unshelve"})
    with open_page(browser, f"{agent.url}/history?asset=L3") as page:
        unshelved, shelved = page.locator("#entries tbody tr").all_inner_texts()[:2]
        assert "for 2 h" in shelved
        assert "after " in unshelved
    text = agent.request("/history.csv?asset=L3")[1].removeprefix("\ufeff")
    *_, shelved, unshelved = csv.DictReader(io.StringIO(text))
    assert shelved["shelved_for_s"] == "7200"
    assert shelved["shelved_until"] > shelved["time"]
    assert 0 <= int(unshelved["shelved_for_s"]) < 60


def test_the_shelved_filter_includes_an_asset_with_another_alarm(browser, agent):
    agent.request("/api/commands", {"command": "shelve", "asset": "L3", "fault": SENSOR})
    with open_page(browser, f"{agent.url}/?q=L3") as page:
        for state in ("Shelved", "In alarm"):
            page.locator("#counts a", has_text=state).click()
            expect(page.locator("#counts [aria-current]")).to_contain_text(state)
            assert page.locator("#assets tbody .asset a").all_inner_texts() == ["L3"]


def test_a_refresh_keeps_the_shelve_list_open(browser, agent):
    with open_page(browser, f"{agent.url}/alarms/L2-stiction") as page:
        page.get_by_label("How long to shelve").click()
        expect(page.locator("select:open")).to_have_count(1)
        agent.request("/api/commands", {"command": "acknowledge", "asset": "L2"})
        page.evaluate("() => refresh()")
        expect(page.get_by_role("button", name="Acknowledge")).to_have_count(0)
        assert page.locator("select:open").count() == 1


def test_a_slow_save_shows_progress_and_keeps_later_input(browser, agent):
    with open_page(browser, f"{agent.url}/assets/L2") as page:
        pending_routes, text = [], page.get_by_label("What did you find")
        page.route("**/api/annotations", lambda route: pending_routes.append(route))
        text.fill("First note.")
        page.get_by_role("button", name="Save note").click()
        text.press("End")
        text.press_sequentially(" Second")
        assert page.get_by_role("status").inner_text() == "Saving…"
        pending_routes[0].continue_()
        expect(page.locator("#notes .written")).to_have_text(["First note."])
        assert text.input_value() == "Second"


def test_the_name_is_shared_between_tabs_and_enter_in_it_saves_nothing(browser, agent):
    with open_page(browser, f"{agent.url}/assets/L4") as page:
        other_page = page.context.new_page()
        other_page.goto(f"{agent.url}/assets/L4")
        other_page.get_by_label("What did you find").fill("Incomplete dra")
        other_page.get_by_label("Your name").fill("Night shift")
        other_page.get_by_label("Your name").press("Enter")
        page.bring_to_front()
        page.get_by_label("What did you find").fill("Complete")
        click_button(page, "Save note", "Note saved.")
    notes = agent.get("/api/annotations?asset=L4")
    assert [(note["text"], note["author"]) for note in notes] == [("Complete", "Night shift")]


def test_search_keeps_the_focus_after_enter(browser, agent):
    with open_page(browser, agent.url) as page:
        page.get_by_label("Search assets").fill("L")
        page.keyboard.press("Enter")
        page.wait_for_url("**/?q=L*")
        page.keyboard.type("2")
        assert page.get_by_label("Search assets").input_value() == "L2"


def test_a_long_note_can_be_expanded_in_history(browser, agent):
    agent.request("/api/annotations", {"asset": "P7", "text": "Inspected. " * 100 + "Conclusion"})
    with open_page(browser, f"{agent.url}/history?asset=P7") as page:
        assert "Conclusion" not in page.locator("#entries").inner_text()
        page.get_by_text("Show the whole note").click()
        agent.request("/api/annotations", {"asset": "P7", "text": "A later note"})
        page.evaluate("() => refresh()")
        assert "Conclusion" in page.locator("#entries").inner_text()


def test_a_removed_asset_shows_its_notes_and_events(browser, agent):
    with open_page(browser, f"{agent.url}/history?asset=OLD") as page:
        with page.expect_navigation() as navigation:
            page.get_by_role("link", name="OLD").first.click()
        assert navigation.value.status == 200
        for text in ("does not monitor OLD", "Valve scrapped", "Valve stiction"):
            expect(page.locator("main")).to_contain_text(text)


def test_gateways_are_unknown_while_the_broker_is_down(browser, agent):
    """Stops the broker, so it is the module's last test."""
    with open_page(browser, f"{agent.url}/system") as page:
        badge = page.locator("#links .status-row", has_text="Gateway").first.locator(".badge")
        expect(badge).to_have_text("Up")
        agent.broker.kill()
        wait_until(lambda: not agent.get_metric("broker_connected"))
        page.reload()
        assert badge.inner_text() == "Unknown"
