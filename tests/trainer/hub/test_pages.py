"""Browser tests of the pages of a hub process."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    MARKUP,
    PHONE,
    click_button,
    has_no_overflow,
    list_drawn_plots,
    open_chromium,
    open_page,
)
from tests.support.hub import HubProcess, populate_store


@pytest.fixture(scope="module")
def browser(program):
    with open_chromium(program("chromium")) as browser:
        yield browser


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    hub = HubProcess(tmp_path_factory.mktemp("pages"), {"retrain_every": None})
    with hub.open_store() as store:
        populate_store(store)
    with hub:
        hub.url = f"http://127.0.0.1:{hub.port}"
        yield hub


def get_clusters(hub):
    return {
        cluster["name"]: (cluster["group"], cluster["size"])
        for cluster in hub.get("/api/notes")["clusters"]
    }


def test_clusters_are_renamed_merged_and_reassigned(browser, hub):
    with open_page(browser, hub.url) as page:
        assert list_drawn_plots(page) == ["map"]
        point = page.locator(".scatterlayer .point").first.bounding_box()
        page.mouse.click(point["x"] + point["width"] / 2, point["y"] + point["height"] / 2)
        expect(page.locator("#listed")).to_contain_text("bearing notes")
        page.get_by_label("Cluster name").fill(MARKUP)
        click_button(page, "Save cluster", "Cluster saved.")
        expect(page.locator("#listed")).to_contain_text(MARKUP)
        expect(page.locator(".annotation-text")).to_contain_text("</script><img")
        assert get_clusters(hub)[MARKUP] == ("bearing", 3)

        page.get_by_label("Choose sensor notes").check()
        page.get_by_label("Choose no_fault notes").check()
        page.get_by_label("Name after merging").fill("Instruments")
        click_button(page, "Merge chosen clusters", "Merged.")
        assert get_clusters(hub)["Instruments"] == ("sensor", 3)

        page.get_by_role("link", name="valve notes").click()
        expect(page.get_by_text("<b>Sticky</b> again, =SUM(A1)", exact=True)).to_be_visible()
        page.get_by_label("Choose note 7").check()
        page.get_by_label("Move to cluster").select_option(label="To Instruments")
        page.get_by_label("Group", exact=True).select_option("sensor")
        click_button(page, "Reassign chosen notes", "Reassigned.")
        assert get_clusters(hub)["Instruments"] == ("sensor", 4)
        groups = [note["group"] for note in hub.get("/api/notes")["notes"]]
        assert groups[3:7] == ["sensor", "sensor", "valve", "sensor"]
        page.get_by_label("Undo correction 3").click()
        expect(page.locator("#toast")).to_have_text("Undone.")
        assert get_clusters(hub)["Instruments"] == ("sensor", 3)


def test_notes_are_imported_sorted_and_listed_by_group_on_a_phone(browser, hub):
    rows = "Datum;Tag;Text\n31.01.2020;P-7a;Oldest note\n31.01.2099;P-7a;Newest note\n"
    upload = {"name": "orders.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    with open_page(browser, hub.url, PHONE) as page:
        page.get_by_text("Import work orders").click()
        page.get_by_label("File").set_input_files(upload)
        page.get_by_label("Asset column").fill("Tag")
        page.get_by_label("Date column").fill("Datum")
        page.get_by_role("button", name="Import").click()
        expect(page.locator("#toast")).to_contain_text("Of 2 notes, 2 are new")
        first_row = page.locator("#notes tbody tr").first
        expect(first_row).to_contain_text("Newest note")
        expect(first_row).to_contain_text("P-7a")
        page.get_by_label("Sort order").select_option("oldest")
        expect(first_row).to_contain_text("Oldest note")
        page.get_by_label("List one group").select_option("bearing")
        expect(page.locator("#notes tbody tr")).to_have_count(3)
        assert has_no_overflow(page)


def test_candidate_is_promoted_and_rolled_back_on_a_phone(browser, hub):
    before = hub.get("/api/models")["loop"]
    with open_page(browser, f"{hub.url}/models", PHONE) as page:
        page.get_by_text("Better on later recordings").first.click()
        expect(page.get_by_role("row", name="FIC101").first).to_contain_text("90%")
        assert has_no_overflow(page)
        click_button(page, "Promote", "Promoted.")
        expect(page.locator("#loop h3").first).to_contain_text(before["candidate"]["id"])
        click_button(page, "Roll back", "Rolled back.")
        expect(page.locator("#loop h3").first).to_contain_text(before["current"]["id"])
        page.get_by_role("link", name="Agents").click()
        expect(page.get_by_role("row", name="edge-1")).to_contain_text("Never")
    assert hub.get("/api/models")["loop"]["history"][0]["state"] == "rolled_back"
