"""The base class and field types of configuration sections."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from edge_agent.core.durations import parse_duration

_ZERO_WIDTH_CHARACTERS = frozenset("\u200b\u2060\ufeff")


class Section(BaseModel):
    """A mapping in a configuration file. Unknown keys are errors."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


def _resolve_local_path(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("config_directory", Path()) / path.expanduser()


def _validate_topic_level(name: str) -> str:
    if not re.fullmatch(r"[^/+#\x00-\x1f\x7f-\x9f]{1,128}", name) or name.strip(". ") == "":
        raise ValueError("use 1 to 128 characters without / + or #, as it becomes part of a topic")
    # Brokers disconnect a client that sends a noncharacter, and UTF-8 cannot encode a surrogate.
    for code in map(ord, name):
        if 0xD800 <= code <= 0xDFFF or 0xFDD0 <= code <= 0xFDEF or code & 0xFFFE == 0xFFFE:
            raise ValueError(f"remove U+{code:04X}, which an MQTT topic cannot contain")
    if name != name.strip() or {name[0], name[-1]} & _ZERO_WIDTH_CHARACTERS:
        raise ValueError(f"remove the leading or trailing space from {name!a}")
    return name


Seconds = Annotated[float, BeforeValidator(parse_duration)]
LocalPath = Annotated[Path, AfterValidator(_resolve_local_path)]
Name = Annotated[str, AfterValidator(_validate_topic_level)]
