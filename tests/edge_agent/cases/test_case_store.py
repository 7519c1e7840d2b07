import pytest

from edge_agent.cases import signatures, store
from edge_agent.cases.selection import RecordingEntry
from tests.support.cases import make_case_note, make_recording

FOUND, REPAIRED = make_case_note("sticks", 1), make_case_note("repacked", 30, is_repair=True)


@pytest.fixture
def case_store(tmp_path):
    with store.open_case_store(tmp_path) as case_store:
        yield case_store


def update_cases(case_store, recordings, notes):
    entries = [
        RecordingEntry(number, "", recording.time_s, bool(recording.event_id))
        for number, recording in enumerate(recordings, start=1)
    ]
    source = store.AssetRecordings(
        "", "FIC101", entries, lambda number: recordings[number - 1].to_bytes()
    )
    case_store.update_asset(source, notes)
    return [case for _, case in case_store.load_cases()]


def test_a_case_outlives_its_recordings_and_gains_the_repair(case_store):
    [found] = update_cases(case_store, [make_recording("stiction")], [FOUND])
    healthy = make_recording("well_tuned", day=29)
    [repaired] = update_cases(case_store, [healthy], [FOUND, REPAIRED])
    assert (repaired.found, repaired.fixed) == ("sticks", "repacked")
    assert repaired.signature == found.signature
    assert found.signature.fault == "stiction"


def test_a_note_without_an_abnormal_recording_before_it_is_no_case(case_store):
    recordings = [make_recording("stiction", day=day) for day in (-9, 2)]
    assert update_cases(case_store, [*recordings, make_recording("well_tuned")], [FOUND]) == []


def test_a_recording_that_arrives_after_the_note_creates_the_case(case_store):
    recordings = [make_recording("well_tuned", day=-1), make_recording("stiction")]
    assert update_cases(case_store, recordings[:1], [FOUND]) == []
    assert len(update_cases(case_store, recordings, [FOUND])) == 1


def test_an_upgrade_recomputes_the_signature_from_the_stored_recording(case_store, monkeypatch):
    [old] = update_cases(case_store, [make_recording("stiction")], [FOUND])
    monkeypatch.setattr(signatures, "FEATURE_VERSION", 999)
    [new] = update_cases(case_store, [], [FOUND])
    assert not signatures.is_current_space(old.signature.space)
    assert signatures.is_current_space(new.signature.space)


def test_an_earlier_note_does_not_duplicate_the_case(case_store):
    recordings = [make_recording("stiction")]
    update_cases(case_store, recordings, [FOUND])
    [case] = update_cases(case_store, recordings, [FOUND, make_case_note("hunts", 0.5)])
    assert case.found == "hunts\nsticks"


def test_limits_evict_the_oldest_cases_and_recordings(case_store, monkeypatch):
    days = (0, 20, 40)
    recordings = [make_recording("stiction", day=day) for day in days]
    notes = [make_case_note(str(day), day + 1) for day in days]
    monkeypatch.setattr(store, "MAX_CASES", 2)
    monkeypatch.setattr(store, "MAX_RECORDING_BYTES", len(recordings[0].to_bytes()) + 100)
    update_cases(case_store, recordings, notes)
    assert case_store.enforce_limits() == 1
    assert [case.found for case in update_cases(case_store, recordings, notes)] == ["40", "20"]
    assert case_store.enforce_limits() == 0
    assert case_store.database.execute("SELECT count(recording) FROM cases").fetchone()[0] == 1


def test_a_damaged_file_is_renamed(tmp_path):
    (tmp_path / store.FILE_NAME).write_bytes(b"damaged" * 1000)
    with store.open_case_store(tmp_path) as case_store:
        assert case_store.load_cases() == []
    assert (tmp_path / f"damaged-{store.FILE_NAME}").exists()
