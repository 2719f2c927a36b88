"""What keeps a preview quick at any size: after its first build, a page is rendered only when it is asked for."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from html import escape
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from jinja2.bccache import Bucket, BytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils.yaml import get_yaml_loader, yaml_load
from watchdog.observers.polling import PollingObserverVFS

from seedbook.app.engine.frame import Frames
from seedbook.base.core.files import real_path
from seedbook.base.core.problems import SeedbookError
from seedbook.base.core.project import BOOK, Project
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.sources import NOTES_SUFFIX
from seedbook.site.render.page import PAGE_FILE
from seedbook.site.render.plan import Plan
from seedbook.site.render.search.index import is_index

log = logging.getLogger("mkdocs.plugins.seedbook")

_POLLING_SECONDS = 0.2
_FAILURE = """<!doctype html><title>The build failed</title><meta name="color-scheme" content="light dark">
<body style="margin: 2rem; font: 1rem/1.5 sans-serif"><h1>The build failed</h1>
<pre style="white-space: pre-wrap">{}</pre><p>This page reloads when you save.</p></body>"""


def is_served(config: MkDocsConfig) -> bool:
    """`mkdocs serve --clean` calls itself a build, but it too has a scratch folder and its own address."""
    return Path(config.site_dir).name.startswith("mkdocs_") and f":{config.dev_addr.port}/" in (config.site_url or "")


def published_url(config: MkDocsConfig) -> str | None:
    """The server replaces site_url with its own address, which is no use in a citation."""
    with Path(config.config_file_path).open("rb") as stream:
        return yaml_load(stream, get_yaml_loader(config=config)).get("site_url")


def watch_all_but_the_book(server: LiveReloadServer, project: Project) -> None:
    """The server polls every file under docs/, which for a large book is slow, and slows its builds."""
    skipped = {str(project.book_dir), str(real_path(project.book_dir))}
    watched = list(Counter(server._watched_paths).elements())
    for path in watched:
        server.unwatch(path)

    def entries(folder: str | None) -> Iterator[os.DirEntry[str]]:
        return iter(()) if folder in skipped or Path(folder or "").name == ".git" else os.scandir(folder)

    server.observer = PollingObserverVFS(_stat, entries, polling_interval=_POLLING_SECONDS)  # type: ignore[assignment]
    for path in watched:
        server.watch(path)


def _sources_of(project: Project) -> Iterator[Path]:
    """The files and folders outside docs/ that a build reads. Some may not exist yet."""
    yield from (project.seeds_dir, project.lock_path, project.upstream_dir)
    if project.glossary:
        yield project.glossary
    for seed in project.loose_seeds:
        yield from (seed, seed.with_name(seed.name + NOTES_SUFFIX))
    for folder in project.review_folders:
        yield from folder.only or [folder.path]


def _stat(path: str) -> os.stat_result:
    """Takes what is missing for an empty file, since a watch ends for good when its path is not found."""
    try:
        return os.stat(path)  # noqa: PTH116
    except OSError:
        return os.stat_result((0, hash(path), 0, 0, 0, 0, 0, 0, 0, 0))


class CompiledTemplates(BytecodeCache):
    """Saves each build of a preview from compiling the theme again. Jinja notices a template that was edited."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()


class LivePages:
    """Answers for the framed pages, the index and a build that failed, and leaves the rest to the server.

    MkDocs has no hook for this, so it uses private parts of the server; MkDocs 1.x no longer changes.
    """

    def __init__(self, server: LiveReloadServer) -> None:
        self._server = server
        self._shown: tuple[Frames | None, Plan, Callable[[], Plan]] = None, {}, dict
        self._indexing = threading.Lock()
        self._failure = ""
        self._tips: dict[Path, list[Path]] = {}
        """For each listed repository, git's files that show a new commit."""
        server.builder = partial(self._rebuild, server.builder)
        server.set_app(self._answer)

    def watch(self, project: Project) -> None:
        """Has the server build again whenever something changes that the project's book is made from."""
        for listed in project.repos:
            if listed.path not in self._tips:
                with suppress(SeedbookError):  # the build says what is wrong with it
                    self._tips[listed.path] = Repository(listed.path).files_of_tips()
        tips = [path for paths in self._tips.values() for path in paths]
        for path in (*_sources_of(project), *tips):
            self._server.watch(str(path))

    def show(self, frames: Frames, pages: Plan, index: Callable[[], Plan]) -> None:
        """Serves these from now on. The search index is made when someone first searches."""
        self._shown = frames, pages, cache(index)

    def _rebuild(self, build: Callable[[], None]) -> None:
        """Keeps a failure to show it. Were it raised, the server would hold every request until the next good build."""
        self._failure = ""
        try:
            build()
        except MkDocsException as error:
            # An Abort follows the error that MkDocs has logged.
            is_logged = isinstance(error, Abort) and error.__context__
            self._failure = str(error.__context__ if is_logged else error.message)
            if not is_logged:
                log.error(self._failure)
        except Exception as error:
            self._failure = f"{type(error).__name__}: {error}"
            log.exception(self._failure)

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Serves one request of the preview. A page of the book is rendered now, and MkDocs serves the rest."""
        server, book = self._server, f"{self._server.mount_path}{BOOK}/"
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if path.startswith("/livereload/"):
            return server.serve_request(environ, start_response)
        with server._epoch_cond:
            server._epoch_cond.wait_for(lambda: server._visible_epoch == server._wanted_epoch)
            epoch, (frames, pages, index) = server._visible_epoch, self._shown
            failure = self._failure
        if failure:
            start_response("500 Internal Server Error", [("Content-Type", "text/html; charset=utf-8")])
            return [server._inject_js_into_html(_FAILURE.format(escape(failure)).encode(errors="replace"), epoch)]  # type: ignore[no-untyped-call]
        if not path.startswith(book):
            return server.serve_request(environ, start_response)
        if frames and is_index(name := path.removeprefix(book)):
            with self._indexing:
                content = index().get(name)
            start_response("200 OK" if content else "404 Not Found", [("Content-Type", "text/javascript")])
            return [content()] if content else []
        folder = path.removeprefix(book).removesuffix("index.html")
        if frames and (name := folder + PAGE_FILE) in pages:
            start_response("200 OK", [("Content-Type", "text/html; charset=utf-8")])
            return [server._inject_js_into_html(frames.around(name, pages[name]()), epoch)]  # type: ignore[no-untyped-call]
        if f"{folder}/{PAGE_FILE}" in pages:
            start_response("302 Found", [("Location", f"{path.rpartition('/')[2]}/")])
            return []
        return server.serve_request(environ, start_response)
