"""The configuration that all asset types share."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from edge_agent.settings.base import LocalPath, Name, Section

MAX_ASSETS = 50_000
Priority = Literal["advisory", "low", "medium", "high"]
Tag = Annotated[str, Field(min_length=1)]


class AssetConfig(Section):
    kind: ClassVar[str]  # an `AssetType.id`

    id: Name
    description: str = ""
    area: str = ""
    priority: Priority = "advisory"
    alarms: dict[str, bool] = Field(default_factory=dict)  # by fault; overrides the site's
    running: Tag | None = None
    model: LocalPath | None = None

    @property
    @abstractmethod
    def tags(self) -> dict[str, str]:
        """The tag of each configured role."""

    @property
    def sample_period_s(self) -> float:
        """The configured interval between samples, or 0 if the asset has none."""
        return 0.0

    @property
    def sampled_roles(self) -> tuple[str, ...]:
        """The roles that report every `sample_period_s`, with the process value last."""
        return ()

    @property
    def waveform_roles(self) -> tuple[str, ...]:
        return ()
