"""Captures broker traffic to propose a configuration or to check one."""
