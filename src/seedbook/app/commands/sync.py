"""`seedbook sync`: brings what the site knows of upstream up to date."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_lines, print_warnings
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import load_project
from seedbook.base.core.phrases import changed_upstream, counted, not_collected
from seedbook.base.core.problems import Problems, describe
from seedbook.base.core.verdicts import Commit
from seedbook.tasks.check.against_book import SiteFinding, Survey, survey
from seedbook.tasks.check.findings import commit_line, grouped
from seedbook.tasks.sync.results import tally
from seedbook.tasks.sync.syncing import SyncReport, sync_site

_MOST_REVIEWS = 20
_MOST_COMMITS = 12
_SEE_CHECK = "`seedbook check --upstream` lists each citation."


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
    """The lines that count the statuses in each repository, and the excerpts that were located or were not."""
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
    findings = _distinct(reviews.findings)
    affected = [own for own in grouped(reviews.findings, lambda each: each.file) if any(map(_is_affected, own))]
    for own in affected[:_MOST_REVIEWS]:
        yield _review_line(_distinct(own))
        yield from _unread_commits(own)
    if len(affected) > _MOST_REVIEWS:
        yield f"{counted(len(affected) - _MOST_REVIEWS, 'more review')}; {_SEE_CHECK}"
    elif affected:
        yield _SEE_CHECK

    states = Counter(each.state for each in findings)
    undecided = [state for state in ("unmerged", "not judged") if states[state]]
    for state in undecided:
        verb = "is" if states[state] == 1 else "are"
        yield f"{states[state]} of {counted(len(findings), 'citation')} {verb} {state}."
    if findings and not (affected or undecided or reviews.uncollected):
        yield _all_is_well(states)


def _distinct(findings: Sequence[SiteFinding]) -> list[SiteFinding]:
    """One finding for all links of a review to the same lines, since its page counts those as one citation."""
    alike = grouped(findings, lambda each: (each.file, each.citation.key or each.link.address, each.citation.lines))
    return [some[0] for some in alike]


def _is_affected(finding: SiteFinding) -> bool:
    """Whether a citation has a change that nobody has read, in its lines or nearby."""
    return finding.needs_reading or finding.state == "changed nearby"


def _all_is_well(states: Counter[str]) -> str:
    """The closing line when no review needs reading."""
    if states["comments only"]:
        return f"Only comments have changed in {counted(states['comments only'], 'citation')}, which fails no check."
    if states["checked"]:
        return "Every change to cited code is checked."
    return "No review cites code that has changed upstream."


def _review_line(findings: Sequence[SiteFinding]) -> str:
    """How many of one review's citations have changed, and how many have a change nearby."""
    parts = []
    if changed := sum(each.needs_reading for each in findings):
        parts.append(changed_upstream(changed, len(findings)))
    if nearby := sum(each.state == "changed nearby" for each in findings):
        parts.append(f"{counted(nearby, 'citation')} {'has' if nearby == 1 else 'have'} a change nearby")
    return describe(findings[0].file, "; ".join(parts))


def _unread_commits(findings: Sequence[SiteFinding]) -> Iterator[str]:
    """The oldest commits that one review has not signed off, each with the review's lines that it concerns."""
    lines: dict[Commit, set[int]] = defaultdict(set)
    for finding in findings:
        for edit in finding.unread(finding.verdict.history):
            lines[edit.commit].add(finding.link.line)
    for commit in sorted(lines, key=lambda commit: commit.age)[:_MOST_COMMITS]:
        noun = "line" if len(lines[commit]) == 1 else "lines"
        yield f"  {commit_line(commit)} ({noun} {', '.join(map(str, sorted(lines[commit])))})"
    if len(lines) > _MOST_COMMITS:
        yield f"  and {counted(len(lines) - _MOST_COMMITS, 'later commit')}"
