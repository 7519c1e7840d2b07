"""The indicators, plots and tables that a page shows for one finding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from edge_agent.assets.asset_type import AssetType
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Window
from edge_agent.pages.formatting import IndicatorRow, format_indicators
from edge_agent.pages.plots import Plot
from edge_agent.pages.tables import Table


@dataclass(frozen=True, slots=True)
class Evidence:
    indicators: Sequence[IndicatorRow] = ()
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()


def build_evidence(
    asset_type: AssetType[Any], finding: Finding, window: Window | None, plots: Sequence[Plot]
) -> Evidence:
    unit = asset_type.plotter.get_unit(window) if window else None
    specs = {
        name: indicator
        for fault in asset_type.faults.values()
        for name, indicator in fault.indicators.items()
    }
    indicators = format_indicators(finding.indicators, specs, unit)
    return Evidence(indicators, plots, asset_type.plotter.build_tables(finding, unit))
