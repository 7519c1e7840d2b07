"""Expands one configuration entry into many assets, from id ranges or a CSV tag list."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pydantic import PrivateAttr, ValidationError, ValidationInfo, model_validator

from edge_agent.assets.config import MAX_ASSETS
from edge_agent.assets.loop.config import LoopConfig
from edge_agent.assets.machine.config import MachineConfig, OrdersConfig
from edge_agent.core.tag_names import derive_asset_ids, group_loops
from edge_agent.files.column_names import is_total_label
from edge_agent.settings.base import LocalPath, Section
from edge_agent.settings.load import format_validation_error

MAX_FILE_BYTES = 64 << 20
_RANGE = re.compile(r"(?P<prefix>.*?)(?P<first>\d{1,9})\.\.(?P=prefix)(?P<last>\d{1,9})")
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_HEADER = re.compile(r'(^|[,;\t])[ "]*(id|tag|tag[ _]?name)[ "]*($|[,;\t])', re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_MARKDOWN_FENCE = "```"  # closes a table that was pasted from a chat or a wiki
_MAX_HEADER_LINES = 20  # lines searched for the header, which may follow title lines
_NUMBER_KEYS = ("rpm", *OrdersConfig.model_fields)
Row = tuple[str, dict[str, str]]  # the location for error messages, and the cells by column


class TagListConfig(Section):
    """Each id or row instantiates `loop` or `machine`, with `{column}` replaced by its cell."""

    ids: list[str] | None = None
    file: LocalPath | None = None
    loop: dict[str, Any] | None = None
    machine: dict[str, Any] | None = None
    _assets: list[LoopConfig | MachineConfig] = PrivateAttr(default_factory=list)

    @model_validator(mode="after")
    def _expand_assets(self, info: ValidationInfo) -> Self:
        if (self.ids is None) == (self.file is None):
            raise ValueError("give either ids or file")
        if self.loop is not None and self.machine is not None:
            raise ValueError("give loop or machine, not both")
        model = LoopConfig if self.machine is None else MachineConfig
        row_iterator = _iter_file_rows(self.file) if self.file else _iter_id_rows(self.ids or [])
        rows = list(islice(row_iterator, MAX_ASSETS + 1))
        if not 0 < len(rows) <= MAX_ASSETS:
            raise ValueError(f"a tag list must give 1 to {MAX_ASSETS:,} assets")
        self._assets = []
        for location, cells in rows:
            try:
                fields = _build_asset_fields(self.loop or self.machine or {}, cells, model)
                self._assets.append(model.model_validate(fields, context=info.context))
            except KeyError as error:
                raise ValueError(f"{location}: nothing fills {{{error.args[0]}}}") from None
            except ValidationError as error:
                raise ValueError(
                    f"{location}: {format_validation_error(error.errors()[0], model)}"
                ) from None
        first, last = self._assets[0], self._assets[-1]
        if first is not last and first.tags == last.tags:
            raise ValueError(f"{first.id} and {last.id} would share the same tags: use {{id}}")
        return self

    @property
    def assets(self) -> list[LoopConfig | MachineConfig]:
        return self._assets


def _iter_id_rows(ids: list[str]) -> Iterator[Row]:
    for entry in ids:
        if ".." not in entry:
            yield entry, {"id": entry}
            continue
        match = _RANGE.fullmatch(entry)
        if not match or int(match["first"]) > int(match["last"]):
            raise ValueError(f"write the range {entry!r} like FIC101..FIC140")
        for number in range(int(match["first"]), int(match["last"]) + 1):
            name = match["prefix"] + str(number).zfill(len(match["first"]))
            yield name, {"id": name}


def _iter_file_rows(path: Path) -> Iterator[Row]:
    """Yield a row per asset, from an `id` column or from a `tag` column grouped by suffix."""
    header, rows = _read_csv(path)
    if "id" in header or "tag" not in header:
        while rows and is_total_label(rows[-1][1].get("id", "")):
            rows.pop()
        yield from rows
        return
    loops = group_loops(cells["tag"] for _, cells in rows if "tag" in cells)
    complete_loops = {stem: roles for stem, roles in loops.items() if {"op", "pv"} <= roles.keys()}
    if not complete_loops:
        raise ValueError(f"{path.name}: no two tags share a stem and end in PV and OP")
    by_tag = {cells.get("tag"): (location, cells) for location, cells in rows}
    for name, roles in zip(
        derive_asset_ids(list(complete_loops)), complete_loops.values(), strict=True
    ):
        location, cells = by_tag[roles["pv"]]
        # Omit the mode tag: without `auto_modes`, unknown codes would always read as manual.
        yield (
            location,
            cells | {"id": name} | {role: tag for role, tag in roles.items() if role != "mode"},
        )


def _read_csv(path: Path) -> tuple[list[str], list[Row]]:
    # The daemon reads this at every start, so avoid importing the table library.
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB")
        text = path.read_text(encoding="utf-8-sig")
        head = text.split("\n", _MAX_HEADER_LINES)[:_MAX_HEADER_LINES]
        header_index = next((number for number, line in enumerate(head) if _HEADER.search(line)), 0)
        lines = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=head[header_index].count))
        header = [name.strip().lower() for name in next(islice(lines, header_index, None), [])]
        if not {"id", "tag"} & set(header):
            header = [re.sub(r"^tag[ _]?name$", "tag", name) for name in header]
        rows = []
        for line in lines:
            location = f"{path.name} line {lines.line_num}"
            if line == [_MARKDOWN_FENCE]:
                continue
            if any(map(str.strip, line[len(header) :])):
                raise ValueError(f"{location}: more cells than there are column names")
            if cells := {
                name: cell.strip() for name, cell in zip(header, line, strict=False) if cell.strip()
            }:
                rows.append((location, cells | _normalize_numbers(location, cells)))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except (UnicodeDecodeError, csv.Error):
        raise ValueError(f"{path} is not readable: save it as CSV in UTF-8") from None
    return header, rows


def _normalize_numbers(location: str, cells: Mapping[str, str]) -> dict[str, str]:
    """Return the row's speed and orders, with decimal commas replaced by points."""
    if _THOUSANDS.fullmatch(rpm := cells.get("rpm", "")):
        raise ValueError(
            f"{location}: write rpm {rpm} with no thousands separator, and at most 2 decimals"
        )
    return {key: cells[key].replace(",", ".") for key in _NUMBER_KEYS if key in cells}


def _build_asset_fields(
    template: Mapping[str, Any], cells: Mapping[str, str], model: type[LoopConfig | MachineConfig]
) -> dict[str, Any]:
    """Build an asset's fields. A column named after a key overrides `template`.

    Other columns only supply placeholder values.
    """
    # A template id such as "U1.{id}" is derived from the row's id, so the row does not override it.
    keys = model.model_fields.keys() - ({"id"} & template.keys())
    overrides: dict[str, Any] = {key: cell for key, cell in cells.items() if key in keys}
    if "auto_modes" in overrides:
        overrides["auto_modes"] = overrides["auto_modes"].split()
    if orders := {key: cells[key] for key in OrdersConfig.model_fields if key in cells}:
        overrides["orders"] = orders
    return {
        key: _substitute_placeholders(value, cells)
        for key, value in template.items()
        if key not in overrides and value is not None
    } | overrides


def _substitute_placeholders(template: Any, cells: Mapping[str, str]) -> Any:
    if isinstance(template, str):
        return _PLACEHOLDER.sub(lambda match: cells[match[1].lower()], template)
    if isinstance(template, dict):
        return {key: _substitute_placeholders(value, cells) for key, value in template.items()}
    if isinstance(template, list):
        return [_substitute_placeholders(value, cells) for value in template]
    return template
