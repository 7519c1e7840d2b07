"""Formats names received from the network for terminal output."""

from collections.abc import Collection

_MAX_NAMES_SHOWN = 3
_MAX_PAYLOAD_BYTES_SHOWN = 240


def format_names(names: Collection[str]) -> str:
    """Join the first few of the sorted `names`, followed by a count of the rest."""
    suffix = f" and {len(names) - _MAX_NAMES_SHOWN:,} more" if len(names) > _MAX_NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:_MAX_NAMES_SHOWN]) + suffix


def format_payload(payload: bytes) -> str:
    """Return the start of `payload` as one line of text."""
    text = payload[:_MAX_PAYLOAD_BYTES_SHOWN].decode(errors="backslashreplace")
    return " ".join(text.split()) + ("..." if len(payload) > _MAX_PAYLOAD_BYTES_SHOWN else "")


def escape_control_characters(line: str) -> str:
    """Escape the control characters in `line`, so that a tag cannot inject terminal codes."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)
