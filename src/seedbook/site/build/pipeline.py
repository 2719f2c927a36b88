"""From seeds to the book's folder and the lock. Every way of building comes through here."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import Project
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Lock, is_outdated_lock, read_lock, should_write, write_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.book.book import Book, bind_book
from seedbook.site.build.folder import refuse_foreign, write_folder
from seedbook.site.build.seeds import Holdings, SeedCache
from seedbook.site.build.workers import parallel_map
from seedbook.site.render.plan import Plan
from seedbook.site.render.search.index import plan_index

ReadRepos = Callable[[Project, Holdings, Problems], Holdings]
"""Adds to what a site stores all that its listed repositories tell."""


@dataclass(frozen=True)
class BuildResult:
    """The book, before it knows its reviews, and what its build has to say."""

    book: Book
    warnings: list[str]
    notices: list[str]
    lock_changed: bool

    def report(self, problems: Problems) -> None:
        """Adds what a later stage of the build has to say."""
        self.warnings.extend(problems.warnings)
        self.notices.extend(problems.notices)

    @property
    def summary(self) -> str:
        """One line for the terminal."""
        excerpts = sum(len(seed.excerpts) for seed in self.book.seeds)
        doubtful = sum(gap.doubtful for seed in self.book.seeds for gap in seed.seed.gaps)
        details = [f"{counted(excerpts, 'excerpt')} from {counted(len(self.book.seeds), 'seed')}"]
        details += [f"{counted(doubtful, 'doubtful place')} (see `seedbook split`)"] if doubtful else []
        details += [counted(len(self.warnings), "warning")] if self.warnings else []
        details += ["seedbook.lock updated"] if self.lock_changed else []
        return ", ".join(details)


def make_book(
    project: Project,
    cache: SeedCache,
    read_repos: ReadRepos,
    *,
    strict: bool = False,
    locked: bool = False,
    preview: bool = False,
) -> BuildResult:
    """Reads the seeds and the listed repositories, and writes the lock. A preview leaves the lock alone.

    The lock comes before any page, since no lasting address may be published that it does not know.
    """
    problems = Problems()
    with sole_writer_of(project.lock_path), _cycle_collection(is_on=False):
        refuse_foreign(project.book_dir)
        published, upstream = read_lock(project.lock_path), read_upstream(project.upstream_dir)
        stored = cache.read(project, published, upstream, problems)
        problems.stop_on_errors(strict=strict)
        lock = updated_lock(published, [seed.annotated.seed for seed in stored])
        if project.repos:
            with _cycle_collection(is_on=True):
                holdings = read_repos(project, Holdings([seed.cut for seed in stored], lock, upstream), problems)
            problems.stop_on_errors(strict=strict)
            book = bind_book(cache.annotated(holdings.completed(project), project), holdings.lock, project)
            book = replace(book, transient=sorted(book.by_key.keys() - _standing_keys(lock)))
        else:
            book = bind_book([seed.annotated for seed in stored], lock, project)
        if preview:
            return BuildResult(_as_preview(book, published, problems), problems.warnings, problems.notices, False)
        lock_changed = _update_lock_file(project, published, lock, locked=locked)
        # The process ends with this build, so the collector never needs to walk what it has made.
        gc.freeze()
    return BuildResult(book, problems.warnings, problems.notices, lock_changed)


def _standing_keys(lock: Lock) -> set[str]:
    """The keys of the occurrences that stand in the stored seeds."""
    return {entry.key for entry in lock.entries if not entry.former}


def _as_preview(book: Book, published: Lock, problems: Problems) -> Book:
    """The book with what only its author is shown: the build's warnings, and which links do not work for others yet."""
    published_ids = {entry.id for entry in published.entries if not entry.former}
    unpublished = sorted(book.occurrences.keys() - published_ids)
    return replace(book, is_preview=True, unpublished=unpublished, warnings=problems.warnings)


def _update_lock_file(project: Project, published: Lock, lock: Lock, *, locked: bool) -> bool:
    """Writes the lock if it has changed, and returns whether it did. With `locked`, a change is an error."""
    path = project.lock_path
    if not lock.entries and not path.exists():
        return False
    if locked and is_outdated_lock(path, published, lock):
        cause = "out of date, and --locked forbids changing it; build without --locked, then commit it"
        raise SeedbookError(describe(path, cause))
    if locked or not should_write(path, published, lock):
        return False
    write_lock(path, lock)
    return True


def write_book(book: Book, plan: Plan, publish: Callable[[str, bytes], None] = lambda _name, _content: None) -> None:
    """Makes the book's folder hold the plan and the search index. `publish` gets each file too, perhaps in a worker."""

    def content(name: str, files: Plan = plan) -> bytes:
        publish(name, made := files[name]())
        return made

    def contents() -> Iterator[tuple[str, bytes]]:
        pages = zip(with_progress(plan, "Writing pages"), parallel_map(content, list(plan), batch=64), strict=True)
        yield from ((".gitignore", b"*\n"), next(pages))
        index = plan_index(book)  # while the workers render
        yield from ((name, content(name, index)) for name in index)
        yield from pages

    with sole_writer_of(book.project.lock_path), _cycle_collection(is_on=False):
        write_folder(book.project.book_dir, contents())
        gc.freeze()


@contextmanager
def _cycle_collection(*, is_on: bool) -> Iterator[None]:
    """Turns Python's collector of cycles on or off for a while.

    A book is millions of small tuples with no cycles, which the collector would walk again and again.
    """
    switch = {True: gc.enable, False: gc.disable}
    was_on = gc.isenabled()
    switch[is_on]()
    try:
        yield
    finally:
        switch[was_on]()
