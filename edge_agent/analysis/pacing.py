"""Lets the caller of a long analysis throttle or cancel it."""

from collections.abc import Callable
from contextvars import ContextVar

# The analysis calls it between steps of about a millisecond. It may sleep, or raise to cancel.
step_hook: ContextVar[Callable[[], None] | None] = ContextVar("step_hook", default=None)


def run_step_hook() -> None:
    if hook := step_hook.get():
        hook()
