"""Runs detection jobs with each asset's model. The daemon calls it off the event loop."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from edge_agent.assets.config import AssetConfig
from edge_agent.assets.detector import DetectorChain
from edge_agent.assets.registry import get_asset_type
from edge_agent.config.agent import AgentConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Finding
from edge_agent.core.health import AgentHealth
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.snapshots import ModelInfo
from edge_agent.engine.jobs import DetectionJob, DetectionResult
from edge_agent.engine.shadow import ShadowEvaluator
from edge_agent.models.bundle import Bundle

log = logging.getLogger(__name__)

MODEL_UNAVAILABLE = Reason(ReasonCode.MODEL_UNAVAILABLE, "the model could not be loaded")


class ModelKey(NamedTuple):
    """Identifies the assets that share a model."""

    asset_type_id: str
    configured_directory: Path

    @property
    def model_kind(self) -> str:
        return get_asset_type(self.asset_type_id).model_kind


class DetectorRunner:
    """A bundle that does not load, or a detector that raises, affects only its own assets."""

    def __init__(self, config: AgentConfig, health: AgentHealth) -> None:
        self.model_keys = {asset.id: _get_model_key(config, asset) for asset in config.assets}
        self.chains: dict[ModelKey, DetectorChain] = {}
        self.shadows: dict[ModelKey, ShadowEvaluator] = {}
        self._health = health
        for key in set(self.model_keys.values()):
            try:
                self.chains[key] = _load_chain(key, key.configured_directory)
            except PlantwatchError as error:
                health.set_problem(f"{key.model_kind}_model", str(error))

    def list_models(self) -> list[ModelInfo]:
        chains = self.chains.copy()  # the hub client replaces entries from another thread
        return sorted({ModelInfo(key.model_kind, chain.bundle.id) for key, chain in chains.items()})

    def activate_model(self, key: ModelKey, directory: Path) -> None:
        """Use the bundle in `directory` from the next batch on. Votes are kept."""
        if key not in self.chains or self.chains[key].bundle.directory != directory:
            chain = self.chains[key] = _load_chain(key, directory)
            log.info("%s is now the %s model", chain.bundle.id, key.model_kind)

    def set_shadow_model(self, key: ModelKey, directory: Path | None) -> None:
        """Replace the shadow model with the bundle in `directory`, or with none."""
        self.shadows.pop(key, None)
        if directory:
            primary_fault = get_asset_type(key.asset_type_id).primary_fault
            self.shadows[key] = ShadowEvaluator(_load_chain(key, directory), primary_fault)

    def run_jobs(self, jobs: Sequence[DetectionJob]) -> list[DetectionResult]:
        """The results, in the order of `jobs`."""
        batches: dict[ModelKey, list[DetectionJob]] = {}
        for job in jobs:
            batches.setdefault(self.model_keys[job.asset_id], []).append(job)
        results: dict[DetectionJob, DetectionResult] = {}
        for key, batch in batches.items():
            batch_results = self._run_batch(key, batch)
            results.update(zip(batch, batch_results, strict=True))
            if shadow := self.shadows.get(key):
                shadow.compare_results([result for result in batch_results if result.is_evaluated])
        return [results[job] for job in jobs]

    def _run_batch(self, key: ModelKey, jobs: Sequence[DetectionJob]) -> list[DetectionResult]:
        if (chain := self.chains.get(key)) is None:
            return [_create_unavailable_result(key, job) for job in jobs]
        errors: dict[int, Exception] = {}
        findings = chain.detect_faults([job.input for job in jobs], on_error=errors.__setitem__)
        results = [
            DetectionResult(job, findings[index], index not in errors and chain.can_run(job.input))
            for index, job in enumerate(jobs)
        ]
        # Not through `set_problem`, whose log line is not rate-limited.
        component = f"{key.model_kind}_detector"
        for index, error in errors.items():
            self._health.count_drop("detector_error", f"{jobs[index].asset_id}: {error!r}")
            self._health.problems[component] = f"failed on {jobs[index].asset_id}: {error!r}"
        if not errors and any(result.is_evaluated for result in results):
            self._health.problems.pop(component, None)
        return results


def _get_model_key(config: AgentConfig, asset: AssetConfig) -> ModelKey:
    asset_type = get_asset_type(asset.kind)
    directory = asset.model or getattr(config.models, asset_type.model_kind)
    return ModelKey(asset_type.id, directory or asset_type.starter_directory)


def _load_chain(key: ModelKey, directory: Path) -> DetectorChain:
    return get_asset_type(key.asset_type_id).load_detectors(Bundle(directory))


def _create_unavailable_result(key: ModelKey, job: DetectionJob) -> DetectionResult:
    faults = get_asset_type(key.asset_type_id).get_detectors_by_fault(type(job.input.window))
    reason = next(iter(job.input.conditions), MODEL_UNAVAILABLE)
    findings = {fault: Finding.create_unknown(fault, reason) for fault in faults}
    return DetectionResult(job, findings, is_evaluated=False)
