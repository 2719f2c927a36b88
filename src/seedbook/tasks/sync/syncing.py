"""`sync`: locates and judges all of a site's excerpts by some repositories, and stores the answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.model import Excerpt
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import Project
from seedbook.base.core.upstream import Stamp
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.stored import SeedLoader, record_of
from seedbook.seeds.store.lock import Lock
from seedbook.site.book.citations import Citations
from seedbook.site.build.seeds import seed_files
from seedbook.tasks.locate.clones import checkout_for
from seedbook.tasks.locate.revisions import PublicHistory, before_own_commits
from seedbook.tasks.sync.results import Result
from seedbook.tasks.sync.session import SyncSession


class SyncReport(NamedTuple):
    """What a sync found."""

    results: Sequence[tuple[Checkout, Sequence[Result]]]
    located: int
    """How many excerpts it gave an origin."""
    unlocated: int
    """How many still have none."""
    has_written: bool
    citations: Citations


def sync_site(project: Project, folders: Sequence[Path], revision: str | None, problems: Problems) -> SyncReport:
    """Locates what has no origin, judges all that has one, and stores both."""
    opened = [checkout_for(project, Repository(folder), revision or "HEAD") for folder in dict.fromkeys(folders)]
    upstreams = [upstream_of(each, project.forges, problems, is_given=bool(revision)) for each in opened]
    checkouts = [checkout for checkout, _ in upstreams]
    with sole_writer_of(project.lock_path):
        session = SyncSession.of_stored(project, problems)
        loader = SeedLoader(session.lock, project.forges)
        sources = seed_files(project, session.lock, problems)
        seeds = [loader.cut(each, problems) for each in with_progress(sources, "Splitting")]
        problems.stop_on_errors()
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]

        unlocated_before = _count_unlocated(excerpts, session.lock)
        for checkout in checkouts:
            session.locate(excerpts, checkout)
        results = [
            (checkout, session.update(share, checkout, stamp, may_go_back=bool(revision)))
            for share, (checkout, stamp) in zip(session.shares(excerpts, checkouts), upstreams, strict=True)
        ]
        seeds = session.completed(seeds)
        has_written = session.save(seeds)
    unlocated = _count_unlocated(excerpts, session.lock)
    citations = Citations(seeds, session.lock, project)
    return SyncReport(results, unlocated_before - unlocated, unlocated, has_written, citations)


def upstream_of(
    checkout: Checkout, forges: Mapping[str, str], problems: Problems, *, is_given: bool
) -> tuple[Checkout, Stamp]:
    """The commit to judge by, and the stamp for its verdicts. Raises NothingPushed if there is none.

    `is_given` says that a person named the checkout's revision. Otherwise it is HEAD, of which only a part may count.
    """
    repository = checkout.repository
    public = PublicHistory(repository, forges)
    upstream = before_own_commits(checkout if is_given else public.upstream(checkout, problems))
    is_default = public.is_on_default_branch(upstream.commit)
    if not is_default and not is_given:
        problems.notice(repository.folder, "is not on its default branch, so verdicts are by this one")
    return upstream, Stamp(repository.commit(upstream.commit), "default" if is_default else "other")


def _count_unlocated(excerpts: Sequence[Excerpt], lock: Lock) -> int:
    """How many of these excerpts have no origin in the lock."""
    return sum(1 for each in excerpts if not record_of(each, lock.located.get(each.id, ())))
