"""Reads a repository's objects: revisions, folders, files, and the differences between two commits."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import IO, NamedTuple

from seedbook.base.git.command import GitError
from seedbook.base.git.dialogue import Dialogue, answers_to
from seedbook.base.git.runner import Runner, path_text, pathspecs

MAX_FILE_MEGABYTES = 32
MOST_PATHS = 200
"""The most paths that one command names. With more to ask about, git is asked about all."""

_REGULAR_FILE = b"100"
_FOLDER = b"40000"
_CHANGE = re.compile(rb":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0|(\w+)\0")
_DIFF_TREE = ("diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--no-relative", "--")
_END_OF_DIFF = "."
"""`git diff-tree --stdin` echoes any line that names no commit."""
_HASH_OR_PARENT = re.compile(r"[0-9a-fA-F]{4,64}(?:\^[0-9]?)?")


class FileChange(NamedTuple):
    """A regular file that a commit changed, and its blobs before and after. None where it was no such file."""

    path: str
    old: str | None
    new: str | None


class Tree(NamedTuple):
    """The objects in one folder, by their names."""

    files: Mapping[str, str]
    folders: Mapping[str, str]


class ObjectStore(Runner):
    """The committed objects of a repository."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._reader = Dialogue(folder, "cat-file", "--batch")
        self._checker = Dialogue(folder, "cat-file", "--batch-check")
        self._differ = Dialogue(folder, *_DIFF_TREE, *pathspecs(()))
        self.commit_at = lru_cache(maxsize=None)(self._commit_at)
        """The full hash of a revision, or None."""
        self._tree = lru_cache(maxsize=1024)(self._read_tree)
        self.folder_at = lru_cache(maxsize=4096)(self._folder_at)
        """What a folder holds at a commit, if there is one. Symbolic links and submodules are left out."""
        self.renames = lru_cache(maxsize=64)(self._renames)
        """New paths by old, between two commits: at least among some paths. It is empty if git cannot tell."""

    def has_head(self) -> bool:
        """Whether HEAD names a commit, even one that cannot be read. In a new repository it does not."""
        return self._object_named("HEAD") is not None

    def files(self, commit: str) -> dict[str, str]:
        """Each regular file's blob, by its path from the root."""
        entries = (entry.partition(b"\t") for entry in self._run("ls-tree", "-rz", "--full-tree", commit).split(b"\0"))
        return {
            path_text(path): about.split()[2].decode() for about, _, path in entries if about.startswith(_REGULAR_FILE)
        }

    def readable_blobs(self, commit: str) -> set[str]:
        """The blobs of a commit that are not too large, and that a partial clone has fetched."""
        flags = ("--objects", "--no-object-names", "--missing=allow-any", f"--filter=blob:limit={MAX_FILE_MEGABYTES}m")
        return set(self._run("rev-list", *flags, f"{commit}^{{tree}}", "--").decode().split())

    def content(self, name: str) -> bytes | None:
        """An object's content, or None if it is past the limit."""
        try:
            return self._answer(self._reader.ask(name), name)
        except GitError:
            self._reader.restart()
            raise

    def contents(self, blobs: Sequence[str]) -> Iterator[bytes | None]:
        """Each blob's content, or None if it is past the limit. Git reads ahead while they are used."""
        with answers_to(blobs, self.folder, ("cat-file", "--batch", "--buffer")) as answers:
            yield from (self._answer(answers, blob) for blob in blobs)

    def paths_holding(self, commit: str, texts: Iterable[str], *, as_words: bool = False) -> list[str]:
        """The Go files in `folder` and below that hold any of these texts."""
        options = ("-lzF", "--full-name", "--no-color", "--text", "--no-textconv", *(["-w"] if as_words else []))
        given = "".join(f"{text}\n" for text in texts).encode(errors="surrogateescape")
        found = self._run("grep", *options, "-f-", commit, "--", "*.go", given=given, fine=(0, 1))
        return [path_text(path).partition(":")[2] for path in found.split(b"\0") if path]

    def lines_holding(self, commit: str, text: str) -> list[str]:
        """The lines of all files that hold this text."""
        return self._ask("grep", "-hIF", "--no-color", "--no-textconv", "-e", text, commit, "--", ":(top)")

    def patch(self, old: str | None, new: str, paths: Sequence[str] = ()) -> bytes:
        """The diff between two commits, as `git diff` prints it by default. With no `old`, that of a first commit."""
        sides = (old, new) if old else ("--root", "--no-commit-id", new)
        return self._run("diff-tree", "-p", "-M", "--no-ext-diff", "--no-textconv", *sides, "--", *pathspecs(paths))

    def changes(self, steps: Sequence[tuple[str, str]], among: Sequence[str] = ()) -> list[list[FileChange]]:
        """The files that differ between each commit and the parent given with it: at least those `among`, or all."""
        given = "".join(f"{child} {parent}\n" for child, parent in steps).encode()
        return _parse_changes(self._run(*_DIFF_TREE, *_few_or_all(among), given=given))

    def changes_between(self, old: str, new: str) -> list[FileChange]:
        """All files that differ between two commits."""
        answer, listing = self._differ.ask(f"{new} {old}\n{_END_OF_DIFF}"), b""
        while not listing.endswith(f"\0{_END_OF_DIFF}\n".encode()):
            if not (line := answer.readline()):
                self._differ.restart()
                return self.changes([(new, old)])[0]  # which fails too, and says why
            listing += line
        return _parse_changes(listing)[0]

    def _commit_at(self, revision: str) -> str | None:
        """The full hash of the commit that a revision names, or None."""
        # A suffix would become part of a revision such as `:/fix the parser`, so only a hash gets one at once.
        name = revision if _HASH_OR_PARENT.fullmatch(revision) else self._object_named(revision)
        if name is None:
            return None
        # With the suffix, git prefers the commit where a blob has the same short hash.
        header = self._checker.ask(f"{name}^{{commit}}").readline().split()
        if not header:
            self._checker.restart()
        return header[0].decode() if len(header) == 3 else None

    def _object_named(self, revision: str) -> str | None:
        """The hash of the object that a revision names, or None."""
        found = self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        return found[0] if len(found) == 1 and found[0].isalnum() else None

    def _folder_at(self, commit: str, path: str) -> Tree:
        """What a folder holds at a commit. It is empty if there is no such folder."""
        above, _, name = path.rpartition("/")
        tree = self.folder_at(commit, above).folders.get(name) if path else commit
        return self._tree(tree) if tree else Tree({}, {})

    def _read_tree(self, name: str) -> Tree:
        """The files and folders of the tree with this hash, or at the top of the commit with it."""
        entry = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(name) // 2)
        entries = re.findall(entry, self.content(f"{name}^{{tree}}") or b"")
        files = {path_text(path): id_.hex() for mode, path, id_ in entries if mode.startswith(_REGULAR_FILE)}
        return Tree(files, {path_text(path): id_.hex() for mode, path, id_ in entries if mode == _FOLDER})

    def _renames(self, old: str, new: str, among: tuple[str, ...]) -> dict[str, str]:
        """New paths by old, for the files that git says were renamed between two commits."""
        only = _few_or_all(among)
        try:
            fields = self._run("diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", old, new, "--", *only)
        except GitError:
            return {}
        names = [path_text(field) for field in fields.split(b"\0")]
        return dict(zip(names[1::3], names[2::3], strict=True))

    def _answer(self, stream: IO[bytes], name: str) -> bytes | None:
        """Reads what `git cat-file --batch` prints for the object with this name. None if that is past the limit."""
        header = stream.readline().split()
        if len(header) != 3:
            raise self._unreadable(name)
        size, limit = int(header[2]), MAX_FILE_MEGABYTES * 2**20
        content = b""
        for start in range(0, size, limit):
            content = stream.read(min(size - start, limit))
        if not stream.read(1):
            raise self._unreadable(name)
        return content if size < limit else None

    def _unreadable(self, name: str) -> GitError:
        """The error for an object that git cannot read."""
        if name.endswith("^{tree}"):
            name = name.removesuffix("^{tree}") + ", or its tree"
        return self._failure(f"git cannot read its object {name}; try `git fsck`", is_damage=True)


def _few_or_all(paths: Sequence[str]) -> list[str]:
    """The pathspecs for these paths, or for all if there are none or too many."""
    return pathspecs(paths if len(paths) <= MOST_PATHS else ())


def _parse_changes(listing: bytes) -> list[list[FileChange]]:
    """The changed files of each commit in what `git diff-tree --stdin -z` printed."""
    changes: list[list[FileChange]] = []
    for old_mode, new_mode, old, new, path, commit in _CHANGE.findall(listing):
        if commit:
            changes.append([])
        else:
            changes[-1].append(FileChange(path_text(path), _blob(old_mode, old), _blob(new_mode, new)))
    return changes


def _blob(mode: bytes, name: bytes) -> str | None:
    """An object's hash if its mode is that of a regular file, or else None."""
    return name.decode() if mode.startswith(_REGULAR_FILE) else None
