"""Pseudo-labels by momentum clustering (algorithm 2, equations 9 and 10)."""

import torch
from torch import Tensor

MAX_ITERATIONS = 50


class MomentumClustering:
    """Per-batch k-means, initialised from a moving average of earlier batches' centroids."""

    def __init__(self, cluster_count: int, momentum: float) -> None:
        self._cluster_count, self._momentum = cluster_count, momentum
        self.centroids: Tensor | None = None

    def seed_centroids(self, features: Tensor, labels: Tensor) -> None:
        """Move the centroid of each class in `labels` to the mean of its `features`."""
        self.centroids = self._compute_means(features, labels, self._ensure_centroids(features))

    @torch.no_grad()
    def assign(self, features: Tensor) -> Tensor:
        """Return each feature's cluster. Iterate until convergence, then apply equation 9."""
        previous_centroids = batch_centroids = self._ensure_centroids(features)
        labels = torch.full((len(features),), -1, device=features.device)
        for _ in range(MAX_ITERATIONS):
            nearest = torch.cdist(features, batch_centroids).argmin(dim=1)
            if torch.equal(nearest, labels):
                break
            labels = nearest
            batch_centroids = self._compute_means(features, labels, batch_centroids)
        self.centroids = (
            self._momentum * previous_centroids + (1 - self._momentum) * batch_centroids
        )
        return labels

    def _ensure_centroids(self, features: Tensor) -> Tensor:
        """Return the centroids, which are random rows of `features` before the first batch."""
        if self.centroids is not None:
            return self.centroids
        indices = torch.randperm(max(len(features), self._cluster_count))[: self._cluster_count]
        return features[indices % len(features)]

    def _compute_means(self, features: Tensor, labels: Tensor, centroids: Tensor) -> Tensor:
        membership = torch.nn.functional.one_hot(labels, self._cluster_count).T.to(features.dtype)
        sizes = membership.sum(dim=1, keepdim=True)
        # An empty cluster keeps its centroid: its class may be absent from this batch.
        return torch.where(sizes > 0, membership @ features / sizes.clamp(min=1), centroids)
