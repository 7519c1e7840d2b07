"""The text listing of `diagnose`: every record by descending impact, with all its faults."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from edge_agent.core.durations import format_duration
from edge_agent.core.finding import Finding, IndicatorValue, Verdict
from edge_agent.offline.results import FaultEntry, RecordResult, rank_results
from edge_agent.pages.formatting import format_interval

INDENT = " " * 9
LINE_WIDTH = 97


def iter_listing_lines(results: Sequence[RecordResult], error_count: int) -> Iterator[str]:
    for result in rank_results(results):
        main, *others = result.list_entries()
        impact = f", impact {result.impact:.0f}" if result.finding.verdict is Verdict.FAULT else ""
        summary = _format_summary(main.finding, impact)
        yield _replace_unprintable(f"{main.finding.verdict.upper():<8} {result.title}: {summary}")
        details = _list_details(main)
        for entry in others:
            details += [f"also {_format_summary(entry.finding)}", *_list_details(entry)]
        details.append(", ".join(_format_indicator(*item) for item in result.indicators.items()))
        for detail in filter(None, details):
            yield textwrap.fill(
                _replace_unprintable(detail),
                LINE_WIDTH,
                initial_indent=INDENT,
                subsequent_indent=INDENT,
            )
    counts = Counter(result.finding.verdict for result in results)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict)
    yield f"\n{totals}" + (f", {error_count} not read" if error_count else "")


def _replace_unprintable(text: str) -> str:
    return "".join(char if char.isprintable() else "?" for char in text)


def _list_details(entry: FaultEntry) -> list[str]:
    return [" ".join(filter(None, (format_interval(entry.onset_s, entry.end_s), entry.action)))]


def _format_summary(finding: Finding, impact: str = "") -> str:
    if finding.verdict is Verdict.UNKNOWN:
        return finding.reason
    if finding.verdict is Verdict.HEALTHY:
        summary = f"{finding.fault} score {finding.score:.2f}"
    else:
        suffix = "" if finding.diagnosis == finding.fault else f" ({finding.diagnosis})"
        summary = f"{finding.fault}{suffix}, score {finding.score:.2f}, severity {finding.severity}"
    return f"{summary}{impact}; {finding.reason}" if finding.reason else summary + impact


def _format_indicator(name: str, value: IndicatorValue) -> str:
    if isinstance(value, bool):
        return f"{name}={'yes' if value else 'no'}"
    if isinstance(value, str):
        return f"{name}={value}"
    if name.endswith("period_s"):
        return f"{name.removesuffix('_s')}={format_duration(value)}"
    return f"{name}={value:.0f}" if abs(value) >= 1000 else f"{name}={value:.3g}"
