"""Levels over time: their history, baseline and forecast, and scalar measurement points."""
