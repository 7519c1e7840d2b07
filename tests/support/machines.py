"""Vibration for tests: synthetic signals that are independent of the simulator."""

from functools import cache

import numpy as np

from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.assets.record_options import RecordOptions
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.signals import Capture, Orders
from edge_agent.offline.records import RecordEvaluator

ORDERS = Orders(bpfo=3.5848, bpfi=5.4152, bsf=2.3568, ftf=0.3983)
RATES = {"outer": ORDERS.bpfo, "inner": ORDERS.bpfi, "ball": 2 * ORDERS.bsf, "cage": ORDERS.ftf}


@cache
def get_evaluator():
    """The sensor and bearing detector alone."""
    return RecordEvaluator(get_asset_type("machine"), alarming_only=True)


def make_capture(seed=0, *, order=None, size=10, rpm=1797, rate_hz=12_000, seconds=1.0, gain=0.05):
    """Unit noise and shaft harmonics, and if `order` is given, ringing impacts of `size`."""
    rng = np.random.default_rng(seed)
    time_s = np.arange(round(seconds * rate_hz)) / rate_hz
    turns = time_s * rpm / 60
    signal = rng.standard_normal(len(time_s)) + sum(
        np.sin(2 * np.pi * k * turns + k) / k for k in (1, 2, 3)
    )
    if order:
        since_s = (turns * order + rng.random()) % 1 / (order * rpm / 60)
        signal += size * np.exp(-800 * since_s) * np.sin(2 * np.pi * 2900 * since_s)
    return Capture("vib", 0.0, rate_hz, (gain * signal).astype(np.float32)[:, None], rpm)


def evaluate_capture(capture, orders=None, baseline=None):
    """The findings for `capture` as one window, by fault. `baseline` is updated in place."""
    state = None if baseline is None else WaveformState(baseline)
    return get_evaluator().evaluate_windows([WaveformWindow(capture, orders)], state)[0]


def diagnose_capture(capture, orders=None):
    """The main finding for `capture` as a whole record."""
    evaluator = get_evaluator()
    return evaluator.select_main_finding(evaluator.evaluate_record(capture, RecordOptions(orders)))
