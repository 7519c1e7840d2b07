"""Selects the minimum modulation depth without one data set, and scores it on that set."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from statistics import fmean

from edge_agent.assets.machine.detectors.bearing import MIN_DEPTH_KEY
from edge_agent.assets.registry import get_asset_type
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from trainer.evaluate.bearings_rigs import count_faults
from trainer.evaluate.vibration_data import Record

CANDIDATE_DEPTHS = (0.1, 0.15, 0.175, 0.2, 0.225, 0.25, 0.3, 0.4)


@dataclass(frozen=True, slots=True)
class ErrorCounts:
    false_positive_count: int
    sound_count: int
    detected_count: int
    damaged_count: int

    @property
    def error_rate(self) -> float:
        """The sum of the false positive rate and the miss rate."""
        miss_rate = 1 - self.detected_count / max(self.damaged_count, 1)
        return self.false_positive_count / max(self.sound_count, 1) + miss_rate


def count_errors(
    depth: float, bundle: Bundle, data_sets: Mapping[str, Sequence[Record]]
) -> dict[str, ErrorCounts]:
    """Diagnose every labelled record of each data set, with `depth` as the bundle's threshold."""
    bundle = copy(bundle)
    bundle.manifest = replace(bundle.manifest, thresholds={MIN_DEPTH_KEY: depth})
    detect = RecordEvaluator(get_asset_type("machine"), bundle).evaluate_record
    counts = {}
    for name, records in data_sets.items():
        sound = [record for record in records if record.is_sound]
        damaged = [record for record in records if record.label and not record.is_sound]
        counts[name] = ErrorCounts(
            count_faults(detect, sound), len(sound), count_faults(detect, damaged), len(damaged)
        )
    return counts


def select_depth(counts: Mapping[float, Mapping[str, ErrorCounts]], left_out: str | None) -> float:
    """Return the depth with the lowest mean error rate over the data sets other than `left_out`."""
    return min(
        counts,
        key=lambda depth: fmean(
            errors.error_rate for name, errors in counts[depth].items() if name != left_out
        ),
    )
