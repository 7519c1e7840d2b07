"""Model bundles: a directory of ONNX files and the JSON manifest that describes them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
STARTER_DIRECTORY = Path(__file__).parents[1] / "starter_models"
# Small batches fit in the CPU cache, and bound memory use when all assets are due at once.
MAX_BATCH = 64


@dataclass(frozen=True, slots=True)
class Manifest:
    """`kind` is "loop" or "vibration". The detector for that kind reads `preprocessing`."""

    name: str
    kind: str
    classes: list[str]
    preprocessing: dict[str, Any]
    thresholds: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION


class Bundle:
    """A validated bundle with inference sessions. A pickled copy does not need the directory."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.manifest, digest = _read_manifest(directory)
        self.id = f"{self.manifest.name}@{digest[:8]}"
        self.models = {
            Path(file_name).stem: _read_model(directory, file_name, checksum)
            for file_name, checksum in self.manifest.checksums.items()
        }
        self._create_sessions()

    def _create_sessions(self) -> None:
        self._sessions = {
            name: _create_session(self.directory, name, model)
            for name, model in self.models.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sessions": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._create_sessions()

    @classmethod
    def load_starter(cls, kind: str) -> "Bundle":
        return cls(STARTER_DIRECTORY / kind)

    def __contains__(self, model: str) -> bool:
        return model in self._sessions

    def predict(self, inputs: Floats, model: str = "classifier") -> Floats:
        """Return one row of class probabilities per row of `inputs`, which must not be empty."""
        session = self._sessions[model]
        name = session.get_inputs()[0].name
        batch = np.ascontiguousarray(inputs, dtype=np.float32)
        return np.concatenate(
            [
                session.run(None, {name: batch[start : start + MAX_BATCH]})[-1]
                for start in range(0, len(batch), MAX_BATCH)
            ]
        )


def write_bundle(directory: Path, manifest: Manifest, models: Mapping[str, bytes]) -> Bundle:
    """Write serialised ONNX `models`, whose last output is class probabilities, as a bundle."""
    directory.mkdir(parents=True, exist_ok=True)
    checksums = {}
    for name, model in models.items():
        (directory / f"{name}.onnx").write_bytes(model)
        checksums[f"{name}.onnx"] = hashlib.sha256(model).hexdigest()
    fields = asdict(manifest) | {"checksums": checksums}
    (directory / MANIFEST).write_text(json.dumps(fields, indent=2, allow_nan=False) + "\n")
    return Bundle(directory)


def _read_manifest(directory: Path) -> tuple[Manifest, str]:
    """Return the manifest and its SHA-256 checksum."""
    try:
        text = (directory / MANIFEST).read_bytes()
        fields = json.loads(text)
        if fields["format_version"] > FORMAT_VERSION:
            raise PlantwatchError(
                f"{directory} has bundle format {fields['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}: upgrade Plantwatch"
            )
        return Manifest(**fields), hashlib.sha256(text).hexdigest()
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise PlantwatchError(f"{directory} is not a model bundle: {MANIFEST}: {error}") from error


def _read_model(directory: Path, file_name: str, checksum: str) -> bytes:
    try:
        model = (directory / Path(file_name).name).read_bytes()
    except OSError as error:
        raise PlantwatchError(f"bundle {directory} is incomplete: {error}") from error
    if hashlib.sha256(model).hexdigest() != checksum:
        raise PlantwatchError(f"bundle {directory} is corrupt: {file_name} fails its checksum")
    return model


def _create_session(directory: Path, name: str, model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default thread pools fail under a restricted CPU set, and busy-wait while idle.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base class
        raise PlantwatchError(f"bundle {directory}: {name}.onnx does not load: {error}") from error
