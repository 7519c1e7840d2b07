"""The kinds of recording that a file may hold."""

from edge_agent.core.signals import Capture, LoopRecord, TrendRecord

Recording = LoopRecord | Capture | TrendRecord


def get_recording_name(recording: Recording) -> str:
    return recording.tag if isinstance(recording, Capture) else recording.name
