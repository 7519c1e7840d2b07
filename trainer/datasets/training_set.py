"""Training data: labelled recordings, and the windows extracted from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Floats, LoopRecord, Orders

if TYPE_CHECKING:  # evaluation also imports this module, and must not require PyTorch
    from trainer.dclsg import Network, Settings, Views
    from trainer.dclsg.training import Integers


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """One recording. `group` names the physical loop or bearing, which validation never splits."""

    name: str
    recording: LoopRecord | Capture
    label: str | None
    group: str
    orders: Orders | None = None

    @property
    def kind(self) -> str:
        return "vibration" if isinstance(self.recording, Capture) else "loop"


@dataclass(frozen=True, slots=True, eq=False)
class TrainingSet:
    """The arguments of `fit`, and the metadata that the agent needs to use the network."""

    inputs: Floats
    labels: Integers
    classes: list[str]
    settings: Settings  # defaults for this data; the user's configuration overrides them
    views: Views
    preprocessing: dict[str, Any]
    thresholds: dict[str, Any] = field(default_factory=dict)
    weights: Floats | None = None
    start: Network | None = None
    simulated_windows: int = 0


def list_classes(examples: Iterable[Example]) -> list[str]:
    """Return the distinct labels of `examples`, `normal` first."""
    labels = {example.label for example in examples if example.label is not None}
    return sorted(labels, key=lambda label: (label != NORMAL, label))
