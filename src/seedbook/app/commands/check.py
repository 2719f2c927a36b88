"""`seedbook check`: what became of the links in review documents."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_lines, print_warnings
from seedbook.base.core.phrases import not_collected
from seedbook.base.core.problems import Problems
from seedbook.history.citations.documents import STANDARD_INPUT
from seedbook.tasks.check.findings import sign_off_lines, tally
from seedbook.tasks.check.reports import annotations, closing_line, step_summary, text_report
from seedbook.tasks.check.repositories import RepositoryCheck, check_repositories

if TYPE_CHECKING:
    from seedbook.tasks.check.against_book import SiteFinding

_LINK_STATUSES = ("ok", "moved", "changed", "gone", "unknown")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, allow_dash=True), metavar="[FILE...]")
@click.option("--fix", is_flag=True, help="Rewrite the links to the book that have moved.")
@click.option("--upstream", is_flag=True, help="Also judge the cited lines by the last sync.")
@click.option(
    "--repo",
    "repos",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="REPO",
    help="Judge links to lines by this checkout, with no site; may be repeated.",
)
@click.option("--rev", metavar="REV", help="With --repo: the commit, branch or tag to judge by.  [default: HEAD]")
@click.option("--since", metavar="REV", help="With --repo: list only what has changed after this revision.")
@click.option("--uncommitted", is_flag=True, help="With --repo: judge only the links that HEAD lacks.")
@click.option("--pin", is_flag=True, help="With --repo: rewrite links to branches as permalinks.")
@click.option(
    "--format", "style", type=click.Choice(["text", "github"]), help="With --repo: `github` annotates a workflow."
)
@json_option
@config_option
def check(
    paths: tuple[Path, ...],
    fix: bool,
    upstream: bool,
    repos: tuple[Path, ...],
    rev: str | None,
    since: str | None,
    uncommitted: bool,
    pin: bool,
    style: str | None,
    as_json: bool,
    config_file: Path,
) -> None:
    """Check the links in documents, or folders of them: against a site's book, or with --repo against the code.

    Exits with 1 if a link is changed, gone or unknown, or cannot be judged by its repository.
    """
    if not repos and (rev is not None or since is not None or uncommitted or pin or style):
        raise click.UsageError("--rev, --since, --uncommitted, --pin and --format need --repo")
    if repos and (fix or upstream):
        raise click.UsageError("--fix and --upstream are for a site, so they cannot go with --repo")
    if as_json and style == "github":
        raise click.UsageError("--json cannot go with --format github")
    if STANDARD_INPUT in paths and (fix or pin):
        raise click.UsageError("standard input cannot be rewritten; give a file")
    problems = Problems()
    if repos:
        request = RepositoryCheck(paths or [Path()], repos, rev or "HEAD", since, uncommitted, pin)
        has_failed = _by_repositories(request, "json" if as_json else style, problems)
    else:
        has_failed = _by_site(paths, config_file, problems, fix=fix, upstream=upstream, as_json=as_json)
    print_warnings(problems.warnings, dict.fromkeys(problems.notices))
    problems.stop_on_errors()
    if has_failed:
        raise click.exceptions.Exit(1)


def _by_repositories(request: RepositoryCheck, style: str | None, problems: Problems) -> bool:
    report = check_repositories(request, problems)
    if style == "json":
        print_json(each.as_json() for each in report.findings)
        click.echo(closing_line(report), err=True)
    elif style == "github":
        print_lines([*annotations(report), closing_line(report)])
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as stream:
                stream.write(step_summary(report))
    elif report.findings or not problems.errors:
        print_lines(text_report(report))
    return any(each.fails for each in report.findings)


def _by_site(
    paths: Sequence[Path], config_file: Path, problems: Problems, *, fix: bool, upstream: bool, as_json: bool
) -> bool:
    # Imported late, since --repo needs neither a book nor MkDocs.
    from seedbook.app.engine.markdown import site_renderer
    from seedbook.app.engine.options import load_project
    from seedbook.tasks.check.against_book import check_site

    survey = check_site(
        load_project(config_file), paths, site_renderer(config_file), problems, fix=fix, upstream=upstream
    )
    findings = [each for each in survey.findings if upstream or each.citation.link]
    if as_json:
        print_json(
            each.place_json()
            | {"status": each.citation.status, "new_url": each.new_url}
            | (each.verdict_json() if upstream else {})
            for each in findings
        )
    elif findings or not problems.errors:
        print_lines(_site_report(findings, fix=fix, upstream=upstream))
    if upstream and survey.uncollected:
        click.echo(not_collected(survey.uncollected), err=as_json)
    is_broken = (each.citation.is_broken and not (fix and each.new_url) for each in findings)
    return any(is_broken) or any(each.needs_reading for each in findings)


def _site_report(findings: Sequence["SiteFinding"], *, fix: bool, upstream: bool) -> Iterator[str]:
    for each in findings:
        urls = " -> ".join(filter(None, (each.link.written, each.new_url)))
        line = f"{each.file}:{each.link.line}: {each.citation.status} {urls}"
        is_judged = upstream and not each.citation.is_broken
        yield (
            line
            + (f" upstream: {each.state}" + (f": {each.verdict.reason}" if each.verdict.reason else "")) * is_judged
        )
        yield from (f"    {line}" for line in each.commit_lines())
    yield from sign_off_lines(findings)
    yield from [""] * any(sign_off_lines(findings))
    counts = Counter[str](each.citation.status for each in findings)
    summary = ", ".join(f"{counts[status]} {status}" for status in _LINK_STATUSES if counts[status])
    if any(each.new_url for each in findings):
        kind = (
            "moved links"
            if all(each.citation.status == "moved" for each in findings if each.new_url)
            else "links with an arrow"
        )
        summary += f". The {kind} were rewritten" if fix else f". --fix rewrites the {kind}"
    yield f"{summary}." if findings else "No links to the book were found."
    if upstream and findings:
        yield f"Upstream: {tally(findings)}."
