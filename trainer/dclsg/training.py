"""Pretraining (algorithm 1), then fine-tuning."""

import copy
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from trainer.dclsg.clustering import MomentumClustering
from trainer.dclsg.losses import build_positive_mask, compute_debiased_loss
from trainer.dclsg.network import Network
from trainer.dclsg.settings import Settings
from trainer.dclsg.views import Views
from trainer.dclsg.weight_exchange import exchange_weights

UNLABELLED = -1
WARM_UP_FRACTION = 0.1  # of the fine-tuning steps
MAX_SEED_WINDOWS = 256  # labelled windows from which each epoch computes the class means

Integers = NDArray[np.integer]


def fit(
    inputs: Floats,
    labels: Integers,
    class_count: int,
    settings: Settings,
    seed: int,
    *,
    views: Views | None = None,
    weights: Floats | None = None,
    start: Network | None = None,
    progress: str | None = "training",
) -> Network:
    """Train a classifier, on a GPU if there is one, and return it on the CPU.

    Args:
        inputs: One window per row. `views.channels` must make them [n, channels, length].
        labels: A class from 0 to `class_count` - 1 for each window, or `UNLABELLED`.
        class_count: The number of outputs, and of clusters.
        settings: The hyperparameters.
        seed: The same seed gives the same network on the same kind of CPU.
        views: The augmentations. By default the paper's, which suit waveforms only.
        weights: Sampling weights of the windows. By default each is drawn once per epoch.
        start: A trained network to continue from. It sets the architecture, and is not modified.
        progress: The title of the progress bar, or None for no bar.
    """
    views = (views or Views()).apply_settings(settings)
    channels, length = views.channels(inputs[:1]).shape[1:]
    if len(labels) != len(inputs) or not ((labels >= UNLABELLED) & (labels < class_count)).all():
        raise ValueError(f"give each window a label from {UNLABELLED} to {class_count - 1}")
    if (labels != UNLABELLED).sum() < 2:
        raise ValueError("training needs at least two labelled windows")
    if start and (start.shape, start.classes) != ((channels, length), class_count):
        raise ValueError(f"`start` takes {start.shape} inputs and has {start.classes} classes")
    epochs = settings.pretrain_epochs + settings.epochs
    with (
        torch.random.fork_rng(),
        _limit_threads(torch.get_num_threads() if settings.encoder == "tcn" else 1),
        tqdm(
            total=epochs, desc=progress, unit="epoch", disable=not progress, mininterval=1
        ) as progress_bar,
    ):
        torch.manual_seed(seed)
        network = (
            copy.deepcopy(start) if start else Network((channels, length), class_count, settings)
        )
        run = _TrainingRun(
            inputs, labels, weights, views, settings, np.random.default_rng(seed), progress_bar
        )
        network.to(run.device).train()
        if settings.pretrain_epochs:
            run.pretrain(network)
        run.run_fine_tuning(network)
    return network.requires_grad_().cpu().eval()


def compute_balanced_weights(labels: Integers, sources: Integers) -> Floats:
    """Return weights that equalise the classes, and the `sources` within each class."""
    pairs, pair_index, window_counts = np.unique(
        np.stack([labels, sources], axis=1), axis=0, return_inverse=True, return_counts=True
    )
    _, label_index, source_counts = np.unique(pairs[:, 0], return_inverse=True, return_counts=True)
    return (1 / (window_counts * source_counts[label_index]))[pair_index]


class _TrainingRun:
    def __init__(
        self,
        inputs: Floats,
        labels: Integers,
        weights: Floats | None,
        views: Views,
        settings: Settings,
        rng: np.random.Generator,
        progress_bar: Any,
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._inputs, self._labels, self._views = inputs, labels.astype(np.int64), views
        self._settings, self._rng, self._progress_bar = settings, rng, progress_bar
        self._labelled_indices = np.flatnonzero(labels != UNLABELLED)
        self._weights = (
            None if weights is None else weights[self._labelled_indices].astype(np.float64)
        )

    def pretrain(self, extractor: Network) -> None:
        settings = self._settings
        generator = copy.deepcopy(extractor)
        generator_optimiser = self._create_optimiser(generator)
        extractor_optimiser = self._create_optimiser(extractor.encoder)
        clustering = MomentumClustering(extractor.classes, settings.eta)
        for epoch in range(settings.pretrain_epochs):
            rate = settings.learning_rate
            if settings.pretrain_decay:
                rate *= _compute_cosine_decay(epoch / settings.pretrain_epochs)
            generator_optimiser.param_groups[0]["lr"] = rate
            extractor_optimiser.param_groups[0]["lr"] = rate * settings.contrastive_rate
            if settings.supervisory_signal:
                _run_optimiser_steps(generator_optimiser, self._iter_supervisory_losses(generator))
            loss = _run_optimiser_steps(
                extractor_optimiser, self._iter_contrastive_losses(extractor, clustering)
            )
            if settings.supervisory_signal:
                alpha = settings.alpha if settings.bidirectional else 1.0
                exchange_weights(generator.encoder, extractor.encoder, alpha, settings.beta)
            self._report_epoch("pretraining", loss)
        # Initialise the classifier from the label prediction block, which fits these features.
        extractor.head = generator.head

    def run_fine_tuning(self, network: Network) -> None:
        settings = self._settings
        network.encoder.requires_grad_(not settings.freeze_encoder)
        optimiser = self._create_optimiser(network)
        step_count = settings.epochs * self._count_batches(len(self._labelled_indices))
        rates = (
            settings.learning_rate * _compute_learning_rate_factor((step + 0.5) / step_count)
            for step in range(step_count)
        )

        def iter_losses() -> Iterator[Tensor]:
            for rows in self._draw_labelled_batches():
                optimiser.param_groups[0]["lr"] = next(rates)
                inputs = self._views.build_mixed_batch(self._inputs[rows], self._rng)
                yield self._compute_cross_entropy(network, inputs, self._labels[rows])

        for _ in range(settings.epochs):
            self._report_epoch("fine-tuning", _run_optimiser_steps(optimiser, iter_losses()))

    def _iter_supervisory_losses(self, generator: Network) -> Iterator[Tensor]:
        for rows in self._draw_labelled_batches():
            inputs = self._views.build_annotated_batch(self._inputs[rows], self._rng)
            yield self._compute_cross_entropy(generator, inputs, np.tile(self._labels[rows], 3))

    def _iter_contrastive_losses(
        self, extractor: Network, clustering: MomentumClustering
    ) -> Iterator[Tensor]:
        """Yield a loss per batch. As in the paper, the unannotated set includes every window."""
        settings = self._settings
        if settings.pseudo_labels and settings.seeded_clusters:
            self._seed_clusters(extractor, clustering)
        for rows in self._split_batches(self._rng.permutation(len(self._inputs))):
            inputs = self._views.build_unannotated_batch(self._inputs[rows], self._rng)
            features = self._extract_contrastive_features(extractor, inputs)
            pseudo_labels = None
            if settings.pseudo_labels:
                pseudo_labels = clustering.assign(self._select_clustering_space(features))
            yield compute_debiased_loss(
                features, build_positive_mask(len(rows), pseudo_labels), settings
            )

    @torch.no_grad()
    def _seed_clusters(self, extractor: Network, clustering: MomentumClustering) -> None:
        rows = self._rng.permutation(self._labelled_indices)[:MAX_SEED_WINDOWS]
        inputs = self._views.channels(self._inputs[rows])
        features = self._extract_contrastive_features(extractor, inputs)
        clustering.seed_centroids(
            self._select_clustering_space(features), torch.from_numpy(self._labels[rows])
        )

    def _extract_contrastive_features(self, extractor: Network, inputs: Floats) -> Tensor:
        """Return features on the CPU, where the small loss and clustering operations are faster."""
        features = extractor.extract_features(self._convert_to_tensor(inputs)).cpu()
        if self._settings.standardised_features:
            return nn.functional.batch_norm(features, None, None, training=True)
        return features

    def _select_clustering_space(self, features: Tensor) -> Tensor:
        return nn.functional.normalize(features) if self._settings.seeded_clusters else features

    def _compute_cross_entropy(self, network: Network, inputs: Floats, labels: Integers) -> Tensor:
        return nn.functional.cross_entropy(
            network(self._convert_to_tensor(inputs)),
            torch.from_numpy(labels).to(self.device),
            label_smoothing=self._settings.label_smoothing,
        )

    def _draw_labelled_batches(self) -> list[Integers]:
        if self._weights is None:
            return self._split_batches(self._rng.permutation(self._labelled_indices))
        probabilities = self._weights / self._weights.sum()
        return self._split_batches(
            self._rng.choice(self._labelled_indices, len(self._labelled_indices), p=probabilities)
        )

    def _split_batches(self, rows: Integers) -> list[Integers]:
        return np.array_split(rows, self._count_batches(len(rows)))

    def _count_batches(self, row_count: int) -> int:
        """Return a count that leaves at least two rows per batch, as batch normalisation needs."""
        return min(math.ceil(row_count / self._settings.batch_size), row_count // 2)

    def _convert_to_tensor(self, inputs: Floats) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(inputs, dtype=np.float32)).to(self.device)

    def _create_optimiser(self, module: nn.Module) -> torch.optim.Optimizer:
        rate, decay = self._settings.learning_rate, self._settings.weight_decay
        return torch.optim.AdamW(module.parameters(), lr=rate, weight_decay=decay, fused=True)

    def _report_epoch(self, phase: str, loss: float) -> None:
        if not math.isfinite(loss):
            raise PlantwatchError(
                f"{phase} diverged: lower learning_rate, or check for invalid inputs"
            )
        self._progress_bar.set_postfix_str(f"{phase}, loss {loss:.3f}", refresh=False)
        self._progress_bar.update()


@contextmanager
def _limit_threads(thread_count: int) -> Iterator[None]:
    """Set PyTorch's thread count temporarily. Contended threads slow a small network down."""
    previous_count = torch.get_num_threads()
    torch.set_num_threads(thread_count)
    try:
        yield
    finally:
        torch.set_num_threads(previous_count)


def _run_optimiser_steps(optimiser: torch.optim.Optimizer, losses: Iterable[Tensor]) -> float:
    """Take one optimiser step per loss, and return the mean loss."""
    loss_values = []
    for loss in losses:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        loss_values.append(loss.detach())
    return torch.stack(loss_values).mean().item()


def _compute_learning_rate_factor(completed_fraction: float) -> float:
    """Return the fraction of the peak learning rate: linear warm-up, then cosine decay."""
    return min(completed_fraction / WARM_UP_FRACTION, _compute_cosine_decay(completed_fraction))


def _compute_cosine_decay(completed_fraction: float) -> float:
    return (1 + math.cos(math.pi * completed_fraction)) / 2
