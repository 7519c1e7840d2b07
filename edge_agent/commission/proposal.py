"""A proposed configuration, and its YAML text."""

from dataclasses import dataclass, field
from typing import Any

import yaml


@dataclass(slots=True)
class Proposal:
    sources: list[dict[str, Any]] = field(default_factory=list)
    loops: list[dict[str, Any]] = field(default_factory=list)
    machines: list[dict[str, Any]] = field(default_factory=list)
    assumed_period_ids: set[str] = field(default_factory=set)
    used_tags: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    def to_yaml(self, **connections: Any) -> str:
        """Render one line per entry, so that the result is easy to search and to edit.

        `connections` are the top-level keys that come first, such as `broker`.
        """
        sections = {"sources": self.sources, "loops": self.loops, "machines": self.machines}
        lines = []
        for key, section in (connections | sections).items():
            if not isinstance(section, list):
                lines.append(f"{key}: {_format_inline(section)}")
                continue
            lines += [f"{key}:"] if section else []
            for entry in section:
                comment = "  # period assumed" if entry.get("id") in self.assumed_period_ids else ""
                lines.append(f"  - {_format_inline(entry)}{comment}")
        return "\n".join(lines) + "\n"


def _format_inline(value: Any) -> str:
    flow_list = yaml.dump(
        [value],
        Dumper=yaml.CSafeDumper,
        default_flow_style=True,
        sort_keys=False,
        width=2**30,
        allow_unicode=True,
    )
    return flow_list.strip()[1:-1]
