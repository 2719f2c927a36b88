"""Every file of the book."""

import json
from collections.abc import Callable
from functools import partial
from itertools import chain

from seedbook.base.core.urls import REVIEWS_PAGE
from seedbook.seeds.annotate.model import as_json
from seedbook.site.book.book import Book
from seedbook.site.book.pages import SHELF_MARKER, additions_file
from seedbook.site.book.reviews import Review
from seedbook.site.render import assets
from seedbook.site.render.chapters import Chapters
from seedbook.site.render.embeds import additions_to
from seedbook.site.render.forwarding import forwarding_pages
from seedbook.site.render.indexes import plan_indexes
from seedbook.site.render.page import PAGE_FILE, Page, page_file
from seedbook.site.render.reviews import reviews_page
from seedbook.site.render.search.page import BODY as SEARCH_BODY

STYLESHEET = "assets/seedbook.css"
SCRIPT = "assets/seedbook.js"


Plan = dict[str, Callable[[], bytes]]
"""Each path under book/, and how to make its content. A large book is never held whole."""


def plan_book(book: Book) -> Plan:
    """Every file of the book but its search index. A page is rendered only when its content is asked for."""
    pages = chain(Chapters(book).plan(), plan_indexes(book))
    plan: Plan = {folder + PAGE_FILE: partial(_rendered, render) for folder, render in pages}

    plan[REVIEWS_PAGE + PAGE_FILE] = partial(_rendered, partial(reviews_page, book))
    for review in (each for each in book.reviews.pages if SHELF_MARKER in each.page.html):
        plan[additions_file(review.page.source)] = partial(_additions, review, book)

    search = Page("search/", "Search", "Search the excerpts for any exact text.", SEARCH_BODY)
    for page in chain(forwarding_pages(book), [search]):
        plan[page.folder + PAGE_FILE] = partial(page_file, page)
    plan["excerpts.json"] = partial(_excerpts_json, book)
    plan[SCRIPT] = partial(_script, book)
    plan[STYLESHEET] = lambda: assets.stylesheet().encode()
    return plan


def plan_embeds(book: Book) -> Plan:
    """What each review gains, for an engine that runs no plugin."""
    citing = (each for each in book.reviews.pages if each.links or each.uncollected)
    return {additions_file(each.page.source): partial(_additions, each, book) for each in citing}


def _additions(review: Review, book: Book) -> bytes:
    """A page's additions as JSON, for Zensical, which reads its links as relative to its file."""
    return json.dumps(additions_to(review, book, review.page.source)._asdict()).encode()


def _rendered(render: Callable[[], Page]) -> bytes:
    """Renders a page, and returns the bytes of its file."""
    return page_file(render())


def _excerpts_json(book: Book) -> bytes:
    excerpts = (json.dumps(as_json(each)) for seed in book.seeds for each in seed.excerpts)
    return ("[\n" + ",\n".join(excerpts) + "\n]\n").encode()


def _script(book: Book) -> bytes:
    """The site's one script: this book's settings, then the bundled code."""
    settings = {
        "siteUrl": book.project.site_url,
        "directoryUrls": book.project.directory_urls,
        "unpublished": book.unpublished,
        "transient": book.transient,
    }
    return f"globalThis.seedbookSettings = {json.dumps(settings)};\n{assets.script('main.js')}".encode()
