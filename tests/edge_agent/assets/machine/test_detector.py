import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.detectors.waveform import WaveformDetector
from edge_agent.assets.machine.simulator.bearings import CONFOUNDERS, draw_machine, simulate_machine
from edge_agent.assets.machine.window import WaveformState
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Severity, Verdict
from edge_agent.core.signals import Capture
from edge_agent.models.bundle import Bundle
from tests.support.machines import (
    ORDERS,
    RATES,
    diagnose_capture,
    evaluate_capture,
    get_evaluator,
    make_capture,
)


def detect_bearing_fault(capture, orders=ORDERS):
    return evaluate_capture(capture, orders)[BEARING]


@pytest.mark.parametrize("defect", RATES)
@pytest.mark.parametrize(("rate_hz", "rpm"), [(8000, 1200), (12_000, 1797), (51_200, 2950)])
def test_identifies_the_defect_at_any_rate_and_with_a_nominal_speed(defect, rate_hz, rpm):
    capture = make_capture(order=RATES[defect], size=15, rate_hz=rate_hz, rpm=rpm)
    finding = detect_bearing_fault(replace(capture, rpm=rpm * 1.025))
    assert (finding.verdict, finding.diagnosis) == (Verdict.FAULT, defect)
    assert finding.indicators["shaft_rpm"] == pytest.approx(rpm, rel=0.005)


def test_evaluates_a_tenth_of_a_second():
    short = {"rate_hz": 25_600, "seconds": 0.1}
    assert detect_bearing_fault(make_capture(order=ORDERS.bpfo, **short)).diagnosis == "outer"
    assert detect_bearing_fault(make_capture(**short)).verdict is Verdict.HEALTHY


@pytest.mark.parametrize("confounder", CONFOUNDERS)
@pytest.mark.parametrize("orders", [ORDERS, None])
def test_confounders_are_healthy(confounder, orders):
    rng = np.random.default_rng(11)
    for _ in range(3):
        machine = draw_machine(
            rng, rate_hz=12_000, rpm=1480, orders=ORDERS, confounders=[confounder]
        )
        capture = simulate_machine(rng, "normal", machine, seconds=3)
        assert diagnose_capture(capture, orders).verdict is Verdict.HEALTHY


@pytest.mark.parametrize(
    ("order", "rpm", "verdict"),
    [
        (3.58, 1797, Verdict.FAULT),
        (3.58, None, Verdict.FAULT),
        (1, 1797, Verdict.HEALTHY),
        (4, 1797, Verdict.HEALTHY),
        (1, None, Verdict.UNKNOWN),
        (None, None, Verdict.HEALTHY),
    ],
)
def test_without_geometry_only_asynchronous_impacts_are_a_fault(order, rpm, verdict):
    finding = detect_bearing_fault(replace(make_capture(order=order), rpm=rpm), None)
    assert finding.verdict is verdict
    assert finding.reason


def test_an_impact_every_second_revolution_is_no_fault_at_any_of_its_harmonics():
    rng = np.random.default_rng(0)
    for rpm in rng.uniform(1500, 3000, 12):
        capture = make_capture(round(rpm), order=0.5, size=40, rpm=rpm)
        assert detect_bearing_fault(capture, None).verdict is Verdict.HEALTHY


def test_impacts_at_no_listed_rate_suggest_wrong_geometry():
    finding = detect_bearing_fault(make_capture(order=6.45, size=20))
    assert finding.diagnosis == "unlocated"
    assert "check the geometry" in finding.reason


@pytest.mark.parametrize(
    ("capture", "reason"),
    [
        (replace(make_capture(), rpm=0.0), "stopped"),
        (replace(make_capture(gain=0), rpm=0.0), "stopped"),
        (make_capture(seconds=0.01), "120 samples"),
        (make_capture(seconds=0.1, rpm=300), "0.48 s are needed"),
        (make_capture(rate_hz=500), "sample rate is too low"),
    ],
)
def test_unknown_verdict_has_a_reason(capture, reason):
    findings = evaluate_capture(capture, ORDERS)
    finding, sensor = findings[BEARING], findings[SENSOR]
    assert finding.verdict is Verdict.UNKNOWN
    assert reason in finding.reason
    assert sensor.verdict is not Verdict.FAULT


def test_the_worst_channel_gives_the_finding():
    samples = np.hstack([make_capture().samples, make_capture(1, order=ORDERS.bpfo).samples])
    finding = detect_bearing_fault(replace(make_capture(), samples=samples))
    assert (finding.diagnosis, finding.indicators["channel"]) == ("outer", 1)


@pytest.mark.parametrize(
    ("unit", "mm_s"),
    [("g", 9806.65 / (2 * np.pi * 50)), ("m/s2", 1000 / (2 * np.pi * 50)), ("in/s", 25.4)],
)
def test_velocity_of_a_tone(unit, mm_s):
    tone = np.sqrt(2) * np.sin(2 * np.pi * 50 * np.arange(12_000) / 12_000)[:, None]
    capture = replace(make_capture(), samples=make_capture(gain=1e-3).samples + tone, unit=unit)
    indicators = detect_bearing_fault(capture).indicators
    assert indicators["velocity_rms_mm_s"] == pytest.approx(mm_s, rel=0.02)
    assert indicators["kurtosis"] == pytest.approx(1.5, abs=0.01)
    assert "velocity_rms_mm_s" not in detect_bearing_fault(replace(capture, unit=None)).indicators


def test_overall_velocity_does_not_change_the_bearing_severity():
    captures = [
        replace(make_capture(order=ORDERS.bpfo, size=3, gain=g), unit="g") for g in (0.01, 0.5)
    ]
    assert [detect_bearing_fault(capture).severity for capture in captures] == [
        Severity.WATCH,
        Severity.WATCH,
    ]


@given(
    count=st.integers(0, 3000),
    rate_hz=st.floats(1, 1e6),
    rpm=st.none() | st.floats() | st.floats(1, 30_000),
    scale=st.sampled_from([0, 1e-30, 1e-13, 1e-3, 1, 1e11, 1e300]),
    shape=st.sampled_from([np.sign, np.sin, np.cumsum, np.square, np.exp, np.array]),
    geometry=st.booleans(),
)
def test_any_capture_gets_two_findings_that_fit_in_json(
    count, rate_hz, rpm, scale, shape, geometry
):
    samples = scale * shape(np.random.default_rng(count).standard_normal(count))[:, None]
    baseline = Baseline()
    capture = Capture("vib", 0, rate_hz, samples, rpm, "g")
    findings = evaluate_capture(capture, ORDERS if geometry else None, baseline).values()
    json.dumps([[asdict(finding) for finding in findings], baseline.to_json()], allow_nan=False)
    assert [finding.fault for finding in findings] == ["sensor", "bearing"]
    assert all((finding.score >= 0.5) == (finding.verdict is Verdict.FAULT) for finding in findings)


def test_rejects_a_loop_bundle():
    with pytest.raises(PlantwatchError, match="not a vibration bundle"):
        WaveformDetector(Bundle.load_starter("loop"))


@pytest.mark.parametrize("step", [1, 4, 6, 8])
def test_a_real_healthy_bearing_modulated_at_its_fault_frequency(real_data, step):
    from scipy.signal import resample_poly

    samples = np.load(real_data / "vibration/hit_mfs/Normal_900.npz")["signal"]
    capture = Capture("vib", 0, 51_200 / step, resample_poly(samples, 1, step), 900)
    assert diagnose_capture(capture, ORDERS).verdict is Verdict.HEALTHY


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("record", "rate_hz", "rpm", "step", "diagnosis"),
    [
        (105, 12_000, 1797, 1, "inner"),
        (97, 48_000, 1796, 1, "normal"),
        (97, 48_000, 1796, 4, "normal"),
    ],
)
def test_real_records_live(real_data, record, rate_hz, rpm, step, diagnosis, channels):
    from scipy.signal import resample_poly

    samples = np.load(real_data / f"vibration/cwru/{record}.npz")["signal"][:, :channels]
    capture = Capture("vib", 0, rate_hz / step, resample_poly(samples, 1, step), rpm)
    evaluator = get_evaluator()
    votes = evaluator.simulate_votes(
        evaluator.evaluate_record(capture, RecordOptions(ORDERS), WaveformState())
    )
    assert {vote[BEARING].diagnosis for vote in votes[4:]} == {diagnosis}
    assert {vote[SENSOR].verdict for vote in votes} == {Verdict.HEALTHY}
