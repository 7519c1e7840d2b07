"""Selects the plots of a machine's waveforms and scalar trends."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from edge_agent.assets.machine import plots, velocity_plots
from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.trends.plots import plot_trend_record, plot_trend_window
from edge_agent.assets.machine.trends.window import TrendWindow
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.plotter import Plotter
from edge_agent.core.faults import SENSOR, VIBRATION
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Capture, TrendRecord
from edge_agent.pages.formatting import format_display_duration, format_number
from edge_agent.pages.plots import Plot
from edge_agent.pages.tables import Table

MachineWindow = WaveformWindow | TrendWindow


class CaptureSummary(NamedTuple):
    """What the trend and the waterfall show of one capture."""

    levels: plots.TrendPoint
    spectrum: velocity_plots.WaterfallSpectrum | None


class MachinePlotter(Plotter[Capture | TrendRecord, MachineWindow]):
    has_trend = True

    def plot_window(self, window: MachineWindow, finding: Finding) -> list[Plot]:
        if isinstance(window, TrendWindow):
            return plot_trend_window(window)
        figures = plots.plot_capture(window.capture, window.orders, finding)
        if finding.fault != SENSOR and (
            velocity := velocity_plots.plot_velocity_spectrum(window.capture)
        ):
            figures.insert(0 if finding.fault == VIBRATION else 1, velocity)
        return figures

    def plot_record(
        self, record: Capture | TrendRecord, window: MachineWindow, finding: Finding
    ) -> list[Plot]:
        if isinstance(record, TrendRecord):
            assert isinstance(window, TrendWindow)
            return plot_trend_record(record, window)
        figures = self.plot_window(window, finding)
        if len(segments := split_capture(record)) > 1:
            channel = self.get_trend_channel(finding)
            summaries = [_summarize_capture(segment, channel) for segment in segments]
            figures += self.plot_trends(summaries, window)
        return _pair_figures(figures)

    def format_record(self, record: Capture | TrendRecord) -> str:
        if isinstance(record, TrendRecord):
            duration = format_display_duration(float(record.time_s[-1] - record.time_s[0]))
            return f"{format_number(len(record.time_s))} readings over {duration}"
        text = f"{format_number(len(record.samples))} samples at {format_number(record.rate_hz)} Hz"
        return f"{text} · {format_number(record.rpm)} rpm" if record.rpm else text

    def build_tables(self, finding: Finding, unit: str | None) -> list[Table]:
        return plots.build_defect_tables(finding, unit)

    def get_unit(self, window: MachineWindow) -> str | None:
        return window.capture.unit if isinstance(window, WaveformWindow) else None

    def get_sample_rate_hz(self, window: MachineWindow) -> float | None:
        return window.capture.rate_hz if isinstance(window, WaveformWindow) else None

    def get_trend_channel(self, finding: Finding) -> int:
        return int(finding.indicators.get("channel", 0))

    def compute_trend_point(self, window: MachineWindow, channel: int) -> CaptureSummary | None:
        if isinstance(window, TrendWindow):  # it holds its own history
            return None
        return _summarize_capture(window.capture, channel)

    def plot_trends(self, points: Sequence[CaptureSummary], window: MachineWindow) -> list[Plot]:
        if isinstance(window, TrendWindow):
            return []
        waterfall = velocity_plots.plot_waterfall(
            [item.spectrum for item in points if item.spectrum]
        )
        levels = plots.plot_level_trend([item.levels for item in points], window.capture)
        return [waterfall, levels] if waterfall else [levels]


def _pair_figures(figures: Sequence[Plot]) -> list[Plot]:
    """Two figures to a row, so that a record fits on one printed page."""
    if all(figure.id != "velocity" for figure in figures):
        return list(figures)
    return [replace(item, width="half", tall=index < 2) for index, item in enumerate(figures)]


def _summarize_capture(capture: Capture, channel: int) -> CaptureSummary:
    levels = plots.compute_trend_point(capture, channel)
    return CaptureSummary(levels, velocity_plots.compute_waterfall_spectrum(capture))
