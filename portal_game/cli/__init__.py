"""The command line. Each command is the `command` of the module that bears its name, imported only when it runs."""

from __future__ import annotations

import importlib
import pkgutil
import sys
from typing import Any

import click

from portal_game.errors import GameError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args or ["play"])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GameError as error:
            click.echo(str(error), err=True)
            sys.exit(error.exit_status)


@click.group(cls=_Commands, name="portal-game", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="portal-game")
def main() -> None:
    """A real-time portal game. With no command, it plays."""
