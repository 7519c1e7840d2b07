"""Clusters coherent cycles, with a bounded number of comparisons for each.

Cycles are indexed by frequency band. Within a band, short sketches of their envelopes select the
pairs that get the full coherence test.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from edge_agent.analysis.coherence import measure_coherence
from edge_agent.analysis.cycles import Cycle
from edge_agent.analysis.pacing import run_step_hook

BANDS_PER_OCTAVE = 3  # a cycle is in the two nearest bands
SKETCH_LENGTH = 128
BLOCK_SIZE = 256  # a cycle is compared with its own block, in order of period, and the next
MAX_CANDIDATES = 24  # for each cycle in each band
MAX_FAILED_TESTS = 3  # for each cycle
MIN_SKETCH_SIMILARITY = 0.35
MIN_COHERENCE = 0.5
# Added to the logarithm of the number of possible partners, which bounds the rate of chance links.
SIGNIFICANCE_MARGIN = 4.5
# Among many cycles, about this fraction is near any one period. Among a few, all may be.
PARTNER_FRACTION, FEW_CYCLES = 0.1, 30


def cluster_cycles(cycles: Sequence[Cycle], loop_keys: Sequence[str]) -> list[list[int]]:
    """The indices of each set of two or more cycles that coherence links.

    `loop_keys` has the loop of each cycle. Two cycles of one loop are not compared.
    """
    from scipy.cluster.hierarchy import DisjointSet

    partner_count = min(len(cycles) - 1, FEW_CYCLES + PARTNER_FRACTION * len(cycles))
    min_significance = SIGNIFICANCE_MARGIN + math.log(max(partner_count, 1))
    clusters = DisjointSet(range(len(cycles)))
    failure_counts: Counter[int] = Counter()
    failed_pairs = set()
    for _, first, second in sorted(_iter_candidate_pairs(cycles), reverse=True):
        if (
            min(failure_counts[first], failure_counts[second]) >= MAX_FAILED_TESTS
            or loop_keys[first] == loop_keys[second]
            or (first, second) in failed_pairs
            or clusters.connected(first, second)
        ):
            continue
        run_step_hook()
        coherence = measure_coherence(cycles[first], cycles[second])
        if coherence.value >= MIN_COHERENCE and coherence.significance >= min_significance:
            clusters.merge(first, second)
        else:
            failure_counts.update((first, second))
            failed_pairs.add((first, second))
    return [sorted(cluster) for cluster in clusters.subsets() if len(cluster) > 1]


def _iter_candidate_pairs(cycles: Sequence[Cycle]) -> Iterator[tuple[float, int, int]]:
    """Yield the similarity and indices of the pairs with the most similar sketches."""
    bands = defaultdict(list)
    for index in sorted(range(len(cycles)), key=lambda index: cycles[index].period_s):
        band = math.floor(math.log2(cycles[index].period_s) * BANDS_PER_OCTAVE)
        bands[band].append(index)
        bands[band + 1].append(index)
    for band, indices in bands.items():
        if len(indices) < 2:
            continue
        period_s = 2 ** (band / BANDS_PER_OCTAVE)
        sketches = np.stack([_build_sketch(cycles[index], period_s) for index in indices])
        for start in range(0, len(indices), BLOCK_SIZE):
            block = sketches[start : start + 2 * BLOCK_SIZE]
            similarities = np.triu(np.abs(block[:BLOCK_SIZE] @ block.conj().T), 1)
            nearest = np.argsort(-similarities, axis=1)[:, :MAX_CANDIDATES]
            values = np.take_along_axis(similarities, nearest, axis=1)
            rows, ranks = np.nonzero(values >= MIN_SKETCH_SIMILARITY)
            pairs = np.array(indices[start : start + len(block)])[
                np.stack([rows, nearest[rows, ranks]])
            ]
            yield from zip(
                values[rows, ranks].tolist(), pairs[0].tolist(), pairs[1].tolist(), strict=True
            )


def _build_sketch(cycle: Cycle, period_s: float) -> NDArray[np.complex64]:
    """The cycle's analytic signal at every multiple of `period_s`, summed modulo SKETCH_LENGTH.

    The times are absolute, so sketches are comparable whatever the sample periods and spans.
    """
    run_step_hook()
    error = cycle.error
    steps = np.arange(math.ceil(error.start_s / period_s), math.floor(error.end_s / period_s) + 1)
    elapsed_s = steps * period_s - error.start_s
    envelope = np.interp(
        elapsed_s / cycle.envelope_step_s, np.arange(len(cycle.envelope)), cycle.envelope
    )
    sketch = np.zeros(SKETCH_LENGTH, complex)
    np.add.at(
        sketch, steps % SKETCH_LENGTH, envelope * np.exp(2j * np.pi * cycle.carrier_hz * elapsed_s)
    )
    return (sketch / (np.linalg.norm(sketch) + 1e-12)).astype(np.complex64)
