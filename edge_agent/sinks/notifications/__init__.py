"""Tells people and other systems about alarms, by webhook, e-mail or chat."""
