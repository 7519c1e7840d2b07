"""Streams run-to-failure records through the baseline and the live votes."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from edge_agent.assets.machine.window import WaveformState
from edge_agent.assets.record_options import RecordOptions
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.signals import Flags, Floats
from edge_agent.engine.vote import Vote
from trainer.evaluate.vibration_data import DetectFunction, Record

IMS_SNAPSHOT_INTERVAL_S = 600
IMS_LAST_SOUND_SNAPSHOT = 500
IMS_FAILED_BEARING = "ims_bearing1"
FEMTO_SOUND_LIFE_FRACTION, FEMTO_DAMAGED_LIFE_FRACTION = 1 / 3, 0.99


def stream_life(
    detect: DetectFunction, records: Sequence[Record], *, has_geometry: bool = True
) -> tuple[Floats, Flags, Flags]:
    """Return each record's time, and whether the bearing and sensor alarms are active after it."""
    state, specs = WaveformState(), get_asset_type("machine").faults
    votes = {fault: Vote(specs[fault].vote_rule) for fault in (BEARING, SENSOR)}
    alarm_states = []
    for record in records:
        options = RecordOptions(record.orders if has_geometry else None)
        for segment in detect(record.capture, options, state):
            for fault in votes.keys() & segment.keys():
                votes[fault].add_finding(segment[fault])
        alarm_states.append([vote.is_faulty for vote in votes.values()])
    bearing, sensor = np.array(alarm_states).T
    return np.array([record.capture.time_s for record in records]), bearing, sensor


def _get_final_alarm_start(times: Floats, bearing: Flags) -> float:
    """Return the first of `times` from which the alarm stays active, or infinity."""
    return float(times[np.logical_and.accumulate(bearing[::-1])[::-1]].min(initial=np.inf))


def _split_lives(records: Sequence[Record]) -> dict[str, list[Record]]:
    ordered = sorted(records, key=lambda record: (record.group, record.capture.time_s))
    return {group: list(life) for group, life in groupby(ordered, lambda record: record.group)}


def score_ims(
    detect: DetectFunction, records: Sequence[Record], *, has_geometry: bool
) -> dict[str, float]:
    title = f"IMS {'with' if has_geometry else 'without'} geometry"
    lives = _split_lives(records)
    quiet_count, scores = 0, {}
    for group, life in lives.items():
        times_s, bearing, sensor = stream_life(detect, life, has_geometry=has_geometry)
        snapshots = times_s / IMS_SNAPSHOT_INTERVAL_S
        quiet_count += not (bearing | sensor)[snapshots <= IMS_LAST_SOUND_SNAPSHOT].any()
        if group == IMS_FAILED_BEARING:
            scores[f"{title}: bearing 1 stays in alarm from snapshot"] = _get_final_alarm_start(
                snapshots, bearing
            )
    quiet_title = f"{title}: quiet to snapshot {IMS_LAST_SOUND_SNAPSHOT}, of {len(lives)}"
    return {quiet_title: quiet_count, **scores}


def score_femto(
    detect: DetectFunction, records: Sequence[Record], *, has_geometry: bool
) -> dict[str, float]:
    title = f"FEMTO {'with' if has_geometry else 'without'} geometry"
    lives = _split_lives(records)
    quiet_count = alarm_count = cleared_count = 0
    start_scores = {}
    for group, life in lives.items():
        times_s, bearing, sensor = stream_life(detect, life, has_geometry=has_geometry)
        fractions = times_s / times_s[-1]
        start_fraction = _get_final_alarm_start(fractions, bearing)
        quiet_count += not (bearing | sensor)[fractions <= FEMTO_SOUND_LIFE_FRACTION].any()
        alarm_count += start_fraction <= FEMTO_DAMAGED_LIFE_FRACTION
        cleared_count += int((bearing[:-1] & ~bearing[1:]).sum())
        start_scores[f"{title}: {group} stays in alarm from % of life"] = 100 * start_fraction
    return {
        f"{title}: quiet in the first third of life, of {len(lives)}": quiet_count,
        f"{title}: in alarm from 99% of life, of {len(lives)}": alarm_count,
        f"{title}: alarms that cleared": cleared_count,
        **start_scores,
    }
