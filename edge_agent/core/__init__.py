"""Signals, findings, alarms and the interfaces between layers. It imports no other package."""
