"""Scores similar-case search and phrase search against the assets' true causes."""

from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import normalize

from edge_agent.cases.ranking import MAX_SIMILAR_CASES, find_similar_cases
from edge_agent.cases.signatures import build_feature_matrix
from edge_agent.hub_protocol.cases import Case
from trainer.cases.joint_space import SignalProjection, TermExtractor, TextSpace
from trainer.evaluate.similar_cases_assets import ScoredAsset, list_cause_texts


def score_assets(
    library: Sequence[ScoredAsset], unseen: Sequence[ScoredAsset], extract_terms: TermExtractor
) -> dict[str, float]:
    """Fractions by name. Unless the name says otherwise, an empty result counts as wrong."""
    return _score_alarm_page(library, unseen) | _score_joint_space(library, unseen, extract_terms)


def _score_alarm_page(
    library: Sequence[ScoredAsset], unseen: Sequence[ScoredAsset]
) -> dict[str, float]:
    # `verdict` carries the true cause, which the search does not read.
    cases = [
        Case(first_note_s=0, last_note_s=0, verdict=asset.cause, signature=asset.signature)
        for asset in library
        if asset.signature
    ]
    shown_count, wrong_page_count, correct_counts = 0, 0, []
    for asset in unseen:
        shown = find_similar_cases(asset.signature, cases) if asset.signature else []
        shown_count += len(shown)
        correct_counts.append(sum(item.case.verdict == asset.cause for item in shown))
        other_cases = [case for case in cases if case.verdict != asset.cause]
        wrong_page_count += bool(
            asset.signature and find_similar_cases(asset.signature, other_cases)
        )
    precisions = np.array(correct_counts) / MAX_SIMILAR_CASES
    causes = np.array([asset.cause for asset in unseen])
    return {
        "alarm page": float(precisions.mean()),
        **{f"  {cause}": float(precisions[causes == cause].mean()) for cause in np.unique(causes)},
        "alarm page, of the cases shown": sum(correct_counts) / max(shown_count, 1),
        "cases shown though none has the cause": wrong_page_count / len(unseen),
    }


def _score_joint_space(
    library: Sequence[ScoredAsset], unseen: Sequence[ScoredAsset], extract_terms: TermExtractor
) -> dict[str, float]:
    cases, queries = ([item for item in assets if item.signature] for assets in (library, unseen))
    groups = [
        *([item.signature for item in assets if item.signature] for assets in (cases, queries)),
        *([item.healthy_signature for item in assets] for assets in (library, unseen)),
    ]
    matrix = build_feature_matrix([signature for group in groups for signature in group])
    case_rows, query_rows, background_rows, healthy_rows = np.split(
        matrix, np.cumsum([len(group) for group in groups])[:-1]
    )
    case_causes, query_causes = (
        np.array([item.cause for item in part]) for part in (cases, queries)
    )

    def score_ranking(similarities: np.ndarray) -> float:
        nearest = np.argsort(-similarities, axis=1)[:, :MAX_SIMILAR_CASES]
        return float(
            (case_causes[nearest] == query_causes[:, None]).mean(axis=1).sum() / len(unseen)
        )

    text_space = TextSpace(extract_terms, [case.note for case in cases])
    projection = SignalProjection(case_rows, background_rows)
    text_vectors = text_space.vectors.toarray()
    projected_cases, projected_queries = (
        normalize(projection.predict(text_vectors, rows)) for rows in (case_rows, query_rows)
    )
    # Half of the searched recordings are healthy, and none is annotated.
    searched_rows = np.concatenate([query_rows, healthy_rows])
    searched_causes = np.array([*query_causes, *[""] * len(healthy_rows)])
    phrase_precisions = []
    for cause in np.unique(query_causes):
        phrases = list_cause_texts(str(cause), 1)
        targets = np.column_stack([text_space.score_phrase(phrase) for phrase in phrases])
        scores = projection.predict(targets, searched_rows)
        best = np.argsort(-scores, axis=0)[:MAX_SIMILAR_CASES]
        phrase_precisions.append(np.mean((searched_causes[best] == cause) & targets.any(axis=0)))
    distances = np.linalg.norm(query_rows[:, None] - case_rows, axis=2)
    return {
        "nearest neighbours, no distance limit": score_ranking(-distances),
        "joint space, signal to signal": score_ranking(projected_queries @ projected_cases.T),
        "joint space, signal to note": score_ranking(projected_queries @ text_vectors.T),
        "phrase search": float(np.mean(phrase_precisions)),
    }
