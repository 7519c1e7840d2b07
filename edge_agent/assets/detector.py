"""The interface of a fault detector, and the chain that runs an asset type's detectors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from edge_agent.core.faults import SENSOR, FaultSpec
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Window
from edge_agent.models.bundle import Bundle

WindowT = TypeVar("WindowT", bound=Window, covariant=True)

DETECTOR_FAILED = Reason(ReasonCode.DETECTOR_FAILED, "the detector failed")


class PointState(Protocol):
    """What detectors learn about one measurement point, such as a baseline."""

    def copy(self) -> Self: ...

    def copy_for_shadow(self, previous: Self | None) -> Self:
        """A copy for a shadow model, with the model-specific part of its `previous` state."""


@dataclass(frozen=True, slots=True, eq=False)
class DetectorInput(Generic[WindowT]):
    window: WindowT
    # Detectors update it in place, so the engine passes a copy. None for a single record.
    state: Any = None
    # Conditions that may prevent evaluation, such as missing data or manual mode, by precedence.
    conditions: tuple[Reason, ...] = ()
    # The findings of the earlier detectors in the chain.
    findings: Findings = field(default_factory=dict)


class Detector(ABC, Generic[WindowT]):
    """Detects one or more faults. To register one, add it to its asset type's `detector_paths`.

    It keeps no state of its own, and gives the same findings in a batch as one window at a time.
    """

    faults: ClassVar[tuple[FaultSpec, ...]]  # by precedence as a record's main finding
    window_type: ClassVar[type]
    # The conditions under which it still runs. Under any other, its findings are unknown.
    tolerated_conditions: ClassVar[frozenset[ReasonCode]] = frozenset()
    # False if no training label describes its faults, so that they do not affect a model's score.
    has_labels: ClassVar[bool] = True

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle

    @classmethod
    def find_blocking_condition(cls, conditions: Iterable[Reason]) -> Reason | None:
        return next(
            (item for item in conditions if item.code not in cls.tolerated_conditions), None
        )

    @classmethod
    def create_unknown_findings(cls, reason: Reason) -> Findings:
        return {spec.id: Finding.create_unknown(spec.id, reason) for spec in cls.faults}

    @abstractmethod
    def detect_faults(self, inputs: Sequence[DetectorInput[WindowT]]) -> list[Findings]:
        """For each input, one finding for each of `faults`. Insufficient data gives unknown."""


ErrorHandler = Callable[[int, Exception], None]  # takes the index of the failed input


class DetectorChain:
    """An asset type's detectors, loaded with one bundle. Files and live data both go through it."""

    def __init__(self, detector_classes: Iterable[type[Detector[Any]]], bundle: Bundle) -> None:
        self.bundle = bundle
        self.detectors = [detector_class(bundle) for detector_class in detector_classes]

    def can_run(self, item: DetectorInput[Window]) -> bool:
        """Whether any detector applies to `item` under its conditions."""
        return any(
            isinstance(item.window, detector.window_type)
            and not detector.find_blocking_condition(item.conditions)
            for detector in self.detectors
        )

    def detect_faults(
        self, inputs: Sequence[DetectorInput[Window]], on_error: ErrorHandler | None = None
    ) -> list[Findings]:
        """The findings of every detector that applies to each input, in registration order.

        With `on_error`, an exception makes only that detector's findings for that input unknown.
        """
        results: list[dict[str, Finding]] = [{} for _ in inputs]
        for detector in self.detectors:
            runnable: dict[int, DetectorInput[Window]] = {}
            for index, (item, findings) in enumerate(zip(inputs, results, strict=True)):
                if not isinstance(item.window, detector.window_type):
                    continue
                conditions = item.conditions + _get_sensor_conditions(findings)
                if reason := detector.find_blocking_condition(conditions):
                    findings.update(detector.create_unknown_findings(reason))
                else:
                    runnable[index] = DetectorInput(item.window, item.state, conditions, findings)
            for index, detected in _run_detector(detector, runnable, on_error).items():
                results[index].update(detected)
        return list(results)


def create_sensor_condition(sensor_finding: Finding) -> Reason:
    return Reason(ReasonCode.SENSOR_FAULT, f"sensor fault: {sensor_finding.diagnosis}")


def _get_sensor_conditions(findings: Findings) -> tuple[Reason, ...]:
    sensor = findings.get(SENSOR)
    return (create_sensor_condition(sensor),) if sensor and sensor.verdict is Verdict.FAULT else ()


def _run_detector(
    detector: Detector[Any], inputs: dict[int, DetectorInput[Window]], on_error: ErrorHandler | None
) -> dict[int, Findings]:
    """Inputs with state run one at a time, since a retry would update their state twice."""
    if len(inputs) == 1 or (inputs and all(item.state is None for item in inputs.values())):
        try:
            return dict(zip(inputs, detector.detect_faults(list(inputs.values())), strict=True))
        except Exception as error:
            if on_error is None:
                raise
            if len(inputs) == 1:
                (index,) = inputs
                on_error(index, error)
                return {index: detector.create_unknown_findings(DETECTOR_FAILED)}
    return {
        index: _run_detector(detector, {index: item}, on_error)[index]
        for index, item in inputs.items()
    }
