"""A semi-simulated mill: real bearing signals, with simulated assets, sensor faults and notes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter, resample_poly

from edge_agent.assets.machine.features.tll_features import extract_capture_features
from edge_agent.assets.machine.simulator.sensors import SENSOR_FAULTS, inject_sensor_fault
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Floats
from edge_agent.files import ReadOptions, read_recordings, read_table
from trainer.tll.labels import DAY_S
from trainer.tll.taxonomy import Group, Phase

RIGS = ("cwru", "hit_mfs")
RATE_HZ = 12_000
SAMPLE_COUNT = 2048
# Recording times in days from the note, ten per day: a healthy period, then -5 to +5 days.
DAYS = np.concatenate([np.arange(-200, -150), np.arange(-50, 50)]) / 10 + 0.05
SENSOR_FAULT_FRACTION = 0.25
INCORRECT_NOTE_FRACTION = 0.1
NOTE_LAG_DAYS = (-1, 3)
ONSET_DAYS = (3, 10)  # before the fault is found or repaired
SYMPTOMATIC_FRACTION = (0.15, 0.45)  # of the recordings made while the fault is present


@dataclass(frozen=True, slots=True, eq=False)
class RigSignals:
    """A rig's signals at RATE_HZ: healthy ones, and the records of each damaged bearing."""

    healthy: list[Floats]
    damaged: list[list[Floats]]

    def select_half(self, index: int) -> "RigSignals":
        """Return half `index`: alternate damaged bearings, and the one healthy bearing by time."""
        healthy = [np.array_split(signal, 2)[index] for signal in self.healthy]
        return RigSignals(healthy, self.damaged[index::2])


@dataclass(frozen=True, slots=True, eq=False)
class Asset:
    """`features` has a row for each of DAYS. The note is at time 0, and may be incorrect."""

    cause: Group
    note: str
    features: Floats
    time_s = DAYS * DAY_S


def load_sources(data: Path, rig: str, development: bool) -> RigSignals:
    """Load the rig's development records if `development` is set, or else its test records."""
    directory = data / "vibration" / rig
    healthy, damaged = [], defaultdict(list)
    for row in read_table(directory / "recordings.csv").iter_rows(named=True):
        if _is_development_record(rig, row) != development:
            continue
        rate_hz = int(row["sample_rate_hz"])
        (capture,) = read_recordings(directory / row["file"], ReadOptions(rate_hz=rate_hz))
        assert isinstance(capture, Capture)
        channels = list(resample_poly(capture.samples, RATE_HZ, rate_hz).T)
        if row["label"] == NORMAL:
            healthy += channels
        else:
            damaged[row["group"]].append(channels[row["fault_location"] == "fan_end"])
    return RigSignals(healthy, [damaged[bearing] for bearing in sorted(damaged)])


def _is_development_record(rig: str, row: Mapping[str, str]) -> bool:
    if rig == "cwru":
        return row["load"] in ("0", "1") and row["fault_location"] != "fan_end"
    return row["rpm"] == "900"


def sample_asset(
    rng: Generator, rigs: Sequence[RigSignals], notes: Mapping[tuple[Group, Phase], Sequence[str]]
) -> Asset:
    cause, note, samples = sample_recordings(rng, rigs, notes)
    return Asset(cause, note, extract_capture_features(Capture("", 0, RATE_HZ, samples)))


def sample_recordings(
    rng: Generator, rigs: Sequence[RigSignals], notes: Mapping[tuple[Group, Phase], Sequence[str]]
) -> tuple[Group, str, Floats]:
    """Sample an asset with one fault, from a rig weighted by its number of damaged bearings.

    Returns its cause, its note, and its samples with one column for each of DAYS.
    """
    bearings = [(rig, records) for rig in rigs for records in rig.damaged]
    rig, records = bearings[rng.integers(len(bearings))]
    healthy, damaged = (signals[rng.integers(len(signals))] for signals in (rig.healthy, records))
    cause, other_cause = Group.BEARING, Group.SENSOR
    if rng.random() < SENSOR_FAULT_FRACTION:
        cause, other_cause = other_cause, cause
    phase = list(Phase)[rng.integers(len(Phase))]
    texts = notes[other_cause if rng.random() < INCORRECT_NOTE_FRACTION else cause, phase]

    event_day = -rng.uniform(*NOTE_LAG_DAYS)
    end_day = event_day if phase is Phase.REPAIRED else np.inf
    fault_present = (event_day - rng.uniform(*ONSET_DAYS) < DAYS) & (end_day > DAYS)
    symptomatic = fault_present & (rng.random(len(DAYS)) < rng.uniform(*SYMPTOMATIC_FRACTION))
    sources = [
        damaged if is_symptomatic and cause is Group.BEARING else healthy
        for is_symptomatic in symptomatic
    ]
    starts = [rng.integers(len(source) - SAMPLE_COUNT) for source in sources]
    segments = np.array(
        [
            source[start : start + SAMPLE_COUNT]
            for source, start in zip(sources, starts, strict=True)
        ]
    )
    # Each asset has its own transmission path and noise floor.
    segments = lfilter([1.0], [1.0, rng.uniform(-0.6, 0.6)], segments)
    segments += (
        rng.uniform(0.1, 0.6)
        * segments.std(axis=1, keepdims=True)
        * rng.normal(size=segments.shape)
    )
    # The recordings are batched as the channels of one capture, for speed.
    samples = segments.T.astype(np.float32)
    if cause is Group.SENSOR:
        kind = str(rng.choice(list(SENSOR_FAULTS)))
        corrupted = inject_sensor_fault(rng, Capture("", 0, RATE_HZ, samples[:, symptomatic]), kind)
        samples[:, symptomatic] = corrupted.samples
    return cause, texts[int(rng.integers(len(texts)))], samples
