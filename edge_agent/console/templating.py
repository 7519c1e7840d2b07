"""The templates of the console and the report, and the globals that they use."""

from pathlib import Path

from edge_agent.assets.registry import find_fault_spec, get_asset_type
from edge_agent.console.group_plots import plot_group
from edge_agent.core.durations import format_duration
from edge_agent.pages.formatting import format_interval

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def format_fault_title(fault: str, diagnosis: str) -> str:
    return find_fault_spec(fault).format_title(diagnosis)


TEMPLATE_GLOBALS = {
    "format_fault_title": format_fault_title,
    "format_period": format_duration,
    "plot_group": plot_group,
    "format_interval": format_interval,
    "find_fault_spec": find_fault_spec,
    "get_asset_type": get_asset_type,
}
