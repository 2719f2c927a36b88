"""The seeds of code that was collected for a document: their names, and their titles."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from seedbook.base.core.front_matter import front_matter
from seedbook.base.core.problems import SeedbookError
from seedbook.base.core.project import DocPage, Project
from seedbook.history.citations.documents import read_document
from seedbook.history.citations.gfm import gfm_html, lines_of
from seedbook.seeds.annotate.model import AnnotatedSeed
from seedbook.site.book.pages import title_in

_OPENING_LINES = 60
"""Nearly every title stands within these, which saves rendering the rest."""


def seed_name_for(page: DocPage) -> str:
    """The name of the seed that holds the code which a page cites."""
    source = PurePosixPath(page.source)
    stem = "index" if source.stem.lower().startswith("readme") else source.stem
    return source.with_name(f"{stem}.txt").as_posix()


def documents_by_seed(project: Project) -> dict[str, DocPage]:
    """The published pages, each by the name that its seed has or would have."""
    return {seed_name_for(page): page for page in project.pages if not page.is_draft}


def with_titles_of_documents(seeds: Sequence[AnnotatedSeed], project: Project) -> list[AnnotatedSeed]:
    """The seeds, where each that was collected for a document has that document's title, unless notes gave it one."""
    documents = documents_by_seed(project)
    titled = []
    for each in seeds:
        page = documents.get(each.seed.name)
        if page and page.is_review and not each.seed.title:
            titled.append(replace(each, title=_title_of(page)))
        else:
            titled.append(each)
    return titled


def _title_of(page: DocPage) -> str:
    """A document's title, from its source: the book's pages are planned before any document is rendered."""
    lines = lines_of(read_document(page.path).text.encode(errors="replace").decode())
    title = front_matter(lines).mended().texts().get("title")
    with suppress(SeedbookError):  # of which the document's own page warns
        title = title or title_in(gfm_html("\n".join(lines[:_OPENING_LINES]))) or title_in(gfm_html("\n".join(lines)))
    return title or page.path.stem
