"""`plantwatch replay`."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edge_agent.cli.file_options import add_file_options
from edge_agent.cli.options import config_option
from edge_agent.core.durations import format_duration, parse_duration
from edge_agent.core.errors import PlantwatchError

if TYPE_CHECKING:
    from edge_agent.assets.config import AssetConfig
    from edge_agent.config.agent import AgentConfig
    from edge_agent.files import ReadOptions

MIN_LISTEN_S, MAX_LISTEN_S = 5.0, 120.0


@click.command("replay")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@config_option
@click.option("--asset", "asset_id", required=True, metavar="ID", help="The configured asset's id.")
@click.option("--broker", "url", metavar="URL", help="Also publish the files to this broker.")
@click.option(
    "--listen",
    "listen_s",
    type=parse_duration,
    metavar="DURATION",
    help="How long to check the broker for live traffic first. [default: 1.5 periods, 5s at least]",
)
@add_file_options
def command(
    files: tuple[Path, ...],
    path: Path,
    asset_id: str,
    url: str | None,
    listen_s: float | None,
    read_options: "ReadOptions",
) -> None:
    """Replay recordings as a configured asset, and show the alarms that they raise.

    Nothing is stored, and the configuration's broker is never used unless --broker names it.
    """
    from edge_agent.config.agent import load_config
    from edge_agent.replay.encoders import ENCODERS

    config = load_config(path)
    asset = next((asset for asset in config.assets if asset.id == asset_id), None)
    if asset is None:
        asset_ids = ", ".join(asset.id for asset in config.assets[:10]) or "none"
        raise PlantwatchError(f"{path} has no asset '{asset_id}'; its assets include: {asset_ids}")
    records = [_read_record(file, asset, read_options) for file in files]
    asset = ENCODERS[asset.kind].select_inputs(asset, records)
    if url:
        _replay_to_broker(config, asset, records, url, listen_s)
    _replay_in_process(config, asset, records)


def _read_record(file: Path, asset: "AssetConfig", options: "ReadOptions") -> Any:
    from edge_agent.assets.registry import get_asset_type
    from edge_agent.files import read_recordings
    from edge_agent.replay.encoders import ENCODERS

    asset_type = get_asset_type(asset.kind)
    options = replace(options, fallback_period_s=asset.sample_period_s or None)
    records: Sequence[Any] = read_recordings(file, options)
    if not isinstance(records[0], asset_type.record_type):
        raise PlantwatchError(f"{file} is not a recording of the kind of asset that {asset.id} is")
    if len(records) > 1:
        records = [record for record in records if asset_type.get_record_name(record) == asset.id]
    if len(records) != 1:
        raise PlantwatchError(f"{file} contains several recordings: choose one with --loop")
    record = ENCODERS[asset.kind].fit_record(asset, records[0])
    if record is not records[0]:
        click.echo(
            f"{file} has a sample every {format_duration(records[0].period_s)}; it is replayed at "
            f"the asset's period of {format_duration(asset.sample_period_s)}.",
            err=True,
        )
    return record


def _replay_in_process(config: "AgentConfig", asset: "AssetConfig", records: Sequence[Any]) -> None:
    from edge_agent.replay.in_process import InProcessReplay
    from edge_agent.sinks.formatting import describe_alarm, describe_event

    replay = InProcessReplay(config, asset)
    for event in replay.replay_records(records):
        click.echo(f"after {format_duration(event['ts_ms'] / 1000)}: {describe_event(event)}")
    click.echo(f"{replay.engine.health.window_count:,} windows evaluated. At the end:")
    for alarm in replay.engine.alarms.alarms.values():
        click.echo(f"  {describe_alarm(alarm.describe())}")


def _replay_to_broker(
    config: "AgentConfig",
    asset: "AssetConfig",
    records: Sequence[Any],
    url: str,
    listen_s: float | None,
) -> None:
    from edge_agent.replay import to_broker
    from edge_agent.replay.encoders import ENCODERS
    from edge_agent.settings.connections import BrokerConfig
    from edge_agent.settings.load import validate_settings

    broker = validate_settings(BrokerConfig, url, "--broker")
    # Send the configured credentials only to the configured broker.
    if config.broker and broker.url.rstrip("/") == config.broker.url.rstrip("/"):
        broker = config.broker
    if listen_s is None:
        listen_s = min(max(MIN_LISTEN_S, 1.5 * asset.sample_period_s), MAX_LISTEN_S)
    encoder = ENCODERS[asset.kind](asset, config.sources, start_s=time.time() + listen_s)
    click.echo(f"Checking {', '.join(encoder.topics)} for live traffic for {listen_s:g} s.")
    asyncio.run(to_broker.check_topics_idle(broker, encoder.topics, listen_s))
    if encoder.is_real_time:
        click.echo("Bare values have no timestamps, so they are published in real time.")
    message_count = asyncio.run(to_broker.publish_records(broker, encoder, records))
    click.echo(f"Published {message_count:,} messages to {broker.url}.")
