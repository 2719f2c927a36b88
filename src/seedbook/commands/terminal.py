"""What the commands share: options, JSON output and warnings."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from seedbook.core.project import config_in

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


def print_json(items: Iterable[Mapping[str, object]]) -> None:
    click.echo(json.dumps(list(items), indent=2))


def print_warnings(warnings: Iterable[str], notices: Iterable[str] = ()) -> None:
    for notice in notices:
        click.echo(f"note: {notice}", err=True)
    for warning in warnings:
        click.echo(f"warning: {warning}", err=True)
