"""Two-dimensional t-SNE projections."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from edge_agent.core.signals import Floats

# t-SNE takes about 5 ms per point, and more points would overlap in a plot.
MAX_POINTS = 2000


def compute_projection(vectors: Floats) -> Floats:
    """Return 2-D coordinates for each row of `vectors`. Equal rows get equal coordinates."""
    unique_rows, inverse = np.unique(vectors, axis=0, return_inverse=True)
    if len(unique_rows) < 3:
        return np.column_stack([inverse, inverse]).astype(float)
    if len(unique_rows) < 10:  # too few rows for t-SNE to estimate neighbourhoods
        return PCA(2).fit_transform(unique_rows)[inverse]
    tsne = TSNE(perplexity=min(30, len(unique_rows) / 4), max_iter=500, random_state=0)
    return tsne.fit_transform(unique_rows)[inverse]
