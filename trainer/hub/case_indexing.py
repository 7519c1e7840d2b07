"""The step of a run that builds every site's cases, and indexes recordings for phrase search."""

import re
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from edge_agent.cases.episodes import CaseNote, truncate_case_text
from edge_agent.cases.selection import RecordingEntry
from edge_agent.cases.signatures import compute_signatures, is_current_space
from edge_agent.cases.store import AssetRecordings, open_case_store
from edge_agent.hub_protocol.cases import Case
from trainer.hub.case_index import open_case_index
from trainer.hub.note_store import HubNote
from trainer.hub.recordings import RecordingMetadata
from trainer.hub.store import Store
from trainer.tll.taxonomy import Phase

MAX_INDEXED_RECORDINGS = 10_000
BATCH_RECORDINGS = 32
MIN_NAME_CHARACTERS = 2
REDACTED = "[…]"
_EMAIL_ADDRESS = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"


def index_cases(store: Store) -> None:
    """Call it after the notes are classified, since their phases identify the repairs."""
    notes, entries = store.note_store.load_notes(), store.recordings.list_metadata()
    cases = _update_cases(store, notes, entries)
    names_by_agent: dict[str, set[str]] = defaultdict(set)
    for stored in notes:
        names = stored.agent, stored.note.asset, stored.note.author or ""
        names_by_agent[stored.agent].update(map(str.lower, names))
    for agent, _, asset in {entry.asset.partition("/") for entry in entries}:
        names_by_agent[agent].add(asset.lower())
    rows = [
        (
            agent,
            case.model_dump_json(),
            _anonymize_case(case, names_by_agent[agent]).model_dump_json(),
        )
        for agent, case in cases
    ]
    with open_case_index(store.config.state_dir) as database:
        _index_recordings(store, database, _select_indexed_entries(entries))
        with database:
            database.execute("DELETE FROM cases")
            database.executemany("INSERT INTO cases VALUES (?, ?, ?)", rows)
            database.execute("UPDATE revision SET indexed_s = ?", (time.time(),))


def _anonymize_case(case: Case, names: Collection[str]) -> Case:
    found, fixed = (_redact_names(text, names) for text in (case.found, case.fixed))
    return case.model_copy(update={"asset": "", "event_id": "", "found": found, "fixed": fixed})


def _redact_names(text: str, names: Collection[str]) -> str:
    """Replace e-mail addresses, and each of the lower-case `names` as whole words in any case."""
    lower_text = text.lower()
    present = [name for name in names if name in lower_text and len(name) >= MIN_NAME_CHARACTERS]
    patterns = [_EMAIL_ADDRESS, *map(re.escape, sorted(present, key=len, reverse=True))]
    # Only ASCII characters continue a word, since Chinese and Japanese have no spaces.
    pattern = rf"(?<![a-z0-9])(?:{'|'.join(patterns)})(?![a-z0-9])"
    return truncate_case_text(re.sub(pattern, REDACTED, text, flags=re.IGNORECASE))


def _update_cases(
    store: Store, notes: Sequence[HubNote], entries: Sequence[RecordingMetadata]
) -> list[tuple[str, Case]]:
    _, (classifications, _) = store.note_store.load_analysis()
    # Keyed by agent and lower-case asset id, as the ids in notes are case-insensitive.
    notes_by_asset, entries_by_asset, asset_ids = defaultdict(list), defaultdict(list), {}
    for stored in notes:
        key = stored.agent, stored.note.asset.casefold()
        is_repair = classifications.get(stored.number, {}).get("phase") == Phase.REPAIRED
        notes_by_asset[key].append(CaseNote(stored.note, is_repair))
        asset_ids[key] = stored.note.asset
    for entry in entries:
        agent, _, asset = entry.asset.partition("/")
        key = agent, asset.casefold()
        entries_by_asset[key].append(
            RecordingEntry(entry.number, entry.point, entry.time_s, entry.evidence)
        )
        asset_ids[key] = asset
    with open_case_store(store.config.state_dir) as case_store:
        for key, asset_notes in notes_by_asset.items():
            load_blob = store.recordings.load_blob
            source = AssetRecordings(key[0], asset_ids[key], entries_by_asset[key], load_blob)
            case_store.update_asset(source, asset_notes)
        case_store.enforce_limits()
        return case_store.load_cases()


def _select_indexed_entries(entries: Sequence[RecordingMetadata]) -> list[RecordingMetadata]:
    """Each point's newest evidence and newest routine recording, then the second newest, etc."""
    counts: dict[tuple[str, str, bool], int] = defaultdict(int)
    ranks = {}
    for entry in sorted(entries, key=lambda entry: -entry.time_s):
        key = entry.asset, entry.point, entry.evidence
        ranks[entry] = counts[key], not entry.evidence
        counts[key] += 1
    return sorted(ranks, key=ranks.__getitem__)[:MAX_INDEXED_RECORDINGS]


def _index_recordings(
    store: Store, database: sqlite3.Connection, entries: Sequence[RecordingMetadata]
) -> None:
    selected_numbers = {entry.number for entry in entries}
    spaces = dict(database.execute("SELECT number, space FROM signatures").fetchall())
    valid_numbers = {
        number for number in selected_numbers if is_current_space(spaces.get(number, ""))
    }
    with database:
        stale_keys = [(number,) for number in spaces.keys() - valid_numbers]
        database.executemany("DELETE FROM signatures WHERE number = ?", stale_keys)
    missing = [entry for entry in entries if entry.number not in valid_numbers]
    for start in range(0, len(missing), BATCH_RECORDINGS):
        loaded = store.recordings.load(missing[start : start + BATCH_RECORDINGS])
        signatures = compute_signatures([recording for _, recording in loaded])
        rows = [
            (
                *(entry.number, *entry.asset.split("/", 1), entry.point, entry.time_s),
                *(signature.space, signature.model_dump_json()),
            )
            for (entry, _), signature in zip(loaded, signatures, strict=True)
        ]
        with database:
            database.executemany("INSERT INTO signatures VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
