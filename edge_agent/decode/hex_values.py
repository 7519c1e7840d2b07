"""Parses hexadecimal text where it is configured, and rejects it elsewhere."""

import math
import re

from edge_agent.decode.config import HexConfig
from edge_agent.decode.fields import HEX_WORD

MAX_REMEMBERED_TAGS = 200_000
HEX_DIGITS = re.compile(r"(?:0x)?([0-9a-f]{1,16})", re.IGNORECASE)


class HexParser:
    def __init__(self, config: HexConfig) -> None:
        self._config = config
        self.unconfigured_tags: set[str] = set()  # the tags that have held hexadecimal letters

    def parse(self, tag: str, key: str, text: str) -> float | str:
        """Return the number in `text` if `key` is hexadecimal, NaN if it may be, or else `text`."""
        if key in self._config.keys:
            if not (match := HEX_DIGITS.fullmatch(text)):
                return math.nan
            number, bit_count = int(match[1], 16), 4 * len(match[1])
            is_negative = self._config.signed and number >> (bit_count - 1)
            return float(number - (1 << bit_count) if is_negative else number)
        if HEX_WORD.fullmatch(text):
            if len(self.unconfigured_tags) < MAX_REMEMBERED_TAGS:
                self.unconfigured_tags.add(tag)
            return math.nan
        # "0700" after "06FF" is hexadecimal too.
        return math.nan if tag in self.unconfigured_tags and text.isdecimal() else text
