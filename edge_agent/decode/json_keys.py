"""Classifies JSON keys by the conventional names that gateways give them."""

import re
from functools import lru_cache
from typing import Any, Literal

KeyKind = Literal[
    "value",  # holds an entry's value, or the object or list of a message's values
    "header",  # holds an object that describes its parent
    "success",  # false if the read failed
    "error",  # set if the read failed
    "errors",  # names the tags whose read failed
    "quality",
    "status",
    "tag_quality",  # the quality of one sibling, as in "pv_quality"
    "device",
    "name",
    "id",
]
# In lower case without separators. The names are in priority order.
_KEYS_BY_KIND: dict[KeyKind, str] = {
    "value": "value val v d data reading values vals tags payload",
    "header": "header head meta metadata properties context info",
    "success": "success ok isok valid isvalid good isgood connected isconnected online",
    "error": "error err errorcode errcode errno errormessage errormsg errmsg haserror iserror "
    "failed bad isbad stale isstale invalid exception",
    "errors": "errors errorlist failures failedtags badtags",
    "quality": "quality qualitycode qualities qual qc q statuscode",
    "status": "status statuses result code",
    "name": "tagname tag name displayname key variable point pointname datapoint signal metric "
    "parameter item itemid path tagid",
    "id": "id",
}
_KIND_BY_KEY = {key: kind for kind, keys in _KEYS_BY_KIND.items() for key in keys.split()}
IDENTITY_KINDS = frozenset({"device", "name", "id", "header"})
STATUS_KINDS = frozenset(
    {"success", "error", "errors", "quality", "status", "tag_quality", "header"}
)
_NAME_KEYS = [key for key, kind in _KIND_BY_KEY.items() if kind in ("name", "id")]
_DEVICE_KEY = re.compile(
    r"(?:device|dev|node|group|asset|machine|equipment|sensor|station|plc|controller|loop|slave"
    r"|host|thing|serial|mac)(?P<suffix>name|id|eui|no|number|address|addr)?"
)
_TAG_QUALITY_KEY = re.compile(r"(.+?)(?:[._ /-](?i:quality|qc|q)|Quality)")
_SEPARATORS = re.compile(r"[\W_]")
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_MAX_CACHED_KEYS = 1 << 16


@lru_cache(maxsize=_MAX_CACHED_KEYS)
def normalize_key(key: str) -> str:
    return _SEPARATORS.sub("", key).lower()


@lru_cache(maxsize=_MAX_CACHED_KEYS)
def classify_key(key: str) -> KeyKind | None:
    """Return the kind of `key`, or None if it is an ordinary tag name."""
    word = normalize_key(key)
    if _DEVICE_KEY.fullmatch(word):
        return "device"
    return _KIND_BY_KEY.get(word) or ("tag_quality" if _TAG_QUALITY_KEY.fullmatch(key) else None)


def classify_keys(fields: dict[str, Any]) -> set[KeyKind | None]:
    return set(map(classify_key, fields))


def get_qualified_key(key: str) -> str:
    """Return the sibling that a key of the kind "tag_quality" describes."""
    match = _TAG_QUALITY_KEY.fullmatch(key)
    return match[1] if match else key


def is_device_name(key: str, value: Any) -> bool:
    """Whether `value` names a device. `"sensor": 512` is a reading, unlike `"sensorId": 512`."""
    if type(value) not in (str, int) or not (match := _DEVICE_KEY.fullmatch(normalize_key(key))):
        return False
    return bool(match["suffix"]) or not _NUMBER.fullmatch(str(value))


def find_name_key(fields: dict[str, Any]) -> str | None:
    """Return the key that holds the tag name of the entry `fields`."""
    keys = {
        normalize_key(key): key
        for key, value in fields.items()
        if classify_key(key) in ("name", "id") and type(value) in (str, int) and value != ""
    }
    return next((keys[name] for name in _NAME_KEYS if name in keys), None) if keys else None


def has_value_key(fields: dict[str, Any]) -> bool:
    """Whether `fields` is an entry with one scalar value, such as {"value": 1, "quality": 192}."""
    return any(
        classify_key(key) == "value" and not isinstance(value, dict | list)
        for key, value in fields.items()
    )
