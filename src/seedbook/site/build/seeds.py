"""Reads and annotates the seeds of a project."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from seedbook.base.core.model import Seed
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import DEFAULT_SEEDS, Project
from seedbook.seeds.annotate.glossary import load_glossary
from seedbook.seeds.annotate.model import AnnotatedSeed
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.reading.sources import Source, read_source, read_sources
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.seeds.store.lock import Lock
from seedbook.seeds.store.upstream import Upstream
from seedbook.site.book.note_links import NoteLinks
from seedbook.site.build.workers import parallel_map


class Holdings(NamedTuple):
    """The code that a site has, and all that is known of it."""

    seeds: Sequence[Seed]
    """Cut into excerpts, which have only the origins that the seeds themselves state."""
    lock: Lock
    """Up to date with the seeds."""
    upstream: Upstream

    def completed(self, project: Project) -> list[Seed]:
        """The seeds with their origins and verdicts."""
        loader = SeedLoader(self.lock, project.forges, self.upstream)
        return [loader.completed(seed) for seed in self.seeds]


def seed_files(project: Project, lock: Lock, problems: Problems) -> list[Source]:
    """The project's seeds as they were saved. A site that never had any needs no folder for them."""
    if project.loose_seeds:
        return [source for path in project.loose_seeds if (source := read_source(path, problems))]
    never_had_any = project.seeds_dir == project.root / DEFAULT_SEEDS and not lock.entries
    if never_had_any and not project.seeds_dir.exists():
        return []
    return read_sources(project.seeds_dir, problems, project.root)


def read_seeds(project: Project, lock: Lock, problems: Problems, upstream: Upstream | None = None) -> list[Seed]:
    """The project's seeds, cut as a build cuts them and with their origins, but not annotated."""
    loader = SeedLoader(lock, project.forges, upstream)
    seeds = [loader.whole(each, problems) for each in with_progress(seed_files(project, lock, problems), "Splitting")]
    problems.stop_on_errors()
    return seeds


class ReadSeed(NamedTuple):
    """One seed after each stage of its reading."""

    cut: Seed
    completed: Seed
    annotated: AnnotatedSeed
    problems: Problems


def _split(loader: SeedLoader, source: Source) -> tuple[Seed, Seed, Problems]:
    """A seed that is only cut, the same with its origins and verdicts, and what is wrong with it."""
    problems = Problems()
    cut = loader.cut(source, problems)
    return cut, loader.completed(cut), problems


class SeedCache:
    """Remembers the seeds of its last reading, so that a preview works again only on those that changed."""

    def __init__(self) -> None:
        self._settings: object = None
        self._known: dict[Source, ReadSeed] = {}
        self._revised: dict[str, tuple[Seed, AnnotatedSeed]] = {}

    def read(self, project: Project, lock: Lock, upstream: Upstream, problems: Problems) -> list[ReadSeed]:
        """The seeds that the project stores."""
        sources = seed_files(project, lock, problems)
        glossary = load_glossary(project.glossary)
        settings = (glossary, project.forges, lock.located, upstream)
        if settings != self._settings:
            self._settings, self._known, self._revised = settings, {}, {}
        changed = [source for source in sources if source not in self._known]
        split = parallel_map(partial(_split, SeedLoader(lock, project.forges, upstream)), changed, batch=4)
        for source, (cut, completed, found) in zip(with_progress(changed, "Reading seeds"), split, strict=True):
            self._known[source] = ReadSeed(cut, completed, annotate_seed(completed, glossary), found)
        self._known = {source: self._known[source] for source in sources}
        seeds = list(self._known.values())
        for seed in seeds:
            problems.extend(seed.problems)
        _warn_of_dead_links(sources, seeds, lock, project, problems)
        return seeds

    def annotated(self, seeds: Sequence[Seed], project: Project) -> list[AnnotatedSeed]:
        """Annotates seeds that were added to or judged since `read`. Any that it has seen before cost nothing."""
        glossary = load_glossary(project.glossary)
        stored = {each.cut.name: (each.completed, each.annotated) for each in self._known.values()}
        revised = {}
        for seed in seeds:
            seen = (known[seed.name] for known in (self._revised, stored) if seed.name in known)
            annotated = next((annotated for earlier, annotated in seen if earlier == seed), None)
            revised[seed.name] = seed, annotated or annotate_seed(seed, glossary)
        self._revised = revised
        return [annotated for _, annotated in revised.values()]


def _warn_of_dead_links(
    sources: Sequence[Source], seeds: Sequence[ReadSeed], lock: Lock, project: Project, problems: Problems
) -> None:
    """Adds a warning for each link in the seeds' notes that leads nowhere."""
    excerpts = {excerpt.id: excerpt for seed in seeds for excerpt in seed.completed.excerpts}
    ids = excerpts.keys() | {entry.id for entry in lock.entries}
    links = NoteLinks(project, {source.name for source in sources}, ids)
    for source in sources:
        if source.notes:
            links.warn_of_dead(source.name, source.notes, problems)
            links.warn_of_missing_lines(source.notes, excerpts, problems)
