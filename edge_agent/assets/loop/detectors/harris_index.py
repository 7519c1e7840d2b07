"""The minimum-variance index of Harris (1989), from an autoregressive model of the error."""

from collections.abc import Sequence

import numpy as np

from edge_agent.core.signals import Floats

MODEL_ORDER = 12
HORIZON_SAMPLES = 5  # replaces the dead time, which routine data does not identify
_REGULARIZATION = 1e-6  # relative to the variance
_TOEPLITZ_INDICES = np.abs(np.subtract.outer(np.arange(MODEL_ORDER), np.arange(MODEL_ORDER)))


def compute_autocovariance(centred_error: Floats) -> Floats:
    """The biased estimate at lags 0 to `MODEL_ORDER`."""
    padded = np.zeros(len(centred_error) + MODEL_ORDER)
    padded[:-MODEL_ORDER] = centred_error
    return np.correlate(padded, padded[:-MODEL_ORDER]) / len(centred_error)


def compute_minimum_variances(autocovariances: Sequence[Floats]) -> list[float]:
    """For each error, the variance that no controller could remove within `HORIZON_SAMPLES`."""
    covariance = np.reshape(autocovariances, (-1, MODEL_ORDER + 1))
    correlation = covariance / (covariance[:, :1] + 1e-300)
    correlation[:, 0] = 1 + _REGULARIZATION
    coefficients = np.linalg.solve(correlation[:, _TOEPLITZ_INDICES], correlation[:, 1:, None])
    coefficients = coefficients[..., 0]
    innovation = correlation[:, 0] - np.vecdot(coefficients, correlation[:, 1:])
    response = np.ones((len(covariance), HORIZON_SAMPLES))
    for lag in range(1, HORIZON_SAMPLES):
        response[:, lag] = np.vecdot(coefficients[:, :lag], response[:, lag - 1 :: -1])
    variances: list[float] = (
        covariance[:, 0] * innovation * np.vecdot(response, response)
    ).tolist()
    return variances
