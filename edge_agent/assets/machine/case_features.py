"""The features by which similar-case search compares machine windows."""

import math
from dataclasses import replace

from edge_agent.assets.machine.features.tll_features import extract_capture_features
from edge_agent.assets.machine.trends.window import TEMPERATURE, TrendWindow
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.core.finding import Indicators

TLL_FEATURE_WEIGHT = 0.05
TEMPERATURE_SCALE_C = 30.0  # this rise counts as much as a vibration level multiplied by e


def extract_waveform_features(window: WaveformWindow, indicators: Indicators) -> dict[str, float]:
    """The TLL features of the channel that the detectors reported."""
    channel = int(indicators.get("channel", 0))
    capture = replace(window.capture, samples=window.capture.samples[:, [channel]])
    values = TLL_FEATURE_WEIGHT * extract_capture_features(capture).ravel()
    return {f"tll{index}": value for index, value in enumerate(values.tolist())}


def extract_trend_features(window: TrendWindow) -> dict[str, float]:
    """Each quantity's rise over its baseline."""
    features = {}
    for quantity, trend in window.trends.items():
        if trend.level is None or trend.baseline is None:
            continue
        if quantity == TEMPERATURE:
            features["temperature_rise"] = (trend.level - trend.baseline) / TEMPERATURE_SCALE_C
        elif min(trend.level, trend.baseline) > 0:
            features[f"{quantity}_rise"] = math.log(trend.level / trend.baseline)
    return features
