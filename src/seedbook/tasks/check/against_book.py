"""Checks documents against a site's book, and against its last sync."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seedbook.base.core.files import real_path
from seedbook.base.core.phrases import line_span
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import DocPage, Project
from seedbook.history.citations.checked import read_checked, warn_of_unmatched
from seedbook.history.citations.documents import Document, documents, read_document
from seedbook.history.citations.reader import Renderer, read_links
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import is_outdated_lock, read_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.book.citations import Citation, Citations, read_page
from seedbook.site.build.seeds import read_seeds
from seedbook.tasks.check.findings import Finding

_LINES_IN_WORDS = re.compile(r"\), (lines? [0-9]+(?:[^\s,:0-9]{1,7}[0-9]+)?)[,:]")
"""As a copied citation has them after its link. The dash may be in any encoding."""


@dataclass(frozen=True)
class SiteFinding(Finding):
    """A citation of the book."""

    citation: Citation
    new_url: str | None
    """What `--fix` writes in its place."""


@dataclass
class Survey:
    """The citations in some documents."""

    findings: list[SiteFinding] = field(default_factory=list)
    uncollected: int = 0
    """How many more links lead to lines of files that the book lacks."""


def check_site(
    project: Project, paths: Sequence[Path], render: Renderer, problems: Problems, *, fix: bool, upstream: bool
) -> Survey:
    """Judges the links in these files, or else in the site's pages, by the seeds as they are now."""
    published = read_lock(project.lock_path)
    seeds = read_seeds(project, published, Problems(), read_upstream(project.upstream_dir) if upstream else None)
    lock = updated_lock(published, seeds)
    found = survey(project, Citations(seeds, lock, project), render, problems, paths, fix=fix)
    if any(each.citation.status == "unknown" for each in found.findings) and not project.lock_path.exists():
        problems.warn(project.lock_path, "is missing, so links to earlier excerpts cannot be followed")
    elif fix and any(each.new_url for each in found.findings) and is_outdated_lock(project.lock_path, published, lock):
        problems.warn(project.lock_path, "is behind the seeds: build and commit it, so the new links last")
    return found


def survey(
    project: Project,
    citations: Citations,
    render: Renderer,
    problems: Problems,
    paths: Sequence[Path] = (),
    *,
    fix: bool = False,
) -> Survey:
    """Looks each link up. One of the site's pages is read as it is rendered, and any other file as plain text."""
    pages, found = {real_path(page.path): page for page in project.pages}, Survey()
    for path in documents(paths) if paths else [Path(os.path.relpath(page.path)) for page in project.pages]:
        with problems.collecting(path):
            document, findings, uncollected = _read(
                path, pages.get(real_path(path)), citations, render, project, problems
            )
            if fix and (changes := [change for each in findings for change in _fixes(document, each)]):
                document.rewrite(changes)
            found.findings += findings
            found.uncollected += uncollected
    return found


def _read(
    path: Path, page: DocPage | None, citations: Citations, render: Renderer, project: Project, problems: Problems
) -> tuple[Document, list[SiteFinding], int]:
    document, links = read_page(page, render) if page else (text := read_document(path), read_links(text, None))
    checked, findings = read_checked(document, problems), []
    for link in links:
        if citation := citations.of(link.address, page.source if page else None):
            new_url = citation.better_url
            if new_url and citation.link and citation.link.is_on_another_site(project.site_url):
                problems.notice(path, f"{link.written} is left alone, since it is not under site_url", link.line)
                new_url = None
            findings.append(SiteFinding(path, link, citation.verdict, checked, citation, new_url))
    warn_of_unmatched(document, checked, (each.verdict for each in findings), problems)
    return document, findings, len(links) - len(findings)


def _fixes(document: Document, finding: SiteFinding) -> Iterator[tuple[int, str, str]]:
    """The changes that a link needs. A copied citation names its lines in words as well."""
    (start, _, written), link, lines = finding.link, finding.citation.link, finding.citation.lines
    if finding.new_url:
        yield start, written, finding.new_url
        words = _LINES_IN_WORDS.match(document.text, start + len(written))
        if (
            words
            and link
            and link.lines
            and lines
            and re.findall(r"\d+", words[1]) == re.findall(r"\d+", line_span(link.lines))
        ):
            numbers = iter(lines)
            yield words.start(1), words[1], re.sub(r"\d+", lambda _: str(next(numbers)), words[1])
