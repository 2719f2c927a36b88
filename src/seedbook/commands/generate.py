"""`seedbook generate`: the book alone."""

from pathlib import Path

import click

from seedbook.build.library import Library
from seedbook.build.pipeline import generate_book
from seedbook.commands.terminal import config_option, locked_option, print_warnings, strict_option
from seedbook.core.problems import describe
from seedbook.engine.options import project_of, read_config
from seedbook.engine.reviews import rendered_pages


@click.command()
@strict_option
@locked_option
@config_option
def generate(strict: bool, locked: bool, config_file: Path) -> None:
    """Write docs/book/ and the lock, for another engine to build."""
    config = read_config(config_file, with_markdown=True)
    project = project_of(config, config.site_url)
    generated = generate_book(project, Library(), rendered_pages(project, config), strict=strict, locked=locked)
    print_warnings(generated.warnings, generated.notices)
    click.echo(describe(project.book_dir, generated.summary))
