"""`plantwatch archive`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge_agent import __version__
from edge_agent.cli.options import agent_option, config_option
from edge_agent.core.errors import PlantwatchError

if TYPE_CHECKING:
    from edge_agent.config.agent import AgentConfig
    from edge_agent.hub_client.upload import UploadQueue


@click.group("archive")
def command() -> None:
    """Transfer notes, recordings and models as files, for sites with no connection to a hub."""


@command.command("export")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@config_option
@agent_option
def export_archive(out: Path, path: Path, agent: str | None) -> None:
    """Write all unacknowledged notes and recordings to OUT. The agent may be running."""
    from edge_agent.config.agent import load_config
    from edge_agent.hub_protocol.archive import MAX_FILE_BYTES
    from edge_agent.hub_protocol.keys import KEY_ID_LENGTH, ensure_private_key, load_private_key
    from edge_agent.hub_protocol.messages import AgentStatusReport
    from edge_agent.store.atomic_write import open_atomic

    config = load_config(path).select_shard(agent)
    with _open_upload_queue(config) as upload_queue, open_atomic(out) as file:
        key = load_private_key(ensure_private_key(config.state_dir))
        pending_count = sum(upload_queue.count_pending())
        sync_request = upload_queue.write_request(
            file, AgentStatusReport(version=__version__), [], MAX_FILE_BYTES * 3 // 4, key
        )
    note_count, recording_count = len(sync_request.notes), len(sync_request.recordings)
    click.echo(f"Wrote {note_count:,} notes and {recording_count:,} recordings to {out}.")
    click.echo(f"It is signed with key {str(sync_request.public_key)[:KEY_ID_LENGTH]}.")
    if (remaining_count := pending_count - note_count - recording_count) > 0:
        click.echo(
            f"{remaining_count:,} items remain: export again after importing the hub's response."
        )


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@config_option
@agent_option
def import_archive(file: Path, path: Path, agent: str | None) -> None:
    """Import the hub's acknowledgement, models and cases from FILE.

    A running agent loads the models within seconds.
    """
    from edge_agent.cases.hub_cases import HubCases
    from edge_agent.config.agent import load_config
    from edge_agent.hub_client.response import HubModels, read_verified_response
    from edge_agent.hub_protocol.archive import ArchiveError, open_archive

    config = load_config(path).select_shard(agent)
    if config.hub is None:
        raise PlantwatchError(
            f"{path} has no key to verify the archive: add hub: {{public_key_file: F}}"
        )
    models, stored_assignment = HubModels(config.state_dir), None
    with _open_upload_queue(config) as upload_queue, open_archive(file) as archive:
        sync_response = read_verified_response(archive, config.hub.public_key_file, config.agent)
        with suppress(ArchiveError):  # the import replaces a corrupt stored assignment
            stored_assignment = models.load_assignment()
        if stored_assignment and sync_response.assignment.issued_s < stored_assignment.issued_s:
            raise ArchiveError("the agent already has a newer response: export another at the hub")
        models.install_assignment(archive, sync_response.assignment)
        upload_queue.apply_acknowledgement(sync_response.acknowledgement)
        HubCases(config.state_dir).install_cases(archive, sync_response.cases_digest)
    acknowledgement = sync_response.acknowledgement
    click.echo(
        f"The hub has {len(acknowledgement.notes):,} notes "
        f"and {len(acknowledgement.recordings):,} recordings."
    )
    if acknowledgement.resend_all:
        click.echo("The hub has lost earlier uploads, so the next export contains them again.")
    for kind, selection in sync_response.assignment.models.items():
        shadow = f", with {selection.shadow[:8]} in shadow" if selection.shadow else ""
        click.echo(
            f"{kind} model: {selection.live[:8] if selection.live else 'the starter'}{shadow}"
        )


@contextmanager
def _open_upload_queue(config: "AgentConfig") -> Iterator["UploadQueue"]:
    """Open the agent's stores. SQLite's locking makes this safe while the agent is running."""
    import sqlite3

    from edge_agent.hub_client.upload import UploadQueue
    from edge_agent.store.atomic_write import require_owner
    from edge_agent.store.history import HistoryStore
    from edge_agent.store.state import StateStore
    from edge_agent.store.uploads import UploadLog

    directory = config.state_dir
    if not directory.is_dir():
        raise PlantwatchError(f"{directory} does not exist: this agent has not run yet")
    require_owner(directory)
    state, history = StateStore(directory), HistoryStore(directory, config.history)
    with closing(state.database), closing(history.database):
        try:
            yield UploadQueue(
                config.agent,
                {asset.id for asset in config.assets},
                state,
                history,
                UploadLog(directory),
            )
        except sqlite3.Error as error:
            raise PlantwatchError(f"{directory}: {error}") from error
