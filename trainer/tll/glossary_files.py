"""The schema of glossary files, and loading of the shipped and site-specific ones."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import Field

from edge_agent.settings.base import Section
from edge_agent.settings.load import load_yaml

DATA_DIRECTORY = Path(__file__).parent


class KeywordType(StrEnum):
    """The keyword categories of the rules. rules.yaml lists the keywords of each.

    The values are the keys under `cues` in a glossary file. The shipped lexical classifier's
    weights depend on both the values and their order.
    """

    BEARING = "bearing"
    BEARING_SYMPTOM = "bearing_sign"
    SENSOR = "sensor"
    SENSOR_SYMPTOM = "sensor_sign"
    VALVE = "valve"
    VALVE_SYMPTOM = "valve_sign"
    OTHER = "other"
    MACHINE = "machine"
    FAULT = "fault"
    UNCERTAINTY = "doubt"
    OK = "ok"
    ALL_CLEAR = "all_clear"
    NEGATION = "negation"
    LOCATION = "place"
    PROXIMITY = "near"
    INDICATION = "witness"
    CONTRAST = "contrast"
    DONE = "done"
    NEW = "new"
    WORK = "work"
    PLAN = "plan"
    INSPECTION = "look"


class GlossaryFile(Section):
    """Without a `language`, the terms apply to every note and override the shipped ones."""

    format_version: Literal[1] = 1
    language: str | None = None
    compounds: bool = False  # if true, stems also match inside a word
    terms: dict[str, str] = Field(default_factory=dict)
    words: str = ""
    cues: dict[KeywordType, str] = Field(default_factory=dict)
    stiction: str = ""


def load_glossaries(
    site_paths: Sequence[Path] = (), languages: Sequence[str] = ()
) -> list[GlossaryFile]:
    """Load rules.yaml, the shipped glossaries, then `site_paths`. Later files take precedence.

    `languages`, such as ["en"], restricts the shipped glossaries, for ablation measurements.
    """
    selected_paths = [DATA_DIRECTORY / "glossary" / f"{language}.yaml" for language in languages]
    shipped_paths = selected_paths or sorted(DATA_DIRECTORY.glob("glossary/*.yaml"))
    paths = [DATA_DIRECTORY / "rules.yaml", *shipped_paths, *site_paths]
    return [load_yaml(path, GlossaryFile) for path in paths]


def split_entries(entries: str) -> list[str]:
    """Split a comma-separated list into lower-case entries, dropping empty ones."""
    return [entry.strip().lower() for entry in entries.split(",") if entry.strip()]
