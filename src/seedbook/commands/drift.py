"""`seedbook drift`: whether the located excerpts still look as they did."""

from collections.abc import Iterator
from pathlib import Path

import click

from seedbook.build.library import read_seeds
from seedbook.commands.drift_report import Drift, drifts, tally
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.core.model import Excerpt
from seedbook.core.phrases import counted
from seedbook.core.problems import Problems, describe, printable
from seedbook.core.progress import with_progress
from seedbook.core.upstream import STALE
from seedbook.engine.options import load_project
from seedbook.git.line_index import place_name
from seedbook.git.repository import Repository
from seedbook.locate.clones import checkout_for, is_source_of
from seedbook.reading.stored import is_removal, loose_record, record_of
from seedbook.store.lock import read_lock
from seedbook.store.upstream import Key
from seedbook.track.ranges import subjects_of, trace

_NOTHING_LOCATED = "no excerpt was located in this repository; run `seedbook locate --write` on it first"
_DIFF_COLOURS = {"-": "red", "+": "green"}


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@rev_option("compare with")
@json_option
@config_option
def drift(repo: Path, rev: str, as_json: bool, config_file: Path) -> None:
    """Compare located excerpts with a newer revision.

    Exits with status 1 if any has changed or is gone.
    """
    project = load_project(config_file)
    checkout = checkout_for(project, Repository(repo), rev)
    lock = read_lock(project.lock_path)
    excerpts: dict[Key, Excerpt] = {}
    uncovered = 0
    for excerpt in (each for seed in read_seeds(project, lock, Problems()) for each in seed.excerpts):
        records = lock.located.get(excerpt.id, ())
        found = record_of(excerpt, records) or loose_record(records)
        if found and found.path and found.lines and is_source_of(found, checkout) and not is_removal(excerpt):
            excerpts.setdefault(Key(excerpt.id, found.commit, found.path, found.lines), excerpt)
        else:
            uncovered += 1
    if not excerpts:
        print_warnings([describe(repo, _NOTHING_LOCATED)])
        if as_json:
            print_json([])
        return

    subjects = subjects_of(excerpts, checkout)
    traced = with_progress(trace(subjects, checkout), "Following lines", len(subjects))
    trails = {subject.key: (subject.text, found.trail()) for subject, found in traced}
    results = drifts([(excerpt, key, *trails[key]) for key, excerpt in excerpts.items()])
    if as_json:
        print_json(result.as_json() for result in results)
    else:
        for result in results:
            click.echo("\n".join(_report(result)))
        click.echo(f"\nAt commit {checkout.commit[:12]}: {tally(results)}.")
    if uncovered:
        click.echo(f"Not covered: {counted(uncovered, 'excerpt')} with no origin in this repository.", err=as_json)
    if any(result.outcome.status in STALE for result in results):
        raise click.exceptions.Exit(1)


def _report(result: Drift) -> Iterator[str]:
    went = f" -> {place_name(result.now)}" if result.now and result.now != result.was else ""
    seed = f"{result.excerpt.seed}:{result.excerpt.seed_lines[0]}"
    yield printable(f"{result.outcome.status:<7}  {result.key.id}  {seed}  {place_name(result.was)}{went}")
    for line in result.diff:
        yield "    " + click.style(printable(line), fg=_DIFF_COLOURS.get(line[0]))
