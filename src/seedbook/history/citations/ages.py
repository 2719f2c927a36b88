"""Finds the commit that first put a link in its document. A link is known by its path and lines alone."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.origin import LineRange
from seedbook.base.git.checkout import as_text
from seedbook.base.git.repository import FileVersion, Repository
from seedbook.history.citations.documents import SUFFIXES
from seedbook.history.citations.reader import addresses_in

_Links = dict[LineRange | None, list[FileLink]]


class DocumentHistory:
    """The committed versions of one document, through its renames."""

    def __init__(self, repository: Repository, path: Path) -> None:
        assert repository.work_tree
        self.repository, self._file = repository, path
        self.path = path.relative_to(repository.work_tree).as_posix()
        self._versions = cache(repository.versions_of)
        self._replaced_by = cache(self._find_replaced)
        self._links = cache(self._read_links)

    def first_version(self, path: str, lines: LineRange, is_revision: Callable[[str], bool]) -> FileVersion | None:
        """The oldest version that links to these lines of a file. None if the link was never committed."""

        def leads_there(link: FileLink) -> bool:
            revision = link.tail.removesuffix(f"/{path}")
            # In `main/cmd/a.go`, the branch is not `main/cmd`.
            is_whole = revision != link.tail and not ("/" in revision and is_revision(revision.partition("/")[0]))
            return is_whole if link.repo else link.tail == path

        def has_link(document: str, blob: str) -> bool:
            return any(map(leads_there, self._links(document, blob).get(lines, ())))

        document, tip, first = self.path, self.repository.commit_at("HEAD"), None
        is_new = tip and not self._versions(document, tip)
        if is_new and (earlier := [each for each in self._removed if has_link(*each)]):
            document = self._most_alike(earlier, self._file.read_bytes())
        while tip and (found := [each for each in self._versions(document, tip) if has_link(each.path, each.blob)]):
            first = found[-1]
            earlier = [each for each in self._replaced_by(first) if has_link(*each)]
            if not earlier:
                break
            document = self._most_alike(earlier, self.repository.content(first.blob) or b"")
            tip = self.repository.commit_at(f"{first.commit}^")
        return first

    def _find_replaced(self, version: FileVersion) -> list[tuple[str, str]]:
        """The path and blob of each document that was removed as this one was created. Git misses rewrapped renames."""
        parent = self.repository.commit_at(f"{version.commit}^")
        folder, name = posixpath.split(version.path)
        if not parent or name in self.repository.folder_at(parent, folder).files:
            return []
        [changes] = self.repository.changes([(version.commit, parent)])
        return [(path, old) for path, old, new in changes if old and not new and path.lower().endswith(SUFFIXES)]

    @cached_property
    def _removed(self) -> list[tuple[str, str]]:
        """The same for the work tree, where a rename may not be committed yet."""
        files = self.repository.files("HEAD").items()
        top = Path(self.repository.work_tree or "")
        return [(path, blob) for path, blob in files if path.lower().endswith(SUFFIXES) and not (top / path).exists()]

    def _most_alike(self, documents: Sequence[tuple[str, str]], content: bytes) -> str:
        words = set(content.split())
        return min(documents, key=lambda each: len(words ^ set((self.repository.content(each[1]) or b"").split())))[0]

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
