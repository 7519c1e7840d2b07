import time
from contextlib import closing

from edge_agent.assets.registry import get_asset_type
from edge_agent.config.agent import AgentConfig
from edge_agent.console.period_review import PeriodReview
from edge_agent.console.repairs import Outcome, assess_repair, list_repairs
from edge_agent.demo.month import write_simulated_month
from edge_agent.demo.plant import SimulatedPlant
from edge_agent.store.state import StateStore
from edge_agent.store.summary_reader import open_summary_reader


def test_the_month_has_repairs_that_worked_and_a_week_of_changes(tmp_path):
    plant, end_s = SimulatedPlant(), time.time()
    settings = {"broker": "mqtt://127.0.0.1:1", "state_dir": tmp_path} | plant.build_settings()
    config = AgentConfig.model_validate(settings)
    write_simulated_month(plant, config, end_s)
    with closing((state := StateStore(tmp_path)).database), open_summary_reader(tmp_path) as reader:
        outcomes = {
            asset.id: assess_repair(
                reader, get_asset_type(asset.kind), asset.id, repair, None
            ).outcome
            for asset in config.assets
            for repair in list_repairs(state.load_notes(asset.id), [])
        }
        assert outcomes == {"TIC415": Outcome.WORKED, "P8": Outcome.WORKED}
        review = PeriodReview(reader, config.assets, end_s - 7 * 86400, end_s)
        assert [entry.asset.id for entry in review.list_fixed().entries] == ["P8"]
        assert "FIC101" in {entry.source for entry in review.list_new().entries}
        assert review.list_worse().total
        assert review.compute_coverage().fraction > 0.99
