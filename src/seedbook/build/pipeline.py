"""From seeds to the book's folder and the lock. Every way of building comes through here."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from operator import call

from seedbook.book.book import Book, bind_book, with_reviews
from seedbook.build.folder import read_file, refuse_foreign, write_folder
from seedbook.build.library import Library
from seedbook.build.workers import mapped_ahead
from seedbook.core.files import sole_writer_of
from seedbook.core.phrases import counted
from seedbook.core.problems import Problems, SeedbookError, describe
from seedbook.core.progress import with_progress
from seedbook.core.project import Project
from seedbook.links.history import updated
from seedbook.links.pages import RenderedPage
from seedbook.render.plan import Plan, plan_book
from seedbook.render.search.index import plan_index
from seedbook.store.lock import is_behind, read_lock, would_change, write_lock


@dataclass(frozen=True)
class Generated:
    """What a build made, and has to say."""

    files: Plan
    book: Book
    warnings: list[str]
    notices: list[str]
    lock_changed: bool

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


def generate_book(
    project: Project,
    library: Library,
    pages: Sequence[RenderedPage] = (),
    *,
    strict: bool = False,
    locked: bool = False,
    preview: bool = False,
) -> Generated:
    """Makes the book. Nothing is written until all input has been read, and nothing at all for a preview."""
    with sole_writer_of(project.lock_path), _without_cycle_collection():
        problems = Problems()
        refuse_foreign(project.book_dir)
        stored = read_lock(project.lock_path)
        seeds = library.read(project, stored, problems)
        problems.stop_on_errors(strict=strict)
        published = {entry.id for entry in stored.entries if not entry.former}
        lock = updated(stored, [seed.seed for seed in seeds])
        book = with_reviews(bind_book(seeds, lock, project), pages)
        book = replace(book, unpublished=sorted(book.occurrences.keys() - published) if preview else ())
        plan = plan_book(book)
        if preview:
            return Generated(plan, book, problems.warnings, problems.notices, lock_changed=False)

        if locked and is_behind(project.lock_path, stored, lock):
            cause = "out of date, and --locked forbids changing it; build without --locked, then commit it"
            raise SeedbookError(describe(project.lock_path, cause))
        if lock_changed := not locked and would_change(project.lock_path, lock):
            # The lock comes first: no page may be published that it does not know.
            write_lock(project.lock_path, lock)
        write_folder(project.book_dir, _contents(plan, book))
        # The process ends with this build, so the collector never needs to walk what it has made.
        gc.freeze()
    written: Plan = {name: partial(read_file, f"{project.book_dir}/{name}") for name in plan}
    return Generated(written, book, problems.warnings, problems.notices, lock_changed)


def _contents(plan: Plan, book: Book) -> Iterator[tuple[str, bytes]]:
    """Every file of the book. The search index is made while workers render the pages, and then joins the plan."""
    yield ".gitignore", b"*\n"
    contents = mapped_ahead(call, list(plan.values()), batch=64)
    pages = zip(with_progress(list(plan), "Writing pages"), contents, strict=True)
    yield next(pages)
    index = plan_index(book)
    yield from ((name, content()) for name, content in index.items())
    yield from pages
    plan |= index


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A book is millions of small tuples with no cycles, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
