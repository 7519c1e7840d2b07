"""The registered asset types. Each is imported on first use, which keeps start-up short."""

from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name
from typing import Any

from edge_agent.assets.asset_type import AssetType
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import FaultSpec

ASSET_TYPE_PATHS = {
    "loop": "edge_agent.assets.loop.asset_type:LoopType",
    "machine": "edge_agent.assets.machine.asset_type:MachineType",
}


@cache
def get_asset_type(type_id: str) -> AssetType[Any]:
    return resolve_name(ASSET_TYPE_PATHS[type_id])()


def iter_asset_types() -> Iterator[AssetType[Any]]:
    return map(get_asset_type, ASSET_TYPE_PATHS)


def find_type_for_record(record: object) -> AssetType[Any]:
    for asset_type in iter_asset_types():
        if isinstance(record, asset_type.record_type):
            return asset_type
    raise PlantwatchError(f"no detector supports a record of type {type(record).__name__}")


def find_type_for_model(model_kind: str) -> AssetType[Any]:
    for asset_type in iter_asset_types():
        if asset_type.model_kind == model_kind:
            return asset_type
    raise PlantwatchError(f"no asset type uses models of kind {model_kind!r}: upgrade Plantwatch")


def find_fault_spec(fault: str) -> FaultSpec:
    """The first spec with this id, or a generic one for a stored event of an unknown fault."""
    for asset_type in iter_asset_types():
        if spec := asset_type.faults.get(fault):
            return spec
    name = fault.replace("_", " ").capitalize()
    return FaultSpec(fault, title=name, subject=name, action="")
