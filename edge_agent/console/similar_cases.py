"""The similar past cases on an alarm's page."""

import logging
from collections.abc import Callable

from edge_agent.assets.recording import Recording
from edge_agent.cases import store
from edge_agent.cases.hub_cases import HubCases
from edge_agent.cases.ranking import SimilarCase, find_similar_cases
from edge_agent.cases.signatures import compute_signatures
from edge_agent.config.agent import AgentConfig
from edge_agent.console.alarm_occurrences import AlarmOccurrence
from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.cases import Case

log = logging.getLogger(__name__)


def load_similar_cases(
    config: AgentConfig, occurrence: AlarmOccurrence, evidence: bytes | None
) -> list[SimilarCase] | None:
    """The cases nearest to the alarm's `evidence`, or None if there is nothing to compare."""
    if evidence is None:
        return None
    cases = _load_or_log(lambda: _load_own_cases(config))
    if config.hub:
        cases = _merge_cases(cases, _load_or_log(HubCases(config.state_dir).load_cases))
    cases = [case for case in cases if not _is_about_occurrence(case, occurrence)]
    if not cases:
        return None
    [signature] = compute_signatures([Recording.from_bytes(evidence)])
    return find_similar_cases(signature, cases)


def _load_own_cases(config: AgentConfig) -> list[Case]:
    if not (config.state_dir / store.FILE_NAME).exists():
        return []
    with store.open_case_store(config.state_dir) as case_store:
        return [case for _, case in case_store.load_cases()]


def _load_or_log(load_cases: Callable[[], list[Case]]) -> list[Case]:
    """An alarm's page must open even if its cases are unreadable."""
    try:
        return load_cases()
    except (PlantwatchError, OSError) as error:
        log.warning("cannot read the past cases: %s", error)
        return []


def _merge_cases(own_cases: list[Case], hub_cases: list[Case]) -> list[Case]:
    """Where both have the same notes, the hub's case is used unless it lacks the latest note.

    The hub recognises repairs in more languages, and also has imported work orders.
    """
    own_by_asset: dict[str, list[Case]] = {}
    for case in own_cases:
        own_by_asset.setdefault(case.asset, []).append(case)
    merged: list[Case] = []
    replaced_ids: set[int] = set()
    for case in hub_cases:
        overlapping = [
            own
            for own in own_by_asset.get(case.asset, [])
            if own.first_note_s <= case.last_note_s and case.first_note_s <= own.last_note_s
        ]
        if all(
            own.last_note_s <= case.last_note_s and own.signature.space == case.signature.space
            for own in overlapping
        ):
            merged.append(case)
            replaced_ids.update(map(id, overlapping))
    return [case for case in own_cases if id(case) not in replaced_ids] + merged


def _is_about_occurrence(case: Case, occurrence: AlarmOccurrence) -> bool:
    """Whether `case` has notes on this alarm, or later ones on its asset."""
    if case.asset != occurrence.cause["asset"]:
        return False
    if case.event_id:
        return any(event["id"] == case.event_id for event in occurrence.events)
    return bool(case.last_note_s >= occurrence.events[0]["ts_ms"] / 1000)
