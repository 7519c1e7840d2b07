"""Draws the topology of simulated process units: couplings, recycles, cascades and faults."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.signals import Flags, Floats

CAUSES = ("stiction", "tuning", "sensor")
FORWARD_GAIN = (0.4, 1.1)
RECYCLE_GAIN = (0.03, 0.15)
RECYCLE_PROBABILITY = 0.25  # for each loop, the source included
UNCOUPLED_PROBABILITY = 0.15
CASCADE_PROBABILITY = 0.15


@dataclass(frozen=True, slots=True, eq=False)
class UnitLayout:
    """Arrays have one column for each loop of every unit. An index of -1 means none."""

    unit_indices: list[NDArray[np.intp]]  # the source is first
    causes: NDArray[np.str_]  # empty except at a source
    upstream: NDArray[np.intp]  # [2, loops]: the forward coupling, and the recycle
    coupling_gains: Floats  # [2, loops]
    masters: NDArray[np.intp]
    slaves: NDArray[np.intp]
    is_second_sticky: Flags

    @classmethod
    def draw(
        cls,
        rng: np.random.Generator,
        causes: Sequence[str],
        loop_counts: tuple[int, int] = (5, 30),
        *,
        has_second_sticky_valve: bool = False,
    ) -> "UnitLayout":
        """One unit for each of `causes`, with a loop count in the inclusive range `loop_counts`."""
        layout = cls._create_uncoupled(rng.integers(*loop_counts, len(causes), endpoint=True))
        for cause, indices in zip(causes, layout.unit_indices, strict=True):
            layout.causes[indices[0]] = cause
            layout._connect_loops(rng, indices)
            if has_second_sticky_valve:
                with_valve = indices[1:][layout.slaves[indices[1:]] < 0]
                layout.is_second_sticky[rng.choice(with_valve)] = True
        return layout

    @classmethod
    def create_star(cls, cause: str, loop_count: int) -> "UnitLayout":
        """One unit whose first loop is the source, and disturbs every other loop directly."""
        layout = cls._create_uncoupled(np.array([loop_count]))
        layout.causes[0] = cause
        layout.coupling_gains[0, 1:] = FORWARD_GAIN[1]
        return layout

    @classmethod
    def _create_uncoupled(cls, sizes: NDArray[np.int64]) -> "UnitLayout":
        count = int(sizes.sum())
        return cls(
            np.split(np.arange(count), sizes.cumsum()[:-1]),
            np.full(count, "", "U8"),
            np.zeros((2, count), np.intp),
            np.zeros((2, count), np.float32),
            np.full(count, -1),
            np.full(count, -1),
            np.zeros(count, bool),
        )

    def _connect_loops(self, rng: np.random.Generator, indices: NDArray[np.intp]) -> None:
        first, last = int(indices[0]), int(indices[-1])
        for index in range(first, last + 1):
            if index < last and rng.random() < RECYCLE_PROBABILITY:
                self.upstream[1, index] = rng.integers(index + 1, last + 1)
                self.coupling_gains[1, index] = rng.choice([-1, 1]) * rng.uniform(*RECYCLE_GAIN)
            if index == first:
                continue
            is_free = self.masters[index - 1] < 0 and self.slaves[index - 1] < 0
            if is_free and rng.random() < CASCADE_PROBABILITY * (2 if index == first + 1 else 1):
                master, slave = index, index - 1
                if self.causes[slave] != "stiction" and rng.random() < 0.5:
                    master, slave = slave, master
                self.masters[slave], self.slaves[master] = master, slave
            elif rng.random() > UNCOUPLED_PROBABILITY:
                self.upstream[0, index] = first + int((index - first) * rng.random() ** 2)
                self.coupling_gains[0, index] = rng.choice([-1, 1]) * rng.uniform(*FORWARD_GAIN)
