"""The way from one commit to another, and the files that differ between them."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Literal

from seedbook.base.git.checkout import Checkout, TooLarge
from seedbook.base.git.objects import FileChange
from seedbook.history.track.outlines import Outline

Side = Literal["old", "new"]

_OUTLINES_KEPT = 32


class Outlines:
    """Reads the files of one repository, and keeps the last few."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.of_blob: Callable[[str, str], Outline] = lru_cache(maxsize=_OUTLINES_KEPT)(self._read)
        """The file with a path and a blob. Raises TooLarge or GitError if it cannot be read."""

    def at(self, commit: str, path: str) -> Outline | None:
        """A file at a commit, if that has it."""
        blob = self.checkout.at(commit).blob(path)
        return self.of_blob(path, blob) if blob else None

    def _read(self, path: str, blob: str) -> Outline:
        """Reads the blob of the file with this path. Raises TooLarge or GitError if it cannot."""
        return Outline(path, self.checkout.read(path, blob).text, blob)


class Move:
    """Two commits, between which code is followed in one go."""

    def __init__(
        self,
        outlines: Outlines,
        old: str | None,
        new: str,
        known: Mapping[str, FileChange] | None = None,
        among: Collection[str] | None = None,
    ) -> None:
        """Prepares the way from `old`, which is None if the clone lacks it. `known` has changes that git has told.

        With `among`, code can only go to those files. Otherwise it can go to any that differs.
        """
        self.old, self.new = old, new
        self._outlines, self._known, self._among = outlines, dict(known or {}), among
        self._repository = outlines.checkout.repository
        self._files: dict[tuple[Side, str], Outline | None] = {}
        self._by_source: dict[str, list[FileChange]] = {}

    def file(self, side: Side, path: str) -> Outline | None:
        """A file at one of the two commits, if that has it."""
        if (side, path) not in self._files:
            blob = self.blob(side, path)
            self._files[side, path] = self._outlines.of_blob(path, blob) if blob else None
        return self._files[side, path]

    def successor_of(self, path: str) -> Outline | None:
        """What a file has become: the one with its path, or else git's rename of it."""
        if file := self.file("new", path):
            return file
        rivals = tuple(change.path for change in self._changes_like(path) if not (change.old and change.new))
        if not (self.old and path in rivals and len(rivals) > 1):
            return None
        renamed = self._repository.renames(self.old, self.new, rivals).get(path)
        return self.file("new", renamed) if renamed in rivals else None

    def changed_files(self, side: Side, like: str, *, in_its_folder: bool = False) -> Iterator[Outline]:
        """One side of each file that differs and that code from the path `like` may go to, unless it is too large."""
        folder = posixpath.dirname(like)
        for change in self._changes_like(like):
            if in_its_folder and change.path.rpartition("/")[0] != folder:
                continue
            with suppress(TooLarge):
                if file := self.file(side, change.path):
                    yield file

    def _changes_like(self, path: str) -> list[FileChange]:
        """The changes to the files that code from this path may go to."""
        if path not in self._by_source:
            changes = (change for change in self._changes.values() if may_hold_code_of(change.path, path))
            self._by_source[path] = [each for each in changes if not self._outlines.checkout.is_in_a_site(each.path)]
        return self._by_source[path]

    @cached_property
    def _changes(self) -> Mapping[str, FileChange]:
        """By path, each file that differs between the two commits, or only those of `among`."""
        if self._among is None and self.old:
            self._known = {change.path: change for change in self._repository.changes_between(self.old, self.new)}
            return self._known
        changes = (FileChange(path, self.blob("old", path), self.blob("new", path)) for path in self._among or ())
        return {change.path: change for change in changes if change.old != change.new}

    def blob(self, side: Side, path: str) -> str | None:
        """What tells the version of a file at one of the two commits from any other. None if there is no such file."""
        if change := self._known.get(path):
            return change.old if side == "old" else change.new
        commit = self.old if side == "old" else self.new
        return self._outlines.checkout.at(commit).blob(path) if commit else None


def may_hold_code_of(path: str, source: str) -> bool:
    """Whether code can go from the file `source` to this one: it has the same suffix, and is no further set aside."""
    return _suffix(path) == _suffix(source) and _asides(path) <= _asides(source)


@lru_cache(maxsize=4096)
def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


@lru_cache(maxsize=4096)
def _asides(path: str) -> frozenset[str]:
    """What keeps a file out of the program: being a test, being vendored, or having a name that Go ignores."""
    names = path.split("/")
    reasons = {name for name in names[:-1] if name in ("vendor", "testdata")}
    if path.endswith("_test.go"):
        reasons.add("test")
    if path.endswith(".go") and any(name.startswith(("_", ".")) for name in names):
        reasons.add("ignored")
    return frozenset(reasons)
