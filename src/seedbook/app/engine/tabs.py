"""Keeps a site of documents from offering pages that have nothing to list."""

from mkdocs.config.defaults import MkDocsConfig

from seedbook.app.engine.wiring import FRONT_PAGES, holds_only
from seedbook.site.book.book import Book


def leave_out_empty_tabs(config: MkDocsConfig, book: Book) -> None:
    """Takes the lists of seeds, symbols and packages out of the navigation, each if it is empty. Its page stays."""
    if not (config.nav and book.project.review_folders):
        return
    listed = {"Seeds": book.seeds, "Symbols": book.names.declared, "Packages": book.names.packages}
    empty = {FRONT_PAGES[name] for name, items in listed.items() if not items}
    config.nav = _without(config.nav, empty)


def _without(entry: object, pages: set[str]) -> object:
    """An entry of the navigation without these pages, and without the sections that held only them."""
    if isinstance(entry, dict):
        return {title: _without(value, pages) for title, value in entry.items()}
    if isinstance(entry, list):
        return [_without(item, pages) for item in entry if not holds_only(item, pages)]
    return entry
