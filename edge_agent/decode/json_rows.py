"""Splits a JSON message into rows, each an object of values with one time."""

from collections.abc import Iterator
from typing import Any

from edge_agent.decode.base import DecodeError, check_value_count
from edge_agent.decode.fields import TIME_KEYS, ensure_list, is_epoch_time

# RFC 8428. A base field applies to its record and to all later ones.
_SENML_BASE_KEYS = frozenset({"bn", "bt", "bu", "bv", "bs", "bver"})
_SENML_KEYS = _SENML_BASE_KEYS | {"n", "u", "v", "vs", "vb", "vd", "s", "t", "ut"}
_SENML_MIN_ABSOLUTE_TIME_S = 2**28  # a smaller time is relative to now


def split_rows(body: Any, now_s: float) -> list[Any]:
    if type(body) is list and _is_senml_pack(body):
        check_value_count(len(body))
        return list(_iter_senml_rows(body, now_s))
    if type(body) is dict:
        for key in TIME_KEYS:
            times = body.get(key)
            if type(times) is list and times and (type(times[0]) is str or is_epoch_time(times[0])):
                return _transpose_columns(body, len(times))
    return ensure_list(body)


def _is_senml_pack(records: list[Any]) -> bool:
    return all(type(record) is dict and record.keys() <= _SENML_KEYS for record in records) and any(
        "n" in record or "bn" in record for record in records
    )


def _iter_senml_rows(records: list[dict[str, Any]], now_s: float) -> Iterator[dict[str, Any]]:
    base_fields: dict[str, Any] = {}
    for record in records:
        base_fields |= {key: record[key] for key in record.keys() & _SENML_BASE_KEYS}
        if record.keys().isdisjoint(("v", "vs", "vb")):
            continue
        value = record.get("v", record.get("vs", record.get("vb")))
        try:
            name = base_fields.get("bn", "") + record.get("n", "")
            time_s = base_fields.get("bt", 0) + record.get("t", 0)
            is_relative = time_s < _SENML_MIN_ABSOLUTE_TIME_S
            if "bv" in base_fields and record.get("v") is not None:
                value += base_fields["bv"]
        except TypeError:
            raise DecodeError("malformed", "a SenML field has the wrong type") from None
        # Without a time, the row gets the arrival time, or no time if it is retained.
        yield {name: value} | ({"ts": time_s + is_relative * now_s} if time_s else {})


def _transpose_columns(body: dict[str, Any], row_count: int) -> list[dict[str, Any]]:
    """`{"ts": [1, 2], "pv": [3, 4]}` has two rows. Each row repeats the fields that are scalars."""
    check_value_count(row_count * len(body))
    columns = {
        key: values if type(values) is list else [values] * row_count
        for key, values in body.items()
        if type(values) is not dict
    }
    if uneven_keys := [key for key, values in columns.items() if len(values) != row_count]:
        raise DecodeError("malformed", f"{uneven_keys[0]!r} does not have one value for each time")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
