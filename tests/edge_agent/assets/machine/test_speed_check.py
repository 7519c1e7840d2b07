from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import resample_poly

from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import Verdict
from edge_agent.core.reasons import ReasonCode
from edge_agent.core.signals import Capture, Orders
from tests.support.machines import (
    ORDERS,
    diagnose_capture,
    evaluate_capture,
    get_evaluator,
    make_capture,
)

WRONG_RPMS = [30, 60, 180, 600, 900, 1200, 1500, 1600, 2000, 2400, 2950, 3600]


def apply_speed_ramp(capture, ramp):
    """The speed starts at `capture.rpm`, and ends at `1 + ramp` times that."""
    upsampled = resample_poly(capture.samples[:, 0], 4, 1)
    indices = np.arange(int(len(capture.samples) / (1 + max(ramp, 0) / 2)))
    positions = 4 * indices * (1 + ramp * indices / len(indices) / 2)
    samples = np.interp(positions, np.arange(len(upsampled)), upsampled)
    return replace(capture, samples=samples.astype(np.float32)[:, None])


@pytest.mark.parametrize("rpm", WRONG_RPMS)
def test_a_defect_is_never_healthy_at_a_wrong_speed(rpm):
    capture = replace(make_capture(order=ORDERS.bpfo, seconds=5), rpm=rpm)
    assert diagnose_capture(capture, ORDERS).verdict is Verdict.FAULT
    assert diagnose_capture(capture).verdict is not Verdict.HEALTHY


def test_a_speed_in_hz_is_reported_and_not_learned():
    baseline = Baseline()
    faulty, healthy = (
        evaluate_capture(replace(make_capture(order=order, seconds=2), rpm=30), ORDERS, baseline)
        for order in (ORDERS.bpfo, None)
    )
    assert faulty[BEARING].diagnosis == "outer"
    assert healthy[BEARING].reason_code is ReasonCode.SPEED_MISMATCH
    assert all("not Hz" in findings[BEARING].reason for findings in (faulty, healthy))
    assert not baseline.statistics


@pytest.mark.parametrize("ramp", [-0.3, 0.1, 0.3])
@pytest.mark.parametrize(("defect", "order"), [("outer", ORDERS.bpfo), ("inner", ORDERS.bpfi)])
def test_a_speed_ramp_is_order_tracked(defect, order, ramp):
    finding = diagnose_capture(apply_speed_ramp(make_capture(order=order), ramp), ORDERS)
    assert finding.diagnosis == defect
    expected_percent = 100 * ramp / (1 + ramp / 2)
    assert finding.indicators["speed_change_percent"] == pytest.approx(expected_percent, abs=1)


def test_a_speed_ramp_alone_is_no_fault():
    finding = diagnose_capture(apply_speed_ramp(make_capture(), 0.3), ORDERS)
    assert finding.verdict is not Verdict.FAULT


@pytest.mark.parametrize("order", [3.048, 4.952, 7.09])
def test_a_defect_near_a_shaft_harmonic_is_found_without_geometry(order):
    capture = make_capture(order=order, rpm=1480, seconds=3)
    assert diagnose_capture(capture).verdict is Verdict.FAULT


def test_estimated_geometry_widens_the_search():
    orders = Orders(bpfo=3.37, bpfi=5.63, bsf=2.1, ftf=0.375)
    capture = make_capture(order=ORDERS.bpfo)
    windows = [
        WaveformWindow(capture, orders, is_geometry_estimated=flag) for flag in (False, True)
    ]
    exact, estimated = (item[BEARING] for item in get_evaluator().evaluate_windows(windows))
    assert (exact.diagnosis, estimated.diagnosis) == ("unlocated", "outer")
    assert "estimated geometry" in estimated.reason


def test_a_real_defect_is_never_healthy_at_a_wrong_or_changing_speed(real_data):
    samples = np.load(real_data / "vibration/cwru/130.npz")["signal"][:60_000, :1]
    capture = Capture("vib", 0, 12_000, samples, 1796)
    captures = [replace(capture, rpm=rpm) for rpm in WRONG_RPMS] + [
        apply_speed_ramp(replace(capture, samples=samples[:count]), 0.3)
        for count in (14_000, 60_000)
    ]
    assert {diagnose_capture(item, ORDERS).verdict for item in captures} == {Verdict.FAULT}
