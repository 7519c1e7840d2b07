"""`plantwatch-trainer evaluate`: each module of `trainer.evaluate` that has a `command`."""

import importlib
import pkgutil

import click

from trainer import evaluate


class _ProtocolGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = [
            module.name.replace("_", "-") for module in pkgutil.iter_modules(evaluate.__path__)
        ]
        return [name for name in names if self.get_command(ctx, name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        if name not in {module.name for module in pkgutil.iter_modules(evaluate.__path__)}:
            return None
        return getattr(importlib.import_module(f"{evaluate.__name__}.{name}"), "command", None)


@click.group("evaluate", cls=_ProtocolGroup)
def command() -> None:
    """Score models with the agent's detection code."""
