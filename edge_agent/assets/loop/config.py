"""The configuration of a control loop."""

from typing import ClassVar, Self

from pydantic import model_validator

from edge_agent.assets.config import AssetConfig, Tag
from edge_agent.settings.base import Seconds


class LoopConfig(AssetConfig):
    kind: ClassVar[str] = "loop"

    period: Seconds
    op: Tag
    pv: Tag
    sp: Tag | None = None
    position: Tag | None = None
    mode: Tag | None = None
    # The values of the mode tag that mean closed-loop control, if not the default names.
    auto_modes: list[str] | None = None

    @model_validator(mode="after")
    def _check_distinct_tags(self) -> Self:
        if len(set(self.tags.values())) < len(self.tags):
            raise ValueError("two of op, pv, sp, position, mode and running name the same tag")
        return self

    @property
    def tags(self) -> dict[str, str]:
        """The tag of each role that has one."""
        roles = ("op", "pv", "sp", "mode", "running", "position")
        return {role: tag for role in roles if (tag := getattr(self, role))}

    @property
    def sample_period_s(self) -> float:
        return self.period

    @property
    def sampled_roles(self) -> tuple[str, ...]:
        return ("op", "pv")
