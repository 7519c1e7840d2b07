"""Reads loops' recent history, if it is complete enough to stand for live data."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter

from asyncua import ua

from edge_agent.assets.config import AssetConfig
from edge_agent.config.opcua import STATE_ROLES
from edge_agent.core.signals import Quality, Sample
from edge_agent.core.sources import SignalStore
from edge_agent.transport.opcua.binary import NodeValue
from edge_agent.transport.opcua.history import read_history
from edge_agent.transport.opcua.nodes import Node
from edge_agent.transport.opcua.session import Session, make_node_id

log = logging.getLogger(__name__)

# Nine windows: enough to raise an alarm, and too few to raise and then clear a stiction alarm.
BACKFILL_PERIODS = 1000
MIN_BACKFILL_PERIODS = 10
MAX_GROUP_ASSETS = 50
# History may end this long before the present. From `MAX_HELD_PERIODS` on, the rest is a gap.
MAX_LAG_PERIODS, MIN_LAG_LIMIT_S = 10, 30.0
MAX_HELD_PERIODS = 3
# Values for each period. An archive that is compressed further has steps that resemble stiction.
MIN_DENSITY = 0.6


@dataclass(slots=True, eq=False)
class BackfillGroup:
    """Assets that share tags. A tag's history must precede its live values in all of them."""

    assets: list[AssetConfig]
    nodes: list[Node]


def find_backfill_groups(
    assets: Sequence[AssetConfig], nodes: Mapping[str, Node]
) -> list[BackfillGroup]:
    """The groups of loops whose tags are all in `nodes`, and whose signals have history."""
    assets_by_tag: dict[str, list[AssetConfig]] = {}
    for asset in assets:
        for tag in asset.tags.values():
            assets_by_tag.setdefault(tag, []).append(asset)
    groups = []
    for first in assets:
        members, tags, pending_tags = dict[str, AssetConfig](), [], list(first.tags.values())
        while pending_tags:
            tag = pending_tags.pop()
            if users := assets_by_tag.pop(tag, None):
                tags.append(tag)
                new_members = {asset.id: asset for asset in users if asset.id not in members}
                members |= new_members
                pending_tags += (tag for item in new_members.values() for tag in item.tags.values())
        loops = [asset for asset in members.values() if asset.sampled_roles]
        if (
            0 < len(loops) <= MAX_GROUP_ASSETS
            and all(tag in nodes and not nodes[tag].spec.is_waveform for tag in tags)
            and all(nodes[tag].has_history for tag in _list_signal_tags(loops))
        ):
            groups.append(BackfillGroup(loops, [nodes[tag] for tag in tags]))
    return groups


async def read_backfill(session: Session, group: BackfillGroup, store: SignalStore) -> list[Sample]:
    """Return what `store` lacks, or nothing unless history continues to the current values."""
    time_node_id = make_node_id(ua.ObjectIds.Server_ServerStatus_CurrentTime)
    server_time, *current = await session.read_data_values(
        [time_node_id, *(node.node_id for node in group.nodes)]
    )
    if not isinstance(now := server_time.to_python(), datetime):
        return []
    now_s = now.timestamp()
    period_s = min(asset.sample_period_s for asset in group.assets)
    start_s = now_s - BACKFILL_PERIODS * period_s
    asset_ids = [asset.id for asset in group.assets]
    traces = store.read_aligned(asset_ids, start_s, now_s + BACKFILL_PERIODS * period_s)
    start_s = max([start_s, *(trace.end_s + trace.period_s for trace in traces.values())])
    if now_s - start_s < MIN_BACKFILL_PERIODS * period_s:
        return []
    archived = [node for node in group.nodes if node.has_history]
    try:
        history = await read_history(session, [node.node_id for node in archived], start_s, now_s)
    except ua.UaStatusCodeError as error:
        log.debug("cannot read the history of %s: %s", asset_ids[0], error)
        return []
    series = {node.spec.tag: values for node, values in zip(archived, history, strict=True)}
    latest = {
        node.spec.tag: _convert_data_value(item)
        for node, item in zip(group.nodes, current, strict=True)
    }
    return select_backfill(group, series, latest, start_s, now_s)


def select_backfill(
    group: BackfillGroup,
    history: Mapping[str, Sequence[NodeValue]],
    current: Mapping[str, NodeValue],
    start_s: float,
    now_s: float,
) -> list[Sample]:
    """Both mappings are keyed by tag. A tag without history is constant since its timestamp."""
    series = {tag: history.get(tag) or [item] for tag, item in current.items()}
    signal_tags = _list_signal_tags(group.assets)
    state_tags = [node.spec.tag for node in group.nodes if node.spec.role in STATE_ROLES]
    first_times_s = [series[tag][0].time_s for tag in (*signal_tags, *state_tags)]
    start_s = max(start_s, *first_times_s)
    if any(map(math.isnan, first_times_s)) or not all(
        _is_history_usable(asset, series, current, start_s, now_s) for asset in group.assets
    ):
        return []
    end_s = max(series[tag][-1].time_s for tag in signal_tags)
    samples = []
    for node in group.nodes:
        tag = node.spec.tag
        earlier = [item for item in series[tag] if item.time_s <= start_s]
        samples += [node.make_sample(item, start_s) for item in earlier[-1:]]
        samples += [
            node.make_sample(item, item.time_s)
            for item in series[tag]
            if start_s < item.time_s <= end_s
        ]
        last, period_s = series[tag][-1], node.spec.period_s
        is_lagging = current[tag].time_s - last.time_s > MAX_HELD_PERIODS * period_s
        if is_lagging and tag in signal_tags and last.value != current[tag].value:
            samples.append((tag, last.time_s + period_s, math.nan, Quality.BAD))
    return sorted(samples, key=itemgetter(1))


def _is_history_usable(
    asset: AssetConfig,
    series: Mapping[str, Sequence[NodeValue]],
    current: Mapping[str, NodeValue],
    start_s: float,
    now_s: float,
) -> bool:
    period_s = asset.sample_period_s
    max_lag_s = max(MAX_LAG_PERIODS * period_s, MIN_LAG_LIMIT_S)
    if now_s - start_s < MIN_BACKFILL_PERIODS * period_s:
        return False
    for role, tag in asset.tags.items():
        last = series[tag][-1]
        is_unchanged = last.value == current[tag].value
        if role in STATE_ROLES and not is_unchanged:
            return False
        if role not in asset.sampled_roles:
            continue
        count = sum(item.time_s > start_s for item in series[tag])
        is_steady = role != asset.sampled_roles[-1] and not count and is_unchanged
        is_current = max(now_s - last.time_s, now_s - current[tag].time_s) <= max_lag_s
        is_dense = count >= MIN_DENSITY * (last.time_s - start_s) / period_s
        if not (current[tag].is_good and (is_steady or (is_current and is_dense))):
            return False
    return True


def _list_signal_tags(assets: Iterable[AssetConfig]) -> list[str]:
    return [asset.tags[role] for asset in assets for role in asset.sampled_roles]


def _convert_data_value(item: ua.DataValue) -> NodeValue:
    timestamp = item.SourceTimestamp or item.ServerTimestamp
    status = item.StatusCode.value if item.StatusCode else 0
    return NodeValue(item.to_python(), status, timestamp.timestamp() if timestamp else math.nan)
