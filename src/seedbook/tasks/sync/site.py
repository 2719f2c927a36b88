"""Syncs a whole site with some repositories, or only judges it by one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.model import Excerpt
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import Project
from seedbook.base.core.upstream import OriginKey, Stamp
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.stored import SeedLoader, is_removal, only_located_record, record_of
from seedbook.seeds.store.lock import Lock
from seedbook.site.book.citations import Citations
from seedbook.site.build.seeds import read_seeds, seed_files
from seedbook.tasks.locate.clones import checkout_for, is_source_of
from seedbook.tasks.sync.results import Result
from seedbook.tasks.sync.revisions import before_own_commits, is_on_default_branch, pushed_part
from seedbook.tasks.sync.session import SyncSession


class SyncReport(NamedTuple):
    """What a sync found."""

    results: Sequence[tuple[Checkout, Sequence[Result]]]
    located: int
    unlocated: int
    """How many excerpts it gave an origin, and how many still have none."""
    has_written: bool
    citations: Citations


class DriftReport(NamedTuple):
    """What became of the excerpts that were located in a repository."""

    commit: str
    results: Sequence[Result]
    uncovered: int
    """How many excerpts have no origin there."""


def sync_site(project: Project, folders: Sequence[Path], revision: str | None, problems: Problems) -> SyncReport:
    """Locates what has no origin, judges all that has one, and stores both. With no revision, by what was pushed."""
    checkouts = [checkout_for(project, Repository(folder), revision or "HEAD") for folder in dict.fromkeys(folders)]
    checkouts = [before_own_commits(each if revision else pushed_part(each, problems)) for each in checkouts]
    with sole_writer_of(project.lock_path):
        session = SyncSession(project, problems)
        before, loader = session.lock, SeedLoader(session.lock, project.forges)
        seeds = [
            loader.cut(each, problems) for each in with_progress(seed_files(project, before, problems), "Splitting")
        ]
        problems.stop_on_errors()
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        for checkout in checkouts:
            session.locate(excerpts, checkout)
        results = []
        for share, checkout in zip(session.shares(excerpts, checkouts), checkouts, strict=True):
            commit = checkout.repository.commit(checkout.commit)
            stamp = Stamp(commit, "default" if is_on_default_branch(checkout) else "other")
            if stamp.made_by == "other" and not revision:
                problems.notice(checkout.repository.folder, "is not on its default branch, so verdicts are by this one")
            results.append((checkout, session.update(share, checkout, stamp, may_go_back=bool(revision))))
        loader = SeedLoader(session.lock, project.forges, session.upstream)
        has_written = session.save(seeds := list(map(loader.completed, seeds)))
    were, are = (_count_unlocated(excerpts, lock) for lock in (before, session.lock))
    return SyncReport(results, were - are, are, has_written, Citations(seeds, session.lock, project))


def drift_of_site(project: Project, folder: Path, revision: str) -> DriftReport:
    """Judges the excerpts that were located in a repository. Nothing is stored."""
    checkout, session = checkout_for(project, Repository(folder), revision), SyncSession(project, Problems())
    share: dict[OriginKey, Excerpt] = {}
    uncovered = 0
    for excerpt in (each for seed in read_seeds(project, session.lock, Problems()) for each in seed.excerpts):
        records = session.lock.located.get(excerpt.id, ())
        found = record_of(excerpt, records) or only_located_record(records)
        if found and found.path and found.lines and is_source_of(found, checkout) and not is_removal(excerpt):
            share.setdefault(OriginKey(excerpt.id, found.commit, found.path, found.lines), excerpt)
        else:
            uncovered += 1
    return DriftReport(checkout.commit, session.judged(share, checkout), uncovered)


def _count_unlocated(excerpts: Sequence[Excerpt], lock: Lock) -> int:
    return sum(not record_of(each, lock.located.get(each.id, ())) for each in excerpts)
