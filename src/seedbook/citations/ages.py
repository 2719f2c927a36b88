"""Finds the commit that first put a link in its document. A link is known by its path and lines alone."""

import posixpath
from functools import cache
from pathlib import Path

from seedbook.citations.documents import SUFFIXES
from seedbook.citations.reader import addresses_in
from seedbook.core.file_links import FileLink, parse_file_link
from seedbook.core.origin import LineRange
from seedbook.git.checkout import as_text
from seedbook.git.repository import FileVersion, Repository

_Links = dict[LineRange | None, list[FileLink]]


class DocumentHistory:
    """The committed versions of one document, through its renames."""

    def __init__(self, repository: Repository, path: Path) -> None:
        assert repository.work_tree
        self.repository = repository
        self.path = path.relative_to(repository.work_tree).as_posix()
        self._versions = cache(repository.versions_of)
        self._links = cache(self._read_links)

    def first_version(self, path: str, lines: LineRange) -> FileVersion | None:
        """The oldest version that links to these lines of a file. None if the link was never committed."""

        def has_link(document: str, blob: str) -> bool:
            links = self._links(document, blob).get(lines, ())
            return any(link.tail.endswith(f"/{path}") if link.repo else link.tail == path for link in links)

        document, tip, first = self.path, "HEAD", None
        while found := [each for each in self._versions(document, tip) if has_link(each.path, each.blob)]:
            first = found[-1]
            # Git sees no rename of a document that was rewrapped too, but the same commit removes the old one.
            is_start = first == self._versions(document, tip)[-1]
            if not (is_start and (parent := self.repository.commit_at(f"{first.commit}^"))):
                break
            removed = (each for each in self.repository.changes([(first.commit, parent)])[0] if not each.new)
            documents = (each for each in removed if each.path.lower().endswith(SUFFIXES))
            if not (old := next((each for each in documents if each.old and has_link(each.path, each.old)), None)):
                break
            document, tip = old.path, parent
        return first

    def _read_links(self, document: str, blob: str) -> _Links:
        links: _Links = {}
        for _, url in addresses_in(as_text(self.repository.content(blob))):
            if link := parse_file_link(url.replace("\\", "")):
                link = link if link.repo else link._replace(tail=path_from(document, link.tail))
                links.setdefault(link.lines, []).append(link)
        return links


def path_from(document: str, relative: str) -> str:
    """The path from the repository's root that a relative link in this document leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), relative)).lstrip("/")
