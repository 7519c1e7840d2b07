"""The demo's simulated plant."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

import numpy as np
import orjson

from edge_agent.assets.loop.simulator.causes import WELL_TUNED, simulate_cause
from edge_agent.assets.loop.simulator.units import simulate_spreading_cycle
from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.assets.machine.simulator.sensors import inject_sensor_fault
from edge_agent.decode.encode import encode_waveform
from edge_agent.transport.mqtt import OutgoingMessage

SEED = 1
LOOP_SAMPLES = 3 * 3600  # then each loop's record repeats
CAPTURE_INTERVAL_S = 20
FAULT_ONSET_S = 300
DAMAGE_GROWTH_S = 1200  # the time in which bearing damage grows by 1
MAX_DAMAGE = 3.5


@dataclass(frozen=True, slots=True)
class SimulatedAsset:
    id: str
    description: str
    area: str
    condition: str = "normal"
    sensor_fault: str = ""


# The first loop's cycle spreads to the others.
COUPLED_LOOPS = [
    SimulatedAsset("FIC101", "Reactor feed flow", "Reaction", "stiction"),
    SimulatedAsset("TIC102", "Reactor temperature", "Reaction"),
    SimulatedAsset("PIC103", "Reactor pressure", "Reaction"),
    SimulatedAsset("LIC204", "Separator level", "Reaction"),
]
INDEPENDENT_LOOPS = [
    SimulatedAsset("PIC310", "Steam header pressure", "Utilities", "tuning"),
    SimulatedAsset("TIC415", "Dryer outlet temperature", "Drying", WELL_TUNED),
]
LOOPS = [*COUPLED_LOOPS, *INDEPENDENT_LOOPS]
MACHINES = [
    SimulatedAsset("P7", "Feed pump", "Reaction", "outer"),
    SimulatedAsset("P8", "Cooling water pump", "Utilities"),
    SimulatedAsset("F2", "Dryer fan", "Drying", sensor_fault="dropouts"),
]


class SimulatedPlant:
    def __init__(self) -> None:
        rng = self._rng = np.random.default_rng(SEED)
        self._records = simulate_spreading_cycle(
            rng, COUPLED_LOOPS[0].condition, len(COUPLED_LOOPS), LOOP_SAMPLES
        )
        for loop in INDEPENDENT_LOOPS:
            self._records += simulate_cause(rng, loop.condition, 1, LOOP_SAMPLES)
        self._machines = [
            draw_machine(rng, rate_hz=12000, rpm=1480, confounders=[]) for _ in MACHINES
        ]

    def build_settings(self) -> dict[str, Any]:
        """The sources and assets of an agent that monitors this plant."""
        loops = [
            _describe_asset(loop)
            | {"period": "1s"}
            | {role: f"plant/loops/{loop.id}/{role}" for role in ("op", "pv", "sp")}
            for loop in LOOPS
        ]
        machines = [
            _describe_asset(asset)
            | {"waveform": f"plant/vib/{asset.id}", "orders": asdict(machine.orders)}
            for asset, machine in zip(MACHINES, self._machines, strict=True)
        ]
        sources = [
            {"topic": "plant/loops/#", "format": "json"},
            {"topic": "plant/vib/#", "format": "waveform"},
        ]
        history = {"every": "1min", "keep": "4h"}
        return {"sources": sources, "loops": loops, "machines": machines, "history": history}

    def iter_messages(self, start_s: float) -> Iterator[tuple[float, list[OutgoingMessage]]]:
        """Yield the timestamp and messages of every second, indefinitely."""
        for second in count():
            time_s = start_s + second
            messages = list(self._iter_loop_messages(second % LOOP_SAMPLES, time_s))
            if second % CAPTURE_INTERVAL_S == 0:
                messages += self._iter_capture_messages(time_s, second - FAULT_ONSET_S)
            yield time_s, messages

    def _iter_loop_messages(self, index: int, time_s: float) -> Iterator[OutgoingMessage]:
        for loop, record in zip(LOOPS, self._records, strict=True):
            values = {role: float(getattr(record, role)[index]) for role in ("op", "pv", "sp")}
            yield OutgoingMessage(
                f"plant/loops/{loop.id}", orjson.dumps({"ts": time_s, **values}), qos=0
            )

    def _iter_capture_messages(
        self, time_s: float, fault_age_s: float
    ) -> Iterator[OutgoingMessage]:
        is_faulty = fault_age_s >= 0
        damage = min(1 + fault_age_s / DAMAGE_GROWTH_S, MAX_DAMAGE)
        for asset, machine in zip(MACHINES, self._machines, strict=True):
            condition = asset.condition if is_faulty else "normal"
            capture = simulate_machine(self._rng, condition, machine, damage=damage, time_s=time_s)
            if is_faulty and asset.sensor_fault:
                capture = inject_sensor_fault(self._rng, capture, asset.sensor_fault)
            yield OutgoingMessage(f"plant/vib/{asset.id}", encode_waveform(capture))


def _describe_asset(asset: SimulatedAsset) -> dict[str, Any]:
    return {"id": asset.id, "description": f"{asset.description} (simulated)", "area": asset.area}
