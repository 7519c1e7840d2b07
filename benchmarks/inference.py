"""CPU time to classify a 2 x 512 window on one thread: the agent, the paper's TCN and MiniRocket.

Usage: python benchmarks/inference.py
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edge_agent.assets.machine.detectors.rig import RigClassifier
from edge_agent.assets.machine.features.channels import WINDOW, append_fft
from edge_agent.core.signals import Capture
from edge_agent.models.bundle import Manifest, write_bundle
from trainer.datasets.training_set import Example
from trainer.dclsg import PAPER, Network
from trainer.evaluate import cwru_windows as cwru
from trainer.evaluate.window_baselines import fit_minirocket
from trainer.export import to_onnx
from trainer.training import TrainingConfig, train

ROUND_COUNT = 5
ROUND_S = 0.1
BATCH_SIZES = (1, 4, 16, 64)


def measure_microseconds(function: Callable[[], object], window_count: int) -> float:
    """Return the CPU time per window, as the minimum of ROUND_COUNT rounds."""
    function()
    rounds = []
    for _ in range(ROUND_COUNT):
        start_s, call_count = time.process_time(), 0
        while time.process_time() - start_s < ROUND_S:
            function()
            call_count += 1
        rounds.append((time.process_time() - start_s) / call_count / window_count * 1e6)
    return min(rounds)


def main(directory: Path) -> None:
    # No method's cost depends on the values, so the input is noise.
    rng = np.random.default_rng(0)
    samples = rng.standard_normal((100, 2, WINDOW), dtype=np.float32)
    windows = cwru.Windows(samples, np.arange(100) % len(cwru.CLASSES))
    manifest = Manifest("tcn", "vibration", cwru.CLASSES, {})
    network = Network((6, WINDOW), len(cwru.CLASSES), PAPER)
    tcn = write_bundle(directory / "tcn", manifest, {"classifier": to_onnx(network)})
    predict_minirocket = fit_minirocket(windows, 0)
    peers = {
        "the paper's TCN": min(
            measure_microseconds(
                partial(lambda n: tcn.predict(append_fft(samples[:n])), size), size
            )
            for size in BATCH_SIZES
        ),
        "MiniRocket": measure_microseconds(partial(predict_minirocket, samples), len(samples)),
    }
    for name, cost in peers.items():
        print(f"{name}: {cost:.0f} µs")

    # The agent batches the windows of one capture, which is about a second long.
    capture = Capture("", 0, cwru.RATE_HZ, rng.standard_normal((cwru.RATE_HZ, 2), dtype=np.float32))
    examples = [Example(label, capture, label, "") for label in cwru.CLASSES]
    for inputs in ("log_spectrum", "fft", "orders"):
        fields = {
            "inputs": inputs,
            "validation": False,
            "dclsg": {"pretrain_epochs": 0, "epochs": 0},
        }
        config = TrainingConfig.model_validate(fields)
        classifier = RigClassifier(
            train(examples, directory / inputs, config=config, progress=False)
        )
        cost = measure_microseconds(partial(classifier.classify, capture), cwru.RATE_HZ // WINDOW)
        ratios = ", ".join(
            f"{peer_cost / cost:.0f} times faster than {name}" for name, peer_cost in peers.items()
        )
        print(f"agent, inputs {inputs}: {cost:.1f} µs; {ratios}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary_directory:
        main(Path(temporary_directory))
