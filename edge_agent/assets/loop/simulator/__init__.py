"""Simulated control loops, for training, tests and the demo."""
