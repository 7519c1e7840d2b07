"""Quality codes. Zero is good in some dialects and bad in others, so a source sets its dialect."""

import re
from collections.abc import Callable

from edge_agent.decode.config import Dialect

_IS_GOOD_BY_DIALECT: dict[Dialect, Callable[[int], bool]] = {
    "boolean": lambda code: code == 1,
    "opcua": lambda code: code & 0xC0000000 == 0,
    "opcda": lambda code: code & 0xC0 == 0xC0,  # the other bits give substatus and limits
    "sparkplug": lambda code: code == 192,
    "ignition": lambda code: code == 0 or 192 <= code <= 255,
    "siemens": lambda code: code in (2, 3),
    "zero": lambda code: code == 0,
}
_GOOD_TEXT = re.compile(r"good|ok\b|true\b|.*\bStatusGood", re.IGNORECASE)


def is_good(code: object, dialect: Dialect) -> bool:
    """Whether `code` means good quality. Booleans and text are independent of `dialect`."""
    if code is None or isinstance(code, bool):
        return code is not False
    if isinstance(code, str):
        text = code[:200].strip()
        try:
            code = int(text, 0)
        except ValueError:
            return bool(_GOOD_TEXT.match(text))
    if isinstance(code, float) and code.is_integer():
        code = int(code)
    return isinstance(code, int) and _IS_GOOD_BY_DIALECT[dialect](code)
