"""Reads every seed of a project."""

from seedbook.links.lock import Lock
from seedbook.model import Seed
from seedbook.origins.stored import assemble_located
from seedbook.problems import Problems
from seedbook.project import Project
from seedbook.reading.sources import read_sources


def read_seeds(project: Project, lock: Lock, problems: Problems) -> list[Seed]:
    sources = read_sources(project.seeds_dir, problems)
    seeds = [assemble_located(source, lock, problems, project.forges) for source in sources]
    problems.stop_on_errors()
    return seeds
