"""The agent's side of the hub protocol: uploads notes and recordings, installs models."""
