"""The features by which similar-case search compares loop windows. None has a unit or a period."""

import numpy as np

from edge_agent.assets.loop.detectors.usable_data import MIN_SAMPLES
from edge_agent.assets.loop.features import OP, PV
from edge_agent.core.finding import Indicators
from edge_agent.core.signals import Floats, LoopWindow

# The factor by which each detector indicator is multiplied.
_INDICATOR_WEIGHTS = {"harris_index": 0.5, "manual_percent": 0.01, "saturation_percent": 0.01}


def extract_loop_features(window: LoopWindow, indicators: Indicators) -> dict[str, float]:
    features = {
        name: weight * float(indicators.get(name, 0)) for name, weight in _INDICATOR_WEIGHTS.items()
    }
    trace = window.recent
    signals = np.array([trace.op, trace.pv, trace.pv * 0 if trace.sp is None else trace.sp], float)
    signals = signals[:, np.isfinite(signals).all(axis=0)]
    if signals.shape[1] < MIN_SAMPLES:
        return features
    op, pv = signals[OP], signals[PV]
    error = pv - (pv.mean() if trace.sp is None else signals[-1])
    pv_steps, op_steps = np.diff(pv), np.diff(op)
    return features | {
        "error_bias": abs(error.mean()) / max(np.sqrt(np.mean(error**2)), 1e-30),
        "error_roughness": 0.5 * _compute_roughness(error),
        "op_roughness": 0.5 * _compute_roughness(op),
        "error_kurtosis": 0.3 * _compute_log_kurtosis(error),
        "op_kurtosis": 0.3 * _compute_log_kurtosis(op),
        "pv_step_kurtosis": 0.15 * _compute_log_kurtosis(pv_steps),
        "pv_constant_fraction": float(np.mean(pv_steps == 0)),
        "op_constant_fraction": float(np.mean(op_steps == 0)),
    }


def _compute_roughness(values: Floats) -> float:
    """The standard deviation of the first difference over that of `values`: 1.41 for noise."""
    return float(np.diff(values).std() / max(values.std(), 1e-30))


def _compute_log_kurtosis(values: Floats) -> float:
    """The logarithm of the kurtosis over 3, which is 0 for Gaussian or constant `values`."""
    if not values.std():
        return 0.0
    return float(np.log(np.mean(((values - values.mean()) / values.std()) ** 4) / 3))
