"""Trains a model bundle from recordings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from edge_agent.assets.machine.detectors.rig import FRONT_END
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import NORMAL
from edge_agent.models.bundle import MANIFEST, Bundle, Manifest, write_bundle
from edge_agent.settings.base import Name, Section
from edge_agent.settings.load import format_validation_error
from trainer.datasets import loops, rig, site_bearings
from trainer.datasets.training_set import Example, TrainingSet, list_classes
from trainer.dclsg import PAPER, UNLABELLED, Settings, fit
from trainer.export import to_onnx
from trainer.validation import cross_validate

MAX_CLASSES = 200


class TrainingConfig(Section):
    """The schema of the `--config` file."""

    name: Name = "trained"
    # The inputs of a rig model; "auto" selects "orders" unless the recordings are too short.
    inputs: Literal["auto", "orders", "log_spectrum", "fft", "waveform"] = "auto"
    validation: bool = True
    dclsg: Settings = Settings()  # only keys that are set override the training set's defaults


DEFAULTS = TrainingConfig()


def train(
    examples: Sequence[Example],
    out: Path,
    *,
    seed: int = 0,
    config: TrainingConfig = DEFAULTS,
    base: Bundle | None = None,
    progress: bool = True,
) -> Bundle:
    """Train on `examples`, validate if the data allows it, and write the bundle to `out`.

    Loop training resumes from `base` or the starter, with simulated loops mixed in to prevent
    forgetting. Vibration training does the same if `base` is given or every label is `normal`;
    otherwise it creates a new rig model, whose classes are the labels.
    """
    _validate_arguments(examples, out, base)

    def fit_subset(subset: Sequence[Example], title: str) -> tuple[Manifest, Mapping[str, bytes]]:
        data = _build_training_set(subset, seed, config, base)
        return _fit_model(subset, data, seed, config, title if progress else None)

    manifest, models = fit_subset(examples, "training")
    if config.validation:
        scores = cross_validate(
            examples,
            lambda subset, directory, title: write_bundle(directory, *fit_subset(subset, title)),
        )
        manifest = replace(manifest, scores={"validation": scores})
    try:
        return write_bundle(out, manifest, models)
    except OSError as error:
        raise PlantwatchError(f"cannot write the bundle to {out}: {error.strerror}") from error


def _validate_arguments(examples: Sequence[Example], out: Path, base: Bundle | None) -> None:
    classes = list_classes(examples)
    if not classes:
        raise PlantwatchError("no recording has a label: label at least one of each class")
    if len(classes) > MAX_CLASSES:
        raise PlantwatchError(f"{len(classes)} different labels; the limit is {MAX_CLASSES}")
    kinds = {example.kind: example.name for example in examples}
    if len(kinds) > 1:
        raise PlantwatchError(
            f"{kinds['loop']} is a loop and {kinds['vibration']} is vibration: "
            "train them separately"
        )
    if base and base.manifest.kind not in kinds:
        raise PlantwatchError(f"{base.directory} is a {base.manifest.kind} model; the data is not")
    if base and base.manifest.preprocessing.get("front_end") == FRONT_END:
        raise PlantwatchError(
            f"{base.directory} is a rig model, which would forget its classes: "
            "retrain on all of the rig's recordings, without a base model"
        )
    is_bundle = (out / MANIFEST).is_file() and any(out.glob("*.onnx"))
    if out.exists() and not is_bundle and (out.is_file() or any(out.iterdir())):
        raise PlantwatchError(f"{out} holds something other than a bundle: choose another --out")


def _build_training_set(
    examples: Sequence[Example], seed: int, config: TrainingConfig, base: Bundle | None
) -> TrainingSet:
    kind = examples[0].kind
    if kind == "vibration" and not base and list_classes(examples) != [NORMAL]:
        inputs = config.inputs
        if not config.dclsg.channel_augmentation:
            inputs = "waveform"
        elif inputs == "auto" and config.dclsg.encoder == "tcn":
            inputs = "fft"
        return rig.build_training_set(examples, seed, inputs)
    if config.inputs != "auto" or not config.dclsg.channel_augmentation:
        raise PlantwatchError(
            "a model that is fine-tuned from the starter uses the starter's inputs: "
            "remove inputs and channel_augmentation from the configuration"
        )
    source = loops if kind == "loop" else site_bearings
    return source.build_training_set(examples, seed, base or Bundle.load_starter(kind))


def _fit_model(
    examples: Sequence[Example],
    data: TrainingSet,
    seed: int,
    config: TrainingConfig,
    title: str | None,
) -> tuple[Manifest, Mapping[str, bytes]]:
    overrides = config.dclsg.model_dump(exclude_unset=True)
    if config.dclsg.encoder == "tcn":
        overrides = PAPER.model_dump(include={"widths", "kernel", "pooling"}) | overrides
    try:
        settings = data.settings.copy_with(**overrides)
    except ValidationError as error:
        raise PlantwatchError(
            f"dclsg: {format_validation_error(error.errors()[0], Settings)}"
        ) from error
    # An architecture that differs from that of `data.start` is trained from scratch.
    initial_network = data.start if settings.architecture == data.settings.architecture else None
    network = fit(
        data.inputs,
        data.labels,
        len(data.classes),
        settings,
        seed,
        views=data.views,
        weights=data.weights,
        start=initial_network,
        progress=title,
    )
    training: dict[str, Any] = {
        "recordings": dict(
            Counter(example.label for example in examples if example.label is not None)
        ),
        "unlabelled_recordings": sum(example.label is None for example in examples),
        "windows": len(data.labels),
        "unlabelled_windows": int((data.labels == UNLABELLED).sum()),
        "simulated_windows": data.simulated_windows,
        "seed": seed,
        "settings": settings.model_dump(mode="json"),
    }
    manifest = Manifest(
        config.name, examples[0].kind, data.classes, data.preprocessing, data.thresholds, training
    )
    return manifest, {"classifier": to_onnx(network)}
