"""Compares a configuration with the traffic captured from its broker."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from edge_agent.assets.config import AssetConfig
from edge_agent.commission.routes import build_source_index
from edge_agent.commission.tag_statistics import TagStatistics, TrafficAnalyzer
from edge_agent.commission.traffic_capture import Traffic
from edge_agent.config.agent import AgentConfig
from edge_agent.config.opcua import is_node_tag
from edge_agent.core.durations import format_duration
from edge_agent.decode.sparkplug.topics import is_control_metric

ResultKind = Literal[
    "refused",
    "down",
    "undecoded",
    "unreadable",
    "ambiguous",
    "silent",
    "bad quality",
    "too coarse",
    "not heard",
    "no values",
    "unmapped",
]
# These kinds can occur in a correct setup, so they do not fail the check.
NOTICES: dict[ResultKind, str] = {
    "not heard": ", but may report less often than this check listened",
    "no values": ", in messages that were otherwise valid",
    "unmapped": ", received but used by no asset",
}
# Bearing impacts excite resonances at several kHz, which lower sample rates do not capture.
MIN_WAVEFORM_RATE_HZ = 2000
# The maximum interval between reports, in periods: cyclic, and by exception.
MAX_PERIODS_CYCLIC, MAX_PERIODS_BY_EXCEPTION = 1.5, 4.0
_MAX_SUGGESTIONS = 20


@dataclass(frozen=True, slots=True)
class CheckResult:
    kind: ResultKind
    text: str


def check_traffic(config: AgentConfig, traffic: Traffic) -> list[CheckResult]:
    plant_messages = (
        message for message in traffic.messages if not config.is_own_topic(message.topic)
    )
    analyzer = TrafficAnalyzer(plant_messages, cache(build_source_index(config.sources).match_all))
    mapped = {tag for asset in config.assets for tag in asset.tags.values()}
    unmapped = sorted(tag for tag in analyzer.tags.keys() - mapped if not is_control_metric(tag))
    results = [
        CheckResult("refused", f"{topic}: allow it on the broker")
        for topic in traffic.refused_filters
    ]
    results += [CheckResult("down", gateway) for gateway in sorted(analyzer.offline_gateways)]
    results += [CheckResult("undecoded", line) for line in analyzer.format_errors()]
    results += [CheckResult("no values", line) for line in analyzer.format_empty_messages()]
    missing_count = 0
    for asset in config.assets:
        for role, name in asset.tags.items():
            if is_node_tag(name, config.opcua):
                continue
            location = f"{asset.id} {role}: {name}"
            if tag := analyzer.tags.get(name) or analyzer.aliases.get(name):
                problems = find_tag_problems(asset, role, tag)
                results += [CheckResult(kind, f"{location} {detail}") for kind, detail in problems]
                continue
            missing_count += 1
            suggestions = (
                difflib.get_close_matches(name, unmapped[:2000], 1, 0.8)
                if missing_count <= _MAX_SUGGESTIONS
                else []
            )
            hint = f" (did you mean {suggestions[0]}?)" if suggestions else ""
            kind: ResultKind = (
                "silent" if _is_overdue(asset, role, analyzer, traffic.duration_s) else "not heard"
            )
            results.append(CheckResult(kind, location + hint))
    return results + [CheckResult("unmapped", name) for name in unmapped]


def _is_overdue(
    asset: AssetConfig, role: str, analyzer: TrafficAnalyzer, duration_s: float
) -> bool:
    """Whether a report was due. Captures may be hours apart; SP and mode may report on change."""
    if not analyzer.tags:
        return True
    if not asset.sampled_roles or duration_s < 2 * asset.sample_period_s:
        return False
    signal = analyzer.tags.get(asset.tags[asset.sampled_roles[-1]])
    return role in asset.sampled_roles or signal is None or not signal.source.reports_by_exception


def find_tag_problems(
    asset: AssetConfig, role: str, tag: TagStatistics
) -> Iterator[tuple[ResultKind, str]]:
    is_waveform = role in asset.waveform_roles
    bad_count = tag.bad_count + (0 if role in ("mode", "running") else tag.text_count)
    if bad_count:
        yield "bad quality", f"had no usable value in {bad_count:,} of {tag.report_count:,} reports"
    elif is_waveform != bool(tag.capture):
        yield "bad quality", "is a single value, not a waveform" if is_waveform else "is a waveform"
    elif tag.capture and tag.capture.rate_hz < MIN_WAVEFORM_RATE_HZ:
        rates = f"{tag.capture.rate_hz:g} Hz, and bearings need at least {MIN_WAVEFORM_RATE_HZ}"
        yield "too coarse", f"is sampled at {rates}"
    elif role in asset.sampled_roles and (interval_s := tag.interval_s):
        by_exception = tag.source.reports_by_exception
        max_periods = MAX_PERIODS_BY_EXCEPTION if by_exception else MAX_PERIODS_CYCLIC
        if interval_s > max_periods * asset.sample_period_s:
            period = format_duration(asset.sample_period_s)
            intervals = f"{format_duration(interval_s)}, and period is {period}"
            fix = "narrow its deadband" if by_exception else "publish faster"
            yield "too coarse", f"reports every {intervals}: {fix}, or raise period"
