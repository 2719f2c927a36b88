"""`seedbook check`: what became of the links in review documents."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_lines, print_warnings
from seedbook.base.core.phrases import not_collected
from seedbook.base.core.problems import Problems
from seedbook.history.citations.documents import STANDARD_INPUT
from seedbook.tasks.check.against_repositories import RepositoryCheck, check_repositories
from seedbook.tasks.check.github_report import annotations, step_summary
from seedbook.tasks.check.text_report import closing_line, text_report


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, allow_dash=True), metavar="[FILE...]")
@click.option("--fix", is_flag=True, help="Rewrite the links to the book that have moved.")
@click.option("--upstream", is_flag=True, help="Also judge the cited lines by the last sync, or by `repos`.")
@click.option(
    "--repo",
    "repos",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="REPO",
    help="Judge links to lines by this checkout, with no site; may be repeated.",
)
@click.option("--rev", metavar="REV", help="With --repo: the commit, branch or tag to judge by.  [default: HEAD]")
@click.option("--since", metavar="REV", help="With --repo: fail only for what was done after this revision.")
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
    """Prints what `check --repo` finds, and returns whether that fails the check."""
    report = check_repositories(request, problems)
    if style == "json":
        print_json(each.as_json() for each in report.findings)
        for each in report.findings:
            if each.rewrite:  # no field of its item says why it fails
                cause = f"a squash would make this new link mean other lines. {each.rewrite}"
                problems.warn(each.file, cause, each.link.line)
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
    """Prints how links stand in a site's book, and returns whether that fails the check."""
    # Imported late, since --repo needs neither a book nor MkDocs.
    from seedbook.app.engine.markdown import site_renderer
    from seedbook.app.engine.options import load_project
    from seedbook.tasks.check.against_book import check_site
    from seedbook.tasks.check.book_report import book_report, upstream_report

    project = load_project(config_file)
    survey = check_site(project, paths, site_renderer(config_file), problems, fix=fix, upstream=upstream)
    findings = [each for each in survey.findings if upstream or each.citation.link]
    if as_json:
        print_json(each.as_json(upstream=upstream) for each in findings)
        if upstream and survey.uncollected:
            click.echo(not_collected(survey.uncollected), err=True)
    elif findings or not problems.errors:
        print_lines(upstream_report(survey, fix=fix) if upstream else book_report(findings, fix=fix))
    return any(each.fails(after_fix=fix) for each in findings)
