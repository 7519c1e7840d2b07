"""Runs the detectors on the demo's first minutes, for each asset's healthy and faulty state."""

from copy import deepcopy
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from edge_agent.assets.registry import get_asset_type
from edge_agent.config.agent import AgentConfig
from edge_agent.core.finding import Verdict
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.decode.dispatch import SOURCE_NAME, MessageDispatcher
from edge_agent.demo.plant import FAULT_ONSET_S, SimulatedPlant
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.engine.snapshots import SnapshotBuilder

PREVIEW_S = 1100
# The demo's loops are faulty from their first sample, so a healthy loop's indicators are assumed
# to be these multiples of a faulty one's.
HEALTHY_LOOP_RATIOS = {
    "valve_travel_op_per_hour": 0.35,
    "valve_reversals_per_hour": 1.0,
    "error_std": 0.4,
    "op_std_percent": 0.4,
    "harris_index": 2.0,
}


class AssetStates(NamedTuple):
    """`is_faulty` is the asset's state in the demo. If false, `faulty` has another's fault."""

    healthy: AssetSnapshot
    faulty: AssetSnapshot
    is_faulty: bool


def preview_plant(plant: SimulatedPlant, config: AgentConfig) -> list[AssetStates]:
    """Each kind of asset needs a healthy one, and one with an alarm for its primary fault."""
    initial, final = _run_detectors(deepcopy(plant), config)
    states = []
    for asset in final.values():
        peers = [peer for peer in final.values() if peer.kind == asset.kind]
        values = _get_values(asset)
        if asset.impact:
            if asset.kind == "loop":
                values = _scale_loop_values(values, 1)
            else:
                values = _get_values(initial[asset.id])
            healthy = _copy_state(next(peer for peer in peers if not peer.impact), asset, values)
            states.append(AssetStates(healthy, _copy_state(asset, asset, _get_values(asset)), True))
            continue
        fault = get_asset_type(asset.kind).primary_fault
        donor = next(peer for peer in peers if peer.alarms[fault].active)
        faulty_values = _get_values(donor)
        if asset.kind == "loop":
            faulty_values |= _scale_loop_values(values, -1)
            values = _scale_loop_values(values, 0)
        else:
            for name, initial_value in _get_values(initial[donor.id]).items():
                if name in values and name in faulty_values:
                    faulty_values[name] += values[name] - initial_value
        faulty = _copy_state(donor, asset, faulty_values)
        states.append(AssetStates(_copy_state(asset, asset, values), faulty, False))
    return states


def _run_detectors(
    plant: SimulatedPlant, config: AgentConfig
) -> tuple[dict[str, AssetSnapshot], dict[str, AssetSnapshot]]:
    """By id: each asset before the machines' faults begin, and at its last verdict."""
    engine = MonitoringEngine(config)
    runner, snapshots = DetectorRunner(config, engine.health), SnapshotBuilder(engine)
    dispatcher = MessageDispatcher(
        config.sources, engine.signals, engine.health, config.is_own_topic
    )
    engine.health.sources_connected[SOURCE_NAME] = True
    initial: dict[str, AssetSnapshot] = {}
    latest = {asset.id: asset for asset in snapshots.list_assets()}
    for time_s, messages in islice(plant.iter_messages(0.0), PREVIEW_S):
        if time_s == FAULT_ONSET_S:
            initial = dict(latest)
        for message in messages:
            dispatcher.dispatch_message(message.topic, message.payload, time_s)
        engine.process_pending_jobs(runner.run_jobs)
        for asset in snapshots.list_assets():
            main = get_asset_type(asset.kind).select_main_finding(asset.findings)
            if main.verdict is not Verdict.UNKNOWN:
                latest[asset.id] = asset
    return initial, latest


def _get_values(asset: AssetSnapshot) -> dict[str, float]:
    indicators = asset.points[0].indicators
    return {name: value for name, value in indicators.items() if isinstance(value, float)}


def _scale_loop_values(values: dict[str, float], exponent: int) -> dict[str, float]:
    """`exponent` is 1 from faulty to healthy, and -1 for the reverse. Others are left out."""
    ratios = HEALTHY_LOOP_RATIOS.items()
    return {name: values[name] * ratio**exponent for name, ratio in ratios if name in values}


def _copy_state(
    source: AssetSnapshot, asset: AssetSnapshot, values: dict[str, float]
) -> AssetSnapshot:
    """The findings of `source`, as those of `asset` with the indicators `values`."""
    return replace(source, id=asset.id, points=[replace(asset.points[0], indicators=values)])
