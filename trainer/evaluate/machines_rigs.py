"""The protocols of `evaluate machines`. Each takes the directory of the vibration data sets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple, cast

from edge_agent.assets.machine.baseline import MIN_USABLE_CAPTURES
from edge_agent.assets.machine.level_faults import IMBALANCE
from edge_agent.assets.machine.trends.forecast import DAY_S, build_forecast_indicators
from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.window import WaveformState
from edge_agent.assets.machine.zones import ZONE_LIMITS, ZONES, ZoneLimits
from edge_agent.assets.record_options import RecordOptions
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import VIBRATION
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.signals import Capture
from edge_agent.files import ReadOptions, read_recordings, read_table
from edge_agent.offline.records import RecordEvaluator, aggregate_by_fault
from trainer.manifest import read_manifest

LIFE_SETS = ("ims", "femto", "femto_lives")
SKAB_COLUMNS = ("Accelerometer1RMS", "Accelerometer2RMS")
CROSSING_CAPTURES = 3  # a zone is reached when the median of this many captures is in it


class RigRecord(NamedTuple):
    name: str
    label: str | None
    group: str
    capture: Capture
    options: RecordOptions


@cache
def _get_evaluator() -> RecordEvaluator:
    return RecordEvaluator(get_asset_type("machine"))


def _read_records(directory: Path) -> list[RigRecord]:
    """Values in mg are converted to g. A data set without a unit column is in g."""
    manifest, records = directory / "recordings.csv", []
    rows = read_table(manifest).iter_rows(named=True)
    for example, row in zip(read_manifest(manifest), rows, strict=True):
        capture, unit = cast(Capture, example.recording), row.get("unit", "g")
        if unit == "mg":
            capture, unit = replace(capture, samples=capture.samples / 1000), "g"
        capture = replace(capture, unit=unit, time_s=float(row.get("timestamp", 0)))
        options = RecordOptions(example.orders)
        records.append(RigRecord(row["file"], example.label, row["group"], capture, options))
    return records


def _evaluate_record(record: RigRecord, state: WaveformState | None = None) -> list[Findings]:
    return _get_evaluator().evaluate_record(record.capture, record.options, state)


def _diagnose_record(record: RigRecord, state: WaveformState | None = None) -> Finding:
    return aggregate_by_fault(_evaluate_record(record, state))[VIBRATION]


def _format_count(results: Iterable[bool]) -> str:
    counts = Counter(results)
    return f"{counts[True]} of {counts.total()}"


def score_adi(directory: Path) -> dict[str, str]:
    """Each record against a baseline of the balanced rotor at its speed, with no unit."""
    records, scores = _read_records(directory / "adi"), {}
    for title, loads in (("same load", None), ("unloaded", ("00lb",)), ("both loads", ("lb",))):
        results: dict[bool, list[bool]] = defaultdict(list)
        for record in records:
            balanced = [
                other
                for other in records
                if other.label == "normal" and other.capture.rpm == record.capture.rpm
                if Path(other.name).stem.endswith(loads or Path(record.name).stem[-4:])
            ]
            if any(record is other for other in balanced):
                continue
            state = WaveformState()
            for index in range(MIN_USABLE_CAPTURES // 2):  # a record has two windows
                _evaluate_record(balanced[index % len(balanced)], state)
            finding = _diagnose_record(record, state)
            if record.label == IMBALANCE:
                results[True].append(finding.diagnosis == IMBALANCE)
            elif record.label != "misalignment":
                results[False].append(finding.verdict is Verdict.FAULT)
        scores[f"ADI imbalance named, baseline: {title}"] = _format_count(results[True])
        scores[f"ADI balanced rotors faulted, baseline: {title}"] = _format_count(results[False])
    return scores


def score_sound_records(directory: Path) -> dict[str, str]:
    """Records with no rotor fault, singly, and streamed through a baseline and the vote."""
    scores = {}
    for name in ("bosch_cnc", "gearbox"):
        records = _read_records(directory / name)
        faults = (_diagnose_record(record).verdict is Verdict.FAULT for record in records)
        scores[f"{name} records faulted"] = _format_count(faults)
        scores[f"{name} streamed: alarm"] = str(any(_list_alarm_states(_stream_records(records))))
    return scores


def _stream_records(records: Sequence[RigRecord]) -> list[Findings]:
    state = WaveformState()
    return [findings for record in records for findings in _evaluate_record(record, state)]


def _list_alarm_states(window_findings: Sequence[Findings]) -> list[bool]:
    voted = _get_evaluator().simulate_votes(window_findings)
    return [findings[VIBRATION].verdict is Verdict.FAULT for findings in voted]


def score_skab(directory: Path) -> dict[str, str]:
    results: dict[bool, list[bool]] = defaultdict(list)
    for path in sorted((directory / "skab").glob("*.csv")):
        for column in SKAB_COLUMNS:
            options = ReadOptions(acceleration=column, temperature="Temperature")
            (record,) = read_recordings(path, options)
            voted = _get_evaluator().simulate_votes(_get_evaluator().evaluate_record(record))
            verdicts = {finding.verdict for findings in voted for finding in findings.values()}
            results[path.stem != "anomaly-free"].append(Verdict.FAULT in verdicts)
    return {
        "SKAB imbalance runs with an alarm, by sensor": _format_count(results[True]),
        "SKAB healthy runs with an alarm, by sensor": _format_count(results[False]),
    }


def score_lives(directory: Path) -> dict[str, str]:
    """Streams each run to failure, and checks each forecast under every table of zone limits."""
    lives: dict[str, list[RigRecord]] = defaultdict(list)
    for record in (record for name in LIFE_SETS for record in _read_records(directory / name)):
        lives[record.group].append(record)
    early_alarms, alarms, outcomes, forecast_lives = [], [], [], set()
    for group, records in lives.items():
        window_findings = _stream_records(records)
        states = _list_alarm_states(window_findings)
        early_alarms.append(any(states[: len(states) // 3]))
        alarms.append(any(states))
        levels = [
            (record.capture.time_s, float(level))
            for record, findings in zip(records, window_findings, strict=True)
            if (level := findings[VIBRATION].indicators.get("velocity_rms_mm_s"))
        ]
        for limits in set(ZONE_LIMITS.values()):
            if life_outcomes := check_forecasts(levels, limits):
                outcomes += life_outcomes
                forecast_lives.add(group)
    counts = Counter(outcomes)
    return {
        "Lives with a vibration alarm in their first third": _format_count(early_alarms),
        "Lives with a vibration alarm at any time": _format_count(alarms),
        "Lives with a forecast": f"{len(forecast_lives)} of {len(lives)}",
        "Forecast ranges that held": _format_count(
            outcome == "held" for outcome in outcomes if outcome != "censored"
        ),
        "Zone reached before the range, after it": f"{counts['early']}, {counts['late']}",
        "Forecasts whose run ended before the zone and the range's end": str(counts["censored"]),
    }


def check_forecasts(levels: Sequence[tuple[float, float]], limits: ZoneLimits) -> list[str]:
    """The outcome of each forecast on (time, velocity) `levels`: held, early, late or censored."""
    history, outcomes = LevelHistory(), []
    for index, (time_s, level) in enumerate(levels):
        history.add_level(time_s, level)
        forecast = build_forecast_indicators(history, level, limits)
        if "next_zone" not in forecast:
            continue
        limit = limits[ZONES.index(str(forecast["next_zone"])) - 1]
        crossings_s = (
            levels[end][0]
            for end in range(index + 1, len(levels))
            if median(item for _, item in levels[end + 1 - CROSSING_CAPTURES : end + 1]) > limit
        )
        crossing_s = next(crossings_s, None)
        days = ((levels[-1][0] if crossing_s is None else crossing_s) - time_s) / DAY_S
        if days > float(forecast["next_zone_max_days"]):
            outcomes.append("late")
        elif crossing_s is None:
            outcomes.append("censored")
        else:
            outcomes.append("early" if days < float(forecast["next_zone_min_days"]) else "held")
    return outcomes
