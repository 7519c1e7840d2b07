"""Simulated vibration, for training, tests and the demo."""
