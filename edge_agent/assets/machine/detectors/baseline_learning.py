"""Evaluates one channel against its baseline, and decides which baseline entry learns from it."""

from edge_agent.assets.machine.baseline import MAX_LEARNED_CAPTURES, Baseline, BaselineStatistics
from edge_agent.assets.machine.detectors import baseline_deviation, bearing
from edge_agent.assets.machine.detectors.channel_features import ChannelFeatures
from edge_agent.assets.machine.detectors.preconditions import BELOW_BASELINE
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture

MIN_DAMAGE_CAPTURES = 4  # faulty ones, after which an elevated level is not learned as normal
_AT_FAULTY_LEVEL = Reason(
    ReasonCode.INCONCLUSIVE,
    "vibration is as high as when damage was found; after a repair, relearn the baseline",
)


def compare_with_baseline(
    capture: Capture, features: ChannelFeatures, baseline: Baseline, finding: Finding, model_id: str
) -> tuple[Finding, dict[str, float]]:
    """The finding and the trends against `baseline`, which is then updated with `features`.

    `finding` is the channel's finding without a baseline, from the model `model_id`.
    """
    is_faulty = finding.verdict is Verdict.FAULT
    measurements = baseline_deviation.extract_measurements(features)
    statistics = baseline.get_statistics(capture, features.channel)
    faulty_statistics = baseline.get_statistics(capture, features.channel, is_faulty=True)
    has_damage_history = faulty_statistics.capture_count >= MIN_DAMAGE_CAPTURES
    if not is_faulty and baseline_deviation.is_learned_at_standstill(measurements, statistics):
        baseline.statistics.remove(statistics)
        statistics = BaselineStatistics(signature=statistics.signature, rpm=statistics.rpm)
    deviation = bearing.classify_by_baseline(features, measurements, statistics)
    if statistics.is_usable:
        deviation = bearing.classify_by_line_growth(finding, measurements, statistics) or deviation
        if is_faulty or deviation.verdict is Verdict.FAULT:
            if statistics.capture_count < MAX_LEARNED_CAPTURES:
                baseline.update_statistics(faulty_statistics, measurements)
        elif not (
            has_damage_history and baseline_deviation.is_level_elevated(measurements, statistics)
        ):
            baseline.update_statistics(statistics, measurements)
    elif is_faulty:
        statistics = faulty_statistics
        statistics.model_id = model_id
        baseline.update_statistics(statistics, measurements)
    elif baseline_deviation.is_stopped_while_faulty(measurements, faulty_statistics):
        return Finding.create_unknown(BEARING, BELOW_BASELINE), {}
    elif (
        has_damage_history
        and faulty_statistics.capture_count > statistics.capture_count
        and baseline_deviation.is_at_faulty_level(measurements, faulty_statistics)
        and not (  # a new model has dismissed the same lines, as after a corrected false alarm
            faulty_statistics.model_id not in ("", model_id)
            and baseline_deviation.has_same_lines(measurements, faulty_statistics)
        )
    ):
        return Finding.create_unknown(BEARING, _AT_FAULTY_LEVEL), {}
    else:
        baseline.update_statistics(statistics, measurements)
    trends = (
        baseline_deviation.compute_trends(measurements, statistics) if statistics.is_usable else {}
    )
    return deviation, trends
