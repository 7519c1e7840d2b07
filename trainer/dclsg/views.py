"""Sample augmentation (equations 1 to 3), and the hook for channel augmentation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edge_agent.core.signals import Floats
from trainer.dclsg.settings import Settings

Augmentation = Callable[[Floats, np.random.Generator], Floats]

JITTER_FRACTION = 0.05  # of each channel's standard deviation
MAX_SEGMENTS = 5


def add_jitter(windows: Floats, rng: np.random.Generator) -> Floats:
    """Add low-amplitude Gaussian noise: the paper's weak view."""
    noise = rng.standard_normal(windows.shape, dtype=np.float32)
    return windows + noise * (JITTER_FRACTION * windows.std(axis=-1, keepdims=True))


def shuffle_segments(windows: Floats, rng: np.random.Generator) -> Floats:
    """Split each window at random indices and shuffle the segments, equally in all channels."""
    window_count, _, length = windows.shape
    boundaries = rng.integers(0, length, (window_count, MAX_SEGMENTS - 1, 1))
    segment = (np.arange(length) >= boundaries).sum(axis=1)
    segment_ranks = rng.permuted(
        np.tile(np.arange(MAX_SEGMENTS, dtype=np.int8), (window_count, 1)), axis=1
    )
    order = np.take_along_axis(segment_ranks, segment, axis=1).argsort(axis=1, kind="stable")
    return np.take_along_axis(windows, order[:, None], axis=2)


def shuffle_and_add_jitter(windows: Floats, rng: np.random.Generator) -> Floats:
    """The paper's strong view. It suits waveforms, but not spectra."""
    return add_jitter(shuffle_segments(windows, rng), rng)


def apply_identity(windows: Floats, _rng: np.random.Generator | None = None) -> Floats:
    return windows


@dataclass(frozen=True, slots=True)
class Views:
    """Converts stored windows to network inputs: an augmentation first, then `channels`.

    `channels` is not part of the exported graph, so the agent must call the same function.
    """

    weak: Augmentation = add_jitter
    strong: Augmentation = shuffle_and_add_jitter
    channels: Callable[[Floats], Floats] = apply_identity

    def apply_settings(self, settings: Settings) -> "Views":
        """Return a copy without the augmentations that `settings` disable."""
        return Views(
            self.weak if settings.weak_augmentation else apply_identity,
            self.strong if settings.strong_augmentation else apply_identity,
            self.channels if settings.channel_augmentation else apply_identity,
        )

    def build_annotated_batch(self, windows: Floats, rng: np.random.Generator) -> Floats:
        """Equation 1: the windows, then their weak views, then their strong views."""
        return self._concatenate_views(windows, self.weak(windows, rng), self.strong(windows, rng))

    def build_unannotated_batch(self, windows: Floats, rng: np.random.Generator) -> Floats:
        """Equations 2 and 3: the weak views, then the strong views."""
        return self._concatenate_views(self.weak(windows, rng), self.strong(windows, rng))

    def build_mixed_batch(self, windows: Floats, rng: np.random.Generator) -> Floats:
        """Approximate equation 1 at a third of the cost: use one of the three forms per window."""
        if len(windows) < 3:
            return self.channels(windows)
        original, weak, strong = np.array_split(windows, 3)
        return self._concatenate_views(original, self.weak(weak, rng), self.strong(strong, rng))

    def _concatenate_views(self, *views: Floats) -> Floats:
        return self.channels(np.concatenate(views))
