"""From seeds to the book's folder and the lock. Every way of building comes through here."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from seedbook.annotate.model import AnnotatedSeed
from seedbook.bookfolder import refuse_foreign, write_folder
from seedbook.library import Library
from seedbook.links.history import updated
from seedbook.links.lock import read_lock, would_change, write_lock
from seedbook.problems import Problems
from seedbook.project import Project
from seedbook.render.book import book_files
from seedbook.render.page import counted


@dataclass(frozen=True)
class Generated:
    folder: Path
    files: list[str]
    seeds: list[AnnotatedSeed]
    warnings: list[str]
    lock_changed: bool

    @property
    def summary(self) -> str:
        excerpts = sum(len(seed.excerpts) for seed in self.seeds)
        doubtful = sum(gap.doubtful for seed in self.seeds for gap in seed.seed.gaps)
        details = [f"{counted(excerpts, 'excerpt')} from {counted(len(self.seeds), 'seed')}"]
        details += [f"{counted(doubtful, 'doubtful place')} (see `seedbook split`)"] if doubtful else []
        details += [counted(len(self.warnings), "warning")] if self.warnings else []
        details += ["seedbook.lock updated"] if self.lock_changed else []
        return ", ".join(details)


def generate_book(
    project: Project, library: Library, *, strict: bool = False, locked: bool = False, preview_in: Path | None = None
) -> Generated:
    """Nothing is written until all input has been read. A preview writes to its own folder, and not to the lock."""
    with _without_cycle_collection():
        folder, problems = preview_in or project.book_dir, Problems()
        refuse_foreign(project.book_dir)
        lock = read_lock(project.lock_path)
        seeds = library.read(project, lock, problems)
        problems.stop_on_errors(strict=strict)

        lock = updated(lock, [seed.seed for seed in seeds])
        lock_changed = not preview_in and would_change(project.lock_path, lock)
        if lock_changed and locked:
            problems.error(project.lock_path, "out of date, and --locked forbids changing it; build, then commit it")
            problems.stop_on_errors()
        if lock_changed:
            # The lock comes first: no page may be published that it does not know.
            write_lock(project.lock_path, lock)
        files = write_folder(folder, chain([(".gitignore", b"*\n")], book_files(seeds, lock, project)))
    return Generated(folder, files, seeds, problems.warnings, lock_changed)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A book is millions of small tuples with no cycles, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
