"""`seedbook generate`: the book alone."""

from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, locked_option, print_warnings, strict_option
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import project_of, read_config
from seedbook.app.engine.private_files import refuse_private_files
from seedbook.app.engine.reviews import rendered_pages
from seedbook.base.core.problems import describe
from seedbook.site.book.book import with_reviews
from seedbook.site.build.pipeline import make_book, write_book
from seedbook.site.build.seeds import SeedCache
from seedbook.site.render.plan import plan_book, plan_embeds
from seedbook.tasks.repos.reader import RepositoryReader


@click.command()
@strict_option
@locked_option
@config_option
def generate(strict: bool, locked: bool, config_file: Path) -> None:
    """Write docs/book/ and the lock, for another engine to build."""
    config = read_config(config_file, with_markdown=True)
    project = project_of(config, config.site_url)
    refuse_private_files(project, config)
    pages = rendered_pages(project, config)
    repositories = RepositoryReader(site_renderer(config_file))
    made = make_book(project, SeedCache(), repositories.read, strict=strict, locked=locked)
    book = with_reviews(made.book, pages)
    book.reviews.problems.stop_on_errors(strict=strict)
    made.report(book.reviews.problems)
    write_book(book, plan_book(book) | plan_embeds(book))
    if project.review_folders:
        cause = "only the plugin publishes the folders under `reviews`; build with `seedbook build` to have them"
        made.notices.append(describe(config_file, cause))
    print_warnings(made.warnings, made.notices)
    click.echo(describe(project.book_dir, made.summary))
