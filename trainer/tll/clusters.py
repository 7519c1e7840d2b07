"""K-means clustering of notes, reassignment of pinned notes, and cluster naming."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from edge_agent.core.signals import Floats

Indices = NDArray[np.intp]

MAX_DEFAULT_CLUSTERS = 30  # small enough for manual review
PCA_COMPONENT_COUNT = 64
TERM_WEIGHT = 0.5
MAX_TERMS = 200
MAX_FIT_ROWS = 10_000  # more rows barely change the principal components or the centroids
TERMS_PER_NAME = 3
UNPINNED = -1


def build_cluster_vectors(embeddings: Floats, terms: Sequence[Sequence[str]]) -> Floats:
    """Concatenate `embeddings` with TF-IDF features of `terms`, and reduce the result with PCA.

    The sentence model alone gives technical terms too little weight.
    """
    vectors = embeddings
    if any(terms):
        vectorizer = TfidfVectorizer(analyzer=list, max_features=MAX_TERMS, dtype=np.float32)
        vectors = np.hstack([embeddings, TERM_WEIGHT * vectorizer.fit_transform(terms).toarray()])
    if len(vectors) <= PCA_COMPONENT_COUNT:
        return normalize(vectors)
    pca = PCA(PCA_COMPONENT_COUNT, random_state=0).fit(_sample_rows(vectors))
    return normalize(pca.transform(vectors))


def run_k_means(vectors: Floats, cluster_count: int | None) -> Indices:
    """Return the cluster id of each row. Ids are in descending order of cluster size."""
    default_count = min(math.ceil(math.sqrt(len(vectors))), MAX_DEFAULT_CLUSTERS)
    k_means = KMeans(min(cluster_count or default_count, len(vectors)), n_init=5, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # identical rows
        cluster_ids = k_means.fit(_sample_rows(vectors)).predict(vectors)
    return np.argsort(np.argsort(-np.bincount(cluster_ids), kind="stable"))[cluster_ids]


def _sample_rows(rows: Floats) -> Floats:
    return rows[:: math.ceil(len(rows) / MAX_FIT_ROWS)]


def apply_pins(cluster_ids: Indices, pin_indices: Indices) -> tuple[Indices, dict[int, int]]:
    """Return each row's cluster id after pinning, and the pin index of each pinned cluster.

    `pin_indices` has each row's pin index, or UNPINNED. A cluster is assigned to a pin if all its
    rows are in the pin, or if their overlap is at least three rows and at least half of the
    cluster or of the pin. Its unpinned rows then join the pin, which is how new notes are added.
    A pin that is assigned no cluster gets a new cluster id.
    """
    cluster_sizes, pin_sizes = np.bincount(cluster_ids), Counter(pin_indices.tolist())
    overlaps = Counter(zip(cluster_ids.tolist(), pin_indices.tolist(), strict=True))
    pin_by_cluster: dict[int, int] = {}
    for (cluster, pin), overlap in overlaps.most_common():
        is_whole_cluster = overlap == cluster_sizes[cluster]
        is_majority = overlap >= 3 and 2 * overlap >= min(cluster_sizes[cluster], pin_sizes[pin])
        if pin != UNPINNED and (is_whole_cluster or is_majority):
            pin_by_cluster.setdefault(cluster, pin)
    inherited_pins = [pin_by_cluster.get(cluster, UNPINNED) for cluster in cluster_ids]
    effective_pins = np.where(pin_indices == UNPINNED, inherited_pins, pin_indices)
    # A pin uses the lowest id among its clusters, so renaming a cluster changes no ids.
    cluster_by_pin = {pin: cluster for cluster, pin in sorted(pin_by_cluster.items(), reverse=True)}
    unassigned_pins = sorted(pin_sizes.keys() - cluster_by_pin.keys() - {UNPINNED})
    cluster_by_pin |= {
        pin: cluster for cluster, pin in enumerate(unassigned_pins, len(cluster_sizes))
    }
    new_cluster_ids = [
        cluster_by_pin.get(pin, cluster)
        for pin, cluster in zip(effective_pins, cluster_ids, strict=True)
    ]
    return np.array(new_cluster_ids), {cluster: pin for pin, cluster in cluster_by_pin.items()}


def build_cluster_name(
    term_weights: Sequence[Mapping[str, float]], total_counts: Mapping[str, int]
) -> str:
    """Join the terms that are frequent in a cluster's notes, and rare in all other notes.

    `term_weights` has one item per note. `total_counts` counts each term's notes in all clusters.
    """
    counts = Counter(term for weights in term_weights for term in weights)
    weights = {term: weight for item in term_weights for term, weight in item.items()}
    scores = {term: weights[term] * count**2 / total_counts[term] for term, count in counts.items()}
    terms = sorted(scores, key=lambda term: -scores[term])[:TERMS_PER_NAME]
    return ", ".join(term for term in terms if 4 * scores[term] > scores[terms[0]]) or "no words"
