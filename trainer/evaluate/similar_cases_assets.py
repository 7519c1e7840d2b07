"""The annotated assets on which similar-case search is scored: a mill, and simulated loops."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from edge_agent.assets.loop.simulator import causes, loops, plants
from edge_agent.assets.loop.simulator.transmitters import PV_FAULTS, inject_pv_fault
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.cases.selection import select_recording
from edge_agent.cases.signatures import compute_signatures
from edge_agent.core.faults import SENSOR, STICTION
from edge_agent.core.signals import Capture, Floats, LoopRecord, LoopTrace, LoopWindow
from edge_agent.files import read_table
from edge_agent.hub_protocol.cases import Signature
from trainer.evaluate import semi_simulated_assets as mill
from trainer.evaluate.notes import BENCHMARK
from trainer.tll.taxonomy import Group, Phase

LOOP_SAMPLE_COUNT = 2048
BEFORE_NOTE = np.flatnonzero((mill.DAYS > -5) & (mill.DAYS < 0))
# Model-written notes for the causes that the note benchmark lacks.
_LOOP_NOTES = {
    "tuning": (
        "gain too high, loop hunts",
        "cycle stops in manual, halved the gain",
        "retuned, was too aggressive",
        "controller unstable since the gain change",
        "detuned PID, hunting gone",
        "tuning too tight",
    ),
    "external": (
        "swing comes from upstream",
        "disturbance from the steam header",
        "upstream level loop is cycling",
        "cycle continues in manual, source is upstream",
        "feed disturbance",
        "header pressure swings",
    ),
    "quantization": (
        "PV moves in coarse steps",
        "transmitter range too wide, poor resolution",
        "coarse resolution, reranged",
        "rounding in the gateway gives steps",
        "PV staircase",
        "low resolution input card",
    ),
    "manual": (
        "left in manual",
        "operators run it in manual",
        "put back in auto",
        "manual since shutdown",
        "loop not in auto",
        "night shift switched to manual",
    ),
    "saturation": (
        "valve wide open, undersized",
        "output saturated",
        "OP at its limit, opened bypass",
        "saturated, low supply pressure",
        "wide open and still below set point",
        "undersized trim, at limit",
    ),
    "offset": (
        "steady offset from set point",
        "no integral action",
        "enabled integral, offset gone",
        "P only controller leaves an offset",
        "integral switched off",
        "constant offset",
    ),
    "sluggish": (
        "very slow response",
        "sluggish after load change",
        "gain too low, slow",
        "takes an hour to recover, sluggish",
        "increased gain, was slow",
        "slow recovery",
    ),
    "noise": (
        "noisy PV shakes the valve",
        "added a filter, noise",
        "measurement noise",
        "PV filter missing",
        "noise amplified by gain",
        "noisy flow signal, filtered",
    ),
}
LOOP_CAUSES = (STICTION, SENSOR, *_LOOP_NOTES)
NoteTexts = Mapping[tuple[Group, Phase], Sequence[str]]


@dataclass(frozen=True, slots=True)
class ScoredAsset:
    """`signature` is None if no recording was abnormal. `note` may describe another cause."""

    cause: str
    note: str
    signature: Signature | None
    healthy_signature: Signature  # of a recording without the fault


def load_note_texts(half: int) -> NoteTexts:
    """Alternate benchmark notes, so that the two halves share no text."""
    texts = defaultdict(list)
    for text, group, phase in read_table(BENCHMARK).select("text", "group", "phase").rows():
        texts[Group(group), Phase(phase)].append(text)
    return {key: values[half::2] for key, values in texts.items()}


def list_cause_texts(cause: str, half: int) -> list[str]:
    if cause in _LOOP_NOTES:
        return list(_LOOP_NOTES[cause][half::2])
    group = Group.VALVE if cause == STICTION else Group(cause)
    texts = load_note_texts(half)
    return [text for phase in Phase for text in texts[group, phase]]


def iter_mill_assets(
    rng: Generator, rigs: Sequence[mill.RigSignals], half: int, asset_count: int
) -> Iterator[ScoredAsset]:
    """Each signature is selected from the 50 recordings before the note, as the agent does."""
    halves, texts = [rig.select_half(half) for rig in rigs], load_note_texts(half)
    for _ in range(asset_count):
        cause, note, samples = mill.sample_recordings(rng, halves, texts)
        selected = select_recording([_wrap_waveform(samples[:, [index]]) for index in BEFORE_NOTE])
        [healthy] = compute_signatures([_wrap_waveform(samples[:, :1])])
        yield ScoredAsset(cause, note, selected and selected[1], healthy)


def iter_loop_assets(
    rng: Generator, half: int, loops_per_cause: int, *, development: bool
) -> Iterator[ScoredAsset]:
    """Each signature is that of one window, as for an alarm's evidence."""
    texts = {cause: list_cause_texts(cause, half) for cause in LOOP_CAUSES}
    for cause in LOOP_CAUSES:
        faulty, healthy = (
            compute_signatures(
                [
                    _wrap_loop(record)
                    for record in _simulate(rng, name, loops_per_cause, development)
                ]
            )
            for name in (cause, causes.WELL_TUNED)
        )
        for signatures in zip(faulty, healthy, strict=True):
            noted_cause = cause
            if rng.random() < mill.INCORRECT_NOTE_FRACTION:
                noted_cause = str(rng.choice([other for other in LOOP_CAUSES if other != cause]))
            yield ScoredAsset(cause, str(rng.choice(texts[noted_cause])), *signatures)


def _simulate(rng: Generator, cause: str, count: int, development: bool) -> list[LoopRecord]:
    if cause == STICTION:
        plant_ranges = plants.TRAINING_RANGES if development else plants.OUT_OF_DISTRIBUTION_RANGES
        return loops.convert_to_records(
            rng, loops.simulate_loops(rng, STICTION, count, LOOP_SAMPLE_COUNT, plant_ranges)
        )
    if cause == SENSOR:
        return [
            replace(record, pv=inject_pv_fault(rng, record.pv, str(rng.choice(PV_FAULTS))))
            for record in _simulate(rng, causes.WELL_TUNED, count, development)
        ]
    ranges = causes.DEVELOPMENT_RANGES if development else causes.HELD_OUT_RANGES
    return causes.simulate_cause(rng, cause, count, LOOP_SAMPLE_COUNT, ranges)


def _wrap_waveform(samples: Floats) -> Recording:
    return Recording("machine", "", "", WaveformWindow(Capture("", 0, mill.RATE_HZ, samples)))


def _wrap_loop(record: LoopRecord) -> Recording:
    op, pv, sp = np.array([record.op, record.pv, record.sp], np.float32)
    trace = LoopTrace(record.period_s, 0, op, pv, sp, record.manual)
    return Recording("loop", "", "", LoopWindow(trace))
