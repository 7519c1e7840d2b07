"""Plays recordings as the messages that a gateway would have sent."""
