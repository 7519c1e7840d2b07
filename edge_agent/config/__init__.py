"""The agent's YAML configuration."""
