"""Every file of the book."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from seedbook.annotate.model import AnnotatedSeed, as_json
from seedbook.book.book import Book
from seedbook.core.project import Project
from seedbook.render import assets
from seedbook.render.chapters import Chapters
from seedbook.render.forwarding import forwarding_pages
from seedbook.render.indexes import plan_indexes
from seedbook.render.page import PAGE_FILE, Page, page_file
from seedbook.render.search.index import index_files
from seedbook.render.search.page import BODY as SEARCH_BODY

STYLESHEET = "assets/seedbook.css"
SCRIPT = "assets/seedbook.js"


Plan = dict[str, Callable[[], bytes]]
"""Each path under book/, and how to make its content. A large book is never held whole."""


def plan_book(book: Book) -> Plan:
    """Every file of the book. A page is rendered only when its content is asked for."""
    seeds, project = book.seeds, book.project
    pages = chain(Chapters(book).plan(), plan_indexes(book))
    plan: Plan = {folder + PAGE_FILE: partial(_rendered, render) for folder, render in pages}

    search = Page("search/", "Search", "Search the excerpts for any exact text.", SEARCH_BODY)
    for page in chain(forwarding_pages(book), [search]):
        plan[page.folder + PAGE_FILE] = partial(page_file, page)
    for name, content in chain(index_files(seeds, project), _data_and_assets(seeds, project)):
        plan[name] = partial(bytes, content)
    return plan


def _rendered(render: Callable[[], Page]) -> bytes:
    return page_file(render())


def _data_and_assets(seeds: Sequence[AnnotatedSeed], project: Project) -> Iterator[tuple[str, bytes]]:
    excerpts = (json.dumps(as_json(each)) for seed in seeds for each in seed.excerpts)
    yield "excerpts.json", ("[\n" + ",\n".join(excerpts) + "\n]\n").encode()
    settings = json.dumps({"siteUrl": project.site_url, "directoryUrls": project.directory_urls})
    yield SCRIPT, f"globalThis.seedbookSettings = {settings};\n{assets.script('main.js')}".encode()
    yield STYLESHEET, assets.stylesheet().encode()
