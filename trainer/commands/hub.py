"""`plantwatch-trainer hub`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge_agent.cli.file_options import add_table_options
from edge_agent.cli.options import config_option, start_logging
from edge_agent.core.errors import PlantwatchError
from trainer.commands._note_options import text_option

if TYPE_CHECKING:
    from edge_agent.files import ReadOptions
    from edge_agent.hub_protocol.messages import Kind
    from trainer.hub.store import Store


@click.group("hub", invoke_without_command=True, no_args_is_help=True)
@click.option(
    "--config", "path", type=click.Path(path_type=Path), help="Serve with this YAML configuration."
)
@click.pass_context
def command(context: click.Context, path: Path | None) -> None:
    """Collect agents' notes and recordings, retrain, and distribute models.

    With only --config, run the server until stopped. The subcommands work with or without it.
    """
    if path and context.invoked_subcommand is None:
        from trainer.hub.server import serve

        start_logging()
        asyncio.run(serve(path))
    elif path:  # --config before the subcommand is equivalent to --config after it
        context.default_map = {context.invoked_subcommand or "": {"path": path}}


@command.command("token")
@click.argument("agent")
@config_option
@click.option(
    "--out",
    "output_directory",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The directory for AGENT.token and hub.pub. [default: the current directory]",
)
@click.option("--revoke", is_flag=True, help="Revoke the agent's token instead. Its data is kept.")
def enrol_agent(agent: str, path: Path, output_directory: Path, revoke: bool) -> None:
    """Enrol AGENT, by the name in its configuration. This invalidates its previous token."""
    from edge_agent.hub_protocol.messages import VersionedMessage
    from edge_agent.settings.load import validate_settings
    from edge_agent.store.atomic_write import open_atomic
    from trainer.hub.signing import load_signing_key, serialize_public_key

    validate_settings(VersionedMessage, {"agent": agent}, "cannot enrol")
    with _open_configured_store(path) as store:
        if revoke:
            store.agents.revoke_token(agent)
            click.echo(f"Revoked the token of {agent}.")
            return
        with open_atomic(output_directory / "hub.pub") as file:
            file.write(serialize_public_key(load_signing_key(store.config)))
        with open_atomic(output_directory / f"{agent}.token") as file:
            file.write(f"{store.agents.issue_token(agent)}\n".encode())
    click.echo(
        f"Copy {output_directory / f'{agent}.token'} and {output_directory / 'hub.pub'} "
        "beside the agent's configuration, "
        f"and add there:\n\nhub:\n  url: {store.config.http.url}  # as the agent reaches it\n"
        f"  token_file: {agent}.token\n  public_key_file: hub.pub"
    )


@command.command("retrain")
@config_option
@click.option(
    "--notes-only", is_flag=True, help="Classify the notes and relabel, but do not train."
)
@click.option("--if-changed", is_flag=True, help="Train only where the labels have changed.")
def retrain(path: Path, notes_only: bool, if_changed: bool) -> None:
    """Classify the notes, relabel, train, and run the acceptance checks."""
    with (
        _open_configured_store(path) as store,
        store.runs.record_run(train=not notes_only) as outcome,
    ):
        if not store.note_store.count_by_agent():  # checked before the slow imports
            outcome.append("There are no notes to learn from yet.")
            click.echo(outcome[0])
            return
        from trainer.hub.case_indexing import index_cases
        from trainer.hub.retraining import run_retraining

        for line in run_retraining(store, train=not notes_only, if_changed=if_changed):
            outcome.append(line)
            click.echo(line)
        store.runs.set_step("indexing the cases")
        index_cases(store)


@command.command("models")
@config_option
def show_models(path: Path) -> None:
    """Show the live models and candidates, with their acceptance check and shadow results."""
    from edge_agent.hub_protocol.messages import KINDS

    with _open_configured_store(path) as store:
        for kind in KINDS:
            description = store.models.describe(kind)
            click.echo(f"{kind}: {description['current']['id']} is in use")
            for model in (
                [description["candidate"]]
                if description["candidate"]
                else description["history"][:1]
            ):
                click.echo(f"  {model['id']}: {model['state'].replace('_', ' ')}")
                for check in model["gate"]:
                    result = "passed" if check["passed"] else "FAILED"
                    click.echo(f"    {result}  {check['title']}: {check['summary']}")
            for agent in store.agents.describe():
                if in_use := agent["models"].get(kind):
                    click.echo(f"  {agent['name']} runs {in_use['live']}")
                    if comparison := in_use["trial"]:
                        click.echo(
                            f"    {in_use['shadow']} in shadow: "
                            f"of {comparison['windows']:,} windows, "
                            f"{comparison['quieter']:,} are faulty only to the live model and "
                            f"{comparison['louder']:,} only to the shadow"
                        )


@command.command("promote")
@click.argument("model")
@config_option
def promote_model(model: str, path: Path) -> None:
    """Make the candidate MODEL the live model. Each agent loads it at its next sync."""
    with _open_configured_store(path) as store:
        store.models.promote(model)
    click.echo(f"{model} is promoted.")


@command.command("rollback")
@click.argument("kind", type=click.Choice(["loop", "vibration"]))
@config_option
def roll_back_model(kind: "Kind", path: Path) -> None:
    """Return every agent to the model that was in use before the last promotion."""
    with _open_configured_store(path) as store:
        click.echo(f"Rolled back to {store.models.roll_back(kind)}.")


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@config_option
def import_archive(file: Path, path: Path) -> None:
    """Import the FILE that `plantwatch archive export` wrote."""
    from edge_agent.hub_protocol.archive import open_archive
    from edge_agent.hub_protocol.keys import KEY_ID_LENGTH
    from trainer.hub.exchange import read_sync_request, store_sync_request
    from trainer.hub.signing import verify_exported_archive

    with _open_configured_store(path) as store, open_archive(file) as archive:
        sync_request = read_sync_request(archive)
        verify_exported_archive(store.agents, sync_request, archive)
        acknowledgement = store_sync_request(store, sync_request, archive)
    counts = (
        f"{len(acknowledgement.notes):,} notes and {len(acknowledgement.recordings):,} recordings"
    )
    click.echo(f"Imported {counts} from {sync_request.agent}.")
    key = sync_request.public_key
    click.echo(f"It is signed with key {key[:KEY_ID_LENGTH]}." if key else "It is not signed.")
    if acknowledgement.problem:
        raise PlantwatchError(acknowledgement.problem)


@command.command("import-notes")
@click.argument("agent")
@click.argument("file", type=click.Path(path_type=Path))
@config_option
@text_option
@click.option("--asset", default="asset", metavar="COL", help="Default: asset.")
@click.option("--date", default="date", metavar="COL", help="Default: date.")
@add_table_options
def import_notes(
    *,
    agent: str,
    file: Path,
    path: Path,
    text: str,
    asset: str,
    date: str,
    read_options: "ReadOptions",
) -> None:
    """Import a CSV or Excel FILE of work orders for the assets that AGENT monitors."""
    from trainer.hub import work_orders
    from trainer.tll.note_tables import read_notes

    with _open_configured_store(path) as store:
        table = read_notes(file, text, asset, date, read_options)
        click.echo(work_orders.import_notes(store, agent, table))


@command.command("export")
@click.argument("agent")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@config_option
def export_archive(agent: str, out: Path, path: Path) -> None:
    """Write AGENT's acknowledgement and models to OUT, for `plantwatch archive import`."""
    from edge_agent.store.atomic_write import open_atomic
    from trainer.hub.exchange import write_sync_response
    from trainer.hub.signing import load_signing_key

    with _open_configured_store(path) as store, open_atomic(out) as file:
        write_sync_response(
            store,
            load_signing_key(store.config),
            file,
            agent,
            store.agents.load_last_acknowledgement(agent),
        )
    click.echo(f"Wrote {out} for {agent}.")


@contextmanager
def _open_configured_store(path: Path) -> Iterator["Store"]:
    from trainer.hub.config import load_config
    from trainer.hub.store import open_store

    with open_store(load_config(path)) as store:
        yield store
