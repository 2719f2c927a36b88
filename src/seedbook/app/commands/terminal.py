"""What the commands share: options, JSON output and warnings."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import click

from seedbook.base.core.problems import printable
from seedbook.base.core.project import config_in

Command = TypeVar("Command", bound=Callable[..., None])

config_option = click.option(
    "-f",
    "--config-file",
    type=click.Path(path_type=Path),
    default=lambda: config_in(Path()),
    metavar="FILE",
    help="The site's mkdocs.yml, if it is not in this folder.",
)
strict_option = click.option("--strict", is_flag=True, help="Treat warnings as errors.")
locked_option = click.option("--locked", is_flag=True, help="Fail if seedbook.lock would change.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON array and nothing else.")


def rev_option(purpose: str) -> Callable[[Command], Command]:
    """`--rev`, with what the command does with it."""
    return click.option(
        "--rev", default="HEAD", show_default=True, metavar="REV", help=f"The commit, branch or tag to {purpose}."
    )


def print_json(items: Iterable[Mapping[str, object]]) -> None:
    """Prints the one array that `--json` promises."""
    click.echo(json.dumps(list(items), indent=2))


def print_lines(lines: Iterable[str]) -> None:
    """Prints a report, in which users' text can neither break a line nor drive the terminal."""
    for line in lines:
        click.echo(printable(line))


def print_warnings(warnings: Iterable[str], notices: Iterable[str] = ()) -> None:
    """Prints both kinds of remark on standard error."""
    for notice in notices:
        click.echo(f"note: {notice}", err=True)
    for warning in warnings:
        click.echo(f"warning: {warning}", err=True)
