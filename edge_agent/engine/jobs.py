"""The data that passes between the engine and the detector thread."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from edge_agent.assets.buffers import Evidence
from edge_agent.assets.detector import DetectorInput
from edge_agent.core.finding import Findings
from edge_agent.core.signals import Window

# With this many jobs queued, a due window that cannot change an alarm stays in its buffer.
MAX_JOBS_BEFORE_DEFERRAL = 64


@dataclass(frozen=True, slots=True, eq=False)
class DetectionJob:
    """It refers to no live object, so another thread can run it without locks."""

    asset_id: str
    point_id: str
    input: DetectorInput[Window]
    evidence: Evidence = Evidence.NEW
    generation: int = 0  # the number of relearn commands before it


@dataclass(frozen=True, slots=True)
class DetectionResult:
    job: DetectionJob
    findings: Findings
    is_evaluated: bool  # False if no detector ran to completion


class JobQueue(deque[DetectionJob]):
    """A queue that notifies its consumer of each new job."""

    on_append: Callable[[], None] = staticmethod(lambda: None)

    def __init__(self) -> None:
        super().__init__()
        # The functions that submit deferred windows; a dict, so that each asset has at most one.
        self._deferred: dict[Callable[[], None], None] = {}

    @property
    def is_busy(self) -> bool:
        return len(self) >= MAX_JOBS_BEFORE_DEFERRAL

    def defer_submission(self, submit: Callable[[], None]) -> None:
        self._deferred[submit] = None

    def submit_deferred(self) -> None:
        """Refill the queue, which is therefore empty only if no window is deferred."""
        while self._deferred and not self.is_busy:
            submit = next(iter(self._deferred))
            del self._deferred[submit]
            submit()

    def remove_asset_jobs(self, asset_id: str) -> None:
        remaining = [job for job in self if job.asset_id != asset_id]
        self.clear()
        self.extend(remaining)
        self.submit_deferred()

    def append(self, job: DetectionJob) -> None:
        super().append(job)
        self.on_append()
