"""Finds the commit that first wrote a link. A link is known by its path and lines, whatever revision it names.

A link keeps its age when it moves or comes back with its text, and when its path is corrected. It is new if it was
made by renumbering another link, even where the document has had that address before.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.file_links import FileLink
from seedbook.base.git.graph import FileVersion
from seedbook.base.git.objects import FileChange
from seedbook.history.citations.documents import SUFFIXES
from seedbook.history.citations.passages import likeness, paragraph_likeness
from seedbook.history.citations.versions import DocumentChange, Documents, DocumentText, Sought, from_root

_LEAST_LIKENESS = 0.6
"""The least share of words in common, for a link to have come from another document, or to have come back."""


class Writing(NamedTuple):
    """The version of a document that first linked to some lines, and the path by which it did."""

    version: FileVersion
    path: str


class DocumentHistory:
    """The committed versions of one document, and of those that its links came from."""

    def __init__(self, documents: Documents, path: Path) -> None:
        self.repository = documents.repository
        self.path = path.relative_to(documents.top).as_posix()
        self._documents = documents
        self._changes_by = cache(self._read_changes_by)

    def writings(self, sought: Sought) -> list[Writing]:
        """Where a link was first written, under each of its paths, oldest first. Empty if it is uncommitted."""
        tip = self.repository.commit_at("HEAD")
        if tip is None:
            return []
        source: tuple[str, Sought] | None = self.path, sought
        at_head, on_disk = self._documents.at("HEAD", self.path), self._on_disk
        is_uncommitted = on_disk.holds(sought) and not _keeps(sought, at_head, on_disk)
        if is_uncommitted and not self._first_version(self.path, tip, sought, returned_in=on_disk):
            edits = [DocumentChange(at_head, on_disk), *self._documents.uncommitted_changes]
            source = _source_of(sought, on_disk, edits)
        by_path: dict[str, Writing] = {}
        while source and tip:
            document, sought = source
            version = self._first_version(document, tip, sought)
            if version is None:
                break
            by_path[sought.path] = Writing(version, sought.path)
            tip = self.repository.commit_at(f"{version.commit}^")
            changes = self._changes_by(version.commit, tip) if tip else []
            source = _source_of(sought, self._documents.text(document, version.blob), changes)
        return list(reversed(by_path.values()))

    def is_written_by(self, link: FileLink, changes: Iterable[FileChange]) -> bool:
        """Whether these changes wrote a link of this document: it lacked the link, and no other document lost it."""
        link = from_root(link, self.path)
        changes = list(changes)
        if not any(each.path == self.path for each in changes):
            return False
        for before, after in self._document_changes(changes):
            if link in before.links and (before.path == self.path or link not in after.links):
                return False
        return True

    def committed_text(self) -> str:
        """The document as HEAD has it."""
        return self._documents.at("HEAD", self.path).text

    @cached_property
    def _on_disk(self) -> DocumentText:
        return self._documents.on_disk(self.path)

    def _first_version(
        self, document: str, tip: str, sought: Sought, returned_in: DocumentText | None = None
    ) -> FileVersion | None:
        """The version that wrote the link which a document last had, up to a commit.

        `returned_in` is a later text that gained the link. The result is then None, unless that brought it back.
        """
        first = None
        for version in self._documents.versions(document, tip):
            text = self._documents.text(document, version.blob)
            if not text.holds(sought):
                continue
            if returned_in and not _brings_back(sought, text, returned_in):
                break
            first = version
            parents = (self._documents.at(f"{version.commit}^{number}", document) for number in (1, 2))
            returned_in = None if any(_keeps(sought, parent, text) for parent in parents) else text
        return first

    def _read_changes_by(self, commit: str, parent: str) -> list[DocumentChange]:
        """Each document with links to lines that a commit edited or removed, before and after."""
        [changes] = self.repository.changes([(commit, parent)])
        return list(self._document_changes(changes))

    def _document_changes(self, changes: Iterable[FileChange]) -> Iterator[DocumentChange]:
        """Each document with links to lines that these changes edit or remove, before and after."""
        for path, old, new in changes:
            if old and self._is_document(path) and self._documents.text(path, old).links:
                yield DocumentChange(self._documents.text(path, old), self._documents.text(path, new))

    def _is_document(self, path: str) -> bool:
        """Whether a path is this document's, or has a document's suffix."""
        return path == self.path or path.lower().endswith(SUFFIXES)


def _keeps(sought: Sought, before: DocumentText, after: DocumentText) -> bool:
    """Whether the link that a document has after an edit is one that it had before."""
    if not before.holds(sought):
        return False
    if before.ranges_in_file_of(sought) <= after.ranges_in_file_of(sought):
        return True
    # Where numbers were brought up to date, one link may get the address that its neighbour had.
    now, own, others = after.settings(sought), before.settings(sought), before.settings(sought, of_other_lines=True)
    for words_of in (attrgetter("before", "line"), attrgetter("before", "line", "above")):
        present = set(map(words_of, now))
        is_in_own_place = not present.isdisjoint(map(words_of, own))
        is_in_anothers = not present.isdisjoint(map(words_of, others))
        if is_in_own_place != is_in_anothers:
            return is_in_own_place
    return True


def _brings_back(sought: Sought, earlier: DocumentText, later: DocumentText) -> bool:
    """Whether a link that was put into a document is one that an earlier version had, in a like paragraph."""
    old_offset, new_offset = earlier.paths_with(sought)[sought.path], later.paths_with(sought)[sought.path]
    is_alike = paragraph_likeness(earlier.text, old_offset, later.text, new_offset) >= _LEAST_LIKENESS
    return is_alike and _keeps(sought, earlier, later)


def _source_of(sought: Sought, document: DocumentText, changes: Iterable[DocumentChange]) -> tuple[str, Sought] | None:
    """The document that gave a link up as this one gained it, and the link as it read there. None if it is new."""
    offset = document.paths_with(sought).get(sought.path)
    if offset is None:
        return None
    candidates = []
    for before, after in changes:
        kept = after.paths_with(sought)
        for path, old_offset in before.paths_with(sought).items():
            if path in kept or (path != sought.path and not sought.is_same_file(path, sought.path)):
                continue
            share = 1 if before.path == document.path else likeness(before.text, old_offset, document.text, offset)
            if share >= _LEAST_LIKENESS:
                candidates.append((share, before.path, path))
    if not candidates:
        return None
    _, source, path = max(candidates)
    return source, sought._replace(path=path)
