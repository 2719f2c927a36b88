"""Hands the site's rendered pages to the book, which learns its reviews from them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import yaml
from mergedeep import Strategy, merge  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import get_relative_url

from seedbook.app.engine.markdown import page_html, without_metadata
from seedbook.app.engine.pages import PUBLISHED, PageFile
from seedbook.base.core.files import is_markdown
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.project import BOOK, REVIEWS_FOLDER, Project
from seedbook.base.core.urls import Urls
from seedbook.site.book.book import Book, with_reviews
from seedbook.site.book.pages import RenderedPage, with_additions
from seedbook.site.book.reviews import Review, Reviews
from seedbook.site.build.workers import parallel_map
from seedbook.site.publish.folders import text_of
from seedbook.site.render.embeds import additions_to
from seedbook.site.render.history import HISTORY_ANCHOR, HISTORY_TITLE

_RELATIVE_BOOK_LINK = re.compile(rf'href="(?:\.\.?/)*{BOOK}/e/(\w+)/?(?:index\.(?:md|html))?')


def refuse_unreadable_pages(project: Project) -> None:
    """Raises SeedbookError for a page that is not UTF-8, on which MkDocs would end in a traceback."""
    for page in (page for page in project.pages if not page.is_gfm):
        try:
            page.path.read_text("utf-8")
        except UnicodeDecodeError:
            raise SeedbookError(describe(page.path, "is not UTF-8, which MkDocs needs; save it as that")) from None


def list_reviews(files: Files, config: MkDocsConfig) -> None:
    """Makes MkDocs take every Markdown file in reviews/ for a page, even `a.MD`, and not miss it in `nav`."""
    for file in [file for file in files if file.src_uri.startswith(REVIEWS_FOLDER) and is_markdown(file.src_uri)]:
        if not file.is_documentation_page():
            files.remove(file)
            file = PageFile(
                file.src_uri, file.src_dir, file.dest_dir, file.use_directory_urls, inclusion=file.inclusion
            )
            files.append(file)
        if config.nav and file.inclusion is InclusionLevel.INCLUDED:
            file.inclusion = InclusionLevel.NOT_IN_NAV


def with_book_links_mended(html: str, page_url: str, directory_urls: bool) -> str:
    """A page's HTML, with its links to excerpts made relative to it. A blog's list of posts needs that."""
    urls = Urls(directory_urls, get_relative_url(f"{BOOK}/", page_url))
    return _RELATIVE_BOOK_LINK.sub(lambda link: f'href="{urls.excerpt(link[1])}', html)


def embed_citations(book: Book, files: Files, earlier: Reviews, documents: Mapping[str, RenderedPage]) -> Book:
    """Puts the embeds into the pages that MkDocs has rendered, and returns the book with its reviews.

    A preview with `--dirty` renders only the pages that changed; `earlier` has the others.
    """
    pages = {file.src_uri: file.page for file in files if file.page and not file.src_uri.startswith(f"{BOOK}/")}
    rendered = [
        replace(documents[source], html=page.content)
        if source in documents
        else RenderedPage(source, page.url, page.content, str(page.title), page.meta, page.file.inclusion in PUBLISHED)
        for source, page in pages.items()
        if page.content is not None
    ]
    unrendered = {source for source, page in pages.items() if page.content is None}
    book = with_reviews(book, rendered + [each.page for each in earlier.pages if each.page.source in unrendered])

    def content(review: Review) -> str:
        return with_additions(review.page.html, additions_to(review, book, review.page.url))

    for review, html in zip(book.reviews.pages, parallel_map(content, book.reviews.pages, batch=8), strict=True):
        page = pages[review.page.source]
        page.content = html
        if review.is_synced:
            _list_history_in_contents(page)
    return book


def _list_history_in_contents(page: Page) -> None:
    """Ends a page's table of contents with its history. Themes list what stands under the title, if there is one."""
    entries = page.toc.items if isinstance(page.toc, TableOfContents) else []
    if entries and entries[0].level == 1:
        entries = entries[0].children
    if entries:
        entries.append(AnchorLink(HISTORY_TITLE, HISTORY_ANCHOR, 2))


def rendered_pages(project: Project, config: MkDocsConfig) -> list[RenderedPage]:
    """The site's own pages, rendered with its extensions, for `generate`."""
    rendered = []
    for page in (page for page in project.pages if not page.is_gfm):
        source = Path(page.source)
        markdown, meta = without_metadata(text_of(page.path))
        try:
            html = page_html(markdown, config)
        except SeedbookError as error:
            raise SeedbookError(describe(page.path, str(error))) from error
        folders = [_folder_meta(project.docs_dir / folder / ".meta.yml") for folder in reversed(source.parents)]
        meta = merge({}, *folders, meta, strategy=Strategy.ADDITIVE)
        rendered.append(RenderedPage(source.as_posix(), page.url, html, source.stem, meta))
    return rendered


def _folder_meta(path: Path) -> dict[str, object]:
    """What Material's `meta` plugin gives each page of a folder: nothing without a file, an error if not YAML."""
    try:
        values = yaml.safe_load(text_of(path)) if path.is_file() else None
    except yaml.YAMLError as error:
        raise SeedbookError(describe(path, f"not valid YAML: {' '.join(str(error).split())}")) from error
    return values if isinstance(values, dict) else {}
