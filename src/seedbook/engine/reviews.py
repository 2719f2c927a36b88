"""Hands the site's rendered pages to the book, which learns its reviews from them."""

from pathlib import Path

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.utils.meta import get_data

from seedbook.book.book import Book, with_reviews
from seedbook.book.reviews import REVIEWS_FOLDER, Review
from seedbook.build.workers import mapped_ahead
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import BOOK, Project
from seedbook.engine.extension import EXTENSION
from seedbook.links.citations import links_in
from seedbook.links.documents import read_document
from seedbook.links.pages import RenderedPage, with_additions
from seedbook.render.embeds import additions_to

_PUBLISHED = (InclusionLevel.INCLUDED, InclusionLevel.NOT_IN_NAV)
_SNIPPET = "--8<--"


def list_reviews(files: Files, config: MkDocsConfig) -> None:
    """Tells MkDocs that the pages in reviews/ need no place in `nav`, since the Reviews page leads to them."""
    for file in files.documentation_pages() if config.nav else ():
        if file.src_uri.startswith(REVIEWS_FOLDER) and file.inclusion is InclusionLevel.INCLUDED:
            file.inclusion = InclusionLevel.NOT_IN_NAV


def embed_citations(book: Book, files: Files) -> Book:
    """Puts the embeds into the pages that MkDocs has rendered, and returns the book with its reviews."""
    pages = {file.src_uri: file.page for file in files if file.page and not file.src_uri.startswith(f"{BOOK}/")}
    rendered = [
        RenderedPage(source, page.url, page.content, str(page.title), page.meta, page.file.inclusion in _PUBLISHED)
        for source, page in pages.items()
        if page.content is not None
    ]
    book = with_reviews(book, rendered)

    def content(review: Review) -> str:
        return with_additions(review.page.html, additions_to(review, book, review.page.url))

    for review, html in zip(book.reviews.pages, mapped_ahead(content, book.reviews.pages, batch=8), strict=True):
        pages[review.page.source].content = html
    return book


def rendered_pages(project: Project, config: MkDocsConfig) -> list[RenderedPage]:
    """The pages that the book may add to, rendered with the site's extensions, for `generate`."""
    extensions = list(dict.fromkeys([*config.markdown_extensions, EXTENSION]))
    rendered = []
    for page in project.pages:
        source = page.path.relative_to(project.docs_dir).as_posix()
        text = read_document(page.path).text.removeprefix("\ufeff")
        if source.startswith(REVIEWS_FOLDER) or _SNIPPET in text or links_in(text):
            markdown, meta = get_data(text.encode(errors="replace").decode())
            try:
                html = Markdown(extensions=extensions, extension_configs=config.mdx_configs).convert(markdown)
            except Exception as error:
                raise SeedbookError(describe(page.path, f"a Markdown extension failed: {error}")) from error
            rendered.append(RenderedPage(source, page.url, html, Path(source).stem, meta))
    return rendered
