"""`seedbook check`: what became of the links in review documents."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from seedbook.book.citations import Citation, Citations, links_in
from seedbook.build.library import read_seeds
from seedbook.citations.documents import Document, documents, read_document, without_code
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings
from seedbook.core.phrases import line_span
from seedbook.core.problems import Problems, SeedbookError, describe, printable
from seedbook.engine.options import load_project
from seedbook.forward.fates import fates_of
from seedbook.forward.lock_update import updated
from seedbook.reading.stored import is_removal
from seedbook.store.lock import is_behind, read_lock
from seedbook.store.upstream import read_upstream

_COLOURS = {"ok": "green", "same": "green", "moved": "cyan", "changed": "yellow", "gone": "red", "unknown": "red"}
_LINES_IN_WORDS = re.compile(r"\), (lines? [0-9]+(?:[^\s,:0-9]{1,7}[0-9]+)?)[,:]")
"""The dash may be in any encoding."""


class Finding(NamedTuple):
    """A citation in a file."""

    file: str
    line: int
    url: str
    citation: Citation

    @property
    def new_url(self) -> str | None:
        status, link, excerpt, lines = (
            self.citation.status,
            self.citation.link,
            self.citation.excerpt,
            self.citation.lines,
        )
        return link.leading_to(excerpt.id, lines) if status == "moved" and link and excerpt and lines else None


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE...]")
@click.option("--fix", is_flag=True, help="Rewrite the links that have moved.")
@click.option("--upstream", is_flag=True, help="Also judge the cited lines, and permalinks to them, by the last sync.")
@json_option
@config_option
def check(paths: tuple[Path, ...], fix: bool, upstream: bool, as_json: bool, config_file: Path) -> None:
    """Check the book's links in review documents, or folders of them, or else in the site's own pages.

    Exits with 1 if any link is changed, gone or unknown.
    """
    project = load_project(config_file)
    published = read_lock(project.lock_path)
    seeds = read_seeds(project, published, Problems(), read_upstream(project.upstream_dir) if upstream else None)
    lock = updated(published, seeds)
    citations = Citations((excerpt for seed in seeds for excerpt in seed.excerpts), fates_of(lock), project.forges)

    problems = Problems()
    findings: list[Finding] = []
    for path in documents(paths) if paths else [Path(os.path.relpath(page.path)) for page in project.pages]:
        try:
            document = read_document(path)
            found = _findings(document, citations, in_code=bool(paths))
            if fix and (changes := [change for start in found for change in _fixes(document, start, found[start])]):
                document.rewrite(changes)
            findings += (finding for finding in found.values() if upstream or finding.citation.link)
        except SeedbookError as error:
            problems.errors += error.args
        except OSError as error:
            problems.error(path, error.strerror or str(error))

    counts = Counter[str](finding.citation.status for finding in findings)
    if as_json:
        print_json(_as_json(finding, upstream=upstream) for finding in findings)
    elif findings or not problems.errors:
        for finding in findings:
            click.echo(_report(finding, upstream=upstream))
        click.echo(_summary(counts, fix=fix))
        if upstream and findings:
            click.echo(_upstream_summary([finding.citation for finding in findings]))
    if counts["unknown"] and not project.lock_path.exists():
        print_warnings([describe(project.lock_path, "is missing, so links to earlier excerpts cannot be followed")])
    elif fix and counts["moved"] and is_behind(project.lock_path, published, lock):
        print_warnings([describe(project.lock_path, "is behind the seeds: build and commit it, so the new links last")])
    problems.stop_on_errors()
    if any(each.citation.is_stale or (upstream and each.citation.has_changed_upstream) for each in findings):
        raise click.exceptions.Exit(1)


def _findings(document: Document, citations: Citations, *, in_code: bool) -> dict[int, Finding]:
    """A document's citations, by their offsets."""
    links = links_in(document.text if in_code else without_code(document.text))
    return {
        start: Finding(str(document.path), document.line_at(start), url, citation)
        for start, url in links
        if (citation := citations.of(url))
    }


def _fixes(document: Document, start: int, finding: Finding) -> Iterator[tuple[int, str, str]]:
    """The changes that a moved link needs. A copied citation names its lines in words as well."""
    link, lines = finding.citation.link, finding.citation.lines
    if finding.new_url and link and lines:
        yield start, finding.url, finding.new_url
        words = _LINES_IN_WORDS.match(document.text, start + len(finding.url))
        if words and link.lines and re.findall(r"\d+", words[1]) == re.findall(r"\d+", line_span(link.lines)):
            numbers = iter(lines)
            yield words.start(1), words[1], re.sub(r"\d+", lambda _: str(next(numbers)), words[1])


def _as_json(finding: Finding, *, upstream: bool) -> dict[str, object]:
    file, line, url, citation = finding
    item: dict[str, object] = {
        "file": file,
        "line": line,
        "url": url,
        "status": citation.status,
        "new_url": finding.new_url,
    }
    if upstream:
        standing = citation.standing
        commit = standing and standing.changed_in
        item |= {"upstream": standing and standing.status, "changed_in": commit and commit.hash}
    return item


def _report(finding: Finding, *, upstream: bool) -> str:
    status, standing = finding.citation.status, finding.citation.standing
    urls = " -> ".join(filter(None, (finding.url, finding.new_url)))
    line = f"{printable(finding.file)}:{finding.line}: {click.style(status, fg=_COLOURS[status])} {printable(urls)}"
    if upstream and standing:
        line += f" upstream: {click.style(standing.status, fg=_COLOURS[standing.status])}"
        if commit := standing.changed_in:
            line += ", first changed" * (standing.status == "gone")
            line += printable(f" in {commit.hash[:10]} ({commit.date}) {commit.subject}")
    return line


def _summary(counts: Counter[str], *, fix: bool) -> str:
    if not counts:
        return "No links to the book were found."
    summary = f"{_tally(counts)}."
    if counts["moved"]:
        summary += " The moved links were rewritten." if fix else " --fix rewrites the moved links."
    return summary


def _upstream_summary(citations: list[Citation]) -> str:
    counts = Counter[str](each.standing.status for each in citations if each.standing)
    # Lines that a hunk removes have no standing, and no sync would give them one.
    cited = (each.excerpt for each in citations if each.excerpt and not each.is_stale)
    unsynced = sum(not (each.synced or is_removal(each)) for each in cited)
    parts = [_tally(counts), f"{unsynced} never synced (see `seedbook sync`)" if unsynced else ""]
    return f"Upstream: {', '.join(filter(None, parts)) or 'nothing to judge'}."


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status])
