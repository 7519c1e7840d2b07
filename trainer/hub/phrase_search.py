"""Finds the cases and the recordings that match a typed phrase."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from edge_agent.cases.selection import LOOKBACK_S
from edge_agent.cases.signatures import build_feature_matrix
from edge_agent.hub_protocol.cases import Case, Signature
from trainer.cases.joint_space import SignalProjection, TermExtractor, TextSpace
from trainer.hub.case_index import open_case_index
from trainer.hub.config import HubConfig

MAX_RESULTS = 20  # of cases, and of recordings
MAX_CACHED_PHRASES = 16
MAX_BACKGROUND_RECORDINGS = 500
# A recording must score this much, and this fraction of the best recording's score.
MIN_RECORDING_SCORE, MIN_BEST_SCORE_FRACTION = 0.02, 0.5


class IndexedRecording(NamedTuple):
    number: int
    agent: str
    asset: str
    point: str
    time_s: float
    signature: Signature
    case: Case | None  # the case whose notes cover its time


class _SpaceIndex:
    """The recordings that have one `Signature.space`, and their projection into the text space."""

    def __init__(self, cases: dict[int, Case], recordings: Sequence[IndexedRecording]) -> None:
        self._case_indices, self._recordings = list(cases), recordings
        signatures = [case.signature for case in cases.values()]
        matrix = build_feature_matrix(signatures + [item.signature for item in recordings])
        self._features = matrix[len(cases) :]
        normal = self._features[[not (item.signature.fault or item.case) for item in recordings]]
        stride = len(normal) // MAX_BACKGROUND_RECORDINGS + 1
        self._projection = SignalProjection(matrix[: len(cases)], normal[::stride])

    def score_recordings(self, text_scores: np.ndarray) -> list[tuple[float, IndexedRecording]]:
        scores = self._projection.predict(text_scores[self._case_indices], self._features)
        return list(zip(scores.tolist(), self._recordings, strict=True))


class PhraseSearch:
    """Reloads the index after each run. Not thread-safe."""

    def __init__(self, config: HubConfig) -> None:
        self._config = config
        self._indexed_s: float | None = None
        # An open page repeats its request every few seconds.
        self._compute_cached_results = lru_cache(MAX_CACHED_PHRASES)(self._compute_results)

    @cached_property
    def _extract_terms(self) -> TermExtractor:
        return TermExtractor(self._config.notes.glossaries)

    def search_phrase(self, phrase: str) -> dict[str, Any]:
        """The response of `GET /api/search`: best matches first, one recording for each point."""
        self._reload_if_changed()
        return self._compute_cached_results(phrase)

    def _compute_results(self, phrase: str) -> dict[str, Any]:
        text_scores = self._text_space.score_phrase(phrase)
        scored = [pair for space in self._spaces for pair in space.score_recordings(text_scores)]
        scored.sort(key=lambda pair: -pair[0])
        best_by_point: dict[tuple[str, str, str], dict[str, Any]] = {}
        for score, item in scored:
            min_score = max(MIN_RECORDING_SCORE, MIN_BEST_SCORE_FRACTION * scored[0][0])
            if score < min_score or len(best_by_point) == MAX_RESULTS:
                break
            key = item.agent, item.asset, item.point
            best_by_point.setdefault(key, _describe_recording(item) | {"score": round(score, 3)})
        return {
            "indexed_s": self._indexed_s or None,
            "case_count": len(self._cases),
            "recording_count": self._recording_count,
            "cases": [
                {"agent": self._cases[index][0], "score": round(float(text_scores[index]), 3)}
                | _describe_case(self._cases[index][1])
                for index in np.argsort(-text_scores, kind="stable")[:MAX_RESULTS]
                if text_scores[index]
            ],
            "recordings": list(best_by_point.values()),
        }

    def _reload_if_changed(self) -> None:
        with open_case_index(self._config.state_dir) as database:
            (indexed_s,) = database.execute("SELECT indexed_s FROM revision").fetchone()
            if indexed_s == self._indexed_s:
                return
            case_rows = database.execute("SELECT agent, own FROM cases").fetchall()
            rows = database.execute("SELECT * FROM signatures").fetchall()
        self._cases = [(agent, Case.model_validate_json(text)) for agent, text in case_rows]
        cases_by_asset, recordings_by_space = defaultdict(list), defaultdict(list)
        cases_by_space: dict[str, dict[int, Case]] = defaultdict(dict)
        for index, (agent, case) in enumerate(self._cases):
            cases_by_asset[agent, case.asset].append(case)
            cases_by_space[case.signature.space][index] = case
        for number, agent, asset, point, time_s, space, text in rows:
            covering = _find_covering_case(cases_by_asset[agent, asset], time_s)
            signature = Signature.model_validate_json(text)
            recordings_by_space[space].append(
                IndexedRecording(number, agent, asset, point, time_s, signature, covering)
            )
        # The text of a false alarm, such as "no stiction", does not describe its signals.
        texts = [
            "" if case.verdict == "false_alarm" else f"{case.found}\n{case.fixed}"
            for _, case in self._cases
        ]
        self._text_space = TextSpace(self._extract_terms, texts)
        self._spaces = [
            _SpaceIndex(cases_by_space[space], recordings)
            for space, recordings in recordings_by_space.items()
            if space in cases_by_space
        ]
        self._compute_cached_results.cache_clear()
        self._recording_count, self._indexed_s = len(rows), indexed_s


def _find_covering_case(cases: Sequence[Case], time_s: float) -> Case | None:
    return next(
        (case for case in cases if case.first_note_s - LOOKBACK_S <= time_s <= case.last_note_s),
        None,
    )


def _describe_case(case: Case) -> dict[str, Any]:
    finding = case.signature.model_dump(include={"fault", "diagnosis"})
    return case.model_dump(exclude={"signature"}) | finding


def _describe_recording(item: IndexedRecording) -> dict[str, Any]:
    fields = {key: getattr(item, key) for key in ("number", "agent", "asset", "point", "time_s")}
    finding = item.signature.model_dump(include={"fault", "diagnosis"})
    return fields | finding | {"case": item.case and _describe_case(item.case)}
