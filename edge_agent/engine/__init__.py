"""Routing, scheduling, votes, alarm states and snapshots. No I/O; time is an argument."""
