"""The MkDocs plugin: generates the book, hands its files to MkDocs, and frames its pages."""

import gc
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from seedbook.app.engine.documents import Documents
from seedbook.app.engine.frame import (
    STAND_IN,
    STAND_IN_FILE,
    STAND_INS,
    FramedFile,
    Frames,
    fits_a_frame,
    with_open_graph,
)
from seedbook.app.engine.markdown import site_renderer, without_metadata
from seedbook.app.engine.notfound import helpful_not_found
from seedbook.app.engine.options import Options, project_of
from seedbook.app.engine.preview import CompiledTemplates, LivePages, is_served, published_url, watch_all_but_the_book
from seedbook.app.engine.reviews import embed_citations, list_reviews, refuse_unreadable_pages, with_book_links_mended
from seedbook.app.engine.tabs import leave_out_empty_tabs
from seedbook.app.engine.wiring import is_kept_from_search, is_material, pages_needed_whole, place_in_nav, wire_in
from seedbook.base.core.problems import Problems, SeedbookError, describe, describe_os_error
from seedbook.base.core.project import BOOK, REVIEWS_FOLDER, Project
from seedbook.base.core.urls import REVIEWS_PAGE, excerpt_folder
from seedbook.site.book.book import Book
from seedbook.site.book.reviews import Review, Reviews
from seedbook.site.build.folder import write_file, written_files
from seedbook.site.build.pipeline import BuildResult, make_book, write_book
from seedbook.site.build.seeds import SeedCache
from seedbook.site.build.workers import parallel_map
from seedbook.site.render.page import PAGE_FILE, parts_of
from seedbook.site.render.plan import Plan, plan_book
from seedbook.site.render.reviews import byline_html, first_sentence
from seedbook.site.render.search.index import is_index, plan_index
from seedbook.tasks.repos.reader import RepositoryReader

log = logging.getLogger("mkdocs.plugins.seedbook")

LOCKED = "seedbook_locked"
"""The key in MkDocs' configuration by which `build` passes on `--locked`."""

_NOT_MATERIAL = "the book's pages need the Material theme to look right; this theme keeps its own search for the rest"


@contextmanager
def _reported() -> Iterator[None]:
    """MkDocs prints a PluginError, and a traceback for anything else."""
    try:
        yield
    except SeedbookError as error:
        raise PluginError(str(error)) from error
    except OSError as error:
        raise PluginError(describe_os_error(error)) from error


def _static_file(name: str, content: bytes, config: MkDocsConfig) -> File:
    return File.generated(config, f"{BOOK}/{name}", content=content, inclusion=InclusionLevel.INCLUDED)


class SeedbookPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    """Adds the book to a site."""

    made: BuildResult
    _plan: Plan
    _project: Project
    _book: Book
    """The book of this build, with its reviews."""
    _frames: Frames

    def __init__(self) -> None:
        self._seed_cache = SeedCache()
        self._repositories: RepositoryReader | None = None
        self._documents = Documents()
        self._problems = Problems()
        self._listed: dict[str, Review] = {}
        self._templates = CompiledTemplates()
        self._previewing = False
        self._noticed: set[str] = set()
        self._live: LivePages | None = None
        self._reviews = Reviews()
        self._marked: Page | None = None
        self._framed: set[str] = set()
        self._bodies: dict[str, str] = {}
        self._stand_ins: dict[str, str] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and its cache of seeds, alive between a preview's builds."""
        self._previewing = command == "serve"

    @event_priority(-50)
    def on_config(self, config: MkDocsConfig) -> None:
        """Late, so that it sees what other plugins set: Material's `offline` turns off directory URLs."""
        self._previewing |= is_served(config)
        with _reported():
            self._problems = Problems()
            site_url = published_url(config) if self._previewing else config.site_url
            self._project = project_of(config, site_url, self._problems)
            wire_in(config, self._project, with_drafts=self._previewing)
        if self._live:
            self._live.watch(self._project)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Makes the book. This runs before MkDocs empties site/, so bad input leaves the last site standing."""
        locked = config.get(LOCKED, False)
        if self._repositories is None:
            render = site_renderer(Path(config.config_file_path))
            self._repositories = RepositoryReader(render, is_preview=self._previewing, announce=log.info)
        with _reported():
            refuse_unreadable_pages(self._project)
            self.made = make_book(
                self._project,
                self._seed_cache,
                self._repositories.read,
                strict=config.strict,
                locked=locked,
                preview=self._previewing,
            )
        self._plan = plan_book(self.made.book)
        if not is_material(config):
            self.made.notices.append(describe(Path(config.config_file_path), _NOT_MATERIAL))

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Adds the book's pages and the listed documents to the site's files, and logs the build's problems."""
        leave_out_empty_tabs(config, self.made.book)
        whole = pages_needed_whole(config)
        ours = {f"{BOOK}/{name}" for name in written_files(self._project.book_dir).union(self._plan)}
        files = Files(file for file in files if file.src_uri not in ours)
        self._framed, self._bodies, self._stand_ins = set(), {}, {}
        for uri in STAND_INS:
            files.append(self._themed_page(uri, STAND_IN_FILE, config, InclusionLevel.NOT_IN_NAV))
        for name, content in self._plan.items():
            uri = f"{BOOK}/{name}"
            if fits_a_frame(name) and uri not in whole:
                self._framed.add(name)
                files.append(FramedFile(name, config))
            elif name.endswith(PAGE_FILE):
                listed = InclusionLevel.NOT_IN_NAV if config.nav else InclusionLevel.INCLUDED
                files.append(self._themed_page(uri, content(), config, listed))
            else:
                files.append(_static_file(name, content(), config))
        list_reviews(files, config)
        with _reported():
            self._problems.extend(self._documents.add_to(files, self._project, config, with_drafts=self._previewing))
        self.made.report(self._problems)
        self._log(self.made.warnings, self.made.notices)
        return files

    def _log(self, warnings: Iterable[str], notices: Iterable[str]) -> None:
        """Logs a build's remarks. A preview repeats each warning until it is mended, but gives a notice only once."""
        for warning in warnings:
            log.warning(warning)
        for notice in notices:
            if notice not in self._noticed:
                log.info(f"note: {notice}")
                self._noticed.add(notice)

    def _themed_page(self, uri: str, content: bytes, config: MkDocsConfig, inclusion: InclusionLevel) -> File:
        """Markdown sees only the front matter and a heading, which gives the theme's skip link its target."""
        body = parts_of(content)[2]
        self._bodies[uri] = body.decode()
        return File.generated(config, uri, content=content.removesuffix(body) + b"# content\n", inclusion=inclusion)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Keeps the book out of the tag index, whatever a .meta.yml gives it, and excluded pages out of search."""
        if page.file.src_uri in self._bodies:
            page.meta.pop("tags", None)
        elif is_kept_from_search(page.file.src_uri, config):
            page.meta["search"] = {"exclude": True}
        return without_metadata(page.file.content_string)[0] if page.meta.keys() & {"http", "https"} else markdown

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Gives a page of the book or a document its body, and a review its byline, before other plugins see them."""
        if page.file.src_uri in self._documents.pages:
            return self._documents.fill(page)
        if page.file.src_uri in self._bodies:
            page.present_anchor_ids = None
            if "navigation.tabs" not in (config.theme.get("features") or ()):
                # The sidebar is then the only way to the rest of the site.
                page.meta["hide"] = ["toc"]
            return self._bodies[page.file.src_uri]
        return byline_html(page.meta) + html if page.file.src_uri.startswith(REVIEWS_FOLDER) else html

    @event_priority(-60)
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Joins the reviews and the book. Only now has every page been rendered, with its real anchors."""
        env.bytecode_cache = env.bytecode_cache or self._templates
        self._book = embed_citations(self.made.book, files, self._reviews, self._documents.pages)
        self._reviews = self._book.reviews
        self._listed = {review.page.source: review for review in self._reviews.listed}
        self._plan = plan_book(self._book)
        self.made.report(self._reviews.problems)
        self._log(self._reviews.problems.warnings, self._reviews.problems.notices)
        cited = map(self._book.by_key.__getitem__, self._reviews.backlinks)
        for name in (
            f"{REVIEWS_PAGE}{PAGE_FILE}",
            *(excerpt_folder(here.excerpt.id, here.copy) + PAGE_FILE for here in cited),
        ):
            if name not in self._framed and (file := files.get_file_from_path(f"{BOOK}/{name}")) and file.page:
                file.page.content = parts_of(self._plan[name]())[2].decode()

    def on_template_context(self, context: dict[str, object], /, *, template_name: str, config: MkDocsConfig) -> None:  # type: ignore[override]
        """Keeps the stand-ins out of the sitemap."""
        pages = context["pages"]
        assert isinstance(pages, list)
        context["pages"] = [file for file in pages if file.src_uri not in STAND_INS]

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        """Makes the 404 page helpful, and leaves the theme's other pages alone."""
        return helpful_not_found(output, config.site_url, self._project) if template_name == "404.html" else output

    def on_page_context(self, context: object, /, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        """Marks the tab that the page belongs under, until it has been rendered."""
        self._marked = place_in_nav(page.file.src_uri, nav)
        if self._marked:
            self._marked.active = True

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Last, so that the frame has what other plugins add to a page."""
        if self._marked:
            self._marked.active = False
        if page.file.src_uri in self._bodies:
            title, description = page.meta["title"], page.meta["description"]
            output = with_open_graph(output, title, description, page.canonical_url, config.site_name)
        elif review := self._listed.get(page.file.src_uri):
            title, description = escape(review.title), escape(first_sentence(review.page))
            output = with_open_graph(output, title, description, page.canonical_url, config.site_name)
        elif hasattr(page, "posts"):
            output = with_book_links_mended(output, page.url, config.use_directory_urls)
        if page.file.src_uri in STAND_INS:
            self._stand_ins[STAND_INS[page.file.src_uri]] = output
        return output

    @event_priority(50)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Writes the book's folder, and frames its pages for the site. A preview does that for each when asked."""
        publish = partial(self._publish, config.site_dir)
        with _reported():
            self._frames = Frames(self._stand_ins)
            shutil.rmtree(Path(config.site_dir, BOOK, STAND_IN))
            framed = {name: self._plan[name] for name in self._framed}
            if self._live:
                self._live.show(self._frames, framed, partial(plan_index, self._book))
            elif self._previewing:
                files = framed | plan_index(self._book)
                list(parallel_map(lambda name: publish(name, files[name]()), list(files), batch=64))
            else:
                write_book(self._book, self._plan, publish)
        log.info(f"seedbook: {self.made.summary}")

    def _publish(self, site_dir: str, name: str, content: bytes) -> None:
        """Puts a file of the book into the site, unless MkDocs has."""
        if name in self._framed:
            write_file(f"{site_dir}/{BOOK}/{name.removesuffix('.md')}.html", self._frames.around(name, content))
        elif is_index(name):
            write_file(f"{site_dir}/{BOOK}/{name}", content)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> LiveReloadServer:
        """Has the preview render the book's pages on demand, and watch all that they are made of."""
        gc.freeze()  # most of what the first build made lasts, and need not be walked during each later one
        watch_all_but_the_book(server, self._project)
        self._live = LivePages(server)
        self._live.watch(self._project)
        return server
