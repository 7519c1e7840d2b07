"""Tracks a node's sequence number, to distinguish lost data from a lost birth.

A node birth restarts the sequence and may reassign aliases. A short forward step therefore means
lost data, and the aliases remain valid. Any other jump may include a birth, and invalidates them.
"""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

MAX_LOST = 16
MODULUS = 256
# After a longer interval, a node's message rate no longer predicts its sequence number.
MAX_RESUME_INTERVAL_MS = 15 * 60_000


class SequenceResult(Enum):
    IN_ORDER = auto()  # or late, filling an earlier gap
    DUPLICATE = auto()
    GAP = auto()  # a few messages were lost
    OUTLIER = auto()  # far out of order; the next message shows if it is isolated
    RESTART = auto()  # continues from the outlier, so a birth may have been missed


class SequencePosition(NamedTuple):
    """A node's last message before the agent stopped."""

    seq: int
    sent_ms: int
    messages_per_ms: float

    def is_continued_by(self, seq: int | None, sent_ms: int) -> bool:
        """Whether the node's rate predicts `seq`, within a range of `MAX_LOST` numbers."""
        elapsed_ms = sent_ms - self.sent_ms
        if seq is None or not 0 < elapsed_ms <= MAX_RESUME_INTERVAL_MS:
            return False
        expected_lost_count = round(elapsed_ms * self.messages_per_ms) - 1
        min_lost_count = max(0, expected_lost_count - MAX_LOST // 2)
        return (_count_between(self.seq, seq) - min_lost_count) % MODULUS <= MAX_LOST


class SequenceTracker:
    def __init__(self, last_seq: int | None = None, *, is_incrementing: bool = False) -> None:
        self._last_seq = last_seq
        self._outlier_seq: int | None = None
        self._is_incrementing = is_incrementing  # some nodes send a constant number
        self._first_ms = self._newest_ms = self._message_count = 0
        self._digests: deque[int] = deque(maxlen=MAX_LOST)
        self.missing: set[int] = set()

    @property
    def is_synchronized(self) -> bool:
        """False while an outlier may still prove to be the start of a new session."""
        return self._outlier_seq is None

    def get_position(self) -> SequencePosition | None:
        """None unless the sequence is synchronized, incrementing and timestamped."""
        if self._last_seq is None or not (
            self.is_synchronized and self._is_incrementing and self._newest_ms
        ):
            return None
        rate = self._message_count / max(1, self._newest_ms - self._first_ms)
        return SequencePosition(self._last_seq, self._newest_ms, rate)

    def track_message(self, seq: int | None, sent_ms: int, digest: int) -> SequenceResult:
        """Classify one message and update the state. `digest` identifies duplicates."""
        if seq is None and self._last_seq == MODULUS - 1:
            seq = 0  # encoders that follow proto3 leave a zero out
        if seq is None or (seq == self._last_seq and not self._is_incrementing):
            return SequenceResult.IN_ORDER
        self._is_incrementing = self._last_seq is not None
        if digest in self._digests:
            return SequenceResult.DUPLICATE
        self._digests.append(digest)
        seq %= MODULUS
        if (
            seq in self.missing
            and sent_ms <= self._newest_ms
            and _count_between(seq, self._last_seq) < MAX_LOST
        ):
            self.missing.remove(seq)
            return SequenceResult.IN_ORDER
        lost_count = _count_between(self._last_seq, seq)
        if self._outlier_seq is not None and _count_between(self._outlier_seq, seq) <= min(
            lost_count, MAX_LOST
        ):
            result = SequenceResult.RESTART
        elif lost_count > MAX_LOST:
            self._outlier_seq = seq
            return SequenceResult.OUTLIER
        elif lost_count:
            result = SequenceResult.GAP
            self.missing.update((seq - offset - 1) % MODULUS for offset in range(lost_count))
        else:
            result = SequenceResult.IN_ORDER
        if self._first_ms and self._message_count < MODULUS:
            self._message_count += lost_count + 1
        elif self._first_ms:  # halve the weight of the earlier messages
            self._message_count = (self._message_count + lost_count + 1) // 2
            self._first_ms = (self._first_ms + sent_ms) // 2
        else:
            self._first_ms = sent_ms
        self._last_seq, self._outlier_seq, self._newest_ms = seq, None, sent_ms
        return result


def _count_between(earlier: int | None, later: int | None) -> int:
    """Count the sequence numbers strictly between two; 0 if either is None."""
    return 0 if earlier is None or later is None else (later - earlier - 1) % MODULUS
