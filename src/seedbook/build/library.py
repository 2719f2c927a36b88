"""Reads and annotates the seeds of a project."""

from functools import partial

from seedbook.annotate.glossary import load_glossary
from seedbook.annotate.model import AnnotatedSeed
from seedbook.annotate.seeds import annotate_seed
from seedbook.build.workers import mapped_ahead
from seedbook.core.model import Seed
from seedbook.core.problems import Problems
from seedbook.core.progress import with_progress
from seedbook.core.project import DEFAULT_SEEDS, Project
from seedbook.links.notes import NoteLinks
from seedbook.origins.stored import assemble_located
from seedbook.reading.sources import Source, read_sources
from seedbook.store.lock import Lock


def _sources(project: Project, lock: Lock, problems: Problems) -> list[Source]:
    """git keeps no empty folder, so a clone of a new site has none. Anywhere else, a missing one is a mistake."""
    is_new = project.seeds_dir == project.root / DEFAULT_SEEDS and not lock.entries
    return [] if is_new and not project.seeds_dir.exists() else read_sources(project.seeds_dir, problems, project.root)


def read_seeds(project: Project, lock: Lock, problems: Problems) -> list[Seed]:
    sources = with_progress(_sources(project, lock, problems), "Splitting")
    seeds = [assemble_located(source, lock, problems, project.forges) for source in sources]
    problems.stop_on_errors()
    return seeds


def _split(lock: Lock, project: Project, source: Source) -> tuple[Seed, Problems]:
    found = Problems()
    return assemble_located(source, lock, found, project.forges), found


class Library:
    """Remembers the seeds of its last reading, so that a preview works again only on those that changed."""

    def __init__(self) -> None:
        self._settings: object = None
        self._known: dict[Source, tuple[AnnotatedSeed, Problems]] = {}

    def read(self, project: Project, lock: Lock, problems: Problems) -> list[AnnotatedSeed]:
        sources = _sources(project, lock, problems)
        glossary = load_glossary(project.glossary)
        settings = (glossary, project.forges, lock.located)
        known = self._known if settings == self._settings else {}
        changed = [source for source in sources if source not in known]
        seeds = mapped_ahead(partial(_split, lock, project), changed, batch=4)
        for source, (seed, found) in zip(with_progress(changed, "Reading seeds"), seeds, strict=True):
            known[source] = annotate_seed(seed, glossary), found
        current = {source: known[source] for source in sources}
        for _, found in current.values():
            problems.errors += found.errors
            problems.warnings += found.warnings
            problems.notices += found.notices
        ids = {each.id for seed, _ in current.values() for each in seed.seed.excerpts}
        ids.update(entry.id for entry in lock.entries)
        links = NoteLinks(project, {source.name for source in sources}, ids)
        for source in sources:
            if source.notes:
                links.warn_of_dead(source.name, source.notes, problems)
        self._settings, self._known = settings, current
        return [seed for seed, _ in current.values()]
