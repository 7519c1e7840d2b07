"""Fault detectors for control loops."""
