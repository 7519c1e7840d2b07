import hashlib
import time
from contextlib import closing

import orjson
import pytest

from edge_agent.core.alarms import AlarmChangeSet
from edge_agent.store import state
from edge_agent.store.database import open_database
from edge_agent.store.state import MIGRATIONS, StateStore
from edge_agent.user_requests import Note


@pytest.fixture
def store(tmp_path):
    store = StateStore(tmp_path)
    yield store
    store.database.close()


def save_events(store, event_ids):
    store.save_changes(AlarmChangeSet(events=[{"id": event_id} for event_id in event_ids]))


def join_ids(events):
    return "".join(event["id"] for event in events)


def test_pruning_keeps_the_events_that_any_sink_has_not_received(store, monkeypatch):
    monkeypatch.setattr(state, "MAX_EVENTS", 2)
    store.set_cursors(["fast", "slow"])
    save_events(store, "abcde")
    store.advance_cursor("fast", "e")
    store.advance_cursor("slow", "b")
    save_events(store, "f")
    assert join_ids(store.load_events(limit=10)) == "cdef"
    store.set_cursors(["fast"])
    save_events(store, "g")
    assert join_ids(store.load_events(limit=10)) == "fg"


def test_new_cursor_starts_at_the_end_and_never_moves_backward(store):
    save_events(store, "ab")
    store.set_cursors(["new"])
    save_events(store, "cd")
    assert join_ids(store.load_undelivered_events("new", 10)) == "cd"
    for event_id in ("c", "a", "not stored"):
        store.advance_cursor("new", event_id)
    assert join_ids(store.load_undelivered_events("new", 10)) == "d"


@pytest.mark.parametrize(
    ("published_flags", "expected_ids"),
    [([], ""), ([1, 1], ""), ([0, 0], "ab"), ([1, 0, 0], "bc"), ([1, 0, 1], "bc")],
)
def test_migration_resumes_at_the_first_unpublished_event(tmp_path, published_flags, expected_ids):
    database = open_database(tmp_path / "state.sqlite", MIGRATIONS[:1], durable=False)
    with closing(database), database:
        for event_id, is_published in zip("abc", published_flags, strict=False):
            database.execute(
                "INSERT INTO events (id, event, published) VALUES (?, ?, ?)",
                (event_id, orjson.dumps({"id": event_id}), is_published),
            )
    store = StateStore(tmp_path)
    with closing(store.database):
        store.set_cursors(["mqtt"])
        assert join_ids(store.load_undelivered_events("mqtt", 10)) == expected_ids


def test_a_sink_that_never_delivers_does_not_block_pruning(store, monkeypatch):
    monkeypatch.setattr(state, "MAX_EVENTS", 2)
    monkeypatch.setattr(state, "MAX_UNDELIVERED_EVENTS", 4)
    store.set_cursors(["stuck"])
    lost_counts = [store.save_changes(AlarmChangeSet(events=[{"id": key}])) for key in "abcdef"]
    assert lost_counts == [0, 0, 0, 0, 1, 1]
    assert join_ids(store.load_undelivered_events("stuck", 10)) == "cdef"


@pytest.fixture
def eastern_time_zone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


NOTE = {"id": "1", "asset": "P7", "text": "Greased", "author": "A", "ts": "1970-01-02T00:00"}


@pytest.mark.usefixtures("eastern_time_zone")
def test_notes_that_differ_in_date_or_author_are_all_stored(store):
    for changes in [{}, {"author": "B"}, {"ts": "1970-01-03T00:00"}] * 2:
        store.add_note(Note.model_validate(NOTE | changes), 0)
    expected = [("A", 86400), ("B", 86400), ("A", 172800)]
    assert [(note["author"], note["ts"]) for note in store.load_notes()] == expected


@pytest.mark.usefixtures("eastern_time_zone")
@pytest.mark.parametrize("note_id", ["1", None])
def test_a_note_of_format_1_still_deduplicates(tmp_path, note_id):
    fields, local_s = NOTE | {"id": note_id}, 86400.0 + 5 * 3600
    identity = (note_id, None if note_id else local_s, "P7", "Greased", None, None)
    fingerprint = hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
    database = open_database(tmp_path / "state.sqlite", MIGRATIONS[:1], durable=False)
    with closing(database), database:
        query = "INSERT INTO notes (fingerprint, asset, note) VALUES (?, 'P7', ?)"
        database.execute(query, (fingerprint, orjson.dumps(fields | {"ts": local_s})))
    store = StateStore(tmp_path)
    with closing(store.database):
        for changes in ({}, {"ts": local_s}, {"author": "B"}):
            store.add_note(Note.model_validate(fields | changes), 0)
        assert [note["author"] for note in store.load_notes()] == ["A", "B"]
