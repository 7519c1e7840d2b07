"""Baseline classifiers for short vibration windows. Neither can use unlabelled windows."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from trainer.dclsg import UNLABELLED
from trainer.evaluate.cwru_windows import Predictor, Windows

BAND_COUNT = 64


def fit_log_spectrum(windows: Windows, _seed: int) -> Predictor:
    """Fit logistic regression to the log power in 64 equal bands of each channel."""
    is_labelled = windows.labels != UNLABELLED
    model = make_pipeline(
        FunctionTransformer(_compute_band_levels),
        StandardScaler(),
        LogisticRegression(max_iter=1000),
    )
    return model.fit(windows.samples[is_labelled], windows.labels[is_labelled]).predict


def _compute_band_levels(samples: Floats) -> Floats:
    power = np.abs(np.fft.rfft(samples * np.hanning(samples.shape[-1]))[..., 1:]) ** 2
    return np.log(power.reshape(len(samples), samples.shape[1] * BAND_COUNT, -1).mean(axis=2))


def fit_minirocket(windows: Windows, seed: int) -> Predictor:
    """Fit aeon's MiniRocket (Dempster, Schmidt and Webb, 2021), on one thread."""
    try:
        from aeon.classification.convolution_based import MiniRocketClassifier
    except ModuleNotFoundError as error:
        raise PlantwatchError('MiniRocket needs aeon: pip install ".[trainer,bench]"') from error
    is_labelled = windows.labels != UNLABELLED
    model = MiniRocketClassifier(random_state=seed, n_jobs=1)
    return model.fit(windows.samples[is_labelled], windows.labels[is_labelled]).predict
