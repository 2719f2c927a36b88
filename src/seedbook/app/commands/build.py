"""`seedbook build`: the book, then the site."""

import time
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, locked_option, print_warnings, strict_option
from seedbook.app.engine.runs import build_site
from seedbook.base.core.problems import describe


@click.command()
@strict_option
@locked_option
@click.option("--offline", is_flag=True, help="Make a site that works from disk, with no server.")
@config_option
def build(strict: bool, locked: bool, offline: bool, config_file: Path) -> None:
    """Generate the book, then build the site."""
    start = time.monotonic()
    generated, site_dir = build_site(config_file, strict=strict, locked=locked, offline=offline)
    print_warnings((), generated.notices)
    click.echo(describe(site_dir, f"{generated.summary}, in {time.monotonic() - start:.1f} s"))
