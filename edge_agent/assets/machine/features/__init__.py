"""Converts vibration captures to model inputs."""
