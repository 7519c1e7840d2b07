"""The rotating machine asset type."""
