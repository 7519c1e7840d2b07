"""The DCLSG paper's ten CWRU classes, as short windows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import resample_poly

from edge_agent.assets.machine.detectors.rig import RigClassifier
from edge_agent.assets.machine.features.channels import WINDOW
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Floats
from edge_agent.files import ReadOptions, read_recordings
from trainer.datasets.training_set import Example
from trainer.dclsg import PAPER, UNLABELLED
from trainer.dclsg.training import Integers
from trainer.training import TrainingConfig, train

RATE_HZ = 12_000
HEALTHY_RATE_HZ = 48_000
# Each class's record at load 0; the next three numbers are loads 1 to 3.
RECORDS = {
    NORMAL: 97,
    "inner_007": 105,
    "ball_007": 118,
    "outer_007": 130,
    "inner_014": 169,
    "ball_014": 185,
    "outer_014": 197,
    "inner_021": 209,
    "ball_021": 222,
    "outer_021": 234,
}
CLASSES = list(RECORDS)
TRAINING_WINDOWS, TEST_WINDOWS = 50, 400  # per class, as in the paper

DEFAULT_CONFIG = TrainingConfig(validation=False)
PAPER_CONFIG = TrainingConfig(inputs="fft", validation=False, dclsg=PAPER)

Predictor = Callable[[Floats], Integers]


@dataclass(frozen=True, slots=True, eq=False)
class Windows:
    samples: Floats  # [n, 2, WINDOW]
    labels: Integers

    def mask_labels(self, labelled_fraction: float) -> "Windows":
        """Return the training windows with only `labelled_fraction` of each class labelled."""
        is_labelled = np.arange(len(self.labels)) % TRAINING_WINDOWS < round(
            labelled_fraction * TRAINING_WINDOWS
        )
        return Windows(self.samples, np.where(is_labelled, self.labels, UNLABELLED))

    def compute_accuracy(self, predict: Predictor) -> float:
        return float((predict(self.samples) == self.labels).mean())


Method = Callable[[Windows, int], Predictor]


def split_records(data: Path, load: int, seed: int) -> tuple[Windows, Windows]:
    """Sample training windows from the first half of each record, and test from the second."""
    rng = np.random.default_rng(seed)
    training, test = [], []
    for samples in _read_records(data, load):
        first, second = np.array_split(samples, 2)
        training.append(_sample_windows(first, TRAINING_WINDOWS, rng))
        test.append(_sample_windows(second, TEST_WINDOWS, rng))
    return _label_windows(training), _label_windows(test)


def split_windows_at_random(data: Path, seed: int) -> tuple[Windows, Windows]:
    """The paper's protocol, in which training and test windows overlap: one draw per record."""
    rng = np.random.default_rng(seed)
    by_class = [
        _sample_windows(samples, TRAINING_WINDOWS + TEST_WINDOWS, rng)
        for samples in _read_records(data, load=0)
    ]
    return (
        _label_windows([windows[:TRAINING_WINDOWS] for windows in by_class]),
        _label_windows([windows[TRAINING_WINDOWS:] for windows in by_class]),
    )


def _read_records(data: Path, load: int) -> Iterator[Floats]:
    for label, number in RECORDS.items():
        rate_hz = HEALTHY_RATE_HZ if label == NORMAL else RATE_HZ
        path = data / "vibration" / "cwru" / f"{number + load}.npz"
        (capture,) = read_recordings(path, ReadOptions(rate_hz=rate_hz))
        assert isinstance(capture, Capture)
        yield resample_poly(capture.samples, RATE_HZ, rate_hz)


def _sample_windows(samples: Floats, count: int, rng: np.random.Generator) -> Floats:
    all_windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW, axis=0)
    return all_windows[rng.choice(len(all_windows), count, replace=False)].astype(np.float32)


def _label_windows(by_class: Sequence[Floats]) -> Windows:
    return Windows(np.concatenate(by_class), np.repeat(range(len(by_class)), len(by_class[0])))


def to_examples(windows: Windows) -> list[Example]:
    """Wrap each window as a separate recording, so that training reads no other samples."""
    return [
        Example(
            str(row),
            _convert_to_capture(window),
            None if label == UNLABELLED else CLASSES[label],
            "",
        )
        for row, (window, label) in enumerate(zip(windows.samples, windows.labels, strict=True))
    ]


def _convert_to_capture(window: Floats) -> Capture:
    return Capture("", 0.0, RATE_HZ, window.T)


def make_bundle_method(config: TrainingConfig) -> Method:
    """Return a method that calls `train` and classifies windows with the exported bundle."""

    def fit_predictor(windows: Windows, seed: int) -> Predictor:
        with TemporaryDirectory() as directory:
            examples = to_examples(windows)
            bundle = train(examples, Path(directory), seed=seed, config=config, progress=False)
        classifier = RigClassifier(bundle)
        class_indices = np.array([CLASSES.index(label) for label in bundle.manifest.classes])
        return lambda samples: class_indices[
            [
                classifier.predict_probabilities(_convert_to_capture(window)).argmax()
                for window in samples
            ]
        ]

    return fit_predictor


def format_mean_and_std(values: Sequence[float]) -> str:
    return f"{fmean(values):.4f} ± {pstdev(values):.4f}"
