"""Turns the array values of tag-oriented formats into captures."""

import re
from collections.abc import Iterable
from typing import Any

from edge_agent.core.signals import Capture, Quality, Sample
from edge_agent.decode.fields import make_sample, parse_json
from edge_agent.decode.waveform import convert_to_channels, get_arrival_time, make_capture

MIN_WAVEFORM_SAMPLES = 64
_MAX_RATE_TAGS = 10_000
_RATE_TAG = re.compile(
    r"(.*?)(?:sampl(?:e|ing)[_ ]?(?:rate|freq(?:uency)?)(?:_?hz)?|rate_?hz|(?<![a-z])fs)", re.I
)
_SEPARATORS = "._/ :"
_STEM_END = re.compile(r"[._/ :]")


def is_waveform_value(value: Any) -> bool:
    """Whether `value` is a long array. Kepware may send one as text."""
    if type(value) is str:
        return value.startswith("[") and value.count(",") + 1 >= MIN_WAVEFORM_SAMPLES
    return type(value) is list and len(value) >= MIN_WAVEFORM_SAMPLES


def get_rate_stem(name: Any) -> str | None:
    """Return "P7" for the name of a sample rate such as "P7.SampleRate", and None for any other."""
    is_candidate = isinstance(name, str) and name[-1:] in "eEqQyYzZsS"
    match = _RATE_TAG.fullmatch(name) if is_candidate else None
    return match[1].rstrip(_SEPARATORS) if match else None


class ArrayReader:
    """An array's rate is that of the nearest tag such as `P7.SampleRate`, or else the source's."""

    def __init__(self, default_rate_hz: float | None) -> None:
        self._default_rate_hz = default_rate_hz
        self._rates_by_stem: dict[str, Any] = {}

    def record_rates(self, values: Iterable[tuple[Any, Any]]) -> None:
        """Remember the sample rates among the (tag, value) pairs: they are sent only on change."""
        for tag, value in values:
            if (stem := get_rate_stem(tag)) is not None and (
                len(self._rates_by_stem) < _MAX_RATE_TAGS or stem in self._rates_by_stem
            ):
                self._rates_by_stem[stem] = value

    def make_item(
        self, tag: Any, time_s: float, value: Any, quality: Quality, has_good_quality: bool
    ) -> Sample | Capture:
        """Like `make_sample`, but return a capture if `value` is a good waveform."""
        sample = make_sample(tag, time_s, value, quality, has_good_quality)
        if type(value) is float or not has_good_quality or not is_waveform_value(value):
            return sample
        stems = [tag, *(tag[: match.start()] for match in _STEM_END.finditer(tag)), ""]
        stem = max((stem for stem in stems if stem in self._rates_by_stem), key=len, default=None)
        return make_capture(
            tag,
            get_arrival_time(time_s, retained=quality is Quality.UNDATED),
            self._default_rate_hz if stem is None else self._rates_by_stem[stem],
            convert_to_channels(parse_json(value.encode()) if type(value) is str else value, tag),
        )
