"""Leads old and marked links on: the pages of excerpts that have left the book, and the page that each `?at=` means."""

import json
from collections.abc import Iterator

from markupsafe import Markup

from seedbook.base.core.urls import Urls, excerpt_folder
from seedbook.seeds.forward.fates import Fate
from seedbook.site.book.book import Book
from seedbook.site.render.page import Page
from seedbook.site.render.templating import render_template


def forwarding_pages(book: Book) -> Iterator[Page]:
    """A page for each former occurrence. It says what happened, and a script takes the reader on."""
    urls = Urls(book.project.directory_urls)
    seed_titles = {seed.seed.name: seed.title for seed in book.seeds}
    for key, fate in sorted(book.fates.items()):
        if not fate.entry.former:
            continue
        if fate.successors:
            successor = book.by_key[fate.successors[0]]
            title, description = "This excerpt has changed", f"It is continued by {successor.annotated.title}."
        else:
            title, description = "This excerpt is gone", "It was removed from the book, and nothing took its place."
        body = render_template(
            "forwarding.html",
            book=book,
            title=title,
            fate=fate,
            for_script=fate_as_json(fate),
            places=mark_table_html(book, key, is_main=not fate.entry.at),
            seed_title=seed_titles.get(fate.entry.seed),
            urls=urls,
        )
        yield Page(_folder_of(book, key), title, description, body)


def fate_as_json(fate: Fate) -> str:
    """A fate as assets/js/links/fates.js reads it."""
    known = {"key": fate.entry.key, "length": len(fate.entry.hashes), "originLine": fate.origin_line}
    return json.dumps({**known, "successors": fate.successors, "runs": fate.runs}, separators=(",", ":"))


def mark_table_html(book: Book, key: str, *, is_main: bool) -> Markup:
    """Tells a page's script its own key and, on the main page of an ID, which page each mark means."""
    keys = book.citations.keys.marks_of(key) if is_main else {}
    pages = {mark: "" if each == key else _folder_of(book, each) for mark, each in keys.items()}
    tag = Markup('<div hidden class="sb-places" data-key="{}" data-pages="{}"></div>')
    return tag.format(key, json.dumps(pages or None, sort_keys=True)) if pages or not is_main else Markup()


def _folder_of(book: Book, key: str) -> str:
    """The folder of the page for the occurrence with this key, whether that is present or former."""
    if here := book.by_key.get(key):
        return excerpt_folder(here.excerpt.id, here.copy)
    return f"{'o' if book.fates[key].entry.at else 'e'}/{key}/"
