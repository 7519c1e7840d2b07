"""Finds the cases whose signatures are nearest to an alarm's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edge_agent.cases.signatures import build_feature_matrix
from edge_agent.hub_protocol.cases import Case, Signature

MAX_SIMILAR_CASES = 5
# Between two signatures with the same diagnosed fault, and between any other two.
MAX_SAME_DIAGNOSIS_DISTANCE, MAX_DISTANCE = 1.5, 0.25


class SimilarCase(NamedTuple):
    case: Case
    distance: float


def find_similar_cases(signature: Signature, cases: Sequence[Case]) -> list[SimilarCase]:
    """Up to `MAX_SIMILAR_CASES` comparable `cases` within the distance limits, nearest first."""
    comparable = [case for case in cases if case.signature.space == signature.space]
    matrix = build_feature_matrix([signature, *(case.signature for case in comparable)])
    distances = np.linalg.norm(matrix[1:] - matrix[0], axis=1)
    return [
        SimilarCase(comparable[index], float(distances[index]))
        for index in np.argsort(distances, kind="stable")
        if distances[index] <= _get_distance_limit(signature, comparable[index].signature)
    ][:MAX_SIMILAR_CASES]


def _get_distance_limit(first: Signature, second: Signature) -> float:
    is_same = first.fault and (first.fault, first.diagnosis) == (second.fault, second.diagnosis)
    return MAX_SAME_DIAGNOSIS_DISTANCE if is_same else MAX_DISTANCE
