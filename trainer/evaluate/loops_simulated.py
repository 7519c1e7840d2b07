"""`plantwatch-trainer evaluate loops-simulated`."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trainer.commands._worker_options import add_worker_options
from trainer.workers import map_in_workers

if TYPE_CHECKING:
    from edge_agent.core.signals import LoopRecord
    from edge_agent.offline.records import RecordEvaluator

PERIOD_S = 30
SAMPLES_PER_DAY = 86_400 // PERIOD_S
MAX_BATCH_SAMPLES = 5_000_000  # bounds memory


@click.command("loops-simulated")
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A loop bundle. Default: the starter model.",
)
@click.option(
    "--condition",
    "conditions",
    multiple=True,
    help="A condition of the simulated loops; may be repeated. Default: all.",
)
@click.option("--loops", type=click.IntRange(1, 10_000), default=200, help="Default: 200.")
@click.option("--days", type=click.IntRange(1, 365), default=30, help="Default: 30.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Default: 0.")
@add_worker_options
def command(
    model: Path | None, conditions: tuple[str, ...], loops: int, days: int, seed: int
) -> None:
    """Count alarms on simulated loops, logged every 30 s, with parameters not used in training."""
    from edge_agent.assets.loop.simulator.loops import CONDITIONS
    from edge_agent.models.bundle import Bundle
    from edge_agent.offline.records import RecordEvaluator

    bundle = Bundle(model) if model else Bundle.load_starter("loop")
    conditions = conditions or CONDITIONS

    def count_condition_alarms(condition: str) -> list[int]:
        evaluator = RecordEvaluator.from_bundle(bundle)
        records = _simulate_records(condition, loops, days * SAMPLES_PER_DAY, seed)
        return [count_alarms(record, evaluator) for record in records]

    for condition, alarms in zip(
        conditions, map_in_workers(count_condition_alarms, conditions), strict=True
    ):
        click.echo(
            f"{condition}: {sum(alarms)} alarms, on {sum(map(bool, alarms))} of {loops} "
            f"simulated loops in {days} days"
        )


def _simulate_records(
    condition: str, loops: int, sample_count: int, seed: int
) -> Iterator["LoopRecord"]:
    import numpy as np

    from edge_agent.assets.loop.simulator.loops import convert_to_records, simulate_loops
    from edge_agent.assets.loop.simulator.plants import OUT_OF_DISTRIBUTION_RANGES

    rng = np.random.default_rng(seed)
    batch_size = MAX_BATCH_SAMPLES // sample_count
    for start in range(0, loops, batch_size):
        count = min(batch_size, loops - start)
        yield from convert_to_records(
            rng,
            simulate_loops(rng, condition, count, sample_count, OUT_OF_DISTRIBUTION_RANGES),
            PERIOD_S,
        )


def count_alarms(record: "LoopRecord", evaluator: "RecordEvaluator") -> int:
    """Count the alarms of every fault that `record` raises.

    Every window is evaluated, whereas offline diagnosis subsamples the windows of a long record.
    """
    import numpy as np

    from edge_agent.assets.loop.grid import LoopGrid
    from edge_agent.core.finding import Verdict

    signals = np.array([record.op, record.pv, record.sp], np.float32)
    windows = LoopGrid(record.period_s, ["op", "pv", "sp"]).iter_windows(record.time_s, signals)
    window_votes = evaluator.simulate_votes(evaluator.evaluate_windows(windows))
    alarm_count = 0
    for fault in window_votes[0]:
        verdicts = [votes[fault].verdict for votes in window_votes]
        active = [
            verdict is Verdict.FAULT for verdict in verdicts if verdict is not Verdict.UNKNOWN
        ]
        alarm_count += sum(
            is_active and not was_active for was_active, is_active in pairwise([False, *active])
        )
    return alarm_count
