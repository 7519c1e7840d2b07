"""The control loop asset type."""
