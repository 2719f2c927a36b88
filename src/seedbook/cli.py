"""The `seedbook` command."""

import io
import sys
from importlib import import_module

import click

from seedbook.base.core.problems import SeedbookError, describe_os_error

COMMANDS = ("init", "serve", "build", "generate", "split", "add", "sync", "check", "locate", "drift")


class Commands(click.Group):
    """Loads a command only when it is called, and turns bad input into plain lines and exit status 1."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"seedbook.app.commands.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Runs a command. Bad input becomes a line on standard error and exit status 1, with no traceback."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for a locale that lacks a name's characters
        try:
            return super().invoke(ctx)
        except SeedbookError as error:
            lines = error.args
        except BrokenPipeError:
            raise
        except OSError as error:
            lines = (describe_os_error(error),)
        for line in lines:
            click.echo(f"error: {line}", err=True)
        raise click.exceptions.Exit(1)


@click.group(cls=Commands, name="seedbook", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="seedbook", prog_name="seedbook")
def main() -> None:
    """Turn dumps of Go code into an annotated, searchable site with links that last."""
