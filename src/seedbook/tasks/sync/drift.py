"""`drift`: judges a site's located excerpts by one repository, and stores nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.model import Excerpt
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import Project
from seedbook.base.core.upstream import OriginKey
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.stored import is_removal, only_located_record, record_of
from seedbook.seeds.store.lock import Lock
from seedbook.site.build.seeds import read_seeds
from seedbook.tasks.locate.clones import checkout_for, is_source_of
from seedbook.tasks.sync.results import Result
from seedbook.tasks.sync.session import SyncSession


class DriftReport(NamedTuple):
    """What became of the excerpts that were located in a repository."""

    commit: str
    results: Sequence[Result]
    uncovered: int
    """How many excerpts have no origin there."""


def drift_of_site(project: Project, folder: Path, revision: str) -> DriftReport:
    """Judges the excerpts that were located in a repository, by one of its revisions."""
    checkout = checkout_for(project, Repository(folder), revision)
    session = SyncSession.of_stored(project, Problems())
    share: dict[OriginKey, Excerpt] = {}
    uncovered = 0
    for seed in read_seeds(project, session.lock, Problems()):
        for excerpt in seed.excerpts:
            if key := _origin_in(checkout, excerpt, session.lock):
                share.setdefault(key, excerpt)
            else:
                uncovered += 1
    return DriftReport(checkout.commit, session.judged(share, checkout), uncovered)


def _origin_in(checkout: Checkout, excerpt: Excerpt, lock: Lock) -> OriginKey | None:
    """Where an excerpt was located in this repository. None if it was not, or is a hunk that only removes lines."""
    records = lock.located.get(excerpt.id, ())
    found = record_of(excerpt, records) or only_located_record(records)
    if not (found and found.path and found.lines) or is_removal(excerpt) or not is_source_of(found, checkout):
        return None
    return OriginKey(excerpt.id, found.commit, found.path, found.lines)
