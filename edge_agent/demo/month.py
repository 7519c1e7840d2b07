"""Writes the simulated month that precedes the demo: its faults, and two repairs."""

import time
import uuid
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Alarm, AlarmChangeSet, Event, Transition
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.core.summaries import DAY_S, HOUR_S, HOURS_PER_DAY
from edge_agent.daemon.summaries import ALARM_IMPORT_TASK
from edge_agent.demo.plant import SimulatedPlant
from edge_agent.demo.preview import AssetStates, preview_plant
from edge_agent.engine.summary_recorder import SummaryRecorder
from edge_agent.store.state import StateStore
from edge_agent.store.summaries import SummaryStore
from edge_agent.user_requests import Note

MONTH_DAYS = 30
NOISE_FRACTION = 0.03
NOISELESS_UNITS = ("_percent", "_rpm", "_regularity")
# A fault grows from this fraction of its final size, over `GROWTH_DAYS`.
INITIAL_FAULT_FRACTION = 0.5
GROWTH_DAYS = 6
# In days before the demo: when its faults began, in the order of their impact.
ONSET_DAYS = (5.2, 8.4, 40.0, 2.3)


class FaultEpisode(NamedTuple):
    """Its times are in days before the demo."""

    onset_days: float
    repair_days: float = 0.0
    repair_note: str = ""


# By kind: the earlier fault of the first asset that is healthy in the demo.
REPAIRED_EPISODES = {
    "loop": FaultEpisode(24.3, 12.6, "Repacked the valve and recalibrated its positioner."),
    "machine": FaultEpisode(13.5, 3.8, "Replaced the drive-end bearing: outer race spalled."),
}


def write_simulated_month(plant: SimulatedPlant, config: AgentConfig, end_s: float) -> None:
    """The month ends at `end_s`. Call it before the agent starts."""
    assets, repairs = preview_plant(plant, config), dict(REPAIRED_EPISODES)
    assets.sort(key=lambda states: -states.faulty.impact)
    sources = list(dict.fromkeys(_get_source_id(item.faulty) for item in assets if item.is_faulty))
    recorder = SummaryRecorder(AgentHealth())
    with closing((state := StateStore(config.state_dir)).database):
        for states in assets:
            episode = FaultEpisode(0.0)
            if states.is_faulty:
                index = sources.index(_get_source_id(states.faulty))
                episode = FaultEpisode(ONSET_DAYS[index % len(ONSET_DAYS)])
            elif states.healthy.kind in repairs:
                episode = repairs.pop(states.healthy.kind)
                _store_repair(state, states, episode, end_s)
            _record_month(recorder, states, episode, end_s)
        state.set_cursors([])  # so that no sink delivers the month's events
    with closing((store := SummaryStore(config.state_dir, config.history)).database):
        store.save_updates(recorder.list_updates(len(assets)), time.time())
        store.mark_task_completed(ALARM_IMPORT_TASK)


def _record_month(
    recorder: SummaryRecorder, states: AssetStates, episode: FaultEpisode, end_s: float
) -> None:
    rng = np.random.default_rng(list(states.healthy.id.encode()))
    for age_hours in range(MONTH_DAYS * HOURS_PER_DAY, -1, -1):
        age_days, fraction = age_hours / HOURS_PER_DAY, 0.0
        if episode.repair_days <= age_days < episode.onset_days:
            fault_days = episode.onset_days - age_days
            fraction = float(np.interp(fault_days, (0, GROWTH_DAYS), (INITIAL_FAULT_FRACTION, 1)))
        recorder.add_snapshot(_blend_states(states, fraction, rng), end_s - age_hours * HOUR_S)


def _blend_states(states: AssetStates, fraction: float, rng: np.random.Generator) -> AssetSnapshot:
    """The asset with `fraction` of its fault, and with noise on its indicators."""
    asset = states.faulty if fraction else states.healthy
    healthy, indicators = states.healthy.points[0].indicators, {}
    for name, value in asset.points[0].indicators.items():
        blend = fraction * float(value) + (1 - fraction) * float(healthy.get(name, value))
        indicators[name] = blend * rng.normal(
            1, NOISE_FRACTION * (not name.endswith(NOISELESS_UNITS))
        )
    impact = asset.impact * fraction * rng.normal(1, NOISE_FRACTION)
    return replace(asset, points=[replace(asset.points[0], indicators=indicators)], impact=impact)


def _get_source_id(asset: AssetSnapshot) -> str:
    return asset.role.group.source.key if asset.role.group else asset.id


def _store_repair(
    state: StateStore, states: AssetStates, episode: FaultEpisode, end_s: float
) -> None:
    """Store the alarm of `episode`, and the note that ends it."""
    asset = states.faulty
    onset_s, repair_s = end_s - episode.onset_days * DAY_S, end_s - episode.repair_days * DAY_S
    raised = next(alarm for alarm in asset.alarms.values() if alarm.active)
    cleared = Alarm(asset.id, raised.fault, evaluable=True, diagnosis=raised.diagnosis)
    events: list[Event] = []
    for transition, alarm, time_s in (
        (Transition.RAISED, raised, onset_s),
        (Transition.CLEARED, cleared, repair_s + HOUR_S / 2),
    ):
        event = replace(alarm, asset=asset.id, event_id=uuid.uuid4().hex, since_s=time_s).describe()
        event |= {"id": event["event_id"], "type": transition, "ts_ms": event["since_ms"]}
        event |= {"reason": "", "reason_code": "", "figures": asset.points[0].indicators}
        events.append(event)
    state.save_changes(AlarmChangeSet(events=events))
    state.add_note(Note(asset=asset.id, text=f"{episode.repair_note} (Simulated.)"), repair_s)
