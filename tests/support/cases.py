"""Simulated loop recordings with known causes, and sites whose stores hold annotated ones."""

from functools import cache

import numpy as np

from edge_agent.assets.loop.simulator import causes, loops
from edge_agent.assets.recording import Recording
from edge_agent.cases.episodes import DAY_S, CaseNote
from edge_agent.core.alarms import Alarm, AlarmChangeSet
from edge_agent.core.signals import LoopTrace, LoopWindow
from edge_agent.hub_protocol.messages import StoredNote
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig
from edge_agent.user_requests import Note
from tests.support.hub import make_uploaded_note
from tests.support.plant import START_S

LOOP_COUNT = 8
# By asset: the cause, the note on what was found, and the note on the repair.
HUB_CASES = {
    "FV11": ("stiction", "FV11 valve sticks, says Ada Byron (ada@example.org)", "Packung erneuert"),
    "FV12": ("stiction", "Sticky valve <b>again</b>", "Replaced the positioner"),
    "FV13": ("noise", "Noisy flow signal", "Added a filter"),
}


@cache
def simulate_records(cause):
    rng = np.random.default_rng(0)
    if cause == "stiction":
        return [loops.simulate_loop(rng, cause, 1024) for _ in range(LOOP_COUNT)]
    return causes.simulate_cause(rng, cause, LOOP_COUNT, 1024)


def make_recording(cause, index=0, asset="FIC101", day=0.0, event_id=""):
    record = simulate_records(cause)[index]
    rows = np.array([record.op, record.pv, record.sp], np.float32)
    trace = LoopTrace(1.0, START_S + day * DAY_S, *rows, record.manual)
    return Recording("loop", asset, "", LoopWindow(trace), event_id)


def make_case_note(text, day, is_repair=False, **fields):
    note = StoredNote(asset="FIC101", text=text, ts=START_S + day * DAY_S, **fields)
    return CaseNote(note, is_repair)


def write_agent_alarms(directory, alarms):
    """Write each (event id, asset, cause, loop index, day, note texts) as a stored alarm."""
    storage = AsyncStorage(directory, HistoryConfig())
    for event_id, asset, cause, index, day, texts in alarms:
        recording = make_recording(cause, index, asset, day, event_id)
        fault = cause if cause == "stiction" else "performance"
        event = Alarm(asset, fault, diagnosis=cause, event_id=event_id).describe()
        event |= {"id": event_id, "type": "raised", "ts_ms": round(1000 * recording.time_s)}
        storage.state.save_changes(AlarmChangeSet(events=[event]))
        storage.history.add_recordings([recording])
        for number, text in enumerate(texts, start=1):
            note = Note(asset=asset, text=text, event_id=event_id)
            storage.state.add_note(note, recording.time_s + number * DAY_S)
    storage.close()


def populate_hub_cases(store, agent="edge-2"):
    """Add `HUB_CASES` with classified notes, and the unannotated loops FV20 to FV22."""
    store.agents.issue_token(agent)
    recordings = [
        make_recording("stiction", 5, "FV20"),
        make_recording("noise", 5, "FV21"),
        make_recording("well_tuned", 5, "FV22"),
    ]
    for index, (asset, (cause, *texts)) in enumerate(HUB_CASES.items()):
        recordings.append(make_recording(cause, index, asset))
        notes = [
            make_uploaded_note(text, asset.lower(), ts=START_S + day * DAY_S, author="Ada Byron")
            for day, text in enumerate(texts, start=1)
        ]
        store.note_store.add(agent, notes)
    store.recordings.add(agent, [recording.to_bytes() for recording in recordings])
    fields = {"cluster": 0, "group": "valve", "confidence": 0.9, "reason": "", "x": 0, "y": 0}
    classifications = {
        number: fields | {"phase": "found" if number % 2 else "repaired"}
        for number in range(1, 2 * len(HUB_CASES) + 1)
    }
    store.note_store.save_analysis(classifications, {0: "valves"})
