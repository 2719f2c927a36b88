"""A document's links to lines of files, each with what it means in the given repositories."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from seedbook.base.core.file_links import FileLink, parse_file_link, pinned_address, with_path
from seedbook.base.core.files import MARKDOWN_SUFFIXES
from seedbook.base.core.origin import Origin
from seedbook.base.core.verdicts import Edit, Verdict
from seedbook.history.citations.ages import DocumentHistory
from seedbook.history.citations.checked import Checked
from seedbook.history.citations.documents import STANDARD_INPUT, Document
from seedbook.history.citations.gfm import gfm_html
from seedbook.history.citations.reader import Link, read_links
from seedbook.history.citations.resolver import Resolver, Target, Unresolved
from seedbook.tasks.check.findings import Finding


@dataclass(frozen=True)
class CodeFinding(Finding):
    """A link to lines of a file, judged by a repository."""

    file_link: FileLink
    target: Target | Unresolved
    text: Sequence[str] = ()
    """The cited lines."""
    recent: Container[str] | None = None
    """With `--since`, the commits that count. None if all do."""
    is_excused: bool = False
    """Whether what is wrong with it was so before the change that is being checked."""
    rewrite: str | None = None
    """For a new link that a squash would make mean other lines, what its author is to do."""

    @property
    def cited(self) -> Origin | None:
        """The lines that it means, if that is known."""
        if isinstance(self.target, Unresolved):
            return None
        repo = next(iter(self.target.checkout.repository.addresses), None)
        return Origin(self.target.path, self.target.lines, self.target.commit, repo)

    @property
    def is_foreign(self) -> bool:
        """Whether it leads into none of the repositories."""
        return isinstance(self.target, Unresolved) and self.target.is_foreign

    @property
    def needs_reading(self) -> bool:
        """Whether commits that count have changed or removed its lines, and nobody has signed that off."""
        return not self.is_excused and self.checked.needs_reading(self.verdict, self.recent)

    @property
    def fails(self) -> bool:
        """Whether it makes the check fail."""
        if self.verdict.status is None:
            return not (self.is_foreign or self.is_excused)
        return self.needs_reading or self.rewrite is not None

    @property
    def state(self) -> str:
        """Its status, or what a reader would rather know. With `--since`, that is what the change did."""
        if self.recent is None or self.fails or not self.verdict.is_stale:
            return super().state
        edits = [edit for edit in self.verdict.edits if edit.commit.hash in self.recent]
        unread = self.unread(edits)
        if unread and (self.verdict.is_harmless or all(edit.is_harmless for edit in unread)):
            return "comments only"
        if unread or self.unread(self.verdict.nearby):
            return "changed nearby"
        return "checked"

    def unread(self, edits: Iterable[Edit]) -> list[Edit]:
        """The given edits that a report lists: the ones that count, and that nobody has signed off."""
        return self.checked.unread(edits, self.verdict, self.recent)

    def permalink(self) -> str | None:
        """For a link to a branch, the address that names the commit and the path which it means."""
        target = self.target
        if isinstance(target, Unresolved) or target.by not in ("branch", "date"):
            return None
        return with_path(
            pinned_address(self.link.written, target.revision, target.commit), target.named_path, target.path
        )

    def as_json(self) -> dict[str, object]:
        """Its item under `--json`."""
        cited, now = self.cited, self.verdict.now
        places = {
            "cited": {"commit": cited.commit, "path": cited.path, "lines": cited.lines} if cited else None,
            "now": {"path": now.path, "lines": now.lines} if now else None,
        }
        return self.place_json() | self.verdict_json() | places


@dataclass(frozen=True)
class CitingDocument:
    """A document that is being checked. Each costly step of reading it is taken only when it is needed."""

    document: Document
    checked: Checked
    resolver: Resolver

    @property
    def path(self) -> Path | None:
        """Its file. None for standard input."""
        return None if self.document.path == STANDARD_INPUT else self.document.path

    @property
    def history(self) -> DocumentHistory | None:
        """Its committed versions, if it lies in a work tree."""
        return self.resolver.history_of(self.path) if self.path else None

    def addresses(self) -> dict[Link, FileLink]:
        """All that looks like a link to lines of a file, even in a block of code. This is quicker than `links`."""
        return _to_lines_of_files(read_links(self.document, None))

    @cached_property
    def links(self) -> dict[Link, FileLink]:
        """Its links to lines of files. Raises SeedbookError if its Markdown cannot be read."""
        is_markdown = self.path is None or self.path.suffix.lower() in (*MARKDOWN_SUFFIXES, ".mdx")
        return _to_lines_of_files(read_links(self.document, gfm_html if is_markdown else None))

    def resolved(self, links: dict[Link, FileLink]) -> list[CodeFinding]:
        """A finding for each of these links, which is not judged yet."""
        findings = []
        for link, file_link in links.items():
            target = self.resolver.resolve(file_link, self.path)
            verdict = Verdict(None, target.reason if isinstance(target, Unresolved) else None)
            findings.append(CodeFinding(self.document.path, link, verdict, self.checked, file_link, target))
        return findings


def _to_lines_of_files(links: Iterable[Link]) -> dict[Link, FileLink]:
    """The links that lead to lines of a repository's file, each with what it says of that file."""
    parsed = ((link, parse_file_link(link.address)) for link in links if not link.is_to_the_book)
    return {link: file_link for link, file_link in parsed if file_link and file_link.lines}
