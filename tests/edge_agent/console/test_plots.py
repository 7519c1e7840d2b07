from dataclasses import replace

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.loop.plots import LoopPlotter
from edge_agent.assets.machine.plotter import MachinePlotter
from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.assets.machine.simulator.sensors import SENSOR_FAULTS, inject_sensor_fault
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.core.faults import BEARING, SENSOR, STICTION
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.signals import Capture, LoopRecord, LoopTrace, LoopWindow
from edge_agent.pages.plots import MAX_POINTS, decimate_series
from tests.support.plant import PUMP, START_S

OUTER = Finding(BEARING, Verdict.FAULT, "outer")


def serialize_figures(plots):
    """The figures by plot id, after JSON serialization."""
    figures = {plot.id: plot.figure for plot in plots}
    return orjson.loads(orjson.dumps(figures, option=orjson.OPT_SERIALIZE_NUMPY))


def plot_capture(capture, orders, finding):
    return serialize_figures(MachinePlotter().plot_window(WaveformWindow(capture, orders), finding))


def simulate_outer_race_fault():
    return simulate_machine(np.random.default_rng(0), "outer", PUMP, damage=3)


@given(st.integers(3, 5000), st.integers(0, 2**32))
def test_decimation_keeps_the_peaks_and_gaps_in_order(length, seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=length)
    high, low, gap = indices = rng.choice(length, 3, replace=False)
    y[indices] = 50, -50, np.nan
    x, decimated = decimate_series(np.arange(length), y, 90)
    assert len(x) <= 90
    assert {high, low, gap} <= set(x)
    assert (np.diff(x) > 0).all()
    np.testing.assert_array_equal(decimated, y[x])


def test_the_diagnosed_markers_match_the_envelope_peaks():
    traces = plot_capture(simulate_outer_race_fault(), PUMP.orders, OUTER)["envelope"]["data"]
    (markers,) = [trace for trace in traces if "diagnosed" in trace["name"]]
    peak_hz = traces[0]["x"][np.argmax(traces[0]["y"])]
    assert markers["name"].startswith("BPFO")
    assert min(abs(hz / peak_hz - 1) for hz in markers["x"]) < 0.03


def test_a_tone_has_its_rms_in_the_spectrum_and_its_unit_is_escaped():
    tone = np.sin(2 * np.pi * 1000 * np.arange(120_000) / 12_000)[:, None].astype(np.float32)
    spectrum = plot_capture(Capture("", 0, 12_000, tone, unit="<b>"), None, OUTER)["spectrum"]
    trace = spectrum["data"][0]
    assert len(trace["x"]) <= MAX_POINTS
    assert trace["x"][np.argmax(trace["y"])] == pytest.approx(1000, abs=0.1)
    assert max(trace["y"]) == pytest.approx(0.5**0.5, rel=0.02)
    assert spectrum["layout"]["yaxis"]["title"]["text"] == "RMS (&lt;b&gt;)"


@pytest.mark.parametrize("kind", SENSOR_FAULTS)
def test_a_sensor_fault_shows_its_waveform_first(kind):
    capture = inject_sensor_fault(np.random.default_rng(0), simulate_outer_race_fault(), kind)
    finding = Finding(SENSOR, Verdict.FAULT, kind)
    assert next(iter(plot_capture(capture, PUMP.orders, finding))) == "waveform"


@pytest.mark.parametrize("rpm", [None, 0, -1480, 1e-6, 1e9, np.nan, np.inf])
@pytest.mark.parametrize("samples", [1, 256, 12_000])
def test_any_capture_can_be_plotted(rpm, samples):
    capture = replace(
        capture := simulate_outer_race_fault(), rpm=rpm, samples=capture.samples[:samples]
    )
    assert "waveform" in plot_capture(capture, PUMP.orders, OUTER)


def test_a_gap_in_a_files_record_is_not_interpolated():
    time_s = np.r_[0:100, 500:600].astype(float)
    record = LoopRecord("", 1.0, time_s, np.ones(200), np.ones(200))
    window = LoopWindow(LoopTrace(1.0, 599, record.op[100:], record.pv[100:]), None)
    finding = Finding(STICTION, Verdict.HEALTHY)
    trend = serialize_figures(LoopPlotter().plot_record(record, window, finding))["trend"]
    assert trend["data"][0]["y"] == [1] * 100 + [None] + [1] * 100
    assert trend["layout"]["xaxis"]["title"]["text"] == "Elapsed time (s)"


@pytest.mark.parametrize(("cycle_s", "title"), [(30, "4 min"), (1200, "2.67 h")])
def test_eight_cycles_are_shown_from_the_view_that_contains_them(cycle_s, title):
    recent = LoopTrace(1.0, START_S, *np.zeros((2, 2048), np.float32))
    slow = LoopTrace(16.0, START_S, *np.zeros((2, 1024), np.float32))
    finding = Finding(STICTION, Verdict.FAULT, indicators={"oscillation_period_s": cycle_s})
    plots = LoopPlotter().plot_window(LoopWindow(recent, slow), finding)
    assert plots[0].title == f"Trend over {title}"
