"""The topics that the agent owns, and the messages that it publishes on them."""

from dataclasses import dataclass

import orjson

from edge_agent.core.alarms import Alarm, AlarmKey, Event
from edge_agent.transport.mqtt import OutgoingMessage

_FLAGS = ("active", "evaluable", "shelved")


@dataclass(frozen=True, slots=True)
class Topics:
    root: str
    agent: str

    @property
    def events_topic(self) -> str:
        return f"{self.root}/events"

    def build_alarm_messages(
        self, alarm: Alarm, published: Alarm | None = None
    ) -> list[OutgoingMessage]:
        """The retained messages for `alarm`, without the flags that `published` already has."""
        topic = self._get_alarm_topic(alarm.key)
        fields, previous = alarm.describe(), published.describe() if published else {}
        return [
            OutgoingMessage(f"{topic}/{flag}", b"%d" % fields[flag], retain=True)
            for flag in _FLAGS
            if fields[flag] != previous.get(flag)
        ] + [OutgoingMessage(topic, self._encode_payload(fields), retain=True)]

    def build_erase_messages(self, key: AlarmKey) -> list[OutgoingMessage]:
        topic = self._get_alarm_topic(key)
        topics = [topic, *(f"{topic}/{flag}" for flag in _FLAGS)]
        return [OutgoingMessage(topic, b"", retain=True) for topic in topics]

    def build_event_message(self, event: Event) -> OutgoingMessage:
        return OutgoingMessage(self.events_topic, self._encode_payload(event))

    def build_status_message(self, fields: dict[str, object]) -> OutgoingMessage:
        topic = f"{self.root}/agents/{self.agent}"
        return OutgoingMessage(topic, self._encode_payload(fields), retain=True)

    def build_heartbeat_message(self, count: int) -> OutgoingMessage:
        return OutgoingMessage(f"{self.root}/agents/{self.agent}/heartbeat", b"%d" % count)

    def _get_alarm_topic(self, key: AlarmKey) -> str:
        return f"{self.root}/alarms/{key[0]}/{key[1]}"

    def _encode_payload(self, fields: dict[str, object]) -> bytes:
        return orjson.dumps({**fields, "agent": self.agent}, option=orjson.OPT_SERIALIZE_NUMPY)
