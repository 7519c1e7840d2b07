"""Loads a YAML file into a validated section, with errors that give the location and the fix."""

import difflib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from edge_agent.core.errors import PlantwatchError

Model = TypeVar("Model", bound=BaseModel)
MAX_ERRORS_SHOWN = 20
# Text pasted from a web page or a word processor has no-break spaces, which YAML takes as text.
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()
_SPACES = re.compile(
    rb"^(?:[ -]|\xc2\xa0)+|(?<=[:,{\[])(?: |\xc2\xa0)+|(?:\xc2\xa0){1,16}(?= *\r?$)", re.MULTILINE
)


def load_yaml(path: Path, model: type[Model]) -> Model:
    """Read `path` as `model`. Relative paths in the file are relative to its directory."""
    try:
        loader = yaml.CSafeLoader(_replace_no_break_spaces(path.read_bytes()))
        root = loader.get_single_node()
        problems = list(_find_duplicate_keys(root, set()))
        fields = loader.construct_document(root) if root else {}
    except OSError as error:
        raise PlantwatchError(f"{path}: {error.strerror}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise PlantwatchError(f"{path} is not valid YAML: {error}") from error
    try:
        section = _validate_fields(model, fields, {"config_directory": path.absolute().parent})
    except ValidationError as error:
        problems += [
            (_find_line_number(root, detail["loc"]), format_validation_error(detail, model))
            for detail in error.errors()
        ]
    if problems:
        reported = sorted(problems)[:MAX_ERRORS_SHOWN]
        raise PlantwatchError("\n".join(f"{path}:{line}: {text}" for line, text in reported))
    return section


def _replace_no_break_spaces(text: bytes) -> bytes:
    """Replace the no-break spaces that indent, follow YAML's punctuation, or end a line."""
    if _NO_BREAK_SPACE not in text:
        return text
    return _SPACES.sub(lambda match: match[0].replace(_NO_BREAK_SPACE, b" "), text)


def _validate_fields(model: type[Model], fields: Any, context: dict[str, Any]) -> Model:
    """Validate `fields`. A key that is left empty, and cannot be null, takes its default."""
    try:
        return model.model_validate(fields, context=context)
    except ValidationError as error:
        empty_locations = [
            detail["loc"]
            for detail in error.errors()
            if detail["input"] is None and detail["loc"] and detail["type"] != "extra_forbidden"
        ]
        if not empty_locations:
            raise
    for *parent_keys, key in empty_locations:
        with suppress(LookupError, TypeError):  # the location may be a list item's, or an alias's
            if isinstance(parent := reduce(getitem, parent_keys, fields), dict):
                del parent[key]
    return model.model_validate(fields, context=context)


def validate_settings(model: type[Model], fields: object, origin: str) -> Model:
    """Validate `fields` that come from `origin`, such as an option, rather than from a file."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problems = "; ".join(format_validation_error(detail, model) for detail in error.errors())
        raise PlantwatchError(f"{origin}: {problems}") from None


def format_validation_error(error: ErrorDetails, model: type[BaseModel]) -> str:
    """Format one validation error. The value is never included, as it may be a secret."""
    location = error["loc"]
    key_path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in location)
    if error["type"] == "extra_forbidden":
        valid_keys = _list_keys_at(model, location[:-1])
        suggestions = difflib.get_close_matches(str(location[-1]).lower(), valid_keys, n=1)
        fix = (
            f"did you mean '{suggestions[0]}'?"
            if suggestions
            else f"use one of {', '.join(valid_keys)}"
        )
        text = f"unknown key; {fix}"
    elif error["type"] == "missing":
        text = "this key is required; add it"
    elif error["type"] == "model_type":
        text = (
            f"expected a mapping with keys such as {', '.join(_list_keys_at(model, location)[:4])}"
        )
    else:
        text = error["msg"].removeprefix("Value error, ")
    return f"{key_path.lstrip('.')}: {text}" if key_path else text


def _list_keys_at(model: type[BaseModel], location: Sequence[int | str]) -> list[str]:
    for key in location:
        if isinstance(key, str) and key in model.model_fields:
            model = next(_iter_models(model.model_fields[key].annotation), model)
    return list(model.model_fields)


def _iter_models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _iter_models(argument)


def _find_line_number(node: yaml.Node | None, location: Sequence[int | str]) -> int:
    line = 0
    for key in location:
        if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
            marked = node = node.value[key]
        elif isinstance(node, yaml.MappingNode) and (
            pair := next((pair for pair in node.value if pair[0].value == key), None)
        ):
            marked, node = pair
        else:
            break
        line = marked.start_mark.line
    return line + 1


def _find_duplicate_keys(node: yaml.Node | None, visited: set[int]) -> Iterator[tuple[int, str]]:
    """YAML keeps only the last of two `loops:` keys, which would drop assets unreported."""
    if not isinstance(node, yaml.CollectionNode) or id(node) in visited:
        return
    visited.add(id(node))
    seen = set()
    for entry in node.value:
        key, child = entry if isinstance(node, yaml.MappingNode) else (None, entry)
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                yield entry[0].start_mark.line + 1, f"{key.value}: given twice; merge the two"
            seen.add(key.value)
        yield from _find_duplicate_keys(child, visited)
