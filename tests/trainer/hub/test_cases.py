"""The hub's cases: what it sends to agents, and the phrase search."""

import io
import zipfile
from dataclasses import replace

import pytest

from edge_agent.cases.hub_cases import HubCases
from edge_agent.hub_protocol.archive import RESPONSE_MEMBER, Archive, ArchiveError, parse_message
from edge_agent.hub_protocol.cases import CASES_MEMBER
from edge_agent.hub_protocol.messages import Acknowledgement, SyncResponse
from tests.support.cases import populate_hub_cases
from tests.support.hub import HubProcess
from trainer.hub.case_indexing import index_cases
from trainer.hub.exchange import write_sync_response
from trainer.hub.signing import load_signing_key


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    hub = HubProcess(tmp_path_factory.mktemp("hub"))
    with hub.open_store() as store:
        populate_hub_cases(store)
        index_cases(store)
    with hub:
        yield hub


@pytest.fixture
def store(hub):
    with hub.open_store() as store:
        yield store


def write_response(store, agent, cached_cases_digest=""):
    """Return the response's file and its `cases_digest`."""
    file, key = io.BytesIO(), load_signing_key(store.config)
    write_sync_response(store, key, file, agent, Acknowledgement(), (), cached_cases_digest)
    text = Archive(file).read(RESPONSE_MEMBER)
    return file, parse_message(SyncResponse, text, RESPONSE_MEMBER).cases_digest


def sync_cases(store, agent, directory):
    hub_cases = HubCases(directory)
    file, digest = write_response(store, agent, hub_cases.compute_digest())
    hub_cases.install_cases(Archive(file), digest)
    return hub_cases.load_cases()


def test_an_agent_receives_its_own_cases_with_their_assets(store, tmp_path):
    fixed_by_asset = {case.asset: case.fixed for case in sync_cases(store, "edge-2", tmp_path)}
    assert fixed_by_asset.keys() == {"FV11", "FV12", "FV13"}
    assert fixed_by_asset["FV11"] == "Packung erneuert"


def test_another_agent_receives_no_asset_author_agent_or_address(store, tmp_path):
    cases = sync_cases(store, "edge-1", tmp_path)
    assert "[…] valve sticks, says […] ([…])" in [case.found for case in cases]
    response = write_response(store, "edge-1")[0].getvalue().lower()
    assert not [name for name in (b"fv1", b"byron", b"example.org", b"edge-2") if name in response]


def test_share_cases_false_withdraws_the_cases_of_other_agents(store, tmp_path):
    assert sync_cases(store, "edge-1", tmp_path)
    private = replace(store, config=store.config.model_copy(update={"share_cases": False}))
    assert sync_cases(private, "edge-1", tmp_path) == []
    assert len(sync_cases(private, "edge-2", tmp_path)) == 3


def test_cases_are_omitted_if_the_agent_has_them_or_does_not_use_them(store):
    _, digest = write_response(store, "edge-1")
    for cached_digest in (digest, None):
        file, signed_digest = write_response(store, "edge-1", cached_digest)
        assert CASES_MEMBER not in zipfile.ZipFile(file).namelist()
        assert signed_digest == cached_digest


def test_modified_cases_are_refused(store, tmp_path):
    file, digest = write_response(store, "edge-1")
    modified = io.BytesIO()
    with zipfile.ZipFile(modified, "w") as archive:
        archive.writestr(CASES_MEMBER, Archive(file).read(CASES_MEMBER).replace(b"valve", b"motor"))
    with pytest.raises(ArchiveError, match="does not match"):
        HubCases(tmp_path).install_cases(Archive(modified), digest)
    assert HubCases(tmp_path).load_cases() == []


@pytest.mark.parametrize(
    ("phrase", "expected_assets"),
    [
        ("sticking+valve", {"FV11": True, "FV12": True, "FV20": False}),
        ("Ventil+klemmt", {"FV11": True, "FV12": True, "FV20": False}),
        ("noisy", {"FV13": True, "FV21": False}),
        ("pizza", {}),
    ],
)
def test_a_phrase_finds_annotated_and_unannotated_recordings(hub, phrase, expected_assets):
    recordings = hub.get(f"/api/search?q={phrase}")["recordings"]
    assert {item["asset"]: bool(item["case"]) for item in recordings} == expected_assets


def test_the_search_page_escapes_text_and_links_to_plots(hub):
    page = hub.request("/search?q=sticky+%3Cscript%3E")[1]
    assert "Sticky valve &lt;b&gt;again" in page
    assert "sticky &lt;script&gt;" in page
    path = f"/recordings/{hub.get('/api/search?q=sticky')['recordings'][0]['number']}"
    assert path in page
    assert "data-plot=" in hub.request(path)[1]


@pytest.mark.parametrize(
    ("path", "expected_status"),
    [
        ("/search", 200),
        ("/search?q=%00%3F", 200),
        ("/api/search", 400),
        (f"/api/search?q={'x' * 201}", 400),
        ("/recordings/999", 404),
    ],
)
def test_invalid_requests_get_a_clear_status(hub, path, expected_status):
    assert hub.request(path)[0] == expected_status
