"""Fault detectors for machines."""
