"""`seedbook check`: what became of the links in review documents."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import click

from seedbook.build.library import read_seeds
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings
from seedbook.core.problems import Problems, SeedbookError, describe, printable
from seedbook.core.urls import book_links
from seedbook.engine.options import load_project
from seedbook.links.documents import Document, documents, read_document
from seedbook.links.fates import Fate, Status, fates_of, judge
from seedbook.links.history import updated
from seedbook.store.lock import read_lock, would_change

_COLOURS: dict[Status, str] = {"ok": "green", "moved": "cyan", "changed": "yellow", "gone": "red", "unknown": "red"}


@dataclass(frozen=True, slots=True)
class Finding:
    file: str
    line: int
    url: str
    status: Status
    new_url: str | None


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option("--fix", is_flag=True, help="Rewrite the links that have moved.")
@json_option
@config_option
def check(paths: tuple[Path, ...], fix: bool, as_json: bool, config_file: Path) -> None:
    """Check the book's links in review documents, or folders of them.

    Exits with 1 if any link is changed, gone or unknown.
    """
    project = load_project(config_file)
    published = read_lock(project.lock_path)
    lock = updated(published, read_seeds(project, published, Problems()))
    fates = fates_of(lock)

    problems = Problems()
    findings = []
    for path in documents(paths):
        try:
            findings += _check(read_document(path), fates, fix=fix)
        except SeedbookError as error:
            problems.errors += error.args
        except OSError as error:
            problems.error(path, error.strerror or str(error))

    counts = Counter(finding.status for finding in findings)
    if as_json:
        print_json(map(asdict, findings))
    elif findings or not problems.errors:
        for finding in findings:
            click.echo(_report(finding))
        click.echo(_summary(counts, fix=fix))
    if counts["unknown"] and not project.lock_path.exists():
        print_warnings([describe(project.lock_path, "is missing, so links to earlier excerpts cannot be followed")])
    elif fix and counts["moved"] and would_change(project.lock_path, lock):
        print_warnings([describe(project.lock_path, "is behind the seeds: build and commit it, so the new links last")])
    problems.stop_on_errors()
    if counts.keys() - {"ok", "moved"}:
        raise click.exceptions.Exit(1)


def _check(document: Document, fates: Mapping[str, Fate], *, fix: bool) -> list[Finding]:
    findings, changes = [], []
    for start, link in book_links(document.text):
        verdict = judge(fates.get(link.id), link.lines)
        new_url = verdict.moved_to and link.leading_to(*verdict.moved_to)
        findings.append(Finding(str(document.path), document.line_at(start), link.url, verdict.status, new_url))
        changes += [(start, link.url, new_url)] if new_url else []
    if fix and changes:
        document.rewrite(changes)
    return findings


def _report(finding: Finding) -> str:
    status = click.style(finding.status, fg=_COLOURS[finding.status])
    urls = " -> ".join(filter(None, (finding.url, finding.new_url)))
    return f"{printable(finding.file)}:{finding.line}: {status} {printable(urls)}"


def _summary(counts: Counter[Status], *, fix: bool) -> str:
    if not counts:
        return "No links to the book were found."
    summary = ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status]) + "."
    if counts["moved"]:
        summary += " The moved links were rewritten." if fix else " --fix rewrites the moved links."
    return summary
