import csv
import io
from contextlib import closing
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.console.timeline import COLUMNS, encode_csv_rows, iter_timeline
from edge_agent.core.alarms import AlarmChangeSet
from edge_agent.store.batch_queries import BATCH_SIZE
from edge_agent.store.state import StateStore
from edge_agent.user_requests import Note
from tests.support.plant import START_S


def export_entry(delimiter=",", **entry):
    text = encode_csv_rows([{"ts_ms": START_S * 1000} | entry]).decode()
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@given(st.text('=+-@;,"\t\r\n a', max_size=12), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_with_any_delimiter(text, delimiter):
    cells = [cell for row in export_entry(delimiter, comment=text, by=text) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))]


def test_ordinary_text_and_numbers_are_exported_unchanged():
    text = 'Låg "DE" brus, 3-4 mm/s;\nbyt a=b'
    row = dict(zip(COLUMNS, export_entry(comment=text, score=0.5)[0], strict=True))
    assert (row["comment"], row["score"]) == (text, "0.5")
    assert datetime.fromisoformat(row["time"]).timestamp() == START_S


def test_an_out_of_range_timestamp_does_not_stop_the_export():
    assert export_entry(ts_ms=1e30, type="raised")[0][:2] == ["", "raised"]


@pytest.mark.parametrize("count", [0, BATCH_SIZE, 2 * BATCH_SIZE + 1])
def test_events_and_notes_are_merged_across_batches(tmp_path, count):
    store = StateStore(tmp_path)
    with closing(store.database):
        events = [
            {"id": f"{asset}{n}", "asset": asset, "type": "raised", "ts_ms": n * 1000}
            for n in range(count)
            for asset in "AB"
        ]
        store.save_changes(AlarmChangeSet(events=events))
        store.add_note(Note(asset="A", text="seen"), 0.5)
        expected = [f"A{n}" for n in range(count)]
        expected.insert(1, "seen")
        entries = iter_timeline(store.database, "A", 10_000)
        assert [entry.get("id") or entry["comment"] for entry in entries] == expected
        latest = [entry["id"] for entry in iter_timeline(store.database, None, 3) if "id" in entry]
        assert latest == [event["id"] for event in events[-3:]]
