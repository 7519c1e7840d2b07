"""Trains the starter models on simulated data only."""
