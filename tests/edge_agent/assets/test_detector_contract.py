"""The contract of `Detector`, checked for every detector of every registered asset type.

A detector of an existing window type is covered automatically. A new window type needs an entry in
`EXAMPLES`.
"""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from functools import cache

import numpy as np
import pytest

from edge_agent.assets.detector import DetectorInput
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.loop.traces import get_rows
from edge_agent.assets.machine.baseline import MIN_USABLE_CAPTURES
from edge_agent.assets.machine.trends.record_windows import iter_trend_windows
from edge_agent.assets.machine.trends.window import get_window_type
from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.assets.machine.zones import DEFAULT_ZONE_LIMITS
from edge_agent.assets.registry import iter_asset_types
from edge_agent.core.finding import Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopWindow
from tests.support.machine_levels import add_noise, make_trend_record
from tests.support.machines import ORDERS, make_capture
from tests.support.plant import simulate_record


@dataclass(frozen=True)
class WindowExamples:
    valid_windows: list  # healthy first, then with faults other than sensor faults
    transform_signals: Callable  # (window, function of an array) -> window
    create_state: Callable = lambda: None


def transform_loop_signals(window, transform):
    rows = {name: transform(row) for name, row in get_rows(window.recent).items()}
    return LoopWindow(replace(window.recent, **rows))


def transform_waveform_signals(window, transform):
    capture = replace(window.capture, samples=transform(window.capture.samples))
    return replace(window, capture=capture)


def transform_trend_signals(window, transform):
    """The last window of the same quantity's record, after `transform`."""
    (quantity,) = window.trends
    values = transform(add_noise(TREND_LEVELS[quantity]))
    padding = np.full(len(TREND_LEVELS[quantity]) - len(values), np.nan)
    return list_trend_windows(quantity, np.append(values, padding))[-1]


def list_trend_windows(quantity, values):
    return list(iter_trend_windows(make_trend_record(**{quantity: values}), DEFAULT_ZONE_LIMITS))


TREND_LEVELS = {"velocity": np.geomspace(2, 9, 40), "temperature": np.linspace(50, 110, 40)}
EXAMPLES = {
    **{
        get_window_type([quantity]): WindowExamples(
            list_trend_windows(quantity, add_noise(levels))[::5], transform_trend_signals
        )
        for quantity, levels in TREND_LEVELS.items()
    },
    LoopWindow: WindowExamples(
        [
            window
            for condition in ("normal", "stiction")
            for window in list(iter_loop_windows(simulate_record(condition)))[::12]
        ],
        transform_loop_signals,
    ),
    WaveformWindow: WindowExamples(
        [
            *(WaveformWindow(make_capture(seed)) for seed in range(MIN_USABLE_CAPTURES + 1)),
            WaveformWindow(make_capture(), ORDERS),
            WaveformWindow(make_capture(order=ORDERS.bpfo), ORDERS),
            WaveformWindow(replace(make_capture(order=ORDERS.bpfi), rpm=None, unit="g")),
        ],
        transform_waveform_signals,
        WaveformState,
    ),
}
MISSING_DATA = {
    "all_nan": lambda signal: np.full_like(signal, np.nan),
    "empty": lambda signal: signal[:0],
    "one_sample": lambda signal: signal[:1],
    "too_short": lambda signal: signal[:10],
}
CORRUPT_DATA = {
    "constant": np.ones_like,
    "infinite": lambda signal: np.full_like(signal, np.inf),
    "huge": lambda signal: signal * np.float32(1e30),
    "clipped": lambda signal: np.minimum(signal, np.quantile(signal, 0.7)),
}

with_and_without_state = pytest.mark.parametrize("has_state", [False, True])


@cache
def load_chain(asset_type):
    return asset_type.load_detectors()


@pytest.fixture(
    params=[
        pytest.param((asset_type, index), id=f"{asset_type.id}-{detector_class.__name__}")
        for asset_type in iter_asset_types()
        for index, detector_class in enumerate(asset_type.detector_classes)
    ]
)
def registration(request):
    return request.param


@pytest.fixture
def chain(registration):
    return load_chain(registration[0])


@pytest.fixture
def detector(registration, chain):
    return chain.detectors[registration[1]]


@pytest.fixture
def examples(detector):
    assert detector.window_type in EXAMPLES, f"add {detector.window_type.__name__} to EXAMPLES"
    return EXAMPLES[detector.window_type]


@pytest.fixture
def windows(examples):
    """Copies of the valid windows, then windows with missing and corrupt data."""
    invalid_windows = [
        examples.transform_signals(examples.valid_windows[-1], transform)
        for transform in (MISSING_DATA | CORRUPT_DATA).values()
    ]
    return deepcopy(examples.valid_windows + invalid_windows)


def make_inputs(windows, examples, has_state):
    """With `has_state`, the inputs share one new state, as one point's successive windows do."""
    state = examples.create_state() if has_state else None
    return [DetectorInput(window, state) for window in windows]


def list_findings(results):
    return [finding for findings in results for finding in findings.values()]


def get_fault_ids(detector):
    return {spec.id for spec in detector.faults}


def assert_same_findings(actual, expected):
    """Batched inference may round differently, so numbers are compared with a tolerance."""
    assert actual.keys() == expected.keys()
    for fault, finding in actual.items():
        other = expected[fault]
        assert finding.score == pytest.approx(other.score, abs=1e-4)
        assert finding.indicators == {
            name: value if isinstance(value, str) else pytest.approx(value, rel=1e-4)
            for name, value in other.indicators.items()
        }
        assert replace(finding, score=other.score, indicators=other.indicators) == other


@with_and_without_state
def test_returns_exactly_its_declared_faults(detector, examples, windows, has_state):
    results = detector.detect_faults(make_inputs(windows, examples, has_state))
    assert len(results) == len(windows)
    for findings in results:
        assert set(findings) == get_fault_ids(detector)
        assert all(finding.fault == fault for fault, finding in findings.items())


def test_every_fault_is_evaluated_on_some_example(detector, examples):
    results = detector.detect_faults(make_inputs(examples.valid_windows, examples, True))
    findings = list_findings(results)
    evaluated = {finding.fault for finding in findings if finding.verdict is not Verdict.UNKNOWN}
    assert evaluated == get_fault_ids(detector)


def test_empty_batch_gives_no_findings(detector):
    assert detector.detect_faults([]) == []


@with_and_without_state
def test_batch_equals_one_window_at_a_time(detector, examples, windows, has_state):
    batch_results = detector.detect_faults(make_inputs(windows, examples, has_state))
    single_inputs = make_inputs(windows, examples, has_state)
    for findings, item in zip(batch_results, single_inputs, strict=True):
        assert_same_findings(findings, detector.detect_faults([item])[0])


@with_and_without_state
@pytest.mark.parametrize("case", MISSING_DATA)
def test_missing_data_is_never_healthy(detector, examples, case, has_state):
    valid_windows = examples.valid_windows
    missing = [examples.transform_signals(window, MISSING_DATA[case]) for window in valid_windows]
    # The valid windows come first, so that the state has been learned.
    results = detector.detect_faults(make_inputs(valid_windows + missing, examples, has_state))
    for finding in list_findings(results[len(valid_windows) :]):
        assert finding.verdict is not Verdict.HEALTHY
        assert finding.reason


def test_blocking_condition_gives_unknown_with_its_code(chain, detector, examples):
    for code in set(ReasonCode) - detector.tolerated_conditions - {ReasonCode.NONE}:
        item = DetectorInput(examples.valid_windows[-1], conditions=(Reason(code, "blocked"),))
        (findings,) = chain.detect_faults([item])
        for fault in get_fault_ids(detector):
            finding = findings[fault]
            assert finding.verdict is Verdict.UNKNOWN
            assert (finding.reason_code, finding.reason) == (code, "blocked")


@with_and_without_state
def test_reason_and_code_are_both_set_or_both_empty(detector, examples, windows, has_state):
    for finding in list_findings(detector.detect_faults(make_inputs(windows, examples, has_state))):
        assert bool(finding.reason) == bool(finding.reason_code)
        assert finding.reason or finding.verdict is not Verdict.UNKNOWN


@with_and_without_state
def test_scores_and_indicators_are_finite(detector, examples, windows, has_state):
    for finding in list_findings(detector.detect_faults(make_inputs(windows, examples, has_state))):
        assert 0 <= finding.score <= 1
        for name, value in finding.indicators.items():
            assert isinstance(value, str | int | float), name
            assert isinstance(value, str) or math.isfinite(value), name


@with_and_without_state
def test_inputs_are_not_modified(detector, examples, windows, has_state):
    expected = [asdict(window) for window in windows]
    inputs = make_inputs(windows, examples, has_state)
    detector.detect_faults(inputs)
    np.testing.assert_equal([asdict(item.window) for item in inputs], expected)
    assert not any(item.findings for item in inputs)


@with_and_without_state
def test_failure_affects_only_that_detector_and_input(
    chain, detector, examples, monkeypatch, has_state
):
    windows = examples.valid_windows
    expected_results = chain.detect_faults(make_inputs(windows, examples, has_state))
    detect_faults, error, errors = detector.detect_faults, RuntimeError("injected"), []

    def fail_on_last_window(inputs):
        if any(item.window is windows[-1] for item in inputs):
            raise error
        return detect_faults(inputs)

    monkeypatch.setattr(detector, "detect_faults", fail_on_last_window)
    inputs = make_inputs(windows, examples, has_state)
    results = chain.detect_faults(inputs, on_error=lambda *arguments: errors.append(arguments))
    assert errors == [(len(windows) - 1, error)]
    for fault in get_fault_ids(detector):
        finding = results[-1].pop(fault)
        assert finding.verdict is Verdict.UNKNOWN
        assert finding.reason_code is ReasonCode.DETECTOR_FAILED
        del expected_results[-1][fault]
    # A later detector may read the failed one's finding, so only its success is required.
    for later_detector in chain.detectors[chain.detectors.index(detector) + 1 :]:
        for fault in get_fault_ids(later_detector) & results[-1].keys():
            assert results[-1].pop(fault).reason_code is not ReasonCode.DETECTOR_FAILED
            del expected_results[-1][fault]
    for findings, expected in zip(results, expected_results, strict=True):
        assert_same_findings(findings, expected)
    with pytest.raises(RuntimeError, match="injected"):
        chain.detect_faults(inputs)
