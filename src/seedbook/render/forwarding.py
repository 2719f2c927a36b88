"""The pages of excerpts that have left the book. They say what happened, and a script takes the reader on."""

import json
from collections.abc import Iterator

from seedbook.book.book import Book
from seedbook.core.urls import Urls
from seedbook.render.page import Page
from seedbook.render.templating import filled


def forwarding_pages(book: Book) -> Iterator[Page]:
    """A page for each former excerpt."""
    seeds, urls = book.seeds, Urls(book.project.directory_urls)
    seed_titles = {seed.seed.name: seed.title for seed in seeds}
    titles = {key: here.annotated.title for key, here in book.by_key.items()}
    for id_, fate in sorted(book.fates.items()):
        if not fate.entry.former:
            continue
        if fate.successors:
            title, description = "This excerpt has changed", f"It is continued by {titles[fate.successors[0]]}."
        else:
            title, description = "This excerpt is gone", "It was removed from the book, and nothing took its place."
        route = {"id": id_, "length": len(fate.entry.hashes), "successors": fate.successors, "runs": fate.runs}
        body = filled(
            "forwarding.html",
            book=book,
            title=title,
            fate=fate,
            route=json.dumps(route, separators=(",", ":")),
            titles=titles,
            seed_title=seed_titles.get(fate.entry.seed),
            urls=urls,
        )
        yield Page(f"{'o' if fate.entry.at else 'e'}/{id_}/", title, description, body)
