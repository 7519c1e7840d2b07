"""The similarities and the two debiased InfoNCE losses (equations 7 and 11 to 16)."""

import torch
from torch import Tensor

from trainer.dclsg.settings import Settings

MIN_NORM = 1e-6


def compute_cosine_similarity(features: Tensor) -> Tensor:
    """Equation 7, for every pair of rows."""
    directions = torch.nn.functional.normalize(features, dim=1, eps=MIN_NORM)
    return directions @ directions.T


def compute_gaussian_distance(features: Tensor, sigma: float, *, symmetric: bool = False) -> Tensor:
    """Equations 11 and 12. Entry [i, j] compares the norm of row j with that of row i."""
    norms = features.norm(dim=1).clamp(min=MIN_NORM)
    ratio = norms[None, :] / norms[:, None]
    residual = ratio.log() if symmetric else ratio - 1
    return torch.exp(-residual.square() / (2 * sigma**2))


def build_positive_mask(window_count: int, pseudo_labels: Tensor | None) -> Tensor:
    """Return the positive pairs among [weak views; strong views], including the diagonal.

    Two views of one window are always positive, even if their pseudo-labels differ.
    """
    window_index = torch.arange(window_count).repeat(2)
    positive_mask = window_index[:, None] == window_index[None, :]
    if pseudo_labels is None:
        return positive_mask
    return positive_mask | (pseudo_labels[:, None] == pseudo_labels[None, :])


def compute_debiased_loss(features: Tensor, positive_mask: Tensor, settings: Settings) -> Tensor:
    """Equation 15 (`l1`) or 16 (`l2`). Without the Gaussian distance, cosine has all the weight."""
    gamma = settings.gamma if settings.gaussian_distance else 1.0
    angular = compute_cosine_similarity(features)
    radial = compute_gaussian_distance(
        features, settings.sigma, symmetric=settings.symmetric_distance
    )
    if settings.loss == "l1":
        return _compute_info_nce(
            (gamma * angular + (1 - gamma) * radial) / settings.temperature, positive_mask
        )
    angular_loss = _compute_info_nce(angular / settings.angular_temperature, positive_mask)
    return gamma * angular_loss + (1 - gamma) * _compute_info_nce(radial, positive_mask)


def _compute_info_nce(similarity: Tensor, positive_mask: Tensor) -> Tensor:
    """Compute InfoNCE with only negatives in the denominator, omitting anchors that have none."""
    positives = positive_mask & ~torch.eye(
        len(positive_mask), dtype=torch.bool, device=positive_mask.device
    )
    anchors = (~positive_mask).any(dim=1) & positives.any(dim=1)
    similarity, positives = similarity[anchors], positives[anchors]
    positive_term = (similarity * positives).sum(dim=1) / positives.sum(dim=1)
    negative_term = similarity.masked_fill(positive_mask[anchors], -torch.inf).logsumexp(dim=1)
    return (negative_term - positive_term).sum() / anchors.sum().clamp(min=1)
