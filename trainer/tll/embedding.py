"""Sentence embeddings, with caching and a linear approximation for large inputs."""

import contextlib
import hashlib
import os
import tempfile
import zlib
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats

# The model embeds about 100 notes per second on one core, so further notes are approximated.
MAX_EXACT_EMBEDDINGS = 5000
LOW_COVERAGE_SAMPLING_WEIGHT = 50
MAX_APPROXIMATION_FEATURES = 3000
CACHE_VERSION = 1
MAX_CACHE_FILES = 8
# A model is identified by its embedding of this text, since a name or directory can be reused.
PROBE_TEXT = "bearing replaced"


class Encoder(Protocol):
    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return one unit-length row per text."""


class SentenceModel:
    """A sentence-transformers model. `name` is a model hub name or a local directory."""

    def __init__(self, name: str) -> None:
        try:
            self._encoder = _load_encoder(name)
        except Exception as error:  # a truncated or corrupt model file can raise any exception type
            raise PlantwatchError(
                f"cannot load the sentence model {name}: {error}\n"
                "Without internet access, copy the model's directory here and give it as --model."
            ) from error
        self._cache: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Embed `texts`, reusing the previous call's results: most texts recur between calls."""
        if uncached := [text for text in dict.fromkeys(texts) if text not in self._cache]:
            self._cache.update(zip(uncached, self._encoder(uncached), strict=True))
        self._cache = {text: self._cache[text] for text in texts}
        return np.array([self._cache[text] for text in texts], np.float32)


def _load_encoder(name: str) -> Encoder:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:  # try local files first, so that a downloaded model needs no network access
        model = SentenceTransformer(name, local_files_only=True)
    except OSError:
        model = SentenceTransformer(name)
    return partial(model.encode, normalize_embeddings=True, show_progress_bar=False)


def embed_texts(
    encoder: Encoder,
    texts: Sequence[str],
    has_low_coverage: Sequence[bool],
    max_exact_count: int = MAX_EXACT_EMBEDDINGS,
) -> Floats:
    """Embed distinct `texts`, passing at most `max_exact_count` of them to `encoder`.

    The others are approximated by ridge regression on word n-grams. That covers only frequent
    words, so texts flagged in `has_low_coverage` are sampled for `encoder` with a higher weight.
    """
    if len(texts) <= max_exact_count:
        return encoder(texts)
    # Sampling by checksum keeps the sample nearly unchanged when a note is added.
    checksums = np.array([zlib.crc32(text.encode()) for text in texts])
    sampling_weights = np.where(has_low_coverage, LOW_COVERAGE_SAMPLING_WEIGHT, 1)
    sample_indices = np.argsort(checksums / sampling_weights)[:max_exact_count]
    sample_texts = [texts[index] for index in sample_indices]
    exact_embeddings = encoder(sample_texts)
    vectorizer = CountVectorizer(
        analyzer=_extract_ngrams, max_features=MAX_APPROXIMATION_FEATURES, binary=True
    )
    sample_features = normalize(vectorizer.fit_transform(sample_texts)).astype(np.float32)
    ridge = Ridge(alpha=0.1, solver="cholesky").fit(sample_features.toarray(), exact_embeddings)
    embeddings = normalize(ridge.predict(normalize(vectorizer.transform(texts)).astype(np.float32)))
    embeddings[sample_indices] = exact_embeddings
    return embeddings


def _extract_ngrams(text: str) -> list[str]:
    """Return the unigrams and bigrams of `text`, with an empty token marking its start."""
    tokens = ["", *text.split()]
    return [*tokens, *map(" ".join, pairwise(tokens))]


def embed_with_disk_cache(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """Embed `texts`, caching the result on disk. For the shipped examples, never a user's notes."""
    model_fingerprint = np.sign(encoder([PROBE_TEXT])).astype(np.int8).tobytes()
    digest = hashlib.sha256(model_fingerprint + "\n".join(texts).encode()).hexdigest()[:24]
    directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "plantwatch"
    path = directory / f"examples-v{CACHE_VERSION}-{digest}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(path)
    embeddings = encoder(texts)
    with contextlib.suppress(OSError):  # the cache is optional: its directory may be read-only
        directory.mkdir(parents=True, exist_ok=True)
        cache_paths = sorted(directory.glob("examples-*"), key=lambda entry: entry.stat().st_mtime)
        for stale_path in cache_paths[: -(MAX_CACHE_FILES - 1)]:
            stale_path.unlink()
        with tempfile.NamedTemporaryFile(dir=directory, prefix="examples-", delete=False) as file:
            np.save(file, embeddings)
        Path(file.name).replace(path)
    return embeddings
