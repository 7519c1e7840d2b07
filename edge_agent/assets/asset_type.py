"""The interface of an asset type: everything that differs between a loop and a machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, TypeVar

from numpy.typing import NDArray

from edge_agent.assets.buffers import AssetBuffers, BufferContext
from edge_agent.assets.detector import Detector, DetectorChain
from edge_agent.assets.plotter import Plotter
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import FaultSpec
from edge_agent.core.finding import Finding, Findings, Indicators, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Window
from edge_agent.models.bundle import STARTER_DIRECTORY, Bundle

RecordT = TypeVar("RecordT")
WindowT = TypeVar("WindowT", bound=Window)
Arrays = Mapping[str, NDArray[Any]]

SEVERITY_IMPACTS = {Severity.WATCH: 25.0, Severity.PLAN: 55.0, Severity.URGENT: 90.0}


class RecordingCodec(ABC, Generic[WindowT]):
    """Converts windows to and from the fields and arrays of a stored recording."""

    @abstractmethod
    def encode_window(self, window: WindowT) -> tuple[dict[str, Any], Arrays]: ...

    @abstractmethod
    def decode_window(self, fields: Mapping[str, Any], arrays: Arrays) -> WindowT | None:
        """None if the recording belongs to another asset type."""

    def trim_window(self, window: WindowT, interval_s: float) -> WindowT:
        """Drop the samples that a recording made `interval_s` earlier already contains."""
        return window


class AssetType(ABC, Generic[RecordT]):
    """`RecordT` is the form in which a file reader returns this type's signals."""

    id: ClassVar[str]
    title: ClassVar[str]
    model_kind: ClassVar[str]  # the `kind` of its model bundles
    primary_fault: ClassVar[str]  # reported when no detector finds a fault
    record_type: ClassVar[type | tuple[type, ...]]
    has_baseline: ClassVar[bool] = False
    # As "module:class", in the order in which they run and take precedence as the main finding.
    detector_paths: ClassVar[Sequence[str]]
    codec: ClassVar[RecordingCodec[Any]]
    plotter: ClassVar[Plotter[Any, Any]]

    @cached_property
    def detector_classes(self) -> Sequence[type[Detector[Any]]]:
        return [resolve_name(path) for path in self.detector_paths]

    @cached_property
    def faults(self) -> Mapping[str, FaultSpec]:
        """By id, in display order: the primary fault, then the others in registration order."""
        # Detectors of different window types may share a spec.
        specs = list({spec: None for detector in self.detector_classes for spec in detector.faults})
        if len({spec.id for spec in specs}) < len(specs):
            raise ValueError(f"two {self.id} detectors declare the same fault id")
        specs.sort(key=lambda spec: spec.id != self.primary_fault)
        return {spec.id: spec for spec in specs}

    @cache  # noqa: B019 (asset types are singletons)
    def get_detectors_by_fault(self, window_type: type) -> Mapping[str, type[Detector[Any]]]:
        """The detector of each fault that applies to windows of `window_type`."""
        return {
            spec.id: detector
            for detector in self.detector_classes
            if issubclass(window_type, detector.window_type)
            for spec in detector.faults
        }

    @property
    def starter_directory(self) -> Path:
        return STARTER_DIRECTORY / self.model_kind

    def load_detectors(
        self, bundle: Bundle | None = None, *, alarming_only: bool = False
    ) -> DetectorChain:
        """The detectors with `bundle`, or with the starter model.

        `alarming_only` omits those with no fault that alarms by default, or without labels.
        """
        classes = [
            detector
            for detector in self.detector_classes
            if not alarming_only
            or (detector.has_labels and any(spec.alarms_by_default for spec in detector.faults))
        ]
        bundle = bundle or Bundle(self.starter_directory)
        if (kind := bundle.manifest.kind) != self.model_kind:
            raise PlantwatchError(
                f"{bundle.directory} is a {kind} model, not a {self.model_kind} model"
            )
        try:
            return DetectorChain(classes, bundle)
        except (KeyError, TypeError, ValueError) as error:
            message = f"bundle {bundle.directory} has an unusable manifest: {error!r}"
            raise PlantwatchError(message) from error

    @abstractmethod
    def create_buffers(self, config: Any, context: BufferContext) -> AssetBuffers:
        """`config` is the `AssetConfig` subclass whose `kind` is this type's `id`."""

    @abstractmethod
    def iter_windows(self, record: RecordT, options: RecordOptions) -> Iterator[Window]:
        """The windows that the live buffers would produce from `record`."""

    @abstractmethod
    def get_record_name(self, record: RecordT) -> str: ...

    @abstractmethod
    def describe_record(self, record: RecordT) -> dict[str, Any]:
        """The record's size and sampling, as keys of `diagnose --json`."""

    def explain_unknown(self, record: RecordT) -> Reason | None:
        """A more useful reason for an unknown verdict, where the whole record gives one."""
        return None

    def apply_final_window(self, record: RecordT, findings: Findings, final: Findings) -> Findings:
        """The whole `record`'s `findings`, given those of its `final` window."""
        return findings

    def get_relearning_reason(self, window_type: type) -> Reason:
        """Why a point is unknown from a `relearn` command until its next window."""
        return Reason(ReasonCode.LEARNING, "learning a new baseline")

    def reconcile_findings(self, findings: Findings) -> Findings:
        """`findings` without the faults that another explains, as votes are independent."""
        return findings

    def select_main_finding(self, findings: Findings) -> Finding:
        """The first fault in `findings`, or else the primary fault's finding."""
        faults = (item for item in findings.values() if item.verdict is Verdict.FAULT)
        return (
            next(faults, None) or findings.get(self.primary_fault) or next(iter(findings.values()))
        )

    def extract_case_features(self, window: Any, indicators: Indicators) -> dict[str, float]:
        """The features, besides the detectors' scores, by which similar cases are found.

        They must not depend on the signal's unit. A difference of 1 means a different fault.
        """
        return {}

    def compute_impact(self, findings: Findings) -> float:
        """The harm that `findings` indicate, from 0 to 100, before the asset's priority."""
        faults = (item for item in findings.values() if item.verdict is Verdict.FAULT)
        return max((SEVERITY_IMPACTS[finding.severity] for finding in faults), default=0.0)
