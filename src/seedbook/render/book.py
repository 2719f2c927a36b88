"""Every file of the book."""

import json
from collections.abc import Iterator, Sequence

from seedbook.annotate.crossref import cross_reference
from seedbook.annotate.model import AnnotatedSeed, as_json
from seedbook.links.lock import Lock
from seedbook.progress import with_progress
from seedbook.project import Project
from seedbook.render import bundle
from seedbook.render.chapters import Chapters
from seedbook.render.forwarding import forwarding_pages
from seedbook.render.indexes import index_pages, name_urls
from seedbook.render.page import Page, Urls
from seedbook.render.pagefile import PAGE_FILE, page_file
from seedbook.search.index import index_files
from seedbook.search.page import BODY as SEARCH_BODY

STYLESHEET = "assets/seedbook.css"
SCRIPT = "assets/seedbook.js"


def book_files(seeds: Sequence[AnnotatedSeed], lock: Lock, project: Project) -> Iterator[tuple[str, bytes]]:
    """Paths under book/ with their content, made one at a time so that a large book is never held whole."""
    for page in _pages(seeds, lock, project):
        yield page.folder + PAGE_FILE, page_file(page)
    yield from index_files(seeds, project)
    excerpts = (json.dumps(as_json(each)) for seed in seeds for each in seed.excerpts)
    yield "excerpts.json", ("[\n" + ",\n".join(excerpts) + "\n]\n").encode()
    settings = json.dumps({"siteUrl": project.site_url, "directoryUrls": project.directory_urls})
    yield SCRIPT, f"globalThis.seedbookSettings = {settings};\n{bundle.script('main.js')}".encode()
    yield STYLESHEET, bundle.stylesheet().encode()


def _pages(seeds: Sequence[AnnotatedSeed], lock: Lock, project: Project) -> Iterator[Page]:
    book, urls = cross_reference(seeds), Urls(project.directory_urls)
    chapters = Chapters(project, book, name_urls(book, urls))
    neighbours = zip(seeds, [None, *seeds], [*seeds[1:], None], strict=False)
    for seed, before, after in with_progress(neighbours, "Writing pages", len(seeds)):
        yield from chapters.pages(seed, before, after)
    yield from forwarding_pages(lock, seeds, urls)
    yield from index_pages(seeds, book, project)
    yield Page("search/", "Search", "Search the excerpts for any exact text.", SEARCH_BODY)
