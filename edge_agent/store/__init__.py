"""The agent's persistent storage."""
