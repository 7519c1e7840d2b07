"""Computes per-tag statistics from captured traffic."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from edge_agent.commission.formatting import format_payload
from edge_agent.commission.traffic_capture import ReceivedMessage
from edge_agent.core.signals import Capture, GatewayChange, Quality, Sample
from edge_agent.decode import Decoded, DecodeError, Decoder, make_decoder
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.sparkplug.topics import strip_message_type

MAX_TAGS = 500_000
_MAX_TIMESTAMPS = 200
_MAX_EMPTY_TOPICS = 20
_STANDARD_PERIODS_S = (
    0.01,
    0.02,
    0.05,
    0.1,
    0.2,
    0.25,
    0.5,
    1,
    2,
    3,
    4,
    5,
    6,
    10,
    12,
    15,
    20,
    30,
    60,
)


@dataclass(slots=True, eq=False)
class TagStatistics:
    source: SourceConfig
    topics: set[str] = field(default_factory=set)
    report_count: int = 0
    bad_count: int = 0
    text_count: int = 0
    repeat_count: int = 0  # reports of an unchanged value
    latest_value: float | str | None = None  # the last good value
    capture: Capture | None = None
    times_s: list[float] = field(default_factory=list)  # of live, good values

    def add_report(self, item: Sample | Capture, *, has_unknown_age: bool) -> None:
        """A value of unknown age, such as a retained one, is excluded from the intervals."""
        self.report_count += 1
        if isinstance(item, Capture):
            self.capture = item
            return
        _, time_s, value, quality = item
        if quality is Quality.BAD:
            self.bad_count += 1
            return
        self.repeat_count += value == self.latest_value
        self.latest_value = value
        self.text_count += isinstance(value, str)
        if quality is Quality.GOOD and not has_unknown_age and len(self.times_s) < _MAX_TIMESTAMPS:
            self.times_s.append(time_s)

    @property
    def period_s(self) -> float | None:
        """The scan period: the shortest common step, since report by exception skips scans."""
        steps = np.diff(np.unique(self.times_s))
        if not len(steps):
            return None
        short_step_s = np.quantile(steps, 0.25, method="lower")
        single_scan_steps = steps[(steps > 0.5 * short_step_s) & (steps < 1.6 * short_step_s)]
        period_s = float(single_scan_steps.mean())
        standard_s = min(_STANDARD_PERIODS_S, key=lambda candidate_s: abs(candidate_s - period_s))
        if abs(
            standard_s - period_s
        ) <= 0.04 * standard_s + 2 * single_scan_steps.std() / math.sqrt(len(single_scan_steps)):
            return standard_s
        return max(float(f"{period_s:.3g}"), 0.001)

    @property
    def interval_s(self) -> float | None:
        """The mean report interval, excluding the longest: it may be a pause or a bad timestamp."""
        steps = np.sort(np.diff(np.unique(self.times_s)))
        return float(steps[: max(len(steps) - 1, 1)].mean()) if len(steps) else None


class TrafficAnalyzer:
    """Decodes traffic with the agent's decoders and accumulates statistics and errors."""

    def __init__(
        self,
        messages: Iterable[ReceivedMessage],
        find_sources: Callable[[str], Iterable[SourceConfig]],
    ) -> None:
        self.tags: dict[str, TagStatistics] = {}
        self.aliases: dict[str, TagStatistics] = {}  # second names of some of `tags`
        self.offline_gateways: set[str] = set()
        self._error_counts: Counter[str] = Counter()  # by reason
        self._error_examples: dict[str, str] = {}
        self._empty_counts: Counter[str] = Counter()  # by topic
        self._empty_examples: dict[str, str] = {}
        self._missing_births: dict[str, str] = {}  # an error by node or device
        decoders: dict[int, Decoder] = {}
        for message in messages:
            self._message = message
            for source in find_sources(message.topic):
                if id(source) not in decoders:
                    decoders[id(source)] = make_decoder(source, self._record_error)
                if self._missing_births:
                    self._missing_births.pop(strip_message_type(message.topic), None)
                try:
                    for item in decoders[id(source)].decode(*message):
                        self._record_item(item, decoders[id(source)], message)
                except DecodeError as error:
                    self._record_error(error)

    def format_empty_messages(self) -> list[str]:
        """Describe the messages that yielded no values, for the topics that had the most."""
        return [
            f"{count:,} messages on {topic} held no values. Sample: {self._empty_examples[topic]}"
            for topic, count in self._empty_counts.most_common(_MAX_EMPTY_TOPICS)
        ]

    def format_errors(self) -> list[str]:
        lines = [
            f"{count:,} dropped as {reason}, such as {self._error_examples[reason]}"
            for reason, count in self._error_counts.most_common()
        ]
        if self._missing_births:
            example = min(self._missing_births.values())
            lines.append(
                f"{len(self._missing_births):,} Sparkplug nodes or devices not decoded: {example}"
            )
        return lines

    def _record_error(self, error: DecodeError) -> None:
        topic, payload, *_ = self._message
        if error.reason == "no_birth":  # cleared if a birth arrives later
            self._missing_births[strip_message_type(topic)] = error.detail
        elif error.reason == "no_values":
            self._empty_counts[topic] += 1
            self._empty_examples[topic] = format_payload(payload)
        else:
            self._error_counts[error.reason] += 1
            if error.reason not in self._error_examples:
                sample = format_payload(payload)
                self._error_examples[error.reason] = f"on {topic}: {error.detail}. Sample: {sample}"

    def _record_item(self, item: Decoded, decoder: Decoder, message: ReceivedMessage) -> None:
        if isinstance(item, GatewayChange):
            (self.offline_gateways.discard if item.alive else self.offline_gateways.add)(
                item.gateway
            )
            return
        name = item.tag if isinstance(item, Capture) else item[0]
        source, tags = decoder.source, self.aliases if decoder.is_alias(name) else self.tags
        if (tag := tags.get(name)) is None:
            if len(tags) >= MAX_TAGS:
                raise DecodeError("too_large", f"over {MAX_TAGS:,} tags: listen to fewer topics")
            tag = tags[name] = TagStatistics(source)
        tag.topics.add(message.topic)
        tag.add_report(
            item, has_unknown_age=message.retained or source.is_birth_topic(message.topic)
        )
