"""Locates a site's excerpts in a repository, and stores what was found if asked to."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.files import real_path, sole_writer_of
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import Project
from seedbook.base.git.checkout import UNREADABLE, Checkout
from seedbook.base.git.repository import Repository
from seedbook.history.citations.reader import Renderer
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Lock, read_lock, write_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.book.citations import read_page
from seedbook.site.build.seeds import seed_files
from seedbook.tasks.locate.clones import checkout_for
from seedbook.tasks.locate.locator import Locations, Locator
from seedbook.tasks.locate.revisions import PublicHistory


class LocateRequest(NamedTuple):
    """What `locate` was asked."""

    revision: str | None
    """None for HEAD or, if the origins are stored, for its last pushed commit."""
    history: bool
    seeds: Sequence[str]
    write: bool


def locate_in_site(
    project: Project, folder: Path, request: LocateRequest, render: Renderer, problems: Problems
) -> Locations:
    """Finds the excerpts of the requested seeds, or of all, and stores their origins if the request says so."""
    checkout = checkout_for(project, Repository(folder), "HEAD" if request.revision is None else request.revision)
    if request.write and request.revision is None:
        # Stored origins are published as permalinks, which lead nowhere until their commit is pushed.
        checkout = PublicHistory(checkout.repository, project.forges).pushed_part(checkout, problems)
    with sole_writer_of(project.lock_path) if request.write else nullcontext():
        lock = read_lock(project.lock_path)
        sources = seed_files(project, lock, problems)
        problems.stop_on_errors()
        chosen = _chosen(sources, request.seeds, project)
        locator = Locator(chosen, lock, checkout, project.forges, history=request.history)
        locations = locator.locate(problems, _in_use(lock, checkout, project, render), with_facts=request.write)
        problems.stop_on_errors()
        if request.write:
            _store(locations, sources, project)
    _report_unsearched(checkout, problems, with_history=request.history)
    return locations


def _store(locations: Locations, sources: Sequence[Source], project: Project) -> None:
    """Writes the lock with the new origins and cuts. `sources` are all seeds, also those that were not searched for."""
    loader = SeedLoader(locations.lock, project.forges)
    recut = {seed.name: seed for seed in locations.seeds}
    seeds = [loader.completed(recut.get(each.name) or loader.cut(each, Problems())) for each in sources]
    write_lock(project.lock_path, updated_lock(locations.lock, seeds))


def _report_unsearched(checkout: Checkout, problems: Problems, *, with_history: bool) -> None:
    """Says which files could not be read, and where a shallow clone's history ends."""
    repository = checkout.repository
    if skipped := checkout.unreadable:
        cause = f"{len(skipped)} of its files, such as {min(skipped)}, were not searched: {UNREADABLE}"
        problems.warn(repository.folder, cause)
    if with_history and repository.is_shallow:
        oldest = repository.commit(list(repository.parents(checkout.commit))[-1])
        reach = f"its history starts at {oldest.hash[:12]} ({oldest.date})"
        remedy = "to look further back, run `git fetch --unshallow`"
        problems.notice(repository.folder, f"is a shallow clone: {reach}; {remedy}")


def _in_use(lock: Lock, checkout: Checkout, project: Project, render: Renderer) -> set[Located]:
    """This repository's origins that must not move: a sync has built on them, or a link may mean them."""
    pinned = _pinned_files(project, render)
    occurrences = Counter(entry.id for entry in lock.entries)
    in_use: set[Located] = set()
    for id_, records in lock.located.items():
        # A link tells the places of a repeated text apart by their origins.
        is_repeated = occurrences[id_] > 1
        in_use.update(each for each in records if is_repeated or (each.path, each.commit[:6]) in pinned)
    return {each for each in in_use if each.path and checkout.repository.commit_at(each.commit)}


def _pinned_files(project: Project, render: Renderer) -> set[tuple[str, str]]:
    """The path and the first six digits of the commit of each file that was synced, or that a permalink cites."""
    pinned = {(key.path, key.commit[:6]) for key in read_upstream(project.upstream_dir)}
    for page in project.pages:
        _, links = read_page(page, render)
        for link in (parse_file_link(each.address) for each in links):
            if link and link.hash:
                pinned.add((link.tail.partition("/")[2], link.hash[:6]))
    return pinned


def _chosen(sources: Sequence[Source], names: Sequence[str], project: Project) -> Sequence[Source]:
    """The seeds with these names or paths, or all if none is given. Raises SeedbookError for a name that fits none."""

    def is_named(source: Source, name: str) -> bool:
        return source.name == name or real_path(source.path) == real_path(Path(name))

    if unknown := [name for name in names if not any(is_named(source, name) for source in sources)]:
        raise SeedbookError(*(describe(project.seeds_dir, f"has no seed {name}") for name in unknown))
    return [source for source in sources if not names or any(is_named(source, name) for name in names)]
