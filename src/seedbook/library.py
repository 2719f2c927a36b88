"""Reads and annotates the seeds of a project."""

from seedbook.annotate.glossary import load_glossary
from seedbook.annotate.model import AnnotatedSeed
from seedbook.annotate.seeds import annotate_seed
from seedbook.links.lock import Lock
from seedbook.model import Seed
from seedbook.origins.stored import assemble_located
from seedbook.problems import Problems
from seedbook.progress import with_progress
from seedbook.project import Project
from seedbook.reading.sources import Source, read_sources


def read_seeds(project: Project, lock: Lock, problems: Problems) -> list[Seed]:
    sources = with_progress(read_sources(project.seeds_dir, problems), "Splitting")
    seeds = [assemble_located(source, lock, problems, project.forges) for source in sources]
    problems.stop_on_errors()
    return seeds


class Library:
    """Remembers the seeds of its last reading, so that a preview works again only on those that changed."""

    def __init__(self) -> None:
        self._settings: object = None
        self._known: dict[Source, tuple[AnnotatedSeed, Problems]] = {}

    def read(self, project: Project, lock: Lock, problems: Problems) -> list[AnnotatedSeed]:
        sources = read_sources(project.seeds_dir, problems)
        glossary = load_glossary(project.glossary)
        settings = (glossary, project.forges, lock.located)
        known = self._known if settings == self._settings else {}
        current = {}
        for source in with_progress(sources, "Reading seeds"):
            if source not in known:
                found = Problems()
                known[source] = annotate_seed(assemble_located(source, lock, found, project.forges), glossary), found
            _, found = current[source] = known[source]
            problems.errors += found.errors
            problems.warnings += found.warnings
        self._settings, self._known = settings, current
        return [seed for seed, _ in current.values()]
