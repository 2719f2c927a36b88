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


class LocateRequest(NamedTuple):
    """What `locate` was asked."""

    revision: str
    history: bool
    seeds: Sequence[str]
    write: bool


def locate_in_site(
    project: Project, folder: Path, request: LocateRequest, render: Renderer, problems: Problems
) -> Locations:
    """Finds the excerpts of these seeds, or of all."""
    checkout = checkout_for(project, Repository(folder), request.revision)
    with sole_writer_of(project.lock_path) if request.write else nullcontext():
        lock = read_lock(project.lock_path)
        sources = seed_files(project, lock, problems)
        problems.stop_on_errors()
        locator = Locator(
            _chosen(sources, request.seeds, project), lock, checkout, project.forges, history=request.history
        )
        locations = locator.locate(problems, _in_use(lock, checkout, project, render), with_facts=request.write)
        problems.stop_on_errors()
        if request.write:
            loader, cut = SeedLoader(locations.lock, project.forges), {seed.name: seed for seed in locations.seeds}
            seeds = [loader.completed(cut.get(each.name) or loader.cut(each, Problems())) for each in sources]
            write_lock(project.lock_path, updated_lock(locations.lock, seeds))

    if skipped := checkout.unreadable:
        problems.warn(folder, f"{len(skipped)} of its files, such as {min(skipped)}, were not searched: {UNREADABLE}")
    if request.history and checkout.repository.is_shallow:
        [first] = checkout.repository.commits(list(checkout.repository.parents(checkout.commit))[-1:]).values()
        reach = f"its history starts at {first.hash[:12]} ({first.date})"
        problems.notice(folder, f"is a shallow clone: {reach}; to look further back, run `git fetch --unshallow`")
    return locations


def _in_use(lock: Lock, checkout: Checkout, project: Project, render: Renderer) -> set[Located]:
    """This repository's origins that must not move: a sync has built on them, or a link may mean them."""
    pins = {(key.path, key.commit[:6]) for key in read_upstream(project.upstream_dir)}
    links = (parse_file_link(link.address) for page in project.pages for link in read_page(page, render)[1])
    pins.update((link.tail.partition("/")[2], link.hash[:6]) for link in links if link and link.hash)
    counts = Counter(entry.id for entry in lock.entries)
    # A link tells the places of a repeated text apart by their origins.
    records = (
        each
        for id_, some in lock.located.items()
        for each in some
        if counts[id_] > 1 or (each.path, each.commit[:6]) in pins
    )
    return {each for each in records if each.path and checkout.repository.commit_at(each.commit)}


def _chosen(sources: Sequence[Source], names: Sequence[str], project: Project) -> Sequence[Source]:
    """The seeds with these names or paths, or all."""
    spelt = {
        name: [s for s in sources if s.name == name or real_path(s.path) == real_path(Path(name))] for name in names
    }
    if unknown := [name for name in names if not spelt[name]]:
        raise SeedbookError(*(describe(project.seeds_dir, f"has no seed {name}") for name in unknown))
    return [source for source in sources if not names or any(source in found for found in spelt.values())]
