"""What the analysis across loops finds: loops that share a cycle, and cascades."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from edge_agent.core.signals import Floats


class GroupMember(NamedTuple):
    key: str  # an asset id, or the unique title of a record
    name: str
    source_probability: float  # relative to the other members
    # The fraction of its error's variance, around the cycle's frequency, that the source explains.
    explained_fraction: float


class GroupTrends(NamedTuple):
    """The first members' recent errors, each of about unit variance, as [members, samples]."""

    start_s: float
    step_s: float
    values: Floats


@dataclass(frozen=True, slots=True)
class OscillationGroup:
    """Loops that share one cycle. `evidence` says why the first member is the likeliest source."""

    id: int  # from 1
    period_s: float
    members: Sequence[GroupMember]  # by descending `source_probability`
    evidence: Sequence[str]
    trends: GroupTrends = field(compare=False)

    @property
    def source(self) -> GroupMember:
        return self.members[0]


@dataclass(frozen=True, slots=True)
class PlantRole:
    """One loop's relations to other loops, which `slaves` and `master` give by name."""

    group: OscillationGroup | None = None
    is_source: bool = False
    # Whether the group's cycle accounts for what looks like a valve fault in this loop.
    is_explained: bool = False
    slaves: Sequence[str] = ()
    master: str = ""

    @property
    def is_disturbed(self) -> bool:
        return self.group is not None and not self.is_source

    def describe(self) -> dict[str, Any]:
        """The keys that `diagnose --json` and the HTTP API add to a loop, where they apply."""
        fields: dict[str, Any] = {
            "cascade_slaves": list(self.slaves),
            "cascade_master": self.master,
        }
        if group := self.group:
            fields |= {
                "oscillation_group": group.id,
                "root_cause": group.source.name,
                "root_cause_evidence": list(group.evidence),
            }
        return {name: value for name, value in fields.items() if value}


NO_ROLE = PlantRole()
