"""Converts recordings to training windows."""
