"""Reads the versions of a work tree's documents, committed or on disk, and the links to lines in each."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.origin import LineRange
from seedbook.base.git.paths import edited_paths
from seedbook.base.git.repository import Repository
from seedbook.history.citations.documents import SUFFIXES, document_text
from seedbook.history.citations.passages import Setting, setting_of
from seedbook.history.citations.reader import Link, addresses_in


class Sought(NamedTuple):
    """The lines that a link names, and what only their repository can tell of other links."""

    path: str
    lines: LineRange
    path_in: Callable[[FileLink], str]
    """The path that another link names. Only a repository knows where a branch's name ends."""
    is_same_file: Callable[[str, str], bool]
    """Whether an earlier path and a later one mean one file."""


@dataclass(frozen=True)
class DocumentText:
    """A document as it stands at some moment. The text is empty if there is no such document then."""

    path: str
    text: str

    @cached_property
    def links(self) -> dict[FileLink, list[int]]:
        """The offsets of each link to lines. A relative link's path is given from the repository's root."""
        links: dict[FileLink, list[int]] = {}
        for offset, written in addresses_in(self.text):
            if link := parse_file_link(Link(offset, 0, written).address):
                links.setdefault(from_root(link, self.path), []).append(offset)
        return links

    def paths_with(self, sought: Sought) -> dict[str, int]:
        """The offset of each link with the sought line numbers, by the path that it names."""
        return {sought.path_in(link): at[0] for link, at in self.links.items() if link.lines == sought.lines}

    def holds(self, sought: Sought) -> bool:
        """Whether it links to the sought lines."""
        return sought.path in self.paths_with(sought)

    def ranges_in_file_of(self, sought: Sought) -> set[LineRange | None]:
        """The lines of each of its links into the sought file."""
        return {link.lines for link in self.links if sought.path_in(link) == sought.path}

    def settings(self, sought: Sought, *, of_other_lines: bool = False) -> set[Setting]:
        """The words around each link to the sought lines, or around each link to other lines of their file."""
        return {
            setting_of(self.text, offset)
            for link, offsets in self.links.items()
            if (link.lines != sought.lines) == of_other_lines and sought.path_in(link) == sought.path
            for offset in offsets
        }


class DocumentChange(NamedTuple):
    """A document before and after a commit, or at HEAD and in the work tree."""

    before: DocumentText
    after: DocumentText


class Documents:
    """Reads the versions of any document in a work tree, each only once."""

    def __init__(self, repository: Repository) -> None:
        assert repository.work_tree
        self.repository = repository
        self.top = repository.work_tree
        self.versions = cache(repository.versions_of)
        """The versions of the document with a path, up to a commit, newest first."""
        self.text = cache(self._read_text)
        """The document with a path and a blob. It is empty if the blob is None."""

    def at(self, revision: str, path: str) -> DocumentText:
        """A document as a commit has it. It is empty if there is no such file."""
        commit = self.repository.commit_at(revision)
        folder, name = posixpath.split(path)
        return self.text(path, self.repository.folder_at(commit, folder).files.get(name) if commit else None)

    def on_disk(self, path: str) -> DocumentText:
        """A document as the work tree has it. It is empty if there is no such file."""
        file = self.top / path
        data = file.read_bytes() if file.is_file() else b""
        return DocumentText(path, document_text(data) or "")

    @cached_property
    def uncommitted_changes(self) -> list[DocumentChange]:
        """Each document that the work tree has otherwise than HEAD."""
        paths = (path for path in edited_paths(self.repository) if path.lower().endswith(SUFFIXES))
        changes = (DocumentChange(self.at("HEAD", path), self.on_disk(path)) for path in paths)
        return [each for each in changes if each.before != each.after]

    def _read_text(self, path: str, blob: str | None) -> DocumentText:
        data = self.repository.content(blob) if blob else None
        return DocumentText(path, document_text(data or b"") or "")


def from_root(link: FileLink, document: str) -> FileLink:
    """A document's link, with its path from the repository's root if it is relative."""
    return link if link.repo else link._replace(tail=path_from(document, link.tail))


def path_from(document: str, relative: str) -> str:
    """The path from the repository's root that a relative link in this document leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), relative)).lstrip("/")
