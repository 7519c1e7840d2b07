"""Infers the dialect of observed quality codes."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from edge_agent.decode.config import Dialect
from edge_agent.decode.json_keys import normalize_key


def infer_dialect(key: str, observed_codes: Iterable[Any]) -> Dialect | None:
    """Return the dialect in which the most frequent code is good, as most live values are.

    Code 192 is good wherever it occurs, so it decides even while most reads fail.
    """
    codes = Counter(
        int(code) if isinstance(code, str) and code.isdecimal() and len(code) < 12 else code
        for code in observed_codes
        if not isinstance(code, dict | list | None)
    )
    if not codes:
        return None
    code = 192 if 192 in codes else codes.most_common(1)[0][0]
    if key == "qualityCode":
        return "ignition"
    if code == 192:
        return "opcda"
    if key == "qc" or code in (2, 3):
        return "siemens"
    if isinstance(code, bool | str) or code == 1:
        return "boolean"
    if code == 0:
        return "opcua" if normalize_key(key) == "statuscode" else "zero"
    return None
