"""User corrections. They reference note texts, not cluster ids, so they survive reclustering."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import Field

from edge_agent.settings.base import Section
from edge_agent.settings.load import load_yaml, validate_settings
from trainer.tll.taxonomy import Group, Phase


class Pin(Section):
    """Notes that form one cluster, optionally with a fixed `name`, `group` and `phase`."""

    name: str | None = Field(default=None, min_length=1, max_length=200)
    group: Group | None = None
    phase: Phase | None = None
    notes: tuple[str, ...]


class Overrides(Section):
    format_version: Literal[1] = 1
    pins: tuple[Pin, ...] = ()

    def pin(
        self,
        texts: Iterable[str],
        *,
        name: str | None = None,
        group: str | None = None,
        phase: str | None = None,
    ) -> Self:
        """Return a copy in which `texts` form one cluster.

        Pass one cluster's texts to rename or reassign it, or several clusters' texts to merge them.
        An omitted field is inherited from the existing pins of `texts`, unless they conflict.
        """
        notes = dict.fromkeys(texts)
        existing_pins = [pin for pin in self.pins if not notes.keys().isdisjoint(pin.notes)]
        fields = {"name": name, "group": group, "phase": phase}
        for key, value in fields.items():
            existing_values = {getattr(pin, key) for pin in existing_pins} - {None}
            if value is None and len(existing_values) == 1:
                fields[key] = existing_values.pop()
        pin = validate_settings(Pin, {**fields, "notes": tuple(notes)}, "override")
        return self.model_copy(update={"pins": (*self.unpin(notes).pins, pin)})

    def unpin(self, texts: Iterable[str]) -> Self:
        """Return a copy without `texts`. Pins that become empty are removed."""
        removed_texts = set(texts)
        remaining_pins = [
            pin.model_copy(update={"notes": notes})
            for pin in self.pins
            if (notes := tuple(note for note in pin.notes if note not in removed_texts))
        ]
        return self.model_copy(update={"pins": tuple(remaining_pins)})

    @classmethod
    def load(cls, path: Path) -> Self:
        return load_yaml(path, cls)

    def save(self, path: Path) -> None:
        fields = self.model_dump(mode="json", exclude_none=True)
        document = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)
        temporary_path = path.with_name(f"{path.name}.new")
        temporary_path.write_text(document, "utf-8")
        temporary_path.replace(path)
