"""A machine's waveform, spectrum, envelope spectrum and trends."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from edge_agent.assets.machine.detectors.preconditions import MIN_SAMPLES
from edge_agent.assets.machine.detectors.sensor import check_values, is_flat
from edge_agent.assets.machine.features.envelope import RAW, WIDE, Spectra, compute_spectra
from edge_agent.assets.machine.features.envelope_combs import DEFECTS, SLIP, get_defect_orders
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Capture, Floats, Orders
from edge_agent.pages.formatting import format_number
from edge_agent.pages.plots import (
    ABNORMAL,
    FAINT,
    GREY,
    MAX_POINTS,
    STEEL,
    Fields,
    Plot,
    build_axis,
    build_line_trace,
    build_time_axis,
)
from edge_agent.pages.tables import Table, TableRow

HARMONICS = np.arange(1, 4)
SHAFT_HARMONICS = np.arange(1, 11)
MIN_PROMINENCE_GAIN = 0.5  # about 2 dB
DEFAULT_SHAFT_HZ, MIN_SHAFT_HZ = 30, 1  # for the length of the close-up
DEFAULT_TOP_HZ = 500.0
# By defect: the name of its frequency, and a line style, since colour alone is insufficient.
DEFECT_MARKERS = {
    "inner": ("BPFI", "dash"),
    "outer": ("BPFO", "dot"),
    "ball": ("2×BSF", "dashdot"),
    "cage": ("FTF", "solid"),
}


# By defect: its label, and the prefix of its frequency's indicators.
DEFECT_LABELS = {
    "outer": ("Outer race (BPFO)", "bpfo"),
    "inner": ("Inner race (BPFI)", "bpfi"),
    "ball": ("Ball (2×BSF)", "bsf"),
    "cage": ("Cage (FTF)", "ftf"),
}


class TrendPoint(NamedTuple):
    """One capture on a trend."""

    time_s: float
    rms: float
    peak: float


def build_defect_tables(finding: Finding, unit: str | None) -> list[Table]:
    """The score, envelope peak and trend of each bearing defect that was evaluated."""
    indicators, rows = finding.indicators, []
    for defect, (label, frequency) in DEFECT_LABELS.items():
        if (peak := indicators.get(f"{frequency}_peak")) is None:
            continue
        score, rise = indicators.get(f"{defect}_score"), indicators.get(f"{frequency}_trend_db")
        values = [
            "–" if score is None else f"{score:.2f}",
            format_number(peak),
            "–" if rise is None else f"{rise:+.1f}",
        ]
        is_diagnosed = defect == finding.diagnosis
        rows.append(
            TableRow(f"{label}, diagnosed" if is_diagnosed else label, values, is_diagnosed)
        )
    peak_header = f"Envelope peak ({unit or 'sensor units'})"
    headers = ["Bearing part", "Score (0 to 1)", peak_header, "Over baseline (dB)"]
    return [Table(headers, rows)] if rows else []


def compute_trend_point(capture: Capture, channel: int) -> TrendPoint:
    signal = _get_channel(capture, channel).astype(np.float64)
    with np.errstate(invalid="ignore"):  # a broken sensor's values leave a gap in the trend
        deviations = np.abs(signal - signal.mean())
        return TrendPoint(
            capture.time_s, float(np.sqrt(np.mean(deviations**2))), float(deviations.max())
        )


def plot_capture(capture: Capture, orders: Orders | None, finding: Finding) -> list[Plot]:
    """Plots of `finding`'s channel. A signal with no spectrum gets its waveform only."""
    indicators = finding.indicators
    signal = _get_channel(capture, int(indicators.get("channel", 0)))
    unit = _get_unit_label(capture)
    if len(signal) < MIN_SAMPLES or check_values(signal) or is_flat(signal):
        return [_plot_waveform(signal, capture, slice(None))]
    shaft_hz = abs(float(indicators.get("shaft_rpm") or capture.rpm or 0)) / 60
    rates = {}
    if orders and capture.rpm and math.isfinite(shaft_hz):
        rates = dict(zip(DEFECTS, (get_defect_orders(orders) * shaft_hz).tolist(), strict=True))
    top_hz = 1.1 * HARMONICS[-1] * max(rates.values()) if rates else DEFAULT_TOP_HZ
    spectra = compute_spectra(np.ascontiguousarray(signal, np.float32), capture.rate_hz, top_hz)
    plots = [*_plot_waveforms(signal, capture, shaft_hz), _plot_spectrum(spectra, unit)]
    if finding.fault == SENSOR:
        return plots
    envelope = _plot_envelope_spectrum(spectra, unit, rates, finding.diagnosis)
    if shaft_hz:
        envelope.traces.append(_build_shaft_markers(shaft_hz))
    return [envelope, *plots]


def plot_level_trend(levels: Sequence[TrendPoint], capture: Capture) -> Plot:
    time_s, rms, peak = np.array(sorted(levels)).T
    x, x_axis = build_time_axis(time_s)
    marker_style = {"mode": "lines+markers", "marker": {"size": 4}}
    traces = [
        build_line_trace("Peak", x, peak, STEEL, "dot") | marker_style,
        build_line_trace("RMS", x, rms) | marker_style,
    ]
    layout = {
        "xaxis": x_axis,
        "yaxis": build_axis(f"Level ({_get_unit_label(capture)})", rangemode="tozero"),
    }
    caption = "Early damage lifts the peak first; the RMS follows as it spreads."
    return Plot("levels", "Vibration trend", caption, traces, layout, "half")


def _plot_waveform(signal: Floats, capture: Capture, interval: slice) -> Plot:
    seconds = (np.arange(len(signal)) / capture.rate_hz).astype(np.float32)
    y_axis = build_axis(f"Signal ({_get_unit_label(capture)})")
    layout = {"xaxis": build_axis("Time into the capture (s)"), "yaxis": y_axis}
    caption = "A damaged bearing knocks regularly. A bad sensor shows gaps, spikes or flat tops."
    traces = [build_line_trace("Vibration", seconds[interval], signal[interval])]
    return Plot("waveform", "Waveform", caption, traces, layout)


def _plot_waveforms(signal: Floats, capture: Capture, shaft_hz: float) -> list[Plot]:
    """The whole capture, and a close-up, since the whole capture's trace is decimated."""
    whole = _plot_waveform(signal, capture, slice(None))
    half_length = min(
        round(capture.rate_hz / (shaft_hz if shaft_hz > MIN_SHAFT_HZ else DEFAULT_SHAFT_HZ)),
        MAX_POINTS // 2,
    )
    if not 0 < 4 * half_length < len(signal):
        return [whole]
    start = max(0, int(np.abs(signal - signal.mean()).argmax()) - half_length)
    close_up = _plot_waveform(signal, capture, slice(start, start + 2 * half_length))
    caption = "Every sample around the largest swing."
    close_up = replace(close_up, id="close-up", title="Close-up", caption=caption)
    return [replace(plot, width="half") for plot in (whole, close_up)]


def _plot_spectrum(spectra: Spectra, unit: str) -> Plot:
    # A zero-padded Hann window spreads a tone's power over three bins, so this is the tone's RMS.
    amplitude = spectra.rms * np.sqrt(3 * spectra.power)
    layout = {
        "xaxis": build_axis("Frequency (Hz)"),
        "yaxis": build_axis(f"RMS ({unit})", rangemode="tozero"),
    }
    caption = "Shaft and gear tones stand alone. A bearing rings in a broad hump higher up."
    traces = [build_line_trace("Spectrum", _compute_frequencies(spectra, amplitude), amplitude)]
    return Plot("spectrum", "Spectrum", caption, traces, layout)


def _plot_envelope_spectrum(
    spectra: Spectra, unit: str, rates: Mapping[str, float], diagnosis: str
) -> Plot:
    amplitude = spectra.compute_envelope_amplitude()
    hz = _compute_frequencies(spectra, amplitude)
    layout = {
        "xaxis": build_axis("Frequency (Hz)", range=[0, float(hz[-1])]),
        "yaxis": build_axis(f"Envelope ({unit})", rangemode="tozero"),
        "yaxis2": {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True},
    }
    traces = [build_line_trace("Envelope", hz, amplitude)]
    if diagnosis in rates and (view := _find_clearest_band(spectra, rates[diagnosis])) != WIDE:
        # Other sources may mask a defect in the whole band, and the detector evaluates every band.
        scale = float(spectra.rms * np.sqrt(spectra.band_power[view] / 2))
        clearest = build_line_trace("Clearest band", hz, spectra.depth[RAW, view] * scale)
        traces = [build_line_trace("Whole band", hz, amplitude, FAINT), clearest]
    caption = "Give the speed and the bearing's orders to have its fault frequencies marked."
    if rates:
        caption = (
            "Lines mark each fault frequency and its next two harmonics: BPFI inner race, "
            "BPFO outer race, 2×BSF ball, FTF cage. Damage puts peaks on one family, give or "
            "take 2% of slip. Peaks at multiples of shaft speed have other causes."
        )
    traces += [
        _build_defect_markers(defect, rate_hz, diagnosis) for defect, rate_hz in rates.items()
    ]
    return Plot("envelope", "Envelope spectrum", caption, traces, layout, tall=True)


def _find_clearest_band(spectra: Spectra, rate_hz: float) -> int:
    """The view in which the harmonics of `rate_hz`, allowing for slip, are most prominent."""
    points = spectra.find_indices(np.outer(rate_hz * HARMONICS, 1 + SLIP * np.linspace(-2, 2, 41)))
    prominence = spectra.envelope_prominence[RAW][:, points].mean(axis=1).max(axis=1)
    return (
        int(prominence.argmax())
        if prominence.max() > prominence[WIDE] + MIN_PROMINENCE_GAIN
        else WIDE
    )


def _build_shaft_markers(shaft_hz: float) -> Fields:
    return {
        "name": f"Shaft {shaft_hz:.1f} Hz",
        "x": shaft_hz * SHAFT_HARMONICS,
        "y": [0.985] * len(SHAFT_HARMONICS),
        "yaxis": "y2",
        "mode": "markers",
        "marker": {"symbol": "circle-open", "size": 5, "color": GREY},
        "hoverinfo": "x+name",
    }


def _build_defect_markers(defect: str, rate_hz: float, diagnosis: str) -> Fields:
    name, dash = DEFECT_MARKERS[defect]
    is_diagnosed = defect == diagnosis
    colour = ABNORMAL if is_diagnosed else GREY
    return {
        "name": f"{name} {rate_hz:.1f} Hz" + (" (diagnosed)" if is_diagnosed else ""),
        "x": np.repeat(rate_hz * HARMONICS, 3),
        "y": [0, 0.97, None] * len(HARMONICS),
        "yaxis": "y2",
        "mode": "lines+markers",
        "line": {"color": colour, "width": 1.3 if is_diagnosed else 0.7, "dash": dash},
        "marker": {"symbol": "triangle-down", "size": [0, 10 * is_diagnosed, 0] * len(HARMONICS)},
        "hoverinfo": "x+name",
    }


def _compute_frequencies(spectra: Spectra, amplitude: Floats) -> Floats:
    return (np.arange(len(amplitude)) * spectra.step_hz).astype(np.float32)


def _get_channel(capture: Capture, channel: int) -> Floats:
    return capture.samples[:, min(channel, capture.samples.shape[1] - 1)]


def _get_unit_label(capture: Capture) -> str:
    return capture.unit or "sensor units"
