"""Finds the failed reads that a JSON object reports through flags, codes and error lists."""

import re
from typing import Any

from edge_agent.decode.config import Dialect
from edge_agent.decode.json_keys import (
    classify_key,
    find_name_key,
    get_qualified_key,
    has_value_key,
    normalize_key,
)
from edge_agent.decode.quality import is_good

MAX_REMEMBERED_PATHS = 200_000
_OPC_DA_GOOD = 192
_MIN_OPC_UA_FAILURE = 0x40000000  # in magnitude, as some gateways send codes as signed integers
_HTTP_FAILURES = range(400, 600)
_FAILURE_TEXT = re.compile(
    r"(?:status|quality)?[ _]?(?:bad|uncertain|stale|err|fail|time[d _]*out|offline|invalid|nok\b"
    r"|disconnect|unreachable|unavailable|not[ _]?(?:ok|good|conn|avail)|no[ _]?(?:data|comm|resp)"
    r"|comm\w*[ _]?(?:err|fail|lost|loss))",
    re.IGNORECASE,
)
_NO_ERROR_TEXT = re.compile(r"|no\W?(?:ne|_?errors?)?|null|nil|false|ok|good|success|n/a|-", re.I)
_NUMBER = re.compile(r"[-+]?\d+[.,]?\d*(?:e[-+]?\d+)?", re.IGNORECASE)
_INTEGER = re.compile(r"-?\d{1,12}")
_STATUS_OBJECT_KEYS = ("code", "value", "symbol", "name", "message", "msg", "text")
_STATUS_KINDS = ("success", "error", "quality", "status", "header")
_TIME_WORDS = ("ts", "t", "time", "timestamp", "timestampms", "seq")


class ReadStatusChecker:
    """Interprets the status fields of one source.

    Without a `dialect`, a code is bad only if it is so in every dialect, or if the same key has
    held 192 before, which identifies OPC DA.
    """

    def __init__(self, dialect: Dialect | None) -> None:
        self._dialect = dialect
        self._opc_da_paths: set[tuple[str, str]] = set()

    def has_failed(self, path: str, fields: dict[str, Any], is_entry: bool | None = None) -> bool:
        """Whether `fields`, or a header in it, reports that its values could not be read."""
        for key, status in fields.items():
            kind = classify_key(key)
            if kind not in _STATUS_KINDS or status is None or type(status) in (float, list):
                continue
            if type(status) is dict:
                if is_entry is None and self._has_failed_object(path, key, status):
                    return True
            elif self._is_failure(path, key, status, is_entry or _is_entry(fields)):
                return True
        return False

    def pop_failed_names(self, path: str, fields: dict[str, Any]) -> set[str]:
        """Remove the error lists and quality maps from `fields`, and return the failed tags."""
        names: set[str] = set()
        for key in [key for key in fields if classify_key(key)]:
            kind, node = classify_key(key), fields[key]
            if kind == "tag_quality":
                name = get_qualified_key(key)
                if name in fields and self._is_bad_code(path, key, node, is_entry=False):
                    names.add(name)
            elif not isinstance(node, dict | list):
                continue
            elif kind == "errors" or (kind == "error" and not _is_status_object(node)):
                names |= _list_error_names(fields.pop(key), _list_value_names(fields))
            elif kind in ("quality", "status") and _is_quality_map(node, fields):
                names.update(
                    name
                    for name, code in fields.pop(key).items()
                    if self._is_bad_code(f"{path}/{name}", key, code, is_entry=True)
                )
        return names

    def _has_failed_object(self, path: str, key: str, node: dict[str, Any]) -> bool:
        if classify_key(key) != "header" and _is_status_object(node):
            codes = [code for name, code in node.items() if name.lower() in _STATUS_OBJECT_KEYS]
            if classify_key(key) == "error":  # a code of 0 may come with any message
                codes = [code for code in codes if type(code) is int] or codes
            if any(self._is_failure(path, key, code, is_entry=True) for code in codes):
                return True
        return self.has_failed(path, node, is_entry=True)

    def _is_failure(self, path: str, key: str, status: Any, is_entry: bool) -> bool:
        kind = classify_key(key)
        if kind == "success":
            return status == 0 or str(status).lower() in ("false", "no", "0")
        if kind == "error":
            # Beside other process values, a number under "error" is the control error.
            is_number = type(status) is not bool and _NUMBER.fullmatch(str(status))
            is_code = is_entry or normalize_key(key) not in ("error", "err")
            return _is_error_set(status) and (is_code or not is_number)
        return kind != "header" and self._is_bad_code(path, key, status, is_entry)

    def _is_bad_code(self, path: str, key: str, code: Any, is_entry: bool) -> bool:
        word = normalize_key(key)
        is_quality = classify_key(key) != "status" and (is_entry or word != "q")
        if type(code) is str:
            if not _INTEGER.fullmatch(code):
                return bool(_FAILURE_TEXT.match(code)) or (is_quality and code.lower() == "false")
            code = int(code)
        if type(code) is not int:
            return code is False and (is_quality or is_entry)
        if is_quality and (dialect := self._dialect or ("siemens" if word == "qc" else None)):
            return not is_good(code, dialect) and (bool(self._dialect) or code in (0, 1))
        if not is_quality and not is_entry:
            return False
        if is_entry:  # the first two topic levels usually identify a gateway, which has one dialect
            path = "/".join(path.split("/")[:-1][:2])
        if code == _OPC_DA_GOOD and len(self._opc_da_paths) < MAX_REMEMBERED_PATHS:
            self._opc_da_paths.add((path, key))
        if (path, key) in self._opc_da_paths:
            return not _OPC_DA_GOOD <= code <= 0xFF
        return abs(code) >= _MIN_OPC_UA_FAILURE or (is_entry and code in _HTTP_FAILURES)


def may_report_failure(key: str, value: Any) -> bool:
    """Whether the scalar `value` under `key` needs a `ReadStatusChecker` to be interpreted."""
    kind = classify_key(key)
    if kind == "status" and type(value) is str and not _INTEGER.fullmatch(value):
        return bool(_FAILURE_TEXT.match(value))
    return kind in ("success", "error", "quality", "status", "tag_quality")


def _is_entry(fields: dict[str, Any]) -> bool:
    """Whether `fields` holds no numeric process values under names of their own."""
    return has_value_key(fields) or not any(
        type(value) is not bool and _NUMBER.fullmatch(str(value))
        for key, value in fields.items()
        if not isinstance(value, dict | list)
        if not classify_key(key) and normalize_key(key) not in _TIME_WORDS
    )


def _is_error_set(error: Any) -> bool:
    if type(error) is not str:
        return bool(error)
    if _NUMBER.fullmatch(error):
        return float(error.replace(",", ".")) != 0
    return not _NO_ERROR_TEXT.fullmatch(error.strip())


def _is_status_object(node: Any) -> bool:
    return type(node) is dict and any(key.lower() in _STATUS_OBJECT_KEYS for key in node)


def _list_value_names(fields: dict[str, Any]) -> set[str]:
    """Return the keys of `fields` and of its object of values."""
    containers = (node for key, node in fields.items() if classify_key(key) == "value")
    return set(fields).union(*(node for node in containers if type(node) is dict))


def _is_quality_map(node: Any, fields: dict[str, Any]) -> bool:
    return (
        type(node) is dict
        and not _is_status_object(node)
        and all(type(code) in (int, str, bool) for code in node.values())
        and not _list_value_names(fields).isdisjoint(node)
    )


def _list_error_names(errors: dict[str, Any] | list[Any], value_names: set[str]) -> set[str]:
    if isinstance(errors, dict):
        return {name for name, error in errors.items() if _is_error_set(error)}
    names = set()
    for error in errors:
        if type(error) is dict and (name_key := find_name_key(error)):
            names.add(str(error[name_key]))
        elif type(error) is str and (error in value_names or " " not in error):
            names.add(error)
        else:  # a message, which may mention tags
            names |= value_names.intersection(re.findall(r"\w(?:[\w.-]*\w)?", str(error)))
    return names
