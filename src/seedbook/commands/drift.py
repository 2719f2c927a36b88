"""`seedbook drift`: whether the located excerpts still look as they did."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from seedbook.build.library import read_seeds
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings
from seedbook.core.model import Excerpt
from seedbook.core.problems import Problems, describe, printable
from seedbook.engine.options import load_project
from seedbook.origins.checkout import open_checkout
from seedbook.origins.drifting import Drift, Status, Tracer
from seedbook.origins.index import place_name
from seedbook.store.lock import read_lock

_NOTHING_LOCATED = "no excerpt was located in this repository; run `seedbook locate --write` on it first"
_DIFF_COLOURS = {"-": "red", "+": "green"}


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.option(
    "--rev", default="HEAD", show_default=True, metavar="REV", help="The commit, branch or tag to compare with."
)
@json_option
@config_option
def drift(repo: Path, rev: str, as_json: bool, config_file: Path) -> None:
    """Compare located excerpts with a newer revision.

    Exits with status 1 if any has changed or is gone.
    """
    project = load_project(config_file)
    checkout = open_checkout(repo, rev, project)
    lock = read_lock(project.lock_path)
    here = {id_: entry for id_, entry in lock.located.items() if entry.path and checkout.is_source_of(entry)}
    excerpts: dict[str, Excerpt] = {}
    for seed in read_seeds(project, lock, Problems()):
        excerpts |= {e.id: e for e in seed.excerpts if e.id in here and e.id not in excerpts}
    if not excerpts:
        print_warnings([describe(repo, _NOTHING_LOCATED)])
        if as_json:
            print_json([])
        return

    tracer = Tracer(list(excerpts.values()), checkout, project)
    results = [(excerpt, tracer.trace(excerpt, here[id_])) for id_, excerpt in excerpts.items()]
    counts = Counter(result.status for _, result in results)
    if as_json:
        print_json(_as_json(excerpt, result) for excerpt, result in results)
    else:
        for excerpt, result in results:
            click.echo("\n".join(_report(excerpt, result)))
        tally = ", ".join(f"{counts[status]} {status}" for status in get_args(Status))
        click.echo(f"\nAt commit {checkout.commit[:12]}: {tally}.")
    if counts["changed"] or counts["gone"]:
        raise click.exceptions.Exit(1)


def _as_json(excerpt: Excerpt, result: Drift) -> dict[str, object]:
    return {
        "id": excerpt.id,
        "status": result.status,
        "seed": excerpt.seed,
        "seed_lines": excerpt.seed_lines,
        "was": {"path": result.was.path, "lines": result.was.lines},
        "now": result.now and {"path": result.now.path, "lines": result.now.lines},
        "diff": "\n".join(result.diff) or None,
    }


def _report(excerpt: Excerpt, result: Drift) -> Iterator[str]:
    went = f" -> {place_name(result.now)}" if result.now and result.now != result.was else ""
    seed = f"{excerpt.seed}:{excerpt.seed_lines[0]}"
    yield printable(f"{result.status:<7}  {excerpt.id}  {seed}  {place_name(result.was)}{went}")
    for line in result.diff:
        yield "    " + click.style(printable(line), fg=_DIFF_COLOURS.get(line[0]))
