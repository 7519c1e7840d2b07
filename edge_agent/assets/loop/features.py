"""Converts a loop's traces to model inputs.

An oscillation period ranges from six to six thousand samples, so a loop has views at several time
scales. Each view holds the newest `VIEW_LENGTH` block means of OP, PV and SP, with twice the block
length of the previous view.
"""

from dataclasses import dataclass

import numpy as np

from edge_agent.core.signals import Floats, LoopTrace, LoopWindow

VIEW_LENGTH = 192
PREPROCESSING = {"front_end": "loop_views", "version": 2, "length": VIEW_LENGTH}
# The number of leading channels of `compute_channels` that each version's networks read.
CHANNEL_COUNTS = {1: 5, 2: 6}
OP, PV, SP = range(3)
ERROR = 2  # channel index of the control error, which replaces SP
MAX_INTERPOLATED_GAP = 16
# A view with fewer value changes than these mostly shows the gateway's hold steps.
_MIN_OP_UPDATES = 20
_MIN_PV_UPDATES = 3
# A bump test has few OP steps, while PV is reported in at least this fraction of the samples.
MIN_BUMP_TEST_STEPS, _MIN_BUMP_TEST_PV_FRACTION = 6, 0.5
_MAX_ABS_VALUE = 1e12  # larger values are error codes, whose squares would overflow
_CHANNEL_LIMIT = 6  # standard deviations


@dataclass(frozen=True, slots=True, eq=False)
class View:
    signals: Floats  # [OP PV SP, VIEW_LENGTH], after `centre_signals`
    step_s: float
    update_count: int  # number of value changes of OP or PV, whichever is higher


def extract_usable_signals(trace: LoopTrace) -> Floats:
    """Return [OP PV SP, samples] since the last manual sample or long gap.

    Gaps of up to `MAX_INTERPOLATED_GAP` samples are interpolated. A missing SP is zero.
    """
    signals = np.zeros((3, len(trace.op)), np.float32)
    signals[OP], signals[PV] = trace.op, trace.pv
    if trace.sp is not None:
        signals[SP] = trace.sp
    if trace.manual is not None and trace.manual.any():
        signals = signals[:, np.flatnonzero(trace.manual)[-1] + 1 :]
    is_valid = np.abs(signals) < _MAX_ABS_VALUE
    if is_valid.all():
        return signals
    indices = np.arange(signals.shape[1])
    for signal, valid_mask in zip(signals, is_valid, strict=True):
        signal[:] = (
            np.interp(indices, indices[valid_mask], signal[valid_mask]) if valid_mask.any() else 0
        )
    valid_indices = np.r_[-1, indices[is_valid[OP] & is_valid[PV]], len(indices)]
    gap_ends = valid_indices[1:][np.diff(valid_indices) > MAX_INTERPOLATED_GAP + 1]
    return signals[:, gap_ends.max(initial=0) :]


def build_window_views(window: LoopWindow, signals: Floats) -> list[View]:
    """Return the views of `window`, finest first, given its usable recent `signals`."""
    views = _build_views(signals, window.recent.period_s, (1, 2, 4, 8), MIN_BUMP_TEST_STEPS)
    if window.slow and signals.shape[1] == len(window.recent.op):
        views += _build_views(extract_usable_signals(window.slow), window.slow.period_s, (1, 2, 4))
    return views


def _build_views(
    signals: Floats,
    period_s: float,
    block_lengths: tuple[int, ...],
    min_step_count: int = _MIN_OP_UPDATES,
) -> list[View]:
    """Return one view per block length, capped at the longest that fits in `signals`.

    Views with too few OP or PV updates are omitted. `min_step_count` OP updates suffice if PV is
    continuous.
    """
    max_block_length = signals.shape[1] // VIEW_LENGTH
    if not max_block_length:
        return []
    centred = centre_signals(signals)
    changed = signals[:SP, 1:] != signals[:SP, :-1]
    views = []
    for block_length in sorted(
        {min(block_length, max_block_length) for block_length in block_lengths}
    ):
        sample_count = block_length * VIEW_LENGTH
        op_updates, pv_updates = (int(np.count_nonzero(row[-sample_count:])) for row in changed)
        is_pv_continuous = pv_updates >= _MIN_BUMP_TEST_PV_FRACTION * sample_count
        min_op_updates = min_step_count if is_pv_continuous else _MIN_OP_UPDATES
        if op_updates >= min_op_updates and pv_updates >= _MIN_PV_UPDATES:
            views.append(
                View(
                    compute_block_means(centred[:, -sample_count:], block_length),
                    block_length * period_s,
                    max(op_updates, pv_updates),
                )
            )
    return views


def centre_signals(signals: Floats) -> Floats:
    """Subtract the newest OP from OP, and the newest PV from PV and SP, to preserve precision.

    `signals` is [..., OP PV SP, samples]. A missing SP, which is all zero, stays zero.
    """
    origin = signals[..., [OP, PV, PV], -1:]
    origin[..., SP, :] *= signals[..., SP, :].any(axis=-1, keepdims=True)
    return signals - origin


def compute_block_means(signals: Floats, block_length: int) -> Floats:
    if block_length == 1:
        return signals
    # A matrix product is several times faster than `mean` over a short axis.
    return signals.reshape(*signals.shape[:-1], -1, block_length) @ np.full(
        block_length, 1 / block_length, np.float32
    )


def compute_channels(views: Floats) -> Floats:
    """Convert [n, OP PV SP, length] to OP, PV, control error, OP's and PV's slopes, and SP.

    Each channel is standardised, except that SP has PV's scale and so shows a persistent offset.

    The result is invariant to unit, controller direction and sign.
    """
    result = np.empty((len(views), 6, views.shape[2]), np.float32)
    result[:, :SP] = views[:, :SP]
    np.subtract(views[:, PV], views[:, SP], out=result[:, ERROR])
    np.subtract(views[:, :SP, 1:], views[:, :SP, :-1], out=result[:, 3:5, 1:])
    result[:, 3:5, 0] = result[:, 3:5, 1]
    result[:, 5] = views[:, SP]
    means = result.mean(axis=2, keepdims=True)
    means[:, 5] = means[:, PV] * views[:, SP].any(axis=1, keepdims=True)
    result -= means
    deviations = np.sqrt(np.vecdot(result, result) / result.shape[2] + 1e-30)
    deviations[:, 5] = deviations[:, PV]
    result /= deviations[..., None]
    # Proportional action correlates OP's slope with PV's slope, and integral action correlates it
    # with the error.
    is_direct_acting = np.vecdot(result[:, 3], result[:, 4] + result[:, ERROR]) > 0
    has_positive_skew = np.vecdot(result[:, ERROR] ** 2, result[:, ERROR]) > 0
    is_inverted = np.stack([has_positive_skew == is_direct_acting, ~has_positive_skew], axis=1)[
        :, [0, 1, 1, 0, 1, 1]
    ]
    result *= (1 - 2 * is_inverted.astype(np.float32))[..., None]
    return result.clip(-_CHANNEL_LIMIT, _CHANNEL_LIMIT, out=result)
