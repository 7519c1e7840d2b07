"""The normal levels of one measurement point, learned for each speed band and then frozen."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture

MIN_USABLE_CAPTURES = 8  # so that the first verdict comes within ten captures
MAX_LEARNED_CAPTURES = 32
SPEED_TOLERANCE_NEPERS = 0.07  # about 7% to either side of a band's first speed
# One entry for each channel in each band. On overflow, the one with the fewest captures is evicted.
MAX_STATISTICS_ENTRIES = 256
# Gateways that measure their sample rate report a slightly different value each time.
RATE_BINS_PER_OCTAVE = 4


class BaselineStatistics(BaseModel):
    """The moments of one channel's measurements in one speed band. Aliases are the stored keys."""

    model_config = ConfigDict(allow_inf_nan=False, populate_by_name=True)

    signature: str = Field(validation_alias="setup", serialization_alias="setup")
    rpm: float | None = Field(gt=0)
    capture_count: int = Field(
        default=0, validation_alias="captures", serialization_alias="captures"
    )
    model_id: str = ""  # of a faulty entry: the model that last found the fault
    # By measurement name: the count, the mean and the sum of squared deviations.
    moments: dict[str, tuple[int, float, float]] = Field(
        default_factory=dict, validation_alias="sums", serialization_alias="sums"
    )

    @property
    def is_usable(self) -> bool:
        return self.capture_count >= MIN_USABLE_CAPTURES

    def has_learned(self, name: str) -> bool:
        """A measurement can be newer than the entry, as after an upgrade or added geometry."""
        return name in self.moments and self.moments[name][0] >= MIN_USABLE_CAPTURES

    def get_mean(self, name: str) -> float:
        return self.moments[name][1]

    def compute_std(self, name: str) -> float:
        count, _, squares = self.moments[name]
        return math.sqrt(max(squares, 0) / max(count - 1, 1))

    def compute_speed_distance(self, rpm: float | None) -> float:
        """The absolute log ratio of `rpm` to this band's speed; infinite if only one is known."""
        if self.rpm and rpm:
            return abs(math.log(rpm) - math.log(self.rpm))
        return math.inf if self.rpm or rpm else 0.0


class Baseline(BaseModel):
    """To relearn after a repair, replace it with a new one."""

    model_config = ConfigDict(populate_by_name=True)

    version: Literal[1] = 1
    statistics: list[BaselineStatistics] = Field(
        default_factory=list, validation_alias="norms", serialization_alias="norms"
    )

    def copy_statistics(self) -> "Baseline":
        """An independent copy, much cheaper than `copy.deepcopy`."""
        statistics = [
            entry.model_copy(update={"moments": dict(entry.moments)}) for entry in self.statistics
        ]
        return self.model_copy(update={"statistics": statistics})

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Baseline":
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            raise PlantwatchError(f"this release cannot read the baseline: {error}") from error

    def get_statistics(
        self, capture: Capture, channel: int, *, is_faulty: bool = False
    ) -> BaselineStatistics:
        """The entry for `capture`'s speed, rate and unit. A new one is stored on its first update.

        A bearing that is faulty before its band is learned gets a separate entry (`is_faulty`),
        which gives its trend but is never used as the normal level.
        """
        rate_bin = round(RATE_BINS_PER_OCTAVE * math.log2(capture.rate_hz))
        signature = f"{rate_bin}/{capture.unit}/{channel}/{is_faulty}"
        nearest = min(
            (entry for entry in self.statistics if entry.signature == signature),
            key=lambda entry: entry.compute_speed_distance(capture.rpm),
            default=None,
        )
        if nearest is None or nearest.compute_speed_distance(capture.rpm) > SPEED_TOLERANCE_NEPERS:
            return BaselineStatistics(signature=signature, rpm=capture.rpm)
        return nearest

    def update_statistics(
        self, statistics: BaselineStatistics, measurements: Mapping[str, float]
    ) -> None:
        """Welford's update, up to `MAX_LEARNED_CAPTURES`, so that slow wear is not learned."""
        if not statistics.capture_count:
            if len(self.statistics) >= MAX_STATISTICS_ENTRIES:
                self.statistics.remove(min(self.statistics, key=lambda entry: entry.capture_count))
            self.statistics.append(statistics)
        statistics.capture_count = min(statistics.capture_count + 1, MAX_LEARNED_CAPTURES)
        for name, value in measurements.items():
            count, mean, squares = statistics.moments.get(name, (0, 0.0, 0.0))
            if count >= MAX_LEARNED_CAPTURES:
                continue
            new_mean = mean + (value - mean) / (count + 1)
            squares += (value - mean) * (value - new_mean)
            statistics.moments[name] = (count + 1, new_mean, squares)
