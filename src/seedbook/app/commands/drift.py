"""`seedbook drift`: whether the located excerpts still look as they did."""

from collections.abc import Iterator
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.app.engine.options import load_project
from seedbook.base.core.phrases import counted, place_name
from seedbook.base.core.problems import describe, printable
from seedbook.tasks.sync.drift import drift_of_site
from seedbook.tasks.sync.results import Result, tally

_NOTHING_LOCATED = "no excerpt was located in this repository; run `seedbook locate --write` on it first"
_DIFF_COLOURS = {"-": "red", "+": "green"}


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@rev_option("compare with")
@json_option
@config_option
def drift(repo: Path, rev: str, as_json: bool, config_file: Path) -> None:
    """Compare located excerpts with a newer revision.

    Exits with status 1 if any has changed, is gone or cannot be judged.
    """
    commit, results, uncovered = drift_of_site(load_project(config_file), repo, rev)
    if as_json:
        print_json(result.as_json() for result in results)
    if not results:
        return print_warnings([describe(repo, _NOTHING_LOCATED)])
    if not as_json:
        click.echo("\n".join(line for result in results for line in _report(result)))
        click.echo(f"\nAt commit {commit[:12]}: {tally(results)}.")
    if uncovered:
        click.echo(f"Not covered: {counted(uncovered, 'excerpt')} with no origin in this repository.", err=as_json)
    if any(result.verdict.is_stale or result.verdict.reason for result in results):
        raise click.exceptions.Exit(1)
    return None


def _report(result: Result) -> Iterator[str]:
    """The lines to print for one excerpt: its status and places, then any reason and diff."""
    went = f" -> {place_name(result.now)}" if result.now and result.now != result.was else ""
    seed, status = f"{result.excerpt.seed}:{result.excerpt.seed_lines[0]}", result.verdict.status or "unknown"
    yield printable(f"{status:<7}  {result.key.id}  {seed}  {place_name(result.was)}{went}")
    yield from [f"    {result.verdict.reason}"] if result.verdict.reason else ()
    for line in result.diff():
        yield "    " + click.style(printable(line), fg=_DIFF_COLOURS.get(line[0]))
