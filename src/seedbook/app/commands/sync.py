"""`seedbook sync`: brings what the site knows of upstream up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_lines, print_warnings
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import load_project
from seedbook.base.core.phrases import changed_upstream, counted, not_collected
from seedbook.base.core.problems import Problems, describe
from seedbook.base.core.verdicts import Commit
from seedbook.tasks.check.against_book import SiteFinding, Survey, survey
from seedbook.tasks.check.findings import commit_line
from seedbook.tasks.sync.results import tally
from seedbook.tasks.sync.site import SyncReport, sync_site

_MOST_REVIEWS = 20
_MOST_COMMITS = 12


@click.command()
@click.argument("repos", metavar="REPO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--rev",
    metavar="REV",
    help="The commit, branch or tag to take as upstream.  [default: HEAD, as far as it was pushed]",
)
@json_option
@config_option
def sync(repos: tuple[Path, ...], rev: str | None, as_json: bool, config_file: Path) -> None:
    """Store what upstream has done with each excerpt. Run it after a pull.

    It also locates excerpts that have no origin, and stores their context and names.
    """
    project, problems = load_project(config_file), Problems()
    report = sync_site(project, repos, rev, problems)
    reviews = survey(project, report.citations, site_renderer(config_file), problems)
    print_warnings([*problems.warnings, *problems.errors], dict.fromkeys(problems.notices))
    results = [result for _, some in report.results for result in some]
    if as_json:
        first = (next((edit.commit.hash for edit in each.verdict.edits), None) for each in results)
        print_json(each.as_json() | {"changed_in": commit} for each, commit in zip(results, first, strict=True))
    else:
        print_lines([*_totals(report), *_affected(reviews)])
    if reviews.uncollected:
        click.echo(not_collected(reviews.uncollected), err=as_json)
    folder = f"{project.upstream_dir.name}/"
    if report.has_written:
        click.echo(f"Wrote {folder}, which holds upstream code. Commit it with {project.lock_path.name}.", err=as_json)
    elif results and not as_json:
        click.echo(f"{folder} was up to date.")


def _totals(report: SyncReport) -> Iterator[str]:
    for checkout, results in report.results:
        found = f"{counted(len(results), 'excerpt')}: {tally(results)}" if results else "nothing to sync"
        yield describe(checkout.repository.folder, f"at {checkout.commit[:12]}, {found}.")
        yield from dict.fromkeys(f"Not judged: {each.verdict.reason}." for each in results if each.verdict.reason)
    if report.located > 0:
        yield f"Located {counted(report.located, 'excerpt')}."
    if report.unlocated:
        yield f"Still not located: {counted(report.unlocated, 'excerpt')}. `seedbook locate REPO --history` says why."


def _affected(reviews: Survey) -> Iterator[str]:
    """Each review whose cited code has changed, or has changes nearby, with the commits that nobody has read."""
    # A copied citation holds the same lines twice: in the book, and on the forge.
    findings = list(
        {
            (each.file, each.link.line, each.citation.key, each.citation.lines): each for each in reviews.findings
        }.values()
    )
    by_review = [list(some) for _, some in groupby(findings, lambda each: each.file)]
    affected = [
        some for some in by_review if any(each.needs_reading or each.state == "changed nearby" for each in some)
    ]
    for some in affected[:_MOST_REVIEWS]:
        yield from _review(some)
    if affected:
        more = f"{counted(len(affected) - _MOST_REVIEWS, 'more review')}; " if affected[_MOST_REVIEWS:] else ""
        yield f"{more}`seedbook check --upstream` lists each citation."
    open_ = [state for state in ("unmerged", "not judged") if any(each.state == state for each in findings)]
    for state in open_:
        count = sum(each.state == state for each in findings)
        yield f"{count} of {counted(len(findings), 'citation')} {'is' if count == 1 else 'are'} {state}."
    if findings and not (affected or open_ or reviews.uncollected):
        is_checked = any(each.state == "checked" for each in findings)
        yield (
            "Every change to cited code is checked."
            if is_checked
            else "No review cites code that has changed upstream."
        )


def _review(findings: Sequence[SiteFinding]) -> Iterator[str]:
    changed, nearby = (
        sum(each.needs_reading for each in findings),
        sum(each.state == "changed nearby" for each in findings),
    )
    parts = [changed_upstream(changed, len(findings))] if changed else []
    parts += [f"{counted(nearby, 'citation')} {'has' if nearby == 1 else 'have'} a change nearby"] if nearby else []
    yield describe(findings[0].file, "; ".join(parts))
    lines: dict[Commit, list[int]] = defaultdict(list)
    for finding in findings:
        for commit in finding.unread():
            lines[commit].append(finding.link.line)
    for commit in sorted(lines, key=lambda commit: commit.age)[:_MOST_COMMITS]:
        numbers = list(dict.fromkeys(lines[commit]))
        yield f"  {commit_line(commit)} (line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))})"
    if len(lines) > _MOST_COMMITS:
        yield f"  and {counted(len(lines) - _MOST_COMMITS, 'later commit')}"
