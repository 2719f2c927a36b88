"""`seedbook serve`: a live preview, of a site or of some files."""

import re
from pathlib import Path

import click
from click.core import ParameterSource

from seedbook.app.commands.terminal import config_option
from seedbook.app.engine.runs import serve_site
from seedbook.app.engine.scratch_site import scratch_site


@click.command()
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=click.Path(path_type=Path))
@click.option("-a", "--dev-addr", "address", metavar="HOST:PORT", help="Where to listen.  [default: 127.0.0.1:8000]")
@config_option
@click.pass_context
def serve(context: click.Context, paths: tuple[Path, ...], address: str | None, config_file: Path) -> None:
    """Preview the site, or PATHs without a site, with live reload. It writes no file of yours.

    A folder or a Markdown file is read as documents, with the repository that holds it. Any other file is a seed.
    """
    if address and not re.fullmatch(r".+:\d+", address):
        raise click.BadParameter("expected HOST:PORT, such as 127.0.0.1:8001", param_hint="--dev-addr")
    if not paths:
        serve_site(config_file, address)
        return
    if context.get_parameter_source("config_file") is not ParameterSource.DEFAULT:
        raise click.UsageError("a preview of PATH needs no site, so give either PATH or -f")
    with scratch_site(paths) as scratch_config:
        serve_site(scratch_config, address)
