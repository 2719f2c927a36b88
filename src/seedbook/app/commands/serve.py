"""`seedbook serve`: a live preview."""

import re
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option
from seedbook.app.engine.runs import serve_site


@click.command()
@click.option("-a", "--dev-addr", "address", metavar="HOST:PORT", help="Where to listen.  [default: 127.0.0.1:8000]")
@config_option
def serve(address: str | None, config_file: Path) -> None:
    """Preview the site with live reload, leaving the lock alone."""
    if address and not re.fullmatch(r".+:\d+", address):
        raise click.BadParameter("expected HOST:PORT, such as 127.0.0.1:8001", param_hint="--dev-addr")
    serve_site(config_file, address)
