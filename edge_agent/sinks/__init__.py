"""Adapters that deliver alarm changes."""
