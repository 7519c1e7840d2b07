"""Groups an asset's notes into episodes: the notes on one problem, from finding to repair."""

from collections.abc import Iterable
from dataclasses import dataclass

from edge_agent.hub_protocol.cases import MAX_CASE_TEXT_CHARACTERS, Case, Signature
from edge_agent.hub_protocol.messages import StoredNote

DAY_S = 86400
# The longest interval after an episode's last note at which another note continues it.
MAX_NOTE_GAP_S = 7 * DAY_S
MAX_REPAIR_GAP_S = 90 * DAY_S  # a repair may wait for a shutdown
MAX_GAP_AFTER_REPAIR_S = DAY_S


@dataclass(frozen=True, slots=True)
class CaseNote:
    note: StoredNote
    is_repair: bool


@dataclass(frozen=True, slots=True)
class Episode:
    """`items` are oldest first."""

    items: list[CaseNote]

    @property
    def notes(self) -> list[StoredNote]:
        return [item.note for item in self.items]

    @property
    def first_note_s(self) -> float:
        return self.items[0].note.ts

    @property
    def event_ids(self) -> list[str]:
        return [note.event_id for note in self.notes if note.event_id]

    @property
    def verdict(self) -> str:
        return next((note.verdict for note in reversed(self.notes) if note.verdict), "")

    def is_continued_by(self, item: CaseNote) -> bool:
        note = item.note
        faults = {other.alarm.fault for other in self.notes if other.alarm}
        if note.alarm and faults and note.alarm.fault not in faults:
            return False
        gap_s = note.ts - self.items[-1].note.ts
        if self.verdict == "false_alarm" or any(other.is_repair for other in self.items):
            return gap_s <= MAX_GAP_AFTER_REPAIR_S and not (note.event_id and self.event_ids)
        return gap_s <= (MAX_REPAIR_GAP_S if item.is_repair else MAX_NOTE_GAP_S)

    def build_case(self, asset: str, signature: Signature) -> Case:
        return Case(
            asset=asset,
            event_id=next(iter(self.event_ids), ""),
            first_note_s=self.first_note_s,
            last_note_s=self.items[-1].note.ts,
            verdict=self.verdict,
            found=_join_texts(item.note.text for item in self.items if not item.is_repair),
            fixed=_join_texts(item.note.text for item in self.items if item.is_repair),
            signature=signature,
        )


def group_episodes(items: Iterable[CaseNote]) -> list[Episode]:
    """Group the notes of one asset. Notes on the same alarm are always in one episode."""
    episodes: list[Episode] = []
    episodes_by_event: dict[str | None, Episode] = {}
    for item in sorted(items, key=lambda item: item.note.ts):
        episode = episodes_by_event.get(item.note.event_id)
        if episode is None:
            is_simultaneous = bool(episodes) and episodes[-1].first_note_s == item.note.ts
            if not (episodes and (is_simultaneous or episodes[-1].is_continued_by(item))):
                episodes.append(Episode([]))
            episode = episodes[-1]
        episode.items.append(item)
        if item.note.event_id:
            episodes_by_event[item.note.event_id] = episode
    return episodes


def truncate_case_text(text: str) -> str:
    if len(text) <= MAX_CASE_TEXT_CHARACTERS:
        return text
    return f"{text[: MAX_CASE_TEXT_CHARACTERS - 1]}…"


def _join_texts(texts: Iterable[str]) -> str:
    return truncate_case_text("\n".join(dict.fromkeys(filter(None, map(str.strip, texts)))))
