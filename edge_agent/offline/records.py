"""Evaluates whole records with the daemon's own windows, detectors and votes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from edge_agent.assets.asset_type import AssetType
from edge_agent.assets.detector import DetectorChain, DetectorInput, PointState
from edge_agent.assets.record_options import DEFAULT_RECORD_OPTIONS, RecordOptions
from edge_agent.assets.registry import find_type_for_model
from edge_agent.core.faults import FaultSpec
from edge_agent.core.finding import Finding, Findings
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Window
from edge_agent.engine.vote import Vote
from edge_agent.models.bundle import Bundle
from edge_agent.offline.aggregation import TimedFinding, aggregate_findings, aggregate_timeline

BATCH_SIZE = 64
NO_SAMPLES = Reason(ReasonCode.NO_DATA, "no samples")


class WindowFindings(dict[str, Finding]):
    """One window's findings, its time, and the specifications of the faults."""

    __slots__ = ("faults", "start_s", "time_s")

    def __init__(self, findings: Findings, time_s: float, faults: Mapping[str, FaultSpec]) -> None:
        super().__init__(findings)
        self.time_s, self.faults = time_s, faults
        self.start_s = time_s  # in a record's first window, the time of the first sample


class RecordEvaluator:
    """One asset type's detectors, for records and windows that are already in memory."""

    def __init__(
        self,
        asset_type: AssetType[Any],
        bundle: Bundle | None = None,
        *,
        alarming_only: bool = False,
    ) -> None:
        """Without `bundle`, it uses the starter model. See `load_detectors` for the rest."""
        self.asset_type = asset_type
        self.chain: DetectorChain = asset_type.load_detectors(bundle, alarming_only=alarming_only)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "RecordEvaluator":
        return cls(find_type_for_model(bundle.manifest.kind), bundle, alarming_only=True)

    def evaluate_windows(
        self, windows: Iterable[Window], state: PointState | None = None
    ) -> list[Findings]:
        """The findings for each window. `state`, such as a baseline, is updated in place."""
        inputs = (DetectorInput(window, state) for window in windows)
        findings: list[Findings] = []
        faults = self.asset_type.faults
        while batch := list(islice(inputs, BATCH_SIZE)):
            findings += (
                WindowFindings(detected, item.window.time_s, faults)
                for item, detected in zip(batch, self.chain.detect_faults(batch), strict=True)
            )
        return findings

    def evaluate_record(
        self,
        record: Any,
        options: RecordOptions = DEFAULT_RECORD_OPTIONS,
        state: PointState | None = None,
    ) -> list[Findings]:
        """The findings for each window of `record`; one unknown result if it has no window."""
        findings = self.evaluate_windows(self.asset_type.iter_windows(record, options), state)
        if findings and isinstance(first := findings[0], WindowFindings):
            first.start_s = float(np.min(record.time_s))
        return findings or [
            {fault: Finding.create_unknown(fault, NO_SAMPLES) for fault in self.asset_type.faults}
        ]

    def select_main_finding(self, window_findings: Sequence[Findings]) -> Finding:
        """The record's first fault in registration order, or else its primary fault's finding."""
        findings = self.asset_type.reconcile_findings(aggregate_by_fault(window_findings))
        return self.asset_type.select_main_finding(findings)

    def simulate_votes(self, window_findings: Sequence[Findings]) -> list[Findings]:
        """The results of the daemon's votes after each window."""
        votes = {fault: Vote(spec.vote_rule) for fault, spec in self.asset_type.faults.items()}
        return [
            {fault: votes[fault].add_finding(finding) for fault, finding in findings.items()}
            for findings in window_findings
        ]


def aggregate_by_fault(window_findings: Sequence[Findings]) -> Findings:
    """One finding for each fault: the state at the record's end, if the windows have times."""
    timed = [findings for findings in window_findings if isinstance(findings, WindowFindings)]
    if len(timed) < len(window_findings):
        return {
            fault: aggregate_findings([findings[fault] for findings in window_findings])
            for fault in window_findings[0]
        }
    times_s = [timed[0].start_s, *(findings.time_s for findings in timed)]
    return {
        fault: aggregate_timeline(
            [
                TimedFinding(findings[fault], *interval_s)
                for findings, interval_s in zip(timed, pairwise(times_s), strict=True)
            ],
            timed[0].faults[fault],
        )
        for fault in timed[0]
    }
