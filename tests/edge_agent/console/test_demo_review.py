"""A first review of the demo: from the ranking to a cause, its history and the report."""

import json
import subprocess
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.support.agent import PLANTWATCH
from tests.support.broker import find_free_port, is_listening, wait_until
from tests.support.browser import PHONE, has_no_overflow, list_drawn_plots, open_page

SOURCE_TIMEOUT_S = 200


@pytest.fixture(scope="module")
def demo_url():
    """The address of a demo that has found FIC101 to be the source of a shared cycle."""
    port = find_free_port()
    url = f"http://127.0.0.1:{port}"

    def has_found_source():
        with urllib.request.urlopen(f"{url}/api/assets") as response:
            rows = {row["id"]: row for row in json.load(response)}
        explanation = rows["LIC204"]["reason_code"], rows["LIC204"]["root_cause"]
        return explanation == ("disturbed", "FIC101") and rows["FIC101"]["state"] == "alarm"

    with subprocess.Popen([*PLANTWATCH, "demo", "--http", f"127.0.0.1:{port}"]) as demo:
        try:
            wait_until(lambda: is_listening(port) and has_found_source(), SOURCE_TIMEOUT_S, 0.5)
            yield url
        finally:
            demo.terminate()


def test_the_ranking_leads_to_a_cause_its_history_and_the_report(browser, demo_url):
    with open_page(browser, demo_url) as page:
        page.get_by_label("Area").select_option("Reaction")
        expect(page.locator("#assets")).not_to_contain_text("Drying")
        disturbed_row = page.locator("#assets tbody tr", has_text="Separator level")
        expect(disturbed_row).to_contain_text("Fix FIC101 first")
        expect(disturbed_row.get_by_role("img", name="Daily impact")).to_be_visible()
        disturbed_row.get_by_role("link", name="In group").click()

        expect(page.get_by_text("Likeliest source: FIC101")).to_be_visible()
        assert list_drawn_plots(page) == ["group-errors", "group-spectra"]
        page.get_by_role("link", name="FIC101").click()

        expect(page.locator("#alarms")).to_contain_text("Retuning will not cure stiction")
        page.get_by_role("link", name="Its history").click()
        assert list_drawn_plots(page, "#history-plots [data-plot]")[0] == "history"
        expect(page.locator("[data-plot=history]")).to_be_in_viewport()

        page.get_by_role("navigation", name="Main").get_by_role("link", name="Report").click()
        source_row = page.locator("#worst tbody tr", has_text="Reactor feed flow")
        expect(source_row).to_contain_text("Valve stiction")
        page.locator("#fixed").get_by_role("link", name="P8").click()
        expect(page.locator("#repairs")).to_contain_text("The repair worked")


def test_the_pages_fit_a_phone_and_search_finds_a_repair_note(browser, demo_url):
    with open_page(browser, demo_url, PHONE) as page:
        assert has_no_overflow(page)
        page.get_by_label("Search assets").fill("spalled")
        expect(page.locator("#assets tbody .asset b")).to_have_text(["P8"])
        for path in ("/groups/FIC101", "/report", "/history", "/system"):
            page.goto(demo_url + path)
            assert has_no_overflow(page), path
