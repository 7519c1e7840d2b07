"""Sampling weights for a site's windows and the simulated windows that prevent forgetting."""

from collections.abc import Sequence

import numpy as np

from edge_agent.core.signals import Floats
from trainer.dclsg import UNLABELLED, compute_balanced_weights
from trainer.dclsg.training import Integers


def compute_mixed_weights(
    labels: Integers, groups: Sequence[str], site_fraction: float, simulated_count: int
) -> Floats:
    """Return weights for the site's windows, which get `site_fraction`, then the simulated ones."""
    site_weights = compute_balanced_weights(labels, np.unique(groups, return_inverse=True)[1])
    site_weights *= site_fraction / site_weights[labels != UNLABELLED].sum()
    return np.concatenate(
        [site_weights, np.full(simulated_count, (1 - site_fraction) / simulated_count)]
    )
