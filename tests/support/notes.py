"""A stub encoder, so that tests need no sentence model, and simulated training captures."""

import functools
from unittest import mock

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.assets.machine.simulator.sensors import inject_sensor_fault
from trainer.tll.analyzer import NoteAnalyzer

_VECTORIZER = HashingVectorizer(n_features=128, token_pattern=r"\S+")


def encode_bag_of_words(texts):
    """Encode each text as a hashed bag of words."""
    return _VECTORIZER.transform([text or "blank" for text in texts]).toarray().astype(np.float32)


def install_stub_encoder(monkeypatch, cache_directory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_directory))
    monkeypatch.setattr("trainer.tll.analyzer.SentenceModel", lambda name: encode_bag_of_words)


@functools.cache
def get_stub_analyzer():
    with mock.patch(
        "trainer.tll.kernel_ridge.embed_with_disk_cache", lambda encoder, texts: encoder(texts)
    ):
        return NoteAnalyzer(encode_bag_of_words)


def simulate_captures(seed, cause, count):
    """Yield `count` captures of one simulated machine. Every third capture shows `cause`."""
    rng = np.random.default_rng(seed)
    machine = draw_machine(rng, rate_hz=12000, rpm=1800, confounders=[])
    for index in range(count):
        capture_cause = cause if index % 3 == 0 else "normal"
        condition = "outer" if capture_cause == "bearing" else "normal"
        capture = simulate_machine(rng, condition, machine, seconds=0.1, damage=5)
        yield (
            inject_sensor_fault(rng, capture, "ski_slope") if capture_cause == "sensor" else capture
        )
