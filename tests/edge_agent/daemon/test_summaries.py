import asyncio
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from edge_agent.core.alarms import AlarmChangeSet
from edge_agent.core.summaries import list_fault_shares
from edge_agent.daemon.summaries import SummaryWriter
from edge_agent.engine.snapshots import SnapshotBuilder
from edge_agent.store import async_storage
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig
from edge_agent.store.summary_reader import open_summary_reader
from tests.support.plant import START_S, EngineHarness, make_loop_messages

START_HOUR = int(START_S // 3600)
RELEASED_STATE = Path(__file__).parents[2] / "fixtures" / "formats" / "0.1.0" / "agent"


@pytest.fixture
def storage(tmp_path):
    with closing(AsyncStorage(tmp_path, HistoryConfig())) as storage:
        yield storage


def create_writer(harness, storage):
    return SummaryWriter(harness.engine, SnapshotBuilder(harness.engine).get_snapshot, storage)


def load_seconds(directory, column, hour_count=3):
    with open_summary_reader(directory) as reader:
        summary = reader.load_summary("FIC101", START_HOUR, START_HOUR + hour_count)
    return summary.get(column, 0) * hour_count * 3600


def test_findings_and_the_vote_plot_continue_across_a_restart(tmp_path, storage):
    harness = EngineHarness()
    writer = create_writer(harness, storage)
    harness.send(make_loop_messages("stiction", 1000))
    asyncio.run(writer.close())
    before_s = load_seconds(tmp_path, "observed")
    scores = SnapshotBuilder(harness.engine).get_asset("FIC101").signals[""].scores

    harness = harness.restart()
    writer = create_writer(harness, storage)
    restored_scores = SnapshotBuilder(harness.engine).get_asset("FIC101").signals[""].scores
    np.testing.assert_equal(restored_scores, scores)
    harness.send(make_loop_messages("stiction", 500, first=1000))
    asyncio.run(writer.close())
    assert before_s > 600
    assert load_seconds(tmp_path, "observed") == pytest.approx(before_s + 500, abs=100)
    with open_summary_reader(tmp_path) as reader:
        summary = reader.load_summary("FIC101", START_HOUR, START_HOUR + 1)
    assert list_fault_shares(summary)[0].fault == "stiction"
    assert summary["impact"] > 30
    assert summary["indicator:oscillation_period_s:"] > 0


def test_a_full_disk_degrades_the_agent_and_loses_nothing(tmp_path, storage, monkeypatch):
    harness = EngineHarness()
    writer = create_writer(harness, storage)
    harness.send(make_loop_messages("normal", 600))
    with monkeypatch.context() as patch:
        patch.setattr(async_storage, "RESERVE_BYTES", 2**60)
        assert not asyncio.run(writer.save_assets(10))
    assert "the disk is full" in harness.health.problems["summaries"]
    asyncio.run(writer.close())
    assert not harness.health.problems
    assert load_seconds(tmp_path, "observed") >= 290


def test_a_damaged_file_is_set_aside(tmp_path, storage):
    (tmp_path / "summaries.sqlite").write_bytes(b"bad sector" * 1000)
    harness = EngineHarness()
    writer = create_writer(harness, storage)
    harness.send(make_loop_messages("normal", 600))
    asyncio.run(writer.close())
    assert "damaged-summaries.sqlite" in harness.health.problems["old_summaries"]
    assert (tmp_path / "damaged-summaries.sqlite").read_bytes().startswith(b"bad sector")
    assert load_seconds(tmp_path, "observed") > 0


def test_released_alarms_are_imported_and_the_time_after_them_is_not_healthy(tmp_path):
    directory = shutil.copytree(RELEASED_STATE, tmp_path / "agent")
    with closing(AsyncStorage(directory, HistoryConfig())) as storage:
        raised = storage.state.load_events("FIC101")[0]
        cleared = raised | {"id": "e2", "type": "cleared", "ts_ms": raised["ts_ms"] + 30 * 3600_000}
        storage.state.save_changes(AlarmChangeSet(events=[cleared]))
        harness = EngineHarness()
        writer = create_writer(harness, storage)
        asyncio.run(writer.import_alarms())
        asyncio.run(writer.close())
    assert not harness.health.problems
    for column in ("evaluated", f"fault:stiction:stiction:{raised['severity']}"):
        assert load_seconds(directory, column, 100) == pytest.approx(30 * 3600, rel=0.01)
