"""`seedbook split`."""

from collections.abc import Iterable
from pathlib import Path

import click
from rich.console import Console
from rich.segment import Segments

from seedbook.app.commands.split_report import report
from seedbook.app.commands.terminal import config_option, json_option, print_json, print_warnings
from seedbook.app.engine.options import load_project
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import LOCK
from seedbook.seeds.annotate.glossary import load_glossary
from seedbook.seeds.annotate.model import as_json as excerpt_as_json
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.reading.sources import Source, is_notes, read_source, read_sources, seed_of
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.seeds.store.lock import Lock, read_lock


@click.command()
@click.argument("paths", metavar="[SEED]...", nargs=-1, type=click.Path(path_type=Path, readable=False))
@json_option
@config_option
def split(paths: tuple[Path, ...], as_json: bool, config_file: Path) -> None:
    """Show where seeds are cut, and why.

    A SEED is a file or a folder of them; without one, the site's seeds are shown. The notes beside a seed are read,
    as is the lock of its site.
    """
    problems = Problems()
    project = None if paths else load_project(config_file)
    sources = _sources([project.seeds_dir] if project else paths, problems)
    locks = {source: project.lock_path if project else _lock_above(source.path) for source in sources}
    assemblers = {path: SeedLoader(read_lock(path) if path else Lock(), forges={}) for path in set(locks.values())}
    seeds = [assemblers[locks[source]].whole(source, problems) for source in sources]
    print_warnings(problems.warnings, problems.notices)
    problems.stop_on_errors()
    glossary = load_glossary()
    annotated = (annotate_seed(seed, glossary) for seed in seeds)
    if as_json:
        print_json(excerpt_as_json(excerpt) for seed in annotated for excerpt in seed.excerpts)
        return
    console = Console()
    for source, seed in zip(sources, annotated, strict=True):
        for paragraph in report(seed, source.path):
            console.print(Segments(paragraph), crop=False)


def _lock_above(seed: Path) -> Path | None:
    """The lock in the nearest folder above a seed, if there is one."""
    return next((folder / LOCK for folder in seed.absolute().parents if (folder / LOCK).exists()), None)


def _sources(paths: Iterable[Path], problems: Problems) -> list[Source]:
    """Reads the seeds at these paths. A folder stands for its seeds, and a notes file for its seed."""
    sources = []
    # `seeds/*` names the notes too.
    for path in dict.fromkeys(seed_of(path) if is_notes(path) else path for path in paths):
        if path.is_dir():
            sources += read_sources(path, problems)
        elif source := read_source(path, problems):
            sources.append(source)
    return sources
