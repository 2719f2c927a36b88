"""Reads and annotates the seeds of a project."""

from functools import partial

from seedbook.base.core.model import Seed
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import DEFAULT_SEEDS, Project
from seedbook.seeds.annotate.glossary import load_glossary
from seedbook.seeds.annotate.model import AnnotatedSeed
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.reading.sources import Source, read_sources
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.seeds.store.lock import Lock
from seedbook.seeds.store.upstream import Upstream, read_upstream
from seedbook.site.book.note_links import NoteLinks
from seedbook.site.build.workers import parallel_map


def seed_files(project: Project, lock: Lock, problems: Problems) -> list[Source]:
    """The project's seeds as they were saved. A new site may lack their folder, since git keeps no empty one."""
    is_new = project.seeds_dir == project.root / DEFAULT_SEEDS and not lock.entries
    return [] if is_new and not project.seeds_dir.exists() else read_sources(project.seeds_dir, problems, project.root)


def read_seeds(project: Project, lock: Lock, problems: Problems, upstream: Upstream | None = None) -> list[Seed]:
    """The project's seeds, cut as a build cuts them and with their origins, but not annotated."""
    loader = SeedLoader(lock, project.forges, upstream)
    seeds = [loader.whole(each, problems) for each in with_progress(seed_files(project, lock, problems), "Splitting")]
    problems.stop_on_errors()
    return seeds


def _split(loader: SeedLoader, source: Source) -> tuple[Seed, Problems]:
    found = Problems()
    return loader.whole(source, found), found


class SeedCache:
    """Remembers the seeds of its last reading, so that a preview works again only on those that changed."""

    def __init__(self) -> None:
        self._settings: object = None
        self._known: dict[Source, tuple[AnnotatedSeed, Problems]] = {}

    def read(self, project: Project, lock: Lock, problems: Problems) -> list[AnnotatedSeed]:
        """The project's seeds, annotated."""
        sources = seed_files(project, lock, problems)
        glossary, upstream = load_glossary(project.glossary), read_upstream(project.upstream_dir)
        settings = (glossary, project.forges, lock.located, upstream)
        known = self._known if settings == self._settings else {}
        changed = [source for source in sources if source not in known]
        seeds = parallel_map(partial(_split, SeedLoader(lock, project.forges, upstream)), changed, batch=4)
        for source, (seed, found) in zip(with_progress(changed, "Reading seeds"), seeds, strict=True):
            known[source] = annotate_seed(seed, glossary), found
        current = {source: known[source] for source in sources}
        for _, found in current.values():
            problems.extend(found)
        ids = {each.id for seed, _ in current.values() for each in seed.seed.excerpts}
        ids.update(entry.id for entry in lock.entries)
        links = NoteLinks(project, {source.name for source in sources}, ids)
        for source in sources:
            if source.notes:
                links.warn_of_dead(source.name, source.notes, problems)
        self._settings, self._known = settings, current
        return [seed for seed, _ in current.values()]
