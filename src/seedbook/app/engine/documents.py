"""Hands MkDocs the documents of the listed folders, already rendered, and keeps drafts out of the built site."""

import logging
import os
from collections.abc import Iterator, Mapping
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote

from markdown.extensions.toc import nest_toc_tokens
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from seedbook.app.engine.pages import PUBLISHED, PageFile
from seedbook.base.core.files import is_inside, is_markdown
from seedbook.base.core.front_matter import BrokenFrontMatter, front_matter
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import DocPage, Project, is_readme
from seedbook.history.citations.gfm import lines_of
from seedbook.site.book.pages import RenderedPage
from seedbook.site.build.workers import parallel_map
from seedbook.site.publish.drafts import files_of_drafts
from seedbook.site.publish.folders import text_of
from seedbook.site.publish.links import Linker
from seedbook.site.publish.markup import Body, render_body
from seedbook.site.render.reviews import byline_html


class Documents:
    """The listed folders' documents. It outlives a preview's builds, so that only an edited one is rendered again."""

    def __init__(self) -> None:
        self.pages: dict[str, RenderedPage] = {}
        """By source."""
        self._bodies: dict[str, Body] = {}
        self._by_text: dict[str, Body] = {}

    def add_to(self, files: Files, project: Project, config: MkDocsConfig, *, with_drafts: bool) -> Problems:
        """Renders the documents, and puts them and the files that they refer to among the site's files."""
        _remove_listed(files, project)
        _hide_drafts(files, project, config)
        texts = {
            page: text_of(page.path) for page in project.pages if page.is_gfm and (with_drafts or not page.is_draft)
        }
        bodies = self._render(texts)
        shown = (*PUBLISHED, InclusionLevel.DRAFT) if with_drafts else PUBLISHED

        def url_in_docs(source: str) -> str | None:
            file = files.get_file_from_path(source)
            return file.url if file and file.inclusion in shown else None

        problems = Problems()
        linker = Linker(project, bodies, url_in_docs, config.repo_url)
        self.pages = {page.source: _rendered(page, text, linker, problems) for page, text in texts.items()}
        for page, body in bodies.items():
            if body.fault:
                problems.warn(os.path.relpath(page.path), body.fault)
            files.append(_blank_file(page, project, config))
        for source, path in linker.files.items():
            if source not in files.src_uris:
                files.append(File.generated(config, source, abs_src_path=str(path), inclusion=InclusionLevel.INCLUDED))
        problems.extend(linker.problems)
        _report(linker.dead_links, config.validation.links.not_found, problems)
        _report(linker.dead_anchors, config.validation.links.anchors, problems)
        return problems

    def _render(self, texts: Mapping[DocPage, str]) -> dict[DocPage, Body]:
        """Each document's body. A text that the last build had is not rendered again."""
        changed = [text for text in texts.values() if text not in self._by_text]
        known = self._by_text | dict(zip(changed, parallel_map(render_body, changed, batch=8), strict=True))
        self._by_text = {text: known[text] for text in texts.values()}
        self._bodies = {page.source: known[text] for page, text in texts.items()}
        return {page: known[text] for page, text in texts.items()}

    def fill(self, page: Page) -> str:
        """Gives a document's page its title, contents and anchors, and returns its HTML. Themes escape none of them."""
        rendered, body = self.pages[page.file.src_uri], self._bodies[page.file.src_uri]
        page.meta["title"] = escape(rendered.title)
        entries = [{"level": level, "id": id_, "name": escape(text)} for level, id_, text in body.headings]
        page.toc = get_toc(nest_toc_tokens(entries))  # type: ignore[arg-type]
        page.present_anchor_ids = body.anchors
        for section in page.ancestors:  # named after folders
            section.title = escape(unescape(section.title or ""))
        return rendered.html


def _fields(page: DocPage, text: str, problems: Problems) -> dict[str, str]:
    """The settings in a document's front matter. If that is not YAML, a note says so, and the plain ones count."""
    block = front_matter(lines_of(text))
    try:
        return block.texts()
    except BrokenFrontMatter as error:
        cause, *line = error.args
        problems.notice(os.path.relpath(page.path), f"{cause}; its plain fields still count", *line)
        return block.mended().texts()


def _rendered(page: DocPage, text: str, linker: Linker, problems: Problems) -> RenderedPage:
    """A listed document as a page: its byline, then its body with the links resolved."""
    fields = _fields(page, text, problems)
    name = page.path.parent.name if is_readme(page.path.name) else page.path.stem
    html = byline_html(fields, with_the_rest=True) + linker.linked_html(page)
    return RenderedPage(page.source, page.url.removeprefix("./"), html, name, fields, not page.is_draft, is_gfm=True)


def _report(messages: list[str], level: int, problems: Problems) -> None:
    """Adds each message once, as loudly as the site's `validation` asks."""
    if level >= logging.INFO:
        (problems.warnings if level >= logging.WARNING else problems.notices).extend(dict.fromkeys(messages))


def _blank_file(page: DocPage, project: Project, config: MkDocsConfig) -> File:
    """An empty page at the document's address, so that neither MkDocs nor a plugin acts on the document's text."""
    file = PageFile.generated(config, page.source, content="")
    file.dest_uri = unquote(page.url) + ("index.html" if page.url.endswith("/") else "")
    file.url = page.url
    if page.is_draft:
        file.inclusion = InclusionLevel.DRAFT
    if page.path == project.docs_dir / page.source:
        file.edit_uri = quote(page.source)
    return file


def _remove_listed(files: Files, project: Project) -> None:
    """Takes from MkDocs, in listed folders under docs/: documents, ignored files, and links out of the repository."""
    for file in list(files):
        folder = project.folder_in_docs(file.src_uri) if file.src_dir == str(project.docs_dir) else None
        path = project.docs_dir / file.src_uri
        if folder and (is_markdown(file.src_uri) or folder.ignores(path) or not is_inside(path, folder.repository)):
            files.remove(file)


def _hide_drafts(files: Files, project: Project, config: MkDocsConfig) -> None:
    """Leaves to the preview the drafts under docs/, and the files there that only drafts use."""
    static = [
        file.src_uri
        for file in files
        if file.src_dir == config.docs_dir and file.inclusion in PUBLISHED and not file.is_documentation_page()
    ]
    hidden = [page.source for page in project.pages if page.is_draft]
    if used_by_drafts := list(files_of_drafts(project.pages, static)):
        design = "\n".join(map(text_of, _design_files(static, config)))
        hidden += [source for source in used_by_drafts if Path(source).name not in design]
    for source in hidden:
        if file := files.get_file_from_path(source):
            file.inclusion = InclusionLevel.DRAFT


def _design_files(static: list[str], config: MkDocsConfig) -> Iterator[Path]:
    """The configuration, styles and templates, which may use a picture that no page names."""
    yield Path(config.config_file_path)
    yield from (Path(config.docs_dir, source) for source in static if source.endswith((".css", ".js", ".html")))
    yield from Path(config.theme.custom_dir).rglob("*.html") if config.theme.custom_dir else ()
