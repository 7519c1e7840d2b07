"""Scores bundles with the agent's detection code."""
