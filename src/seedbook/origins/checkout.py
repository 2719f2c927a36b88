"""A repository's text files at one commit."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from seedbook.core.files import decode
from seedbook.core.forges import is_on_a_forge, same_address
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import Project
from seedbook.git.repository import MAX_FILE_MEGABYTES, Repository
from seedbook.store.located import Located

UNREADABLE = f"larger than {MAX_FILE_MEGABYTES} MB, or not fetched into this partial clone"
_BINARY_PROBE = 8000
"""As git does, take a file with a NUL among this many bytes for binary."""


class Checkout:
    def __init__(self, repository: Repository, commit: str, project: Project) -> None:
        self.repository = repository
        self.commit = commit
        self._forges = project.forges
        self.blobs = _without_sites(repository.files(commit), project)
        readable = repository.readable_blobs(commit)
        self.paths = [path for path, blob in self.blobs.items() if blob in readable]
        self.unreadable = {path for path, blob in self.blobs.items() if blob not in readable}
        self.text = lru_cache(maxsize=16)(self._text)
        """A file's text, or the empty string if it is absent, unreadable or binary."""
        self._has_commit = lru_cache(maxsize=None)(repository.commit_at)

    @cached_property
    def root(self) -> str | None:
        return self.repository.root_commit(self.commit)

    @cached_property
    def address(self) -> str | None:
        """Its place on the web: the first remote on a known forge, or else the first."""
        return max(self.repository.addresses, key=lambda each: is_on_a_forge(each, self._forges), default=None)

    def texts(self, paths: Iterable[str]) -> Iterator[str]:
        return map(_as_text, self.repository.contents([self.blobs[path] for path in paths]))

    def is_source_of(self, located: Located) -> bool:
        """Whether that was located in this repository, in this clone or another."""
        return (
            any(same_address(located.repo or "", address) for address in self.repository.addresses)
            or self._has_commit(located.commit) is not None
            or (located.root is not None and located.root == self.root)
        )

    def _text(self, path: str) -> str:
        if path not in self.blobs or path in self.unreadable:
            return ""
        [text] = self.texts([path])
        return text


def open_checkout(folder: Path, revision: str, project: Project) -> Checkout:
    repository = Repository(folder)
    commit = repository.commit_at(revision)
    if commit is None:
        cause = "has no commits yet" if revision == "HEAD" else f"has no revision '{revision}'"
        raise SeedbookError(describe(folder, cause))
    prefix = repository.prefix
    if prefix and not any(path.startswith(prefix) for path in repository.files(commit)):
        cause = f"is not a git repository, and the one around it has nothing in this folder at {revision}"
        raise SeedbookError(describe(folder, cause))
    return Checkout(repository, commit, project)


def _without_sites(blobs: dict[str, str], project: Project) -> dict[str, str]:
    """The site may be committed beside the code, and its seeds hold every excerpt."""
    sites = [posixpath.dirname(path) for path in blobs if path.endswith(("mkdocs.yml", "mkdocs.yaml"))]
    own = [Path(os.path.relpath(folder, project.root)).as_posix() for folder in (project.seeds_dir, project.book_dir)]
    skipped = tuple(posixpath.normpath(posixpath.join(site, folder)) + "/" for site in sites for folder in own)
    return {path: blob for path, blob in blobs.items() if not path.startswith(skipped)}


def _as_text(content: bytes) -> str:
    if b"\0" in content[:_BINARY_PROBE]:
        return ""
    try:
        # Several times faster than `decode`, and right for nearly every file.
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        decoded = decode(content)
        return decoded[0] if decoded else ""
