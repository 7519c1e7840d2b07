"""Errors that are the user's to fix."""


class PlantwatchError(Exception):
    """A message that names the cause and, where there is one, the fix. Shown without traceback."""
