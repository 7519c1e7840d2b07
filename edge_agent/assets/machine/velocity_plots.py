"""A waveform's velocity spectrum in shaft orders, and its waterfall over time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edge_agent.assets.machine.detectors.preconditions import MIN_SAMPLES
from edge_agent.assets.machine.detectors.sensor import check_values, is_flat
from edge_agent.assets.machine.features.velocity import VelocitySpectrum, compute_velocity_spectrum
from edge_agent.core.signals import Capture, Floats
from edge_agent.pages.plots import INK, STEEL, Plot, build_axis, build_line_trace, build_time_axis

MAX_ORDER, MAX_HZ = 12.0, 500.0  # the extent of a spectrum with and without a speed
WATERFALL_BINS, MAX_WATERFALL_SPECTRA = 192, 100
HANN_NOISE_BANDWIDTH = 1.5  # bins; converts a bin's power to the mean square of a tone
MAX_PLOTTED_RPM = 1e6


class WaterfallSpectrum(NamedTuple):
    """The highest amplitude in each of `WATERFALL_BINS`, up to `MAX_ORDER` or `MAX_HZ`."""

    time_s: float
    amplitudes: Floats
    axes: tuple[str, str]  # the titles of the frequency and the amplitude


def plot_velocity_spectrum(capture: Capture) -> Plot | None:
    """The channel with the highest velocity, or None if no channel has a usable signal."""
    if (spectrum := _compute_loudest_spectrum(capture)) is None:
        return None
    x, amplitudes, extent = _scale_spectrum(capture, spectrum)
    x_title, y_title = _get_axis_titles(capture, spectrum)
    ticks = {"dtick": 1} if extent == MAX_ORDER else {}
    layout = {
        "xaxis": build_axis(x_title, range=[0, extent], **ticks),
        "yaxis": build_axis(y_title, rangemode="tozero"),
    }
    caption = "Imbalance shows at 1×, misalignment at 2×, and looseness as many orders."
    if extent != MAX_ORDER:
        caption = "Give the speed to see shaft orders, and to have the cause named."
    traces = [build_line_trace("Velocity", x, amplitudes)]
    return Plot("velocity", "Velocity spectrum", caption, traces, layout)


def compute_waterfall_spectrum(capture: Capture) -> WaterfallSpectrum | None:
    if (spectrum := _compute_loudest_spectrum(capture)) is None:
        return None
    x, amplitudes, extent = _scale_spectrum(capture, spectrum)
    centres = _get_bin_centres(extent)
    reduced = np.interp(centres, x, amplitudes, right=0).astype(np.float32)
    indices = (x * (WATERFALL_BINS / extent) + 0.5).astype(np.intp)
    is_shown = indices < WATERFALL_BINS
    np.maximum.at(reduced, indices[is_shown], amplitudes[is_shown])
    return WaterfallSpectrum(capture.time_s, reduced, _get_axis_titles(capture, spectrum))


def plot_waterfall(spectra: Sequence[WaterfallSpectrum]) -> Plot | None:
    """The spectra that have the newest one's axes, or None if there are fewer than two."""
    by_time = {spectrum.time_s: spectrum for spectrum in spectra}
    ordered = [by_time[time_s] for time_s in sorted(by_time)]
    ordered = [spectrum for spectrum in ordered if spectrum.axes == ordered[-1].axes]
    if len(ordered) < 2:
        return None
    indices = np.linspace(0, len(ordered) - 1, min(len(ordered), MAX_WATERFALL_SPECTRA))
    shown = [ordered[index] for index in indices.round().astype(int)]
    frequency_title, amplitude_title = shown[-1].axes
    x, x_axis = build_time_axis(np.array([spectrum.time_s for spectrum in shown]))
    trace = {
        "type": "heatmap",
        "name": "Velocity",
        "x": x,
        "y": _get_bin_centres(MAX_HZ if "Hz" in frequency_title else MAX_ORDER),
        "z": np.stack([spectrum.amplitudes for spectrum in shown], axis=1),
        "zmin": 0,
        "colorscale": [[0, "#ffffff"], [0.04, "#e6e9eb"], [0.3, STEEL], [1, INK]],
        "colorbar": {"title": {"text": amplitude_title, "side": "right"}, "thickness": 10},
    }
    layout = {"xaxis": x_axis, "yaxis": build_axis(frequency_title)}
    caption = "Velocity spectra over time. A line that darkens is a growing component."
    return Plot("waterfall", "Waterfall", caption, [trace], layout)


def _compute_loudest_spectrum(capture: Capture) -> VelocitySpectrum | None:
    if len(capture.samples) < MIN_SAMPLES:
        return None
    spectra = [
        compute_velocity_spectrum(signal, capture.rate_hz, capture.unit, _get_shaft_hz(capture))
        for signal in capture.samples.T
        if not (check_values(signal) or is_flat(signal))
    ]
    return max(spectra, key=lambda spectrum: spectrum.rms, default=None)


def _scale_spectrum(capture: Capture, spectrum: VelocitySpectrum) -> tuple[Floats, Floats, float]:
    """The frequencies, in orders if the speed is known, the amplitudes, and the extent to show."""
    shaft_hz = _get_shaft_hz(capture)
    x = np.arange(len(spectrum.power)) * (spectrum.step_hz / (shaft_hz or 1))
    amplitudes = np.sqrt(HANN_NOISE_BANDWIDTH * spectrum.power)
    return x.astype(np.float32), amplitudes.astype(np.float32), MAX_ORDER if shaft_hz else MAX_HZ


def _get_shaft_hz(capture: Capture) -> float | None:
    return abs(capture.rpm) / 60 if capture.rpm and 1 < abs(capture.rpm) < MAX_PLOTTED_RPM else None


def _get_axis_titles(capture: Capture, spectrum: VelocitySpectrum) -> tuple[str, str]:
    return (
        "Order (× shaft speed)" if _get_shaft_hz(capture) else "Frequency (Hz)",
        "Velocity RMS (mm/s)" if spectrum.is_calibrated else "Relative velocity",
    )


def _get_bin_centres(extent: float) -> Floats:
    return np.arange(WATERFALL_BINS, dtype=np.float32) * np.float32(extent / WATERFALL_BINS)
