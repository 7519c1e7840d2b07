"""Tracks which gateways are alive, and emits an event when one goes down or comes back."""

from collections.abc import Callable

from edge_agent.assets.inputs import Gateway
from edge_agent.core.sources import GatewayInfo
from edge_agent.core.timeouts import MIN_CYCLIC_TIMEOUT_S, AdaptiveTimeout, create_capture_timeout

MIN_BY_EXCEPTION_TIMEOUT_S = 300.0
TIMEOUT_PERIODS = 5  # of the slowest asset


class GatewayRegistry:
    def __init__(
        self,
        slowest_period_s: float,
        stale_after_s: float | None,
        on_change: Callable[[str, bool], None],
    ) -> None:
        """`on_change` takes a gateway's name and whether it is now alive."""
        self.gateways: dict[GatewayInfo, Gateway] = {}
        self.down: set[str] = set()
        self._slowest_period_s = slowest_period_s
        self._stale_after_s = stale_after_s
        self._on_change = on_change

    def register_gateway(self, info: GatewayInfo) -> Gateway:
        gateway = self.gateways[info] = Gateway(info, self._create_timeout(info))
        return gateway

    def set_alive(self, name: str, is_alive: bool) -> None:
        if is_alive == (name in self.down):
            self.down ^= {name}
            self._on_change(name, is_alive)

    def check_timeouts(self, monotonic_s: float, disconnected_sources: list[str]) -> None:
        for gateway in self.gateways.values():
            if gateway.source in disconnected_sources:
                continue
            is_timed_out = gateway.timeout.has_expired(gateway.last_received_s, monotonic_s)
            if gateway.is_timed_out and not is_timed_out:
                self.set_alive(gateway.name, True)
            gateway.is_timed_out = is_timed_out

    def _create_timeout(self, info: GatewayInfo) -> AdaptiveTimeout:
        if info.carries_waveforms:
            return create_capture_timeout(self._stale_after_s)
        minimum_s = MIN_BY_EXCEPTION_TIMEOUT_S if info.by_exception else MIN_CYCLIC_TIMEOUT_S
        minimum_s = max(minimum_s, TIMEOUT_PERIODS * self._slowest_period_s)
        return AdaptiveTimeout(minimum_s, minimum_s, self._stale_after_s)
