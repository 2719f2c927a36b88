"""`seedbook sync`: brings what the site knows of upstream up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from seedbook.book.citations import Citation, Citations, page_links
from seedbook.build.library import seed_files
from seedbook.commands.drift_report import Drift, drifts, tally
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.core.files import sole_writer_of
from seedbook.core.model import Excerpt
from seedbook.core.phrases import changed_upstream, counted
from seedbook.core.problems import Problems, describe, printable
from seedbook.core.progress import with_progress
from seedbook.core.project import Project
from seedbook.core.upstream import STALE, Commit
from seedbook.engine.options import load_project
from seedbook.forward.fates import fates_of
from seedbook.git.checkout import Checkout
from seedbook.git.repository import Repository
from seedbook.locate.clones import checkout_for
from seedbook.locate.records import Records
from seedbook.reading.stored import Assembler, record_of
from seedbook.store.upstream import Upstream
from seedbook.sync.session import Sync

_MOST_REVIEWS = 20
_MOST_COMMITS = 8


@click.command()
@click.argument("repos", metavar="REPO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@rev_option("take as upstream")
@json_option
@config_option
def sync(repos: tuple[Path, ...], rev: str, as_json: bool, config_file: Path) -> None:
    """Store what upstream has done with each excerpt. Run it after a pull.

    It also locates excerpts that have no origin, and stores their context and names.
    """
    project, problems = load_project(config_file), Problems()
    checkouts = [checkout_for(project, Repository(repo), rev) for repo in dict.fromkeys(repos)]
    with sole_writer_of(project.lock_path):
        stored = Sync(project, problems)
        were, assembler = stored.lock.located, Assembler(stored.lock, project.forges)
        sources = with_progress(seed_files(project, stored.lock, problems), "Splitting")
        seeds = [assembler.cut(source, problems) for source in sources]
        problems.stop_on_errors()
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        for checkout in checkouts:
            stored.locate(excerpts, checkout)
        covered = stored.shares(excerpts, checkouts)
        subjects = [stored.update(some, checkout) for some, checkout in zip(covered, checkouts, strict=True)]
        has_written = stored.save(seeds)
    lock, upstream = stored.lock, stored.upstream

    print_warnings(problems.warnings, dict.fromkeys(problems.notices))
    texts = {subject.key: subject.text for some in subjects for subject in some}
    results = [drifts([(each, key, texts[key], upstream[key].trail) for key, each in some.items()]) for some in covered]
    if as_json:
        print_json(_as_json(result, upstream) for some in results for result in some)
    else:
        assembler = Assembler(lock, project.forges, upstream)
        book = (excerpt for seed in seeds for excerpt in assembler.completed(seed).excerpts)
        lines = [*map(_totals, checkouts, results), *_locating(excerpts, were, lock.located)]
        for line in [*lines, *_affected(project, Citations(book, fates_of(lock), project.forges))]:
            click.echo(printable(line))
    folder = f"{project.upstream_dir.name}/"
    if has_written:
        click.echo(f"Wrote {folder}, which holds upstream code. Commit it with {project.lock_path.name}.", err=as_json)
    elif upstream and not as_json:
        click.echo(f"{folder} was up to date.")


def _as_json(result: Drift, upstream: Upstream) -> dict[str, object]:
    commit = upstream[result.key].trail.first_edit(result.key.lines) if result.outcome.status in STALE else None
    return result.as_json() | {"changed_in": commit and commit.hash}


def _totals(checkout: Checkout, results: Sequence[Drift]) -> str:
    found = f"{counted(len(results), 'excerpt')}: {tally(results)}" if results else "nothing to sync"
    return describe(checkout.repository.folder, f"at {checkout.commit[:12]}, {found}.")


def _locating(excerpts: Sequence[Excerpt], before: Records, after: Records) -> Iterator[str]:
    were, are = (sum(not record_of(e, records.get(e.id, ())) for e in excerpts) for records in (before, after))
    if were > are:
        yield f"Located {counted(were - are, 'excerpt')}."
    if are:
        yield f"Still not located: {counted(are, 'excerpt')}. `seedbook locate REPO --history` says why."


def _affected(project: Project, citations: Citations) -> Iterator[str]:
    """Each review that cites code which upstream has changed, with the commits."""
    cited: dict[Path, dict[object, tuple[int, Citation]]] = defaultdict(dict)
    for path, line, url in page_links(project):
        if citation := citations.of(url):
            # A copied citation holds the same lines twice: in the book, and on the forge.
            place = (citation.excerpt.origin, citation.lines) if citation.excerpt else url
            cited[path].setdefault((line, place), (line, citation))
    affected = [path for path in cited if any(each.has_changed_upstream for _, each in cited[path].values())]
    for path in affected[:_MOST_REVIEWS]:
        commits: dict[Commit | None, list[int]] = defaultdict(list)
        for line, citation in cited[path].values():
            if citation.standing and citation.has_changed_upstream:
                commits[citation.standing.changed_in].append(line)
        yield describe(path, changed_upstream(sum(map(len, commits.values())), len(cited[path])))
        for commit in sorted(filter(None, commits), key=lambda commit: commit.date)[:_MOST_COMMITS]:
            lines = f"line{'s' * (len(commits[commit]) > 1)} {', '.join(map(str, commits[commit]))}"
            yield f"  {commit.hash[:10]} {commit.date} {commit.subject} ({lines})"
        if (others := len(commits.keys() - {None}) - _MOST_COMMITS) > 0:
            yield f"  and {counted(others, 'later commit')}"
    if affected:
        more = f"{counted(len(affected) - _MOST_REVIEWS, 'more review')}; " if affected[_MOST_REVIEWS:] else ""
        yield f"{more}`seedbook check --upstream` lists each citation."
    elif cited:
        yield "No review cites code that has changed upstream."
