"""Checks documents against a site's book, and against its last sync or the repositories that it lists."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from seedbook.base.core.files import real_path
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import line_span
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import Project
from seedbook.history.citations.checked import read_checked, warn_of_unmatched
from seedbook.history.citations.documents import Document, documents, read_document
from seedbook.history.citations.reader import Link, Renderer, read_links
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import is_outdated_lock, read_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.book.citations import Citation, Citations, read_page
from seedbook.site.build.seeds import read_seeds
from seedbook.tasks.check.findings import Finding
from seedbook.tasks.repos.reader import citations_with_repos

_NUMBER = re.compile(r"[0-9]+")
_LINES_IN_WORDS = re.compile(r"\), (lines? [0-9]+(?:[^\s,:0-9]{1,7}[0-9]+)?)[,:]")
"""As a copied citation has them after its link. The dash may be in any encoding."""


@dataclass(frozen=True)
class SiteFinding(Finding):
    """A citation of the book."""

    citation: Citation
    new_url: str | None
    """What `--fix` writes in its place."""

    @property
    def cited(self) -> Origin | None:
        """The lines that it means upstream, if its excerpt has an origin."""
        excerpt, lines = self.citation.excerpt, self.citation.lines
        if excerpt is None:
            return None
        return excerpt.origin_of(lines) if lines else excerpt.origin

    def fails(self, *, after_fix: bool) -> bool:
        """Whether it makes the check fail."""
        is_mended = after_fix and self.new_url is not None
        return self.needs_reading or (self.citation.is_broken and not is_mended)

    def as_json(self, *, upstream: bool) -> dict[str, object]:
        """Its item under `--json`."""
        item = self.place_json() | {"status": self.citation.status, "new_url": self.new_url}
        return item | self.verdict_json() if upstream else item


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
    if upstream and project.repos:
        citations = citations_with_repos(project, render, problems)
    else:
        citations = Citations(seeds, lock, project)
    found = survey(project, citations, render, problems, paths, fix=fix)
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
    pages = {real_path(page.path): page for page in project.pages}
    found = Survey()
    for path in documents(paths) if paths else [Path(os.path.relpath(page.path)) for page in project.pages]:
        with problems.collecting(path):
            page = pages.get(real_path(path))
            document, links = read_page(page, render) if page else _read_as_plain_text(path)
            checked = read_checked(document, problems)
            findings = []
            for link in links:
                if citation := citations.of(link.address, page.source if page else None):
                    new_url = _new_url(citation, link, path, project, problems)
                    findings.append(SiteFinding(path, link, citation.verdict, checked, citation, new_url))
            warn_of_unmatched(document, checked, (each.verdict for each in findings), problems)
            if fix and (rewrites := [rewrite for each in findings for rewrite in _rewrites(document, each)]):
                document.rewrite(rewrites)
            found.findings += findings
            found.uncollected += len(links) - len(findings)
    return found


def _read_as_plain_text(path: Path) -> tuple[Document, list[Link]]:
    document = read_document(path)
    return document, read_links(document, None)


def _new_url(citation: Citation, link: Link, path: Path, project: Project, problems: Problems) -> str | None:
    """What `--fix` writes in a link's place, if anything."""
    if citation.better_url and citation.link and citation.link.is_on_another_site(project.site_url):
        problems.notice(path, f"{link.written} is left alone, since it is not under site_url", link.line)
        return None
    return citation.better_url


def _rewrites(document: Document, finding: SiteFinding) -> Iterator[tuple[int, str, str]]:
    """What `--fix` changes for one link: each offset, the text there, and the text to put there."""
    if not finding.new_url:
        return
    start, _, written = finding.link
    yield start, written, finding.new_url
    # A copied citation names its lines in words as well.
    words = _LINES_IN_WORDS.match(document.text, start + len(written))
    old_lines = finding.citation.link.lines if finding.citation.link else None
    new_lines = finding.citation.lines
    if words and old_lines and new_lines and _NUMBER.findall(words[1]) == _NUMBER.findall(line_span(old_lines)):
        numbers = iter(new_lines)
        yield words.start(1), words[1], _NUMBER.sub(lambda _: str(next(numbers)), words[1])
