"""Diagnoses whole records with the daemon's windows, detectors and votes."""
