"""Renders Prometheus metrics from snapshots."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from prometheus_client import PROCESS_COLLECTOR, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from edge_agent import __version__
from edge_agent.core.faults import Ne107
from edge_agent.core.snapshots import AgentStatus, AssetSnapshot
from edge_agent.decode.dispatch import SOURCE_NAME
from edge_agent.web.asset_metrics import format_asset_metrics

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

Series = Iterable[tuple[Sequence[str], float]]


def render_metrics(
    status: AgentStatus,
    hub_status: Mapping[str, Any],
    assets: Sequence[AssetSnapshot],
    console_url: str,
) -> bytes:
    agent_metrics = generate_latest(_AgentCollector(status, hub_status, console_url))
    return agent_metrics + format_asset_metrics(assets).encode()


@dataclass(frozen=True)
class _AgentCollector(Collector):
    status: AgentStatus
    hub_status: Mapping[str, Any]
    console_url: str

    def collect(self) -> Iterator[Metric]:
        status = self.status
        for name, description, count in (
            ("messages", "Messages received from the plant", status.message_count),
            ("windows", "Loop windows and captures scored", status.window_count),
            ("recordings_evicted", "Recordings deleted for space", status.evicted_recording_count),
        ):
            yield CounterMetricFamily(f"plantwatch_{name}", description, count)
        dropped = CounterMetricFamily("plantwatch_dropped", "Items dropped", labels=["reason"])
        for reason, count in status.dropped.items():
            dropped.add_metric([reason], count)
        yield dropped
        if (is_connected := status.sources_connected.get(SOURCE_NAME)) is not None:
            description = "1 while subscribed to the plant's topics"
            yield _create_gauge("broker_connected", description, [], [([], is_connected)])
        for name, description, value in (
            ("healthy", "1 while the agent monitors the plant", status.ne107 is Ne107.NORMAL),
            ("gateways_down", "Gateways that are dead or timed out", len(status.gateways_down)),
            ("degraded_parts", "Components of the agent that are failing", len(status.problems)),
            ("assets", "Loops and machines configured", status.asset_count),
            ("inbox_bytes", "Messages waiting to be decoded", status.queued_bytes),
            ("outbox_events", "Events waiting for delivery", status.pending_event_count),
        ):
            yield _create_gauge(name, description, [], [([], value)])
        sources = [([name], value) for name, value in status.sources_connected.items()]
        yield _create_gauge("source_connected", "1 for a connected source", ["source"], sources)
        uploads = [
            ([kind], self.hub_status.get(f"waiting_{kind}", 0)) for kind in ("notes", "recordings")
        ]
        yield _create_gauge("hub_waiting", "Uploads not yet acknowledged", ["what"], uploads)
        problems = [([component], 1) for component in status.problems]
        yield _create_gauge("degraded", "1 for each failing component", ["part"], problems)
        identity = [([status.name, __version__], 1)]
        yield _create_gauge("agent_info", "Name and release", ["agent", "version"], identity)
        console = [([self.console_url], 1)]
        yield _create_gauge("console_info", "The console's address, for links", ["url"], console)
        models = [(model, 1) for model in status.models]
        yield _create_gauge("model_info", "Models in use", ["kind", "model"], models)
        yield from PROCESS_COLLECTOR.collect()


def _create_gauge(name: str, description: str, labels: Sequence[str], series: Series) -> Metric:
    family = GaugeMetricFamily(f"plantwatch_{name}", description, labels=labels)
    for label_values, value in series:
        family.add_metric(label_values, float(value))
    return family
