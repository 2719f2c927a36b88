"""Every file of the book."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from seedbook.annotate.model import AnnotatedSeed, as_json
from seedbook.book.crossref import cross_reference
from seedbook.core.project import Project
from seedbook.core.urls import Urls
from seedbook.render import assets
from seedbook.render.chapters import Chapters
from seedbook.render.forwarding import forwarding_pages
from seedbook.render.indexes import name_urls, plan_indexes
from seedbook.render.page import Page
from seedbook.render.pagefile import PAGE_FILE, page_file
from seedbook.render.search.index import index_files
from seedbook.render.search.page import BODY as SEARCH_BODY
from seedbook.store.lock import Lock

STYLESHEET = "assets/seedbook.css"
SCRIPT = "assets/seedbook.js"


Plan = dict[str, Callable[[], bytes]]
"""Each path under book/, and how to make its content. A large book is never held whole."""


def plan_book(seeds: Sequence[AnnotatedSeed], lock: Lock, project: Project) -> Plan:
    book, urls = cross_reference(seeds), Urls(project.directory_urls)
    chapters = Chapters(seeds, book, name_urls(book, urls), project)
    pages = chain(chapters.plan(), plan_indexes(seeds, book, project))
    plan: Plan = {folder + PAGE_FILE: partial(_rendered, render) for folder, render in pages}

    search = Page("search/", "Search", "Search the excerpts for any exact text.", SEARCH_BODY)
    for page in chain(forwarding_pages(lock, seeds, urls), [search]):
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
