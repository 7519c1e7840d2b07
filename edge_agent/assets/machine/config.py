"""The configuration of a machine and its measurement points."""

from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, PrivateAttr, model_validator

from edge_agent.assets.config import AssetConfig, Tag
from edge_agent.assets.machine.catalogue import BearingEntry, Catalogue, find_bearing
from edge_agent.assets.machine.geometry import compute_fault_orders
from edge_agent.assets.machine.zones import (
    DEFAULT_FOUNDATION,
    DEFAULT_GROUP,
    DEFAULT_TEMPERATURE_LIMIT_C,
    ZONE_LIMITS,
    ZoneLimits,
)
from edge_agent.core.signals import Orders
from edge_agent.settings.base import Name, Section

SCALAR_ROLES = ("velocity", "acceleration", "temperature")


class OrdersConfig(Section):
    bpfo: PositiveFloat
    bpfi: PositiveFloat
    bsf: PositiveFloat
    ftf: PositiveFloat


class Geometry(Section):
    """Both diameters are in the same unit."""

    balls: PositiveInt
    ball_diameter: PositiveFloat
    pitch_diameter: PositiveFloat
    contact_angle_deg: float = Field(0, ge=0, le=90)

    @model_validator(mode="after")
    def _check_diameters(self) -> Self:
        if self.ball_diameter >= self.pitch_diameter:
            raise ValueError("ball_diameter must be smaller than pitch_diameter")
        return self

    def compute_orders(self) -> Orders:
        ratio = self.ball_diameter / self.pitch_diameter
        return compute_fault_orders(self.balls, ratio, self.contact_angle_deg)


class BearingConfig(Section):
    orders: OrdersConfig | None = None
    geometry: Geometry | None = None
    bearing: str | None = None  # a catalogue number
    channel: int | None = Field(default=None, ge=0)
    unit: Literal["g", "m/s2", "mm/s2", "mm/s", "in/s"] | None = None

    @model_validator(mode="after")
    def _check_single_description(self) -> Self:
        if self.orders and self.geometry:
            raise ValueError("give orders or geometry, not both")
        if self.bearing is not None and (self.orders or self.geometry):
            raise ValueError("give bearing, or orders or geometry, not both")
        return self

    @property
    def fault_orders(self) -> Orders | None:
        """Those of `orders` or `geometry`. `MachineConfig.get_bearing` also resolves `bearing`."""
        if self.geometry:
            return self.geometry.compute_orders()
        return Orders(**self.orders.model_dump()) if self.orders else None


class PointConfig(BearingConfig):
    """One measuring point of a machine."""

    id: Name
    waveform: Tag


class MachineConfig(AssetConfig, BearingConfig):
    kind: ClassVar[str] = "machine"

    waveform: Tag | None = None
    points: list[PointConfig] = Field(default_factory=list)
    rpm: PositiveFloat | None = None
    speed: Tag | None = None
    velocity: Tag | None = None
    acceleration: Tag | None = None
    temperature: Tag | None = None
    velocity_unit: Literal["mm/s", "in/s", "m/s"] = "mm/s"
    acceleration_unit: Literal["g", "mg", "m/s2"] = "g"
    temperature_unit: Literal["C", "F", "K"] = "C"
    temperature_limit_c: float = Field(DEFAULT_TEMPERATURE_LIMIT_C, gt=0, lt=600)
    iso_group: int = Field(DEFAULT_GROUP, ge=1, le=2)
    foundation: Literal["rigid", "flexible"] = DEFAULT_FOUNDATION
    _bearings: dict[str, BearingEntry] = PrivateAttr(default_factory=dict)  # by designation

    @model_validator(mode="after")
    def _check_waveform(self) -> Self:
        if self.waveform and self.points:
            raise ValueError("give either waveform, or points with a waveform each")
        if not (self.waveform or self.points or any(getattr(self, role) for role in SCALAR_ROLES)):
            raise ValueError(
                "give either waveform, or points, or velocity, acceleration or temperature"
            )
        if len({point.id for point in self.points}) < len(self.points):
            raise ValueError("two points have the same id")
        if roles := [point.id for point in self.points if point.id in self.scalar_tags]:
            raise ValueError(f"a point cannot have the id {roles[0]}, which is also a tag's key")
        return self

    def resolve_bearings(self, site_catalogue: Catalogue) -> None:
        """Look up every `bearing`. Raise ValueError for one that no catalogue lists."""
        for item in (self, *self.points):
            try:
                if item.bearing is not None:
                    self._bearings[item.bearing] = find_bearing(item.bearing, site_catalogue)
            except ValueError as error:
                raise ValueError(f"machine {self.id}: {error}") from None

    def get_bearing(self, point: PointConfig) -> BearingEntry | None:
        """The bearing of one of `measuring_points`, after `resolve_bearings`."""
        if point.bearing is not None:
            return self._bearings[point.bearing]
        return BearingEntry(orders) if (orders := point.fault_orders) else None

    @property
    def zone_limits(self) -> ZoneLimits:
        return ZONE_LIMITS[self.iso_group, self.foundation]

    @property
    def scalar_tags(self) -> dict[str, str]:
        """The tag of each configured scalar measurement, by quantity."""
        return {role: tag for role in SCALAR_ROLES if (tag := getattr(self, role))}

    @property
    def measuring_points(self) -> list[PointConfig]:
        """Every point, with the machine's settings where it has none of its own."""
        points = (
            [PointConfig(id="waveform", waveform=self.waveform)] if self.waveform else self.points
        )
        return [self._fill_defaults(point) for point in points]

    def _fill_defaults(self, point: PointConfig) -> PointConfig:
        keys = ["channel", "unit"]
        if not (point.fault_orders or point.bearing):
            keys += ["orders", "geometry", "bearing"]
        return point.model_copy(
            update={key: getattr(self, key) for key in keys if getattr(point, key) is None}
        )

    @property
    def tags(self) -> dict[str, str]:
        """The tag of each measuring point, and of speed and running where given."""
        scalars = {
            role: tag
            for role in ("speed", "running", *SCALAR_ROLES)
            if (tag := getattr(self, role))
        }
        return {point.id: point.waveform for point in self.measuring_points} | scalars

    @property
    def waveform_roles(self) -> tuple[str, ...]:
        return tuple(point.id for point in self.measuring_points)
