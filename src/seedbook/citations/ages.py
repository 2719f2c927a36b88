"""Finds the commit that first put a link in its document. A link is known by its path and lines alone."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from seedbook.citations.reader import addresses_in
from seedbook.core.file_links import FileLink, parse_file_link
from seedbook.core.origin import LineRange
from seedbook.git.checkout import as_text
from seedbook.git.repository import FileVersion, Repository


class DocumentHistory:
    """The committed versions of one document, through its renames."""

    def __init__(self, repository: Repository, path: Path) -> None:
        assert repository.work_tree
        self.repository = repository
        self.path = path.relative_to(repository.work_tree).as_posix()

    def first_version(self, path: str, lines: LineRange) -> FileVersion | None:
        """The oldest version that links to these lines of a file. None if the link was never committed."""
        holders = (version for version, links in self._links if _any_leads_to(links.get(lines, ()), path))
        return next(holders, None)

    def is_cut_off_at(self, version: FileVersion) -> bool:
        """Whether a shallow clone lacks the versions before this one, so that a link in it may be older."""
        return self.repository.is_cut_off_at(version.commit)

    @cached_property
    def _links(self) -> list[tuple[FileVersion, dict[LineRange | None, list[FileLink]]]]:
        versions = []
        for version in reversed(self.repository.versions_of(self.path)):
            by_lines: dict[LineRange | None, list[FileLink]] = {}
            for link in _file_links(as_text(self.repository.content(version.blob)), version.path):
                by_lines.setdefault(link.lines, []).append(link)
            versions.append((version, by_lines))
        return versions


def path_from(document: str, relative: str) -> str:
    """The path from the repository's root that a relative link in this document leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), relative)).lstrip("/")


def _file_links(text: str, document: str) -> Iterator[FileLink]:
    for link in filter(None, (parse_file_link(url.replace("\\", "")) for _, url in addresses_in(text))):
        yield link if link.repo else link._replace(tail=path_from(document, link.tail))


def _any_leads_to(links: Iterable[FileLink], path: str) -> bool:
    return any(link.tail.endswith(f"/{path}") if link.repo else link.tail == path for link in links)
