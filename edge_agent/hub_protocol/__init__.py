"""The messages and archives that an agent and its hub exchange."""
