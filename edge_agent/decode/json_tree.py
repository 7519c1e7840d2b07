"""Turns one JSON message into samples, through its nested objects and lists."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_agent.core.signals import Quality, Sample
from edge_agent.decode.base import MAX_NESTING, DecodeError, OnSkip, check_value_count, validate_tag
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import (
    QUALITY_KEYS,
    TIME_KEYS,
    get_by_path,
    is_epoch_time,
    make_sample,
    parse_timestamp,
    pop_timestamp,
    resolve_timestamp,
)
from edge_agent.decode.hex_values import HexParser
from edge_agent.decode.identity import find_identity
from edge_agent.decode.json_keys import STATUS_KINDS, classify_key, classify_keys
from edge_agent.decode.name_catalog import NameCatalog
from edge_agent.decode.quality import is_good
from edge_agent.decode.read_status import ReadStatusChecker

_MAX_VALUE_KEYS = 8  # remembered for each source


class _Scope(NamedTuple):
    """What an object inherits from those that contain it."""

    topic: str
    time_s: float
    quality: Quality  # of valid values
    has_good_quality: bool = True
    failed_names: frozenset[str] = frozenset()
    depth: int = 0


class JsonTreeReader:
    """A tag is the topic and one level for each key, identity value and list item."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        self._source = source
        self._on_skip = on_skip
        self._status = ReadStatusChecker(source.quality)
        self.hex_parser = HexParser(source.hex)
        self.catalog = NameCatalog(source.names_topic) if source.names_topic else None
        # A failed read often omits its value, so its tag ends in a key that good reads have used.
        self._value_keys: set[str] = set()
        self._container_keys: set[str] = set()

    def read_message(
        self, topic: str, fields: dict[str, Any], now_s: float, retained: bool
    ) -> Iterator[Sample]:
        if self.catalog:
            self.catalog.check_version(fields)
        scope = _Scope(topic, *resolve_timestamp(None, None, now_s, retained))
        path = (
            "/".join([topic, *self._get_configured_levels("", fields)])
            if self._source.identity
            else topic
        )
        return self._read_object(path, "", fields, scope)

    def _read_object(
        self, path: str, key_path: str, fields: dict[str, Any], scope: _Scope
    ) -> Iterator[Sample]:
        """`path` is the prefix of the tags, and `key_path` the dotted keys that lead here."""
        if scope.depth >= MAX_NESTING:
            raise DecodeError("too_large", f"the message is nested over {MAX_NESTING} levels")
        check_value_count(len(fields))
        time_s, quality = self._pop_time(fields) or (scope.time_s, scope.quality)
        kinds = classify_keys(fields)
        has_status = not STATUS_KINDS.isdisjoint(kinds)
        own_failed_names = self._status.pop_failed_names(path, fields) if has_status else set()
        is_read_good = (
            self._pop_quality(fields) if has_status or self._source.paths.quality else True
        ) and not (has_status and self._status.has_failed(path, fields))
        scope = _Scope(
            scope.topic,
            time_s,
            quality,
            scope.has_good_quality and is_read_good,
            scope.failed_names | own_failed_names if own_failed_names else scope.failed_names,
            scope.depth + 1,
        )
        for key, node in fields.items():
            if "value" in kinds and classify_key(key) == "value" and node is not None:
                keys = self._container_keys if isinstance(node, dict | list) else self._value_keys
                if len(keys) < _MAX_VALUE_KEYS:
                    keys.add(key)
            try:
                tag = validate_tag(f"{path}/{key}")
                inner = (
                    scope._replace(has_good_quality=False) if key in scope.failed_names else scope
                )
                if type(node) is dict:
                    yield from self._read_object(tag, f"{key_path}{key}.", node, inner)
                elif type(node) is list:
                    yield from self._read_list(tag, f"{key_path}{key}.", node, inner)
                else:
                    value = self.hex_parser.parse(tag, key, node) if type(node) is str else node
                    yield make_sample(tag, time_s, value, quality, inner.has_good_quality)
            except DecodeError as error:
                self._on_skip(error)
        omitted_keys = self._list_omitted_keys(fields, own_failed_names) if own_failed_names else []
        if not is_read_good and "value" not in kinds:
            omitted_keys += sorted(self._value_keys)
        for key in omitted_keys:
            yield make_sample(f"{path}/{key}", time_s, math.nan, quality)

    def _read_list(
        self, path: str, key_path: str, items: list[Any], scope: _Scope
    ) -> Iterator[Sample]:
        check_value_count(len(items))
        if len(items) == 1 and not isinstance(items[0], dict | list):
            yield make_sample(path, scope.time_s, items[0], scope.quality, scope.has_good_quality)
        for index, item in enumerate(items):
            try:
                if type(item) is dict:
                    levels = self._get_item_levels(scope.topic, key_path, item, index)
                    is_failed = not scope.failed_names.isdisjoint(levels)
                    inner = scope._replace(has_good_quality=False) if is_failed else scope
                    yield from self._read_object("/".join([path, *levels]), key_path, item, inner)
                elif type(item) is list and len(item) == 2 and is_epoch_time(item[0]):
                    time_s = parse_timestamp(item[0])
                    yield make_sample(path, time_s, item[1], Quality.GOOD, scope.has_good_quality)
            except DecodeError as error:
                self._on_skip(error)

    def _get_item_levels(
        self, topic: str, key_path: str, item: dict[str, Any], index: int
    ) -> list[str]:
        """Return an item's names; nothing if it is a row of a time series; or else its index."""
        if self.catalog and (id_keys := [key for key in item if classify_key(key) == "id"]):
            return [self.catalog.resolve_name(topic, item[id_keys[0]])]
        if levels := self._get_configured_levels(key_path, item):
            return levels
        if identity := find_identity(item, is_list_item=True):
            return [str(value) for _, value in identity]
        has_time = any(key in item for key in (*TIME_KEYS, self._source.paths.time))
        return [] if has_time else [str(index)]

    def _get_configured_levels(self, key_path: str, fields: dict[str, Any]) -> list[str]:
        values = (
            get_by_path(path.removeprefix(key_path), fields)
            for path in self._source.identity
            if path.startswith(key_path)
        )
        return [str(value) for value in values if type(value) in (str, int)]

    def _pop_time(self, fields: dict[str, Any]) -> tuple[float, Quality] | None:
        timestamp, unit = get_by_path(self._source.paths.time, fields), self._source.time_unit
        if timestamp is None:
            timestamp, unit = pop_timestamp(fields, unit)
        else:
            fields.pop(self._source.paths.time or "", None)
        return None if timestamp is None else (parse_timestamp(timestamp, unit), Quality.GOOD)

    def _pop_quality(self, fields: dict[str, Any]) -> bool:
        dialect = self._source.quality
        if path := self._source.paths.quality:
            code = fields.pop(path) if path in fields else get_by_path(path, fields)
            return is_good(code, dialect or "boolean")
        for key in QUALITY_KEYS:
            if type(code := fields.get(key, {})) is not dict and (
                dialect or _is_quality_word(key, code)
            ):
                return is_good(fields.pop(key), dialect or "boolean")
        return True

    def _list_omitted_keys(self, fields: dict[str, Any], failed_names: set[str]) -> list[str]:
        """Return the key paths at which the failed tags that `fields` lacks are when good."""
        container_keys = sorted(self._container_keys & fields.keys() or self._container_keys)
        containers = {f"{key}/": fields.get(key) for key in container_keys} or {"": fields}
        suffixes = ["", *(f"/{key}" for key in sorted(self._value_keys))]
        check_value_count(len(containers) * len(failed_names))
        return [
            prefix + name + suffix
            for prefix, container in containers.items()
            for name in sorted(failed_names - fields.keys())
            if type(container) is not dict or name not in container
            for suffix in suffixes
        ]


def _is_quality_word(key: str, code: object) -> bool:
    """Whether `code` is a quality status. Without a dialect, a number may be a process value."""
    statuses = ("good", "bad", "uncertain", "stale", "true", "false")
    return key.lower() == "quality" and str(code).lower().startswith(statuses)
