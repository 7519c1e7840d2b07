"""The fault orders of a rolling bearing, from its geometry."""

import math

from edge_agent.core.signals import Orders


def compute_fault_orders(
    ball_count: int, diameter_ratio: float, contact_angle_deg: float = 0.0
) -> Orders:
    """For a rotating inner ring. `diameter_ratio` is the ball diameter over the pitch diameter."""
    ratio = diameter_ratio * math.cos(math.radians(contact_angle_deg))
    return Orders(
        bpfo=ball_count * (1 - ratio) / 2,
        bpfi=ball_count * (1 + ratio) / 2,
        bsf=(1 - ratio**2) / (2 * diameter_ratio),
        ftf=(1 - ratio) / 2,
    )
