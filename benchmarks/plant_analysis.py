"""Measures the CPU time of one analysis across loops, for growing plants of simulated units."""

import argparse
import time

import numpy as np

from edge_agent.analysis.plant import analyse_plant
from edge_agent.analysis.summary import convert_to_trace, summarise_loop
from edge_agent.assets.loop.simulator.unit_layout import CAUSES, UnitLayout
from edge_agent.assets.loop.simulator.units import simulate_units

SAMPLE_COUNT = 2048
UNITS_PER_BATCH = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", type=int, nargs="+", default=[1000, 3000, 10_000])
    parser.add_argument("--faulty", type=float, default=0.5, help="the fraction of faulty units")
    arguments = parser.parse_args()
    rng, units, summaries, summary_cpu_s = np.random.default_rng(0), [], [], 0.0
    while len(summaries) < max(arguments.loops):
        causes = np.where(
            rng.random(UNITS_PER_BATCH) < arguments.faulty, rng.choice(CAUSES, UNITS_PER_BATCH), ""
        )
        for unit in simulate_units(rng, UnitLayout.draw(rng, causes), SAMPLE_COUNT):
            traces = [convert_to_trace(record) for record in unit.records]
            started_s = time.process_time()
            units += [len(summaries)] * len(traces)  # a unit's id is its first loop's index
            for trace in traces:
                summaries.append(summarise_loop(str(len(summaries)), "", [trace], {}))
            summary_cpu_s += time.process_time() - started_s
    for loop_count in arguments.loops:
        started_s = time.process_time()
        result = analyse_plant(summaries[:loop_count])
        cpu_s = time.process_time() - started_s + summary_cpu_s * loop_count / len(summaries)
        members = [(group.source, member) for group in result.groups for member in group.members]
        foreign_count = sum(
            units[int(source.key)] != units[int(member.key)] for source, member in members
        )
        print(
            f"{loop_count} loops: {cpu_s:.1f} s of CPU; {len(members)} loops in "
            f"{len(result.groups)} groups, {foreign_count} with a source from another unit; "
            f"{len(result.cascades)} cascades"
        )


if __name__ == "__main__":
    main()
