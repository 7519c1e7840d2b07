"""One retraining run: relabel, train a model of each kind, and run the acceptance checks."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

import orjson

from edge_agent.assets.machine.features.tll_features import extract_capture_features
from edge_agent.assets.registry import find_type_for_model
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture
from edge_agent.hub_protocol.bundle_store import compute_digest
from edge_agent.hub_protocol.messages import KINDS, Kind
from edge_agent.models.bundle import Bundle, write_bundle
from edge_agent.offline.records import RecordEvaluator
from trainer import training
from trainer.datasets.training_set import Example
from trainer.hub import acceptance_checks
from trainer.hub.corrections import list_reclassified_notes
from trainer.hub.models import CANDIDATE
from trainer.hub.recordings import RecordingMetadata
from trainer.hub.relabelling import relabel
from trainer.hub.split import split_dataset
from trainer.hub.store import Store
from trainer.tll.cause_model import add_cause_model, group_labelled_intervals
from trainer.tll.labels import TRAINED_FAULTS


def run_retraining(store: Store, *, train: bool, if_changed: bool) -> Iterator[str]:
    """Run each step, and yield a one-sentence summary of its outcome."""
    store.runs.set_step("classifying the notes")
    corrections = store.note_store.load_corrections()
    yield relabel(store)
    entries = [
        entry if entry.label in (NORMAL, *TRAINED_FAULTS) else entry._replace(label=None, note=None)
        for entry in store.recordings.list_metadata()
    ]
    for kind in KINDS if train else ():
        kind_entries = [entry for entry in entries if entry.kind == kind]
        # The digest changes with the labels, the assets and the starter, but not with new
        # unlabelled recordings of a known asset.
        digest_inputs = (
            [(entry.number, entry.label) for entry in kind_entries if entry.label],
            sorted({entry.asset for entry in kind_entries}),
        )
        digest = compute_digest(orjson.dumps([*digest_inputs, Bundle.load_starter(kind).id]))
        if not digest_inputs[0]:
            yield f"{kind}: no note labels any recording."
        elif if_changed and digest == store.models.get_last_label_digest(kind):
            yield f"{kind}: the labels have not changed since the last model."
        else:
            try:
                yield f"{kind}: {_train_candidate(store, kind, kind_entries, digest)}"
            except PlantwatchError as error:  # continue with the next kind
                yield f"{kind}: not trained: {error}"
            # Notes may have been corrected during the training.
            store.models.withdraw_models(
                list_reclassified_notes(corrections, store.note_store.load_corrections())
            )


def _train_candidate(
    store: Store, kind: Kind, entries: Sequence[RecordingMetadata], label_digest: str
) -> str:
    """Train, check and register a model of `kind`, and return a summary."""
    store.runs.set_step(f"selecting {kind} recordings")
    asset_type = find_type_for_model(kind)
    starter = RecordEvaluator(asset_type, alarming_only=True)
    current, current_id = starter, store.models.describe(kind)["current"]["id"]
    with suppress(PlantwatchError):  # like the agents, fall back to the starter if loading fails
        current = RecordEvaluator.from_bundle(Bundle(store.models.get_live_directory(kind)))
    dataset = split_dataset(store.recordings, entries, starter)
    rows = acceptance_checks.compare_error_rates(dataset.temporal_holdout, current, current)
    if not rows:
        return "too few labelled recordings for both a training set and a test set."
    if sum(row.current for row in rows) < acceptance_checks.MIN_ERROR_REDUCTION:
        return f"{current.chain.bundle.id} already agrees with the notes."
    with tempfile.TemporaryDirectory() as temporary_directory:
        store.runs.set_step(f"training the {kind} model")
        trained = _fine_tune(dataset.training, starter.chain.bundle, Path(temporary_directory))
        store.runs.set_step(f"testing the {kind} model")
        candidate = RecordEvaluator.from_bundle(Bundle(trained.directory))
        checks = [
            acceptance_checks.check_holdout_improvement(
                acceptance_checks.compare_error_rates(dataset.temporal_holdout, current, candidate)
            ),
            acceptance_checks.check_no_regression(
                acceptance_checks.compare_error_rates(dataset.held_out, current, candidate)
            ),
            acceptance_checks.check_starter_retention(starter, candidate),
        ]
        report = {
            "created_s": time.time(),
            "training": {
                "labelled": dataset.labelled_count,
                "unlabelled": dataset.unlabelled_count,
                "assets": len({example.group for example in dataset.training}),
                "notes": sorted(dataset.note_numbers),
            },
            "gate": [asdict(check) for check in checks],
        }
        # The bundle is distributed to every site, so it must not contain asset names.
        passed = {check.name: check.passed for check in checks}
        check_summary = {
            "created_s": report["created_s"],
            "against": current.chain.bundle.id,
            "passed": passed,
        }
        manifest = replace(trained.manifest, name=f"site-{kind}", scores={"gate": check_summary})
        models = {file.stem: file.read_bytes() for file in trained.directory.glob("*.onnx")}
        bundle = write_bundle(trained.directory, manifest, models)
        state = store.models.add(bundle, current_id, label_digest, report)
    if state == CANDIDATE:
        return f"{bundle.id} passed the acceptance checks, and runs in shadow until it is promoted."
    failures = [f"{check.title}: {check.summary}." for check in checks if not check.passed]
    return (
        f"{bundle.id} is not a candidate. {' '.join(failures) or 'The model in use has changed.'}"
    )


def _fine_tune(examples: Sequence[Example], starter: Bundle, output_directory: Path) -> Bundle:
    """Fine-tune `starter`, never the live model, so that superseded labels have no effect."""
    # The classifier has no sensor fault class.
    classifier_examples = [example for example in examples if example.label != SENSOR]
    config = training.TrainingConfig(validation=False)
    try:
        bundle, training_error = (
            training.train(
                classifier_examples, output_directory, config=config, base=starter, progress=False
            ),
            None,
        )
    except PlantwatchError as error:  # the cause model does not need bearing geometry
        bundle, training_error = starter, error
    if starter.manifest.kind == "vibration":
        with suppress(PlantwatchError):  # raised unless each cause has several notes
            return _train_cause_model(bundle, examples, output_directory)
    if training_error:
        raise training_error
    return bundle


def _train_cause_model(
    bundle: Bundle, examples: Sequence[Example], output_directory: Path
) -> Bundle:
    annotated = {example.group for example in examples if example.label}
    episodes = group_labelled_intervals(
        (
            example.group,
            "",
            example.label or NORMAL,
            extract_capture_features(cast(Capture, example.recording)),
        )
        for example in examples
        if example.label or example.group not in annotated
    )
    return add_cause_model(bundle, output_directory, episodes)
