"""Classifies notes by kernel ridge regression on their sentence embeddings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from edge_agent.core.signals import Floats
from trainer.tll.embedding import PROBE_TEXT, Encoder, embed_with_disk_cache
from trainer.tll.examples import (
    encode_targets,
    load_normalized_examples,
    load_untranslated_examples,
)
from trainer.tll.glossary_files import DATA_DIRECTORY

WEIGHTS_PATH = DATA_DIRECTORY / "kernel_ridge.npz"
RIDGE_ALPHA = 0.3
KERNEL_SCALE = 2
TARGET_LOGIT = 6  # the regression target of the correct class; other classes have 0
MIN_PROBE_SIMILARITY = 0.999
BATCH_SIZE = 500


@dataclass(frozen=True, slots=True, eq=False)
class KernelRidgeClassifier:
    """Both arrays have one row per example. `dual_coefficients` has one column per class."""

    embeddings: Floats
    dual_coefficients: Floats

    @classmethod
    def load_or_fit(cls, encoder: Encoder) -> Self:
        """Load the shipped weights if `encoder` matches the default model, or else fit new ones."""
        (probe,) = encoder([PROBE_TEXT])
        with np.load(WEIGHTS_PATH) as arrays:
            expected = arrays["probe"]
            if probe.shape == expected.shape and probe @ expected > MIN_PROBE_SIMILARITY:
                return cls(arrays["embeddings"] * arrays["scale"], arrays["dual_coefficients"])
        return cls.fit(encoder)

    @classmethod
    def fit(cls, encoder: Encoder) -> Self:
        examples = list(dict.fromkeys(load_normalized_examples() + load_untranslated_examples()))
        embeddings = embed_with_disk_cache(encoder, [example.text for example in examples])
        kernel = _compute_kernel(embeddings, embeddings)
        kernel[np.diag_indices_from(kernel)] += RIDGE_ALPHA
        factor = linalg.cho_factor(kernel.T, overwrite_a=True)
        return cls(embeddings, linalg.cho_solve(factor, TARGET_LOGIT * encode_targets(examples)))

    def save_weights(self, encoder: Encoder) -> None:
        """Overwrite WEIGHTS_PATH. Embeddings are quantized to int8 to reduce the file size."""
        scale = np.abs(self.embeddings).max() / 127
        (probe,) = encoder([PROBE_TEXT])
        np.savez_compressed(
            WEIGHTS_PATH,
            probe=probe,
            embeddings=np.round(self.embeddings / scale).astype(np.int8),
            scale=scale,
            dual_coefficients=self.dual_coefficients,
        )

    def predict_logits(self, embeddings: Floats) -> Floats:
        starts = range(0, len(embeddings), BATCH_SIZE)
        batches = (embeddings[start : start + BATCH_SIZE] for start in starts)
        return np.vstack(
            [_compute_kernel(batch, self.embeddings) @ self.dual_coefficients for batch in batches]
        )


def _compute_kernel(rows: Floats, columns: Floats) -> Floats:
    """Compute the RBF kernel matrix. All vectors must have unit length."""
    exponents = (KERNEL_SCALE * rows) @ columns.T
    exponents -= KERNEL_SCALE
    return np.exp(exponents, out=exponents)
