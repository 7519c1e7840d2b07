"""The command group of the agent and the trainer."""

import importlib
import pkgutil
from typing import Any

import click

from edge_agent.core.errors import PlantwatchError


class LazyGroup(click.Group):
    """Each module of `package` is a subcommand, imported on first use to shorten start-up."""

    def __init__(self, *args: Any, package: str, missing_hint: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._package = package
        self._missing_hint = missing_hint

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{self._package}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PlantwatchError as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            raise click.ClickException(f"{error}. {self._missing_hint}") from error
