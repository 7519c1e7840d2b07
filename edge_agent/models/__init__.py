"""Model bundles and their inference."""
