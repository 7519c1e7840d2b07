"""The report of `plantwatch diagnose`: one self-contained, printable page."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge_agent.console.evidence import Evidence, build_evidence
from edge_agent.console.templating import TEMPLATE_DIRECTORY, TEMPLATE_GLOBALS
from edge_agent.console.vote_plot import plot_votes
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Verdict
from edge_agent.core.plant import OscillationGroup
from edge_agent.offline.diagnosis import Diagnosis
from edge_agent.offline.results import RecordResult, rank_results
from edge_agent.pages.rendering import STATIC, create_environment, find_plotly_script

# Thousands of plots would stall a browser, so only the worst records are plotted.
MAX_PLOTTED_RECORDS = 100
MAX_PLOTTED_GROUPS = 20


@dataclass(frozen=True, slots=True)
class RecordPlots:
    result: RecordResult  # the record's own, before any analysis across records
    caption: str
    evidence: Evidence | None


class Report:
    """Keeps decimated plots and no records, so its memory does not grow with the files' size."""

    def __init__(self) -> None:
        self._plotted: dict[str, RecordPlots] = {}  # by title

    def add_diagnosis(self, diagnosis: Diagnosis) -> None:
        result = diagnosis.result
        if len(self._plotted) >= MAX_PLOTTED_RECORDS:
            last = rank_results(plots.result for plots in self._plotted.values())[-1]
            if result.sort_key >= last.sort_key:
                return
            del self._plotted[last.title]
        caption = result.asset_type.plotter.format_record(diagnosis.record)
        evidence = _build_record_evidence(diagnosis)
        self._plotted[result.title] = RecordPlots(result, caption, evidence)

    def write(
        self,
        path: Path,
        results: Sequence[RecordResult],
        groups: Sequence[OscillationGroup],
        read_errors: Sequence[str],
    ) -> None:
        """`results` are the final results of the records that were added."""
        files = (find_plotly_script(), STATIC / "times.js", STATIC / "plots.js")
        script = ";\n".join(file.read_text(encoding="utf-8") for file in files)
        environment = create_environment(TEMPLATE_DIRECTORY)
        environment.globals |= TEMPLATE_GLOBALS
        text = environment.get_template("report.html").render(
            results=rank_results(results),
            plotted={title: plots for title, plots in self._plotted.items() if plots.evidence},
            groups=groups[:MAX_PLOTTED_GROUPS],
            read_errors=read_errors,
            style=(STATIC / "console.css").read_text(encoding="utf-8"),
            script=script,
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        try:
            # A file name may contain surrogates.
            path.write_text(text, encoding="utf-8", errors="replace", newline="")
        except OSError as error:
            raise PlantwatchError(f"cannot write the report {path}: {error.strerror}") from error


def _build_record_evidence(diagnosis: Diagnosis) -> Evidence | None:
    """Plots the window that the main finding's indicators come from, and every window's score."""
    asset_type, main = diagnosis.result.asset_type, diagnosis.result.finding
    findings = [window[main.fault] for window in diagnosis.window_findings]
    shown_index = max(
        (
            index
            for index, finding in enumerate(findings)
            if finding.verdict is main.verdict
            and finding.indicators.items() <= main.indicators.items()
        ),
        default=len(findings) - 1,
    )
    times_s, shown = [], None
    windows = asset_type.iter_windows(diagnosis.record, diagnosis.options)
    for index, window in enumerate(windows):
        times_s.append(window.time_s)
        shown = window if index == shown_index else shown
    if shown is None:
        return None
    plotter, main = asset_type.plotter, replace(main, indicators=diagnosis.result.indicators)
    plots = plotter.plot_record(diagnosis.record, shown, main)
    if len(times_s) > 1:
        scores = [np.nan if item.verdict is Verdict.UNKNOWN else item.score for item in findings]
        series = np.array(times_s), np.array(scores)
        plots.append(plot_votes(*series, main.fault, None, is_half_width=plotter.has_trend))
    return build_evidence(asset_type, main, shown, plots)
