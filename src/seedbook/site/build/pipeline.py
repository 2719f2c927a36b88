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
from seedbook.seeds.store.lock import is_outdated_lock, read_lock, should_write, write_lock
from seedbook.site.book.book import Book, bind_book
from seedbook.site.build.folder import refuse_foreign, write_folder
from seedbook.site.build.seeds import SeedCache
from seedbook.site.build.workers import parallel_map
from seedbook.site.render.plan import Plan
from seedbook.site.render.search.index import plan_index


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
    project: Project, cache: SeedCache, *, strict: bool = False, locked: bool = False, preview: bool = False
) -> BuildResult:
    """Reads the seeds, and then writes the lock: no page may be published that it does not know. A preview does not."""
    with sole_writer_of(project.lock_path), _without_cycle_collection():
        problems = Problems()
        refuse_foreign(project.book_dir)
        stored = read_lock(project.lock_path)
        seeds = cache.read(project, stored, problems)
        problems.stop_on_errors(strict=strict)
        lock = updated_lock(stored, [seed.seed for seed in seeds])
        book = bind_book(seeds, lock, project)
        if preview:
            published = {entry.id for entry in stored.entries if not entry.former}
            book = replace(book, unpublished=sorted(book.occurrences.keys() - published), warnings=problems.warnings)
            return BuildResult(book, problems.warnings, problems.notices, lock_changed=False)

        if locked and is_outdated_lock(project.lock_path, stored, lock):
            cause = "out of date, and --locked forbids changing it; build without --locked, then commit it"
            raise SeedbookError(describe(project.lock_path, cause))
        if lock_changed := not locked and should_write(project.lock_path, stored, lock):
            write_lock(project.lock_path, lock)
        # The process ends with this build, so the collector never needs to walk what it has made.
        gc.freeze()
        return BuildResult(book, problems.warnings, problems.notices, lock_changed)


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

    with sole_writer_of(book.project.lock_path), _without_cycle_collection():
        write_folder(book.project.book_dir, contents())
        gc.freeze()


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A book is millions of small tuples with no cycles, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
