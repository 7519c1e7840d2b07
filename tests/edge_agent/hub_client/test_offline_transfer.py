"""Archive export and import through the commands, for a site with no connection to its hub."""

import json
import shutil
import zipfile

import pytest
import yaml
from click.testing import CliRunner

from edge_agent.cases.hub_cases import HubCases
from edge_agent.commands import main
from edge_agent.config.agent import load_config
from edge_agent.hub_client.response import HubModels
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.user_requests import Note
from tests.support.cases import HUB_CASES, populate_hub_cases
from tests.support.hub import HubProcess, make_loop_recording, register_starter_copy
from tests.support.plant import make_settings, simulate_record
from trainer.hub.case_indexing import index_cases


class OfflineSite:
    def __init__(self, directory):
        self.directory = directory
        self.hub = HubProcess(directory / "hub")  # never started
        self.config = directory / "agent.yaml"
        hub_settings = {"public_key_file": self.hub.enrol_agent()["public_key_file"]}
        self.config.write_text(yaml.safe_dump(make_settings(hub=hub_settings)))
        config = load_config(self.config)
        self.storage = AsyncStorage(
            config.state_dir, config.history
        )  # locked, as by a running agent
        self.models = HubModels(config.state_dir)

    def add_note_and_recording(self, number):
        self.storage.state.add_note(Note(asset="FIC101", text=f"note {number}"), 0)
        self.storage.history.add_recordings(
            [make_loop_recording(simulate_record("normal"), number, number + 300)]
        )

    def run_archive_command(self, action, name):
        arguments = ["archive", action, str(self.directory / name), "--config", str(self.config)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def transfer_to_hub(self):
        self.run_archive_command("export", "out.zip")
        return self.hub.run_command("import", self.directory / "out.zip").output

    def export_response(self, name="back.zip", agent="edge-1"):
        assert self.hub.run_command("export", agent, self.directory / name).exit_code == 0


@pytest.fixture
def site(tmp_path):
    site = OfflineSite(tmp_path)
    yield site
    site.storage.close()


def test_items_are_exported_until_acknowledged_and_stored_once(site):
    site.add_note_and_recording(1)
    assert "1 notes and 1 recordings" in site.transfer_to_hub()
    site.add_note_and_recording(2)
    assert "2 notes and 2 recordings" in site.transfer_to_hub()
    site.export_response()
    site.add_note_and_recording(3)
    assert site.run_archive_command("import", "back.zip").exit_code == 0
    assert "1 notes and 1 recordings" in site.transfer_to_hub()
    with site.hub.open_store() as store:
        assert [stored.note.text for stored in store.note_store.load_notes()] == [
            "note 1",
            "note 2",
            "note 3",
        ]
        assert len(store.recordings.list_metadata()) == 3


def test_older_response_cannot_undo_a_rollback(site):
    with site.hub.open_store() as store:
        store.models.promote(register_starter_copy(store))
    site.export_response("old.zip")
    site.run_archive_command("import", "old.zip")
    assert site.models.bundle_store.list_valid_digests() == [
        site.models.load_assignment().models["loop"].live
    ]
    site.hub.run_command("rollback", "loop")
    site.export_response()
    site.run_archive_command("import", "back.zip")
    assert "already has a newer response" in site.run_archive_command("import", "old.zip").output
    assert site.models.load_assignment().models["loop"].live is None
    assert site.models.bundle_store.list_valid_digests() == []


@pytest.mark.parametrize(
    ("member", "expected_error"),
    [
        ("reply.json", "signature does not match"),
        ("signature", "signature does not match"),
        ("manifest.json", "does not match its signed digest"),
        ("classifier.onnx", "does not match its signed digest"),
    ],
)
def test_tampered_response_changes_nothing(site, member, expected_error):
    site.add_note_and_recording(1)
    site.transfer_to_hub()
    with site.hub.open_store() as store:
        store.models.promote(register_starter_copy(store))
    site.export_response()
    with (
        zipfile.ZipFile(site.directory / "back.zip") as original,
        zipfile.ZipFile(site.directory / "altered.zip", "w") as altered,
    ):
        for name in original.namelist():
            altered.writestr(name, original.read(name) + b" " * name.endswith(member))
    result = site.run_archive_command("import", "altered.zip")
    assert (result.exit_code, expected_error in result.output) == (1, True)
    assert (site.models.load_assignment(), site.models.bundle_store.list_valid_digests()) == (
        None,
        [],
    )
    assert site.storage.state.count_unsent_notes() == 1


def test_response_from_another_hub_or_for_another_agent_is_rejected(site):
    site.hub.enrol_agent("edge-2")
    site.export_response(agent="edge-2")
    assert "for agent 'edge-2'" in site.run_archive_command("import", "back.zip").output
    site.hub = HubProcess(site.directory / "other")
    site.hub.enrol_agent()
    site.export_response()
    assert "signature does not match" in site.run_archive_command("import", "back.zip").output


def test_invalid_import_reports_its_cause(site):
    site.run_archive_command("export", "out.zip")
    assert "plantwatch-trainer hub export" in site.run_archive_command("import", "out.zip").output
    assert "No such file" in site.run_archive_command("import", "missing.zip").output
    assert "not a Plantwatch archive" in site.hub.run_command("import", site.config).output
    site.hub.run_command("token", "edge-1", "--revoke")
    assert "no agent 'edge-1'" in site.transfer_to_hub()


def complete_transfer(site):
    output = site.transfer_to_hub()
    site.export_response()
    assert site.run_archive_command("import", "back.zip").exit_code == 0
    return output


def test_a_hub_restored_from_a_backup_receives_the_lost_items_again(site):
    backup = site.directory / "backup"
    with site.hub.open_store() as store:
        state_dir = store.config.state_dir
    site.add_note_and_recording(1)
    complete_transfer(site)
    shutil.copytree(state_dir, backup)
    site.add_note_and_recording(2)
    complete_transfer(site)
    assert "0 notes and 0 recordings" in complete_transfer(site)

    shutil.rmtree(state_dir)
    shutil.copytree(backup, state_dir)
    complete_transfer(site)
    assert "2 notes and 2 recordings" in complete_transfer(site)
    assert "0 notes and 0 recordings" in complete_transfer(site)
    with site.hub.open_store() as store:
        assert len(store.note_store.load_notes()) == len(store.recordings.list_metadata()) == 2


def import_modified_export(site, modify):
    site.run_archive_command("export", "out.zip")
    with zipfile.ZipFile(site.directory / "out.zip") as original:
        members = {name: original.read(name) for name in original.namelist()}
    modify(members)
    with zipfile.ZipFile(site.directory / "modified.zip", "w") as modified:
        for name, content in members.items():
            modified.writestr(name, content)
    return site.hub.run_command("import", site.directory / "modified.zip")


def remove_signature(members):
    request = json.loads(members["parcel.json"])
    del request["public_key"], members["signature"]
    members["parcel.json"] = json.dumps(request)


@pytest.mark.parametrize(
    ("member", "old", "new"),
    [("parcel.json", b"note 1", b"note 9"), ("recordings/1", b"FIC101", b"FIC999")],
)
def test_the_hub_refuses_a_modified_export(site, member, old, new):
    site.add_note_and_recording(1)
    result = import_modified_export(
        site, lambda members: members.update({member: members[member].replace(old, new)})
    )
    assert "was modified" in result.output
    with site.hub.open_store() as store:
        assert (store.note_store.load_notes(), store.recordings.list_metadata()) == ([], [])


def test_a_pinned_key_is_required_until_the_agent_is_enrolled_again(site):
    assert "not signed" in import_modified_export(site, remove_signature).output
    assert "signed with key" in site.transfer_to_hub()
    assert import_modified_export(site, remove_signature).exit_code == 1
    (site.storage.directory / "signing.key").unlink()
    assert "enrol it again" in site.transfer_to_hub()
    site.hub.enrol_agent()
    assert "Imported" in site.transfer_to_hub()


def test_an_imported_response_stores_the_hubs_cases(site):
    with site.hub.open_store() as store:
        populate_hub_cases(store)
        index_cases(store)
    site.export_response()
    assert site.run_archive_command("import", "back.zip").exit_code == 0
    assert len(HubCases(site.storage.directory).load_cases()) == len(HUB_CASES)
