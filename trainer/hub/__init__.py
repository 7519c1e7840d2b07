"""The hub: collects notes and recordings from agents, retrains, and distributes signed models."""
