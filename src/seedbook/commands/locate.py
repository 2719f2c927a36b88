"""`seedbook locate`: where in a git checkout each excerpt stands."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from seedbook.commands.terminal import config_option, json_option, print_warnings
from seedbook.core.forges import is_on_a_forge
from seedbook.core.model import Excerpt, Origin
from seedbook.core.problems import Problems, printable
from seedbook.core.project import Project
from seedbook.engine.options import load_project
from seedbook.links.history import updated
from seedbook.origins.checkout import UNREADABLE, Checkout, open_checkout
from seedbook.origins.index import place_name
from seedbook.origins.locating import Findings, Locator
from seedbook.reading.sources import read_sources
from seedbook.store.lock import read_lock, write_lock

MOST_LISTED = 30
"""The end of a licence stands in every file, and would bury the rest of the report."""


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.option("--rev", default="HEAD", show_default=True, metavar="REV", help="The commit, branch or tag to look in.")
@click.option("--write", is_flag=True, help="Store the origins and corrected cuts in seedbook.lock.")
@json_option
@config_option
def locate(repo: Path, rev: str, write: bool, as_json: bool, config_file: Path) -> None:
    """Find the excerpts in a git checkout, which is only read."""
    project = load_project(config_file)
    checkout = open_checkout(repo, rev, project)
    problems = Problems()
    sources = read_sources(project.seeds_dir, problems)
    problems.stop_on_errors()
    locator = Locator(sources, read_lock(project.lock_path), checkout, project.forges)
    findings = locator.locate(problems, with_facts=write)
    problems.stop_on_errors()
    if write:
        write_lock(project.lock_path, updated(findings.lock, findings.seeds))

    if skipped := checkout.unreadable:
        problems.warn(repo, f"{len(skipped)} of its files, such as {min(skipped)}, were not searched: {UNREADABLE}")
    print_warnings(problems.warnings)
    if as_json:
        report = _json_lines(findings, checkout.commit)
    else:
        outcome = _outcome(findings, checkout, project, write)
        report = map(printable, chain(_listing(findings), _summary(findings, checkout.commit), outcome))
    for line in report:
        click.echo(line)


def _json_lines(findings: Findings, commit: str) -> Iterator[str]:
    """An excerpt at a time, because a lone `}` has a match for every block in the repository."""
    excerpts = findings.excerpts
    yield "["
    for number, excerpt in enumerate(excerpts, 1):
        matches = [{"path": m.path, "lines": m.lines, "commit": commit} for m in findings.matches[excerpt.id]]
        item = {"id": excerpt.id, "seed": excerpt.seed, "seed_lines": excerpt.seed_lines, "matches": matches}
        yield f"  {json.dumps(item)}{',' if number < len(excerpts) else ''}"
    yield "]"


def _listing(findings: Findings) -> Iterator[str]:
    for seed in findings.seeds:
        yield seed.name
        for excerpt in seed.excerpts:
            first, last = excerpt.seed_lines
            verdict, *more = _verdict(excerpt, findings)
            yield f"  {f'{first}-{last}':<9}  {excerpt.id}  {verdict}"
            yield from (f"{'':29}{line}" for line in more)
        for line, cut in findings.recut[seed.name]:
            yield f"  {'now cut' if cut else 'no longer cut'} before line {line}"
        yield ""


def _verdict(excerpt: Excerpt, findings: Findings) -> list[str]:
    places = [place_name(match) for match in findings.matches[excerpt.id]]
    located = findings.lock.located.get(excerpt.id)
    origin = located.origin if located else None
    if len(places) > 1:
        outcome = f"origin {_pinned(origin)}" if origin else "so no origin"
        rest = [f"and {len(places) - MOST_LISTED} more; --json lists them all"] if len(places) > MOST_LISTED else []
        return [f"{len(places)} matches, {outcome}:", *places[:MOST_LISTED], *rest]
    return places or [f"not found; keeps {_pinned(origin)}" if origin else "not found"]


def _pinned(origin: Origin) -> str:
    return f"{place_name(origin)} at {(origin.commit or '')[:12]}"


def _summary(findings: Findings, commit: str) -> Iterator[str]:
    counts = [len(findings.matches[excerpt.id]) for excerpt in findings.excerpts]
    once, never = counts.count(1), counts.count(0)
    several = len(counts) - once - never
    yield f"At commit {commit[:12]}: {once} found once, {several} in several places, {never} not found."
    if several:
        yield "To pick one of several places, name it in the excerpt's notes: `Origin: PATH:FIRST-LAST`."
    if never:
        yield "What is not found may have changed since it was collected: try an older --rev, or another repository."


def _outcome(findings: Findings, checkout: Checkout, project: Project, written: bool) -> Iterator[str]:
    if not any(findings.matches.values()):
        return
    if not written:
        yield "Nothing was stored; add --write to keep the origins and cuts."
        return
    yield f"Stored in {project.lock_path.name}; commit it."
    address = checkout.address
    if address is None:
        yield "The checkout has no remote on the web, so its origins get no link."
    elif not is_on_a_forge(address, project.forges):
        yield f"{address} is on no forge that seedbook knows; for links, name its kind in the `forges` option."
        yield "If that is not its address on the web, add a remote that is, and locate again."
