import asyncio
from contextlib import suppress

import pytest

from edge_agent.daemon.plant_analysis import PlantAnalysisScheduler
from edge_agent.engine import plant_analysis
from tests.support.broker import wait_until_async
from tests.support.plant import EngineHarness, make_loop_config
from tests.support.units import make_unit_messages, simulate_twins


@pytest.mark.parametrize("is_failing", [False, True])
def test_a_waiting_alarm_is_raised_with_evidence_even_if_the_analysis_fails(
    monkeypatch, is_failing
):
    records, saved = simulate_twins()[:2], []
    harness = EngineHarness(loops=[make_loop_config(item.name) for item in records], machines=[])
    harness.engine.plant.process_due_runs = list
    if is_failing:
        monkeypatch.setattr(plant_analysis, "analyse_plant", lambda *_: 1 / 0)

    async def save_recordings(recordings):
        saved.extend(recordings)

    async def run_scheduler():
        scheduler = PlantAnalysisScheduler(harness.engine.plant, harness.health, save_recordings)
        task = asyncio.create_task(scheduler.run())
        await asyncio.sleep(0.01)
        harness.send(make_unit_messages(records[:1], count=1200))
        assert not harness.alarms["TWIN0", "stiction"].active
        await wait_until_async(lambda: saved)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run_scheduler())
    assert [item.event_id for item in saved] == [harness.alarms["TWIN0", "stiction"].event_id]
    assert ("plant_analysis" in harness.health.problems) == is_failing
