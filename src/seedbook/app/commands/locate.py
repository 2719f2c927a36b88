"""`seedbook locate`: where in a git checkout each excerpt stands."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_warnings
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import load_project
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import counted, place_name
from seedbook.base.core.problems import Problems, printable
from seedbook.base.core.project import Project
from seedbook.base.core.verdicts import Commit
from seedbook.base.git.checkout import Checkout
from seedbook.seeds.reading.stored import record_of
from seedbook.tasks.locate.clones import link_advice
from seedbook.tasks.locate.locating import LocateRequest, locate_in_site
from seedbook.tasks.locate.locator import Locations

_MOST_PLACES = 30
"""The end of a licence stands in every file, and would bury the rest of the report."""
_MOST_MISSING = 8


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.option(
    "--rev",
    metavar="REV",
    help="The commit, branch or tag to look in.  [default: HEAD; with --write, as far as it was pushed]",
)
@click.option("--history", is_flag=True, help="Also look in earlier commits.")
@click.option("--seed", "names", multiple=True, metavar="NAME", help="Only this seed; may be repeated.")
@click.option("--write", is_flag=True, help="Store the origins and corrected cuts in seedbook.lock.")
@json_option
@config_option
def locate(
    repo: Path, rev: str | None, history: bool, names: tuple[str, ...], write: bool, as_json: bool, config_file: Path
) -> None:
    """Find the excerpts in a git checkout, which is only read."""
    project, problems = load_project(config_file), Problems()
    locations = locate_in_site(
        project, repo, LocateRequest(rev, history, names, write), site_renderer(config_file), problems
    )
    checkout = locations.checkout
    print_warnings(problems.warnings, problems.notices)
    if as_json:
        report = _json_lines(locations)
    else:
        outcome = _outcome(locations, checkout, project, written=write)
        report = map(printable, chain(_listing(locations, checkout), _summary(locations, checkout, history), outcome))
    for line in report:
        click.echo(line)


def _json_lines(locations: Locations) -> Iterator[str]:
    """An excerpt at a time, because a lone `}` has a match for every block in the repository."""
    excerpts = locations.excerpts
    yield "["
    for number, excerpt in enumerate(excerpts, 1):
        matches = [{"path": m.path, "lines": m.lines, "commit": m.commit} for m in locations.search.matches(excerpt)]
        item = {"id": excerpt.id, "seed": excerpt.seed, "seed_lines": excerpt.seed_lines, "matches": matches}
        yield f"  {json.dumps(item)}{',' if number < len(excerpts) else ''}"
    yield "]"


def _listing(locations: Locations, checkout: Checkout) -> Iterator[str]:
    """The seeds in which anything was found."""
    until = locations.search.until
    commits = checkout.repository.commits(set(until.values()))
    ends = {commit: commits[until[commit]] for commit in until}
    for seed in locations.seeds:
        found = [excerpt for excerpt in seed.excerpts if locations.search.matches(excerpt)]
        if not found:
            continue
        yield seed.name
        for excerpt in found:
            verdict, *more = _where(excerpt, locations, checkout.commit, ends)
            yield f"  {_seed_lines(excerpt):<9}  {excerpt.id}  {verdict}"
            yield from (f"{'':29}{line}" for line in more)
        if missing := _missing(seed, locations):
            yield f"  not found: {_some([_seed_lines(excerpt) for excerpt in missing])}"
        for line, cut in locations.recut[seed.name]:
            yield f"  {'now cut' if cut else 'no longer cut'} before line {line}"
        yield ""


def _where(excerpt: Excerpt, locations: Locations, searched: str, ends: Mapping[str, Commit]) -> list[str]:
    """The lines that say where an excerpt was found, and which origin it has if that is not evident."""
    matches = locations.search.matches(excerpt)
    commit, places = matches[0].commit, [place_name(match.origin) for match in matches]
    when = "" if commit == searched else f" at {commit[:12]}"
    if (end := ends.get(commit)) and not locations.search.at_its_commit(excerpt):
        when += f", until {end.date} ({end.hash[:12]})"
    origin = _origin(excerpt, locations)
    if len(places) == 1:
        is_elsewhere = origin and replace(origin, repo=None) != matches[0].origin
        return [places[0] + when + (f"; keeps {_pinned(origin)}" if origin and is_elsewhere else "")]
    if origin:
        return [f"{len(places)} matches{when}, origin {_pinned(origin)}"]
    rest = [f"and {len(places) - _MOST_PLACES} more; --json lists them all"] if len(places) > _MOST_PLACES else []
    return [f"{len(places)} matches{when}, so no origin:", *places[:_MOST_PLACES], *rest]


def _summary(locations: Locations, checkout: Checkout, history: bool) -> Iterator[str]:
    """The lines that count what was found, and say what to do about the rest."""
    lost = [seed for seed in locations.seeds if seed.excerpts and len(_missing(seed, locations)) == len(seed.excerpts)]
    if lost:
        yield f"Nothing was found of {_some([seed.name for seed in lost])}."
    counts = [len(locations.search.matches(excerpt)) for excerpt in locations.excerpts]
    once, never = counts.count(1), counts.count(0)
    where = f"{'Up to' if history else 'At'} commit {checkout.commit[:12]}"
    yield f"{where}: {once} found once, {len(counts) - once - never} in several places, {never} not found."
    if any(count > 1 and not _origin(each, locations) for each, count in zip(locations.excerpts, counts, strict=True)):
        yield "To pick one of several places, name it in the excerpt's notes: `Origin: PATH:FIRST-LAST`."
    yield from _advice_on_missing(locations, checkout, history)


def _advice_on_missing(locations: Locations, checkout: Checkout, history: bool) -> Iterator[str]:
    """The lines about the excerpts that were not found: how many keep their origins, and where the others may be."""
    missing = [each for seed in locations.seeds for each in _missing(seed, locations)]
    if kept := sum(bool(_origin(each, locations)) for each in missing):
        yield f"Of those not found, {kept} {'keeps its' if kept == 1 else 'keep their'} origin."
    if len(missing) == kept:
        return
    if not history:
        yield "What is not found may have changed since it was collected: try --history, or another repository."
    elif not checkout.repository.is_shallow:
        yield "What is not found was never in this repository as it stands in its seed, up to that commit."


def _outcome(locations: Locations, checkout: Checkout, project: Project, *, written: bool) -> Iterator[str]:
    """The closing lines that say whether the matches were stored, and what to do next."""
    if not any(map(locations.search.matches, locations.excerpts)):
        return
    if not written:
        yield "Nothing was stored; add --write to keep the origins and cuts."
        return
    yield f"Stored in {project.lock_path.name}; commit it."
    yield from link_advice(checkout.repository, project.forges)
    if locations.has_new_origins and project.upstream_dir.exists():
        yield "Run `seedbook sync` for the context, names and changes of the new origins."


def _missing(seed: Seed, locations: Locations) -> list[Excerpt]:
    """A seed's excerpts that the search did not find."""
    return [excerpt for excerpt in seed.excerpts if not locations.search.matches(excerpt)]


def _origin(excerpt: Excerpt, locations: Locations) -> Origin | None:
    """The origin that the lock has for an excerpt, if any."""
    located = record_of(excerpt, locations.lock.located.get(excerpt.id, ()))
    return located.origin if located else None


def _pinned(origin: Origin) -> str:
    """An origin as `path:lines at commit`."""
    return f"{place_name(origin)} at {(origin.commit or '')[:12]}"


def _seed_lines(excerpt: Excerpt) -> str:
    return "{}-{}".format(*excerpt.seed_lines)


def _some(items: Sequence[str]) -> str:
    """The first few items as a list in words, with the number of the rest."""
    more = f" and {counted(len(items) - _MOST_MISSING, 'other')}" if len(items) > _MOST_MISSING else ""
    return ", ".join(items[:_MOST_MISSING]) + more
