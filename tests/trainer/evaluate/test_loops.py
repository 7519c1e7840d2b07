import numpy as np
from click.testing import CliRunner

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.signals import LoopRecord
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import simulate_record
from trainer.evaluate import loops, loops_simulated
from trainer.evaluate.loops_curve_fit import has_stiction


def test_curve_fitting_distinguishes_triangle_from_sine():
    time_s = np.arange(1000.0)
    sine = np.sin(time_s / 10)
    mixed = LoopRecord("mixed", 1.0, time_s, op=np.arcsin(sine), pv=sine)
    assert has_stiction(mixed, integrating=False)
    assert not has_stiction(mixed, integrating=True)


def test_benchmark_and_development_loops_are_counted_separately(tmp_path):
    directory = tmp_path / "loops"
    directory.mkdir()
    for condition in ("normal", "stiction"):
        loop = simulate_record(condition)
        table = np.c_[loop.time_s, loop.op, loop.pv][:1000]
        np.savetxt(
            directory / f"{condition}.csv", table, "%g", ",", header="time_s,op,pv", comments=""
        )
    (directory / "recordings.csv").write_text(
        "file,label,loop_type,in_26_benchmark\n"
        "normal.csv,normal,flow,0\nstiction.csv,stiction,flow,0\nstiction.csv,normal,flow,1\n"
    )
    development, benchmark = (
        CliRunner().invoke(loops.command, ["--data", str(tmp_path), *extra]).output.splitlines()
        for extra in ([], ["--benchmark"])
    )
    assert {"right, of 2: 2", "sticky loops that alarm, of 1: 1"} <= set(development)
    assert {"right, of 1: 0", "other loops that ever alarm, of 1: 1"} <= set(benchmark)


def test_simulated_alarms_are_counted_once_each():
    evaluator = RecordEvaluator(get_asset_type("loop"))
    assert loops_simulated.count_alarms(simulate_record("stiction"), evaluator) == 1
    options = ["--condition", "normal", "--loops", "2", "--days", "1"]
    output = CliRunner().invoke(loops_simulated.command, options).output
    assert output == "normal: 0 alarms, on 0 of 2 simulated loops in 1 days\n"
