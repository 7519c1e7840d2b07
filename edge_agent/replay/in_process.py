"""Replays records through a private engine, with no broker and no stored state."""

from collections.abc import Iterator, Sequence

from edge_agent.assets.config import AssetConfig
from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Event
from edge_agent.core.errors import PlantwatchError
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.dispatch import MessageDispatcher
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.replay.encoders import ENCODERS, SCALAR_TOPIC, WAVEFORM_TOPIC

# Records are encoded in these formats, whatever the asset's real gateway uses.
_SOURCES = [
    SourceConfig(topic=SCALAR_TOPIC, format="json"),
    SourceConfig(topic=WAVEFORM_TOPIC, format="waveform"),
]


class InProcessReplay:
    """Monitors one configured asset, with its own period, bearing and model."""

    def __init__(self, config: AgentConfig, asset: AssetConfig) -> None:
        encoder_class = ENCODERS[asset.kind]
        asset = encoder_class.isolate_asset(asset)
        config = config.replace_assets([asset]).model_copy(update={"sources": _SOURCES})
        self.engine = engine = MonitoringEngine(config)
        self._runner = DetectorRunner(config, engine.health)
        if problems := engine.health.problems:
            raise PlantwatchError("\n".join(problems.values()))
        self._dispatcher = MessageDispatcher(
            _SOURCES, engine.signals, engine.health, config.is_own_topic
        )
        self._encoder = encoder_class(asset, _SOURCES, start_s=0.0)

    def replay_records(self, records: Sequence[object]) -> Iterator[Event]:
        """The alarms' transitions, timed from the start of the first record."""
        for record in records:
            for time_s, message in self._encoder.encode_record(record):
                self._dispatcher.dispatch_message(message.topic, message.payload, time_s)
                if self.engine.jobs:
                    self.engine.process_pending_jobs(self._runner.run_jobs)
                    yield from self.engine.alarms.take_changes().events
