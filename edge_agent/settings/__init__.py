"""Validated YAML sections, shared by the configuration of the agent and the hub."""
