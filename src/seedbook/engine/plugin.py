"""The MkDocs plugin: generates the book, hands its files to MkDocs, and stamps its pages."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.yaml import yaml_load

from seedbook.bookfolder import read_file, write_file, written_files
from seedbook.engine.frame import STAND_IN, STAND_IN_FILE, Frame, StampedFile, can_be_stamped, with_open_graph
from seedbook.engine.notfound import helpful_not_found
from seedbook.engine.options import Options, project_of
from seedbook.engine.wiring import pages_in, wire_in
from seedbook.generation import Generated, generate_book
from seedbook.library import Library
from seedbook.problems import SeedbookError, describe_os_error
from seedbook.project import BOOK, Project
from seedbook.render.indexes import shelf
from seedbook.render.pagefile import PAGE_FILE, parts_of

SHELF_MARKER = "<!-- seedbook: seeds -->"

log = logging.getLogger("mkdocs.plugins.seedbook")


@contextmanager
def _reported() -> Iterator[None]:
    """MkDocs prints a PluginError, and a traceback for anything else."""
    try:
        yield
    except SeedbookError as error:
        raise PluginError(str(error)) from error
    except OSError as error:
        raise PluginError(describe_os_error(error)) from error


class SeedbookPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    locked = False
    generated: Generated
    _project: Project
    _frame: Frame

    def __init__(self) -> None:
        self._library = Library()
        self._serving = False
        self._preview_dir: Path | None = None
        self._stamped: list[str] = []
        self._bodies: dict[str, str] = {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook also keeps the plugin, and its library, alive between a preview's builds."""
        self._serving = command == "serve"

    def on_shutdown(self) -> None:
        if self._preview_dir:
            shutil.rmtree(self._preview_dir, ignore_errors=True)

    @event_priority(-50)
    def on_config(self, config: MkDocsConfig) -> None:
        """Late, so that it sees what other plugins set: Material's `offline` turns off directory URLs."""
        site_url = config.site_url
        # `mkdocs serve --clean` calls itself a build, but still replaces site_url.
        if self._serving or (
            Path(config.site_dir).name.startswith("mkdocs_") and f":{config.dev_addr.port}/" in (site_url or "")
        ):
            # In docs/, the book would set off a second rebuild after each one.
            self._preview_dir = self._preview_dir or Path(tempfile.mkdtemp(prefix="seedbook_"))
            with Path(config.config_file_path).open("rb") as stream:
                site_url = yaml_load(stream).get("site_url")
                site_url = site_url and site_url.rstrip("/") + "/"
        with _reported():
            self._project = project_of(config, site_url)
        wire_in(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Before MkDocs empties the site's folder, so that bad input leaves the last site standing."""
        with _reported():
            self.generated = generate_book(
                self._project, self._library, strict=config.strict, locked=self.locked, preview_in=self._preview_dir
            )
        for warning in self.generated.warnings:
            log.warning(warning)

    @event_priority(50)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        folder, in_nav = self.generated.folder, pages_in(config.nav)
        ours = {f"{BOOK}/{name}" for name in written_files(self._project.book_dir).union(self.generated.files)}
        files = Files(file for file in files if file.src_uri not in ours)
        self._stamped, self._bodies = [], {}
        files.append(self._themed_page(STAND_IN, STAND_IN_FILE, config, InclusionLevel.NOT_IN_NAV))
        for name in self.generated.files:
            uri = f"{BOOK}/{name}"
            if can_be_stamped(name) and uri not in in_nav:
                self._stamped.append(name)
                files.append(StampedFile(name, config))
            elif name.endswith(PAGE_FILE):
                listed = InclusionLevel.NOT_IN_NAV if config.nav else InclusionLevel.INCLUDED
                files.append(self._themed_page(uri, (folder / name).read_bytes(), config, listed))
            elif not name.startswith("."):
                source = str(folder / name)
                files.append(File.generated(config, uri, abs_src_path=source, inclusion=InclusionLevel.INCLUDED))
        return files

    def _themed_page(self, uri: str, content: bytes, config: MkDocsConfig, inclusion: InclusionLevel) -> File:
        """Markdown sees only the front matter and a heading, which gives the theme's skip link its target."""
        body = parts_of(content)[2]
        self._bodies[uri] = body.decode()
        return File.generated(config, uri, content=content.removesuffix(body) + b"# content\n", inclusion=inclusion)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if page.file.src_uri in self._bodies:
            page.present_anchor_ids = None
            return self._bodies[page.file.src_uri]
        if SHELF_MARKER not in html:
            return html
        book_url = get_relative_url(f"{BOOK}/", page.url)
        return html.replace(SHELF_MARKER, shelf(self.generated.seeds, self._project, book_url))

    def on_template_context(self, context: dict[str, object], /, *, template_name: str, config: MkDocsConfig) -> None:  # type: ignore[override]
        """Keeps the stand-in out of the sitemap."""
        pages = context["pages"]
        assert isinstance(pages, list)
        context["pages"] = [file for file in pages if file.src_uri != STAND_IN]

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return helpful_not_found(output, config.site_url, self._project) if template_name == "404.html" else output

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Last, so that the frame has what other plugins add to a page. Empty output is not written."""
        if page.file.src_uri in self._bodies:
            title, description = page.meta["title"], page.meta["description"]
            output = with_open_graph(output, title, description, page.canonical_url, config.site_name)
        if page.file.src_uri != STAND_IN:
            return output
        self._frame = Frame(output)
        return ""

    @event_priority(50)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        with _reported():
            for name in self._stamped:
                page = self._frame.around(name, read_file(f"{self.generated.folder}/{name}") or b"")
                write_file(f"{config.site_dir}/{BOOK}/{name.removesuffix('.md')}.html", page)
        log.info(f"seedbook: {self.generated.summary}")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: object) -> LiveReloadServer:
        project = self._project
        for path in (project.seeds_dir, project.glossary, project.lock_path):
            if path and path.exists():
                server.watch(str(path))
        return server
