"""Combines the evidence of a window's views into the log odds of stiction.

The network's log odds are evidence from the shape of slips and cycles. The limit-cycle index is
evidence from the phase of a cycle, and decides only where the network is uncertain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.detectors.preconditions import ModelInput
from edge_agent.assets.loop.detectors.stiction_cycles import Cycles, measure_cycles
from edge_agent.assets.loop.features import (
    CHANNEL_COUNTS,
    ERROR,
    OP,
    VIEW_LENGTH,
    compute_channels,
)
from edge_agent.assets.loop.grid import HISTORY
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Flags, Floats
from edge_agent.models.bundle import Bundle

POOLING_KEY = "pooling"  # in a manifest's thresholds
# A view's tail is its newest `TAIL_CYCLES`, or `MAX_TAIL_POINTS` without a cycle.
MIN_TAIL_POINTS, MAX_TAIL_POINTS, TAIL_CYCLES, MIN_TAIL_CYCLE_STRENGTH = 16, 48, 3, 0.3
# A quiet tail's standard deviation, relative to the whole view's, and the view's log odds then.
QUIET_CYCLE_RATIO, QUIET_EVENT_RATIO, QUIET_LOG_ODDS = 0.25, 0.15, -4.0
SOFTMAX_TEMPERATURE = 2.0  # log odds
MAX_RECENT_OCTAVE = 3  # coarser views come from the slow trace
# Set on the real development loops and on simulated external oscillations.
CYCLE_WEIGHT = 6.5  # log odds for each unit of the limit-cycle index above `MIN_CYCLE_INDEX`
MIN_CYCLE_INDEX = 0.35
NONLINEAR_HARMONIC_RATIO = 0.045  # a cycle with a weaker third harmonic counts proportionally less
LOG_ODDS_OFFSET, MAX_SINE_LOG_ODDS = -0.4, -0.3
MAX_CYCLE_POINTS = VIEW_LENGTH / 3
# Log odds that limit false alarms over weeks, in which a healthy loop has thousands of windows.
MAX_FULL_HISTORY_PENALTY = 0.8
SLOW_OCTAVE_PENALTY = 0.8  # for each octave above `MAX_RECENT_OCTAVE`
_EPSILON = 1e-3  # keeps the odds finite


@dataclass(frozen=True, slots=True, eq=False)
class ViewEvidence:
    """One value for each view of a batch of windows, in the order of the windows."""

    first_view_indices: NDArray[np.intp]  # one for each window
    has_full_history: Flags  # one for each window
    octaves: Floats  # the base-2 logarithm of the block length
    log_odds: Floats
    class_indices: NDArray[np.intp]  # of the most probable class other than normal
    cycles: Cycles
    cycle_index: Floats  # the limit-cycle index, or 0 where the view cannot measure it


def get_channel_count(bundle: Bundle) -> int:
    return CHANNEL_COUNTS[bundle.manifest.preprocessing["version"]]


def collect_view_evidence(bundle: Bundle, model_inputs: Sequence[ModelInput]) -> ViewEvidence:
    views = [(view, item.period_s) for item in model_inputs for view in item.views]
    channels = compute_channels(np.stack([view.signals for view, _ in views]))
    probabilities = bundle.predict(channels[:, : get_channel_count(bundle)])
    normal_index = bundle.manifest.classes.index(NORMAL)
    normal = probabilities[:, normal_index].copy()
    probabilities[:, normal_index] = -1
    log_odds = np.log((1 - normal + _EPSILON) / (normal + _EPSILON))
    octaves = np.log2([view.step_s / period_s for view, period_s in views]).round(3)
    cycles = measure_cycles(channels)
    has_ended = _has_activity_ended(channels, cycles)
    is_measurable = (octaves <= MAX_RECENT_OCTAVE) & (cycles.period_points <= MAX_CYCLE_POINTS)
    return ViewEvidence(
        np.cumsum([0, *(len(item.views) for item in model_inputs[:-1])]),
        np.array([len(item.op) >= HISTORY for item in model_inputs]),
        octaves,
        np.where(has_ended, np.minimum(log_odds, QUIET_LOG_ODDS), log_odds),
        probabilities.argmax(axis=1),
        cycles,
        cycles.limit_cycle_index * (is_measurable & ~has_ended),
    )


def _has_activity_ended(channels: Floats, cycles: Cycles) -> Flags:
    """Whether each view's tail is quiet. After a repair, a cycle remains in the coarse views."""
    is_cycle = cycles.strength >= MIN_TAIL_CYCLE_STRENGTH
    tail_points = np.where(is_cycle, TAIL_CYCLES * cycles.period_points, MAX_TAIL_POINTS)
    in_tail = np.arange(MAX_TAIL_POINTS)[::-1] < tail_points.clip(MIN_TAIL_POINTS)[:, None]
    op_tail, error_tail = (
        channels[:, [OP, ERROR], -MAX_TAIL_POINTS:].std(axis=2, where=in_tail[:, None]).T
    )
    error_head = channels[:, ERROR, :MAX_TAIL_POINTS].std(axis=1)
    return np.where(
        is_cycle,
        error_tail < QUIET_CYCLE_RATIO * np.maximum(error_head, 1),
        np.maximum(op_tail, error_tail) < QUIET_EVENT_RATIO,
    )


class Pooling(NamedTuple):
    """Coefficients fitted on simulated windows."""

    octave_offset: float = 0.0
    slope: float = 1.0
    view_count_offset: float = 0.0  # for each unit of the natural logarithm of the view count
    offset: float = 0.0

    def pool_views(self, evidence: ViewEvidence) -> Floats:
        """Return the network's log odds for each window: a softmax-weighted mean of its views."""
        starts = evidence.first_view_indices
        adjusted = (
            evidence.log_odds
            + self.octave_offset * evidence.octaves
            - SLOW_OCTAVE_PENALTY * np.maximum(evidence.octaves - MAX_RECENT_OCTAVE, 0)
        )
        weights = np.exp(adjusted / SOFTMAX_TEMPERATURE)
        mean = np.add.reduceat(weights * adjusted, starts) / np.add.reduceat(weights, starts)
        view_counts = np.diff(starts, append=len(adjusted))
        return np.asarray(
            self.slope * mean + self.view_count_offset * np.log(view_counts) + self.offset
        )


def load_pooling(bundle: Bundle) -> Pooling:
    """Return the bundle's pooling, or the starter's for a version 1 bundle that has none."""
    source = bundle if POOLING_KEY in bundle.manifest.thresholds else Bundle.load_starter("loop")
    return Pooling(**source.manifest.thresholds[POOLING_KEY])


def compute_log_odds(pooling: Pooling, evidence: ViewEvidence) -> Floats:
    """Return each window's log odds. The phase of a pure sine can at most make it inconclusive."""
    pooled, starts = pooling.pool_views(evidence) + LOG_ODDS_OFFSET, evidence.first_view_indices
    cycle_log_odds = CYCLE_WEIGHT * np.maximum(evidence.cycle_index - MIN_CYCLE_INDEX, 0)
    nonlinearity = np.minimum(evidence.cycles.harmonic_ratio / NONLINEAR_HARMONIC_RATIO, 1)
    log_odds = np.maximum(
        pooled + np.maximum.reduceat(cycle_log_odds * nonlinearity, starts),
        np.minimum(pooled + np.maximum.reduceat(cycle_log_odds, starts), MAX_SINE_LOG_ODDS),
    )
    penalty = (log_odds / 2).clip(0, MAX_FULL_HISTORY_PENALTY)  # never changes the verdict
    return np.asarray(log_odds - evidence.has_full_history * penalty)
