"""A repository's text files at one commit."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.files import decode, real_path
from seedbook.base.core.identity import canonical
from seedbook.base.core.origin import LineRange
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import BOOK, DEFAULT_SEEDS, LOCK, UPSTREAM
from seedbook.base.git.objects import MAX_FILE_MEGABYTES, Tree
from seedbook.base.git.repository import Repository
from seedbook.base.golang.wholefile import GoFile

UNREADABLE = f"larger than {MAX_FILE_MEGABYTES} MB, or not fetched into this partial clone"
_BINARY_PROBE = 8000
"""As git does, take a file with a NUL among this many bytes for binary."""
_FILES_KEPT = 48


class TooLarge(SeedbookError):
    """A file is past the limit."""


class Version(NamedTuple):
    """A file as it stood at a commit."""

    commit: str
    path: str
    blob: str


@dataclass(frozen=True)
class SourceFile:
    """A text file, which is read further only as far as it is asked about."""

    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, without their ends."""
        return self.text.replace("\r\n", "\n").removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def stripped(self) -> list[str]:
        """Each line without the white space around it."""
        return list(map(str.strip if self.text.isascii() else canonical, self.lines))

    @cached_property
    def go(self) -> GoFile:
        """Its declarations, of which only a Go file has any."""
        return GoFile(self.lines if self.path.endswith(".go") else [])

    def at(self, lines: LineRange) -> list[str]:
        """These lines of it."""
        return self.lines[lines[0] - 1 : lines[1]]


class SiteFolders(NamedTuple):
    """The folders in which a site keeps copies of code. Where a repository holds a site, they are never searched."""

    names: Sequence[str] = (DEFAULT_SEEDS, f"docs/{BOOK}", UPSTREAM)
    """From the folder that holds the site's lock."""
    root: Path | None = None
    """The site's folder on disk, for a site whose lock may not be committed yet."""


_USUAL_SITE = SiteFolders()


class Checkout:
    """The files of a repository at one commit."""

    def __init__(
        self,
        repository: Repository,
        commit: str,
        site: SiteFolders = _USUAL_SITE,
        read: Callable[[str, str], SourceFile] | None = None,
    ) -> None:
        self.repository = repository
        self.commit = commit
        self._site = site
        self.read = read or lru_cache(maxsize=_FILES_KEPT)(partial(_read_file, repository))
        """The file with a path and a blob."""

    def at(self, commit: str) -> "Checkout":
        """Another commit, which shares the files that have been read."""
        return self if commit == self.commit else Checkout(self.repository, commit, self._site, self.read)

    def base_with(self, commit: str) -> str | None:
        """The merge base with another commit, which mostly is that one."""
        is_earlier = commit == self.commit or commit in self.repository.generations(self.commit)
        return commit if is_earlier else self.repository.merge_base(commit, self.commit)

    def folder(self, path: str) -> Tree:
        """What a folder holds, which is nothing if there is none."""
        return self.repository.folder_at(self.commit, path.strip("/"))

    def blob(self, path: str) -> str | None:
        """What tells this version of a file from any other. None if there is no such file."""
        folder, name = posixpath.split(path)
        return self.folder(folder).files.get(name)

    def file(self, path: str) -> SourceFile | None:
        """A file, which is empty if it is binary. One that cannot be read is an error."""
        blob = self.blob(path)
        return self.read(path, blob) if blob else None

    def texts(self, versions: Iterable[Version]) -> Iterator[str]:
        """The text of each, or the empty string if it is binary or too large."""
        return map(as_text, self.repository.contents([version.blob for version in versions]))

    @cached_property
    def all_blobs(self) -> Mapping[str, str]:
        """Every file's blob, by its path."""
        return self.repository.files(self.commit)

    @cached_property
    def versions(self) -> list[Version]:
        """The files to search: all that can be read, less those that a site keeps."""
        readable = self.repository.readable_blobs(self.commit)
        files = ((path, blob) for path, blob in self.all_blobs.items() if blob in readable)
        return [Version(self.commit, path, blob) for path, blob in files if not self.is_in_a_site(path)]

    def versions_of(self, paths: Iterable[str]) -> list[Version]:
        """The version of each of these files that the commit has."""
        return [Version(self.commit, path, blob) for path in paths if (blob := self.blob(path))]

    @property
    def unreadable(self) -> set[str]:
        """The files that cannot be searched."""
        others = self.all_blobs.keys() - {version.path for version in self.versions}
        return {path for path in others if not self.is_in_a_site(path)}

    def is_in_a_site(self, path: str) -> bool:
        """Whether a site that is committed beside the code keeps this file. Its seeds hold every excerpt."""
        return path.startswith(self._site_folders)

    @cached_property
    def root(self) -> str | None:
        """The first commit of its history."""
        return self.repository.root_commit(self.commit)

    @cached_property
    def site_roots(self) -> list[str]:
        """The folder of each site that the repository holds."""
        root, top = self._site.root and real_path(self._site.root), self.repository.work_tree
        roots = [posixpath.dirname(path) for path in self.all_blobs if posixpath.basename(path) == LOCK]
        return [*roots, root.relative_to(top).as_posix()] if root and top and root.is_relative_to(top) else roots

    @cached_property
    def _site_folders(self) -> tuple[str, ...]:
        """The folders of the repository that hold a site's copies of code, each with its closing slash."""
        folders = (posixpath.join(root, name) for root in self.site_roots for name in self._site.names)
        return tuple(posixpath.normpath(folder) + "/" for folder in folders)


def open_checkout(repository: Repository, revision: str, site: SiteFolders = _USUAL_SITE) -> Checkout:
    """The repository at a revision that a person gave. Raises SeedbookError if there is none."""
    checkout = Checkout(repository, commit_of(revision, repository), site)
    if repository.prefix and not any(checkout.folder(repository.prefix)):
        cause = f"is not a git repository, and the one around it has nothing in this folder at {revision}"
        raise SeedbookError(describe(repository.folder, cause))
    return checkout


def commit_of(revision: str, repository: Repository) -> str:
    """The full hash of a revision that a person gave. Raises SeedbookError if there is none."""
    commit = repository.commit_at(revision)
    if commit is None:
        cause = "has no commits yet" if revision == "HEAD" else f"has no revision '{revision}'"
        raise SeedbookError(describe(repository.folder, cause))
    return commit


def note_unpushed(commits: Iterable[str], repository: Repository, problems: Problems) -> None:
    """Adds a notice for each of these commits that the forge may lack."""
    for commit in dict.fromkeys(commits):
        if repository.commit_at(commit) and repository.unpushed(commit):
            cause = f"no remote's branch has {commit[:12]}; if it is not pushed yet, its permalinks do not work"
            problems.notice(repository.folder, cause)


def as_text(content: bytes | None) -> str:
    """A blob's text, or the empty string if it has none."""
    if not content or b"\0" in content[:_BINARY_PROBE]:
        return ""
    try:
        # Several times faster than `decode`, and right for nearly every file.
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        decoded = decode(content)
        return decoded[0] if decoded else ""


def _read_file(repository: Repository, path: str, blob: str) -> SourceFile:
    """The file with this path and blob. Raises TooLarge if it is past the limit."""
    content = repository.content(blob)
    if content is None:
        raise TooLarge(describe(repository.folder, f"cannot read {path}: it is larger than {MAX_FILE_MEGABYTES} MB"))
    return SourceFile(path, as_text(content))
