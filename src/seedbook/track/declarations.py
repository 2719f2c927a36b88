"""What one file and its declarations have become at another commit.

A declaration is followed by its name: in its file, then in its package, then wherever it has newly appeared. Failing
that, it may have been renamed in its file. Code that was there all along is never where other code went.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from seedbook.core.origin import LineRange
from seedbook.git.checkout import Checkout, SourceFile, TooLarge
from seedbook.git.line_index import LineIndex
from seedbook.golang.declarations import Declaration
from seedbook.golang.stock import share_kept, telling_word_count, words
from seedbook.track.line_map import Line

_SAME_CODE = 0.5
"""The share of their words that two forms of a declaration must have in common, where its name does not tie them."""
_MOST_MATCHES = 25
"""A line that stands in more places than this says nothing about where code went."""


class Home(NamedTuple):
    """A declaration in its file."""

    file: SourceFile
    declaration: Declaration

    @classmethod
    def of(cls, line: Line) -> "Home | None":
        """The one that a line stands in."""
        declaration = line.file.go.declaration_at(line.number)
        return cls(line.file, declaration) if declaration else None

    @property
    def name(self) -> str:
        """With its receiver."""
        return self.declaration.full_name

    @property
    def extent(self) -> LineRange:
        """Its lines, with its comment."""
        assert self.declaration.extent
        return self.declaration.extent

    @property
    def code(self) -> LineRange:
        """Its lines, without its comment."""
        return self.declaration.line, self.extent[1]

    @property
    def text(self) -> list[str]:
        """Its code, to compare with another's."""
        return self.file.stripped_at(self.code)


@dataclass
class Succession:
    """An old file, set against a newer commit."""

    old: SourceFile
    commit: str
    """The old file's."""
    is_whole: bool
    """False in a clone that lacks that commit. `old` then has one excerpt's lines, and nothing is known to be new."""
    now: Checkout
    among: tuple[str, ...] | None
    """The only files to search, if not all."""
    index: Callable[[], LineIndex]

    @cached_property
    def file(self) -> SourceFile | None:
        """What the file has become."""
        file = self.now.file(self.old.path) or self.now.file(self._renames.get(self.old.path, self.old.path))
        return None if file and _suffix(self.old) == ".go" != _suffix(file) else file

    def new_form(self, was: Home, known: LineRange) -> Home | None:
        """What a declaration has become. Only its `known` lines can be looked up in the index."""
        return self._namesake(was) or self._heir(was, known) or self._twin(was)

    def was_there(self, home: Home) -> bool:
        """Whether a newer file declared that name at the old commit already."""
        return bool(_declared(home.name, self._earlier(home.file)))

    def arrivals(self, text: Sequence[str]) -> list[Line]:
        """The places where some old lines have newly appeared, if they are rare enough to tell."""
        if not telling_word_count(text):
            return []
        matches = self.index().find(text, _MOST_MATCHES + 1)
        if len(matches) <= _MOST_MATCHES:
            places = [(self.now.file(match.path), match.lines[0]) for match in matches]
        else:
            places = [(self.file, number) for number in self.file.starts_of(text)] if self.file else []
        lines = (Line(file, number) for file, number in places if file and len(places) <= _MOST_MATCHES)
        return [line for line in lines if _suffix(line.file) == _suffix(self.old) and self._are_new_to(line.file, text)]

    def _are_new_to(self, file: SourceFile, text: Sequence[str]) -> bool:
        earlier = self._earlier(file)
        if earlier is None or (not self.is_whole and len(text) > 1):
            return True
        return len(earlier.starts_of(text)) <= (earlier is self.old)

    @cached_property
    def _renames(self) -> Mapping[str, str]:
        return self.now.repository.renames(self.commit, self.now.commit, self.among or ())

    def _earlier(self, file: SourceFile) -> SourceFile | None:
        """What a newer file was at the old commit."""
        if file == self.file:
            return self.old
        if not self.is_whole:
            return file
        then = self.now.at(self.commit)
        renamed = (old for old, new in self._renames.items() if new == file.path)
        return then.file(file.path) or then.file(next(renamed, file.path))

    def _namesake(self, was: Home) -> Home | None:
        is_shared = was.declaration.name in ("init", "_") or len(_declared(was.name, self.old)) > 1
        homes = _declared(was.name, self.file)
        if not homes:
            homes = [
                home for file in self._beside(self.file or self.old, self.now) for home in _declared(was.name, file)
            ]
            # A file for another platform has the same names.
            homes = [home for home in homes if is_shared or not (self.is_whole and self.was_there(home))]
        if is_shared:
            homes = [home for home in homes if _likeness(was, home) >= _SAME_CODE and not self._is_another(home, was)]
        return max(homes, key=lambda home: (home.text == was.text, _likeness(was, home)), default=None)

    def _is_another(self, home: Home, was: Home) -> bool:
        """Whether a declaration stood as it is at the old commit, and was not this one."""
        earlier = self._earlier(home.file)
        is_itself = earlier is self.old and home.text == was.text
        return not is_itself and any(each.text == home.text for each in _declared(home.name, earlier))

    def _heir(self, was: Home, known: LineRange) -> Home | None:
        votes: Counter[Home] = Counter()
        lines = self.old.stripped_at((max(was.code[0], known[0]), min(was.code[1], known[1])))
        for line in lines if self.is_whole else ():
            votes.update(dict.fromkeys(filter(None, map(Home.of, self.arrivals([line]))), 1))
        body = sum(1 for line in lines[1:] if words([line]))
        # Generated code repeats one body under many names.
        is_distinct = body > 0 and len(self.old.starts_of(was.text[1:])) == 1
        for home, count in votes.most_common():
            is_in_place = home.file == self.file and _folder(home.file) == _folder(self.old)
            is_renamed = is_in_place and is_distinct and count > body / 2 and list(votes.values()).count(count) == 1
            if (home.name == was.name or is_renamed) and _likeness(was, home) >= _SAME_CODE and self._is_new(home):
                return home
        return None

    def _twin(self, was: Home) -> Home | None:
        """The declaration of the same file that differs only in its first line, though no one line tells of it."""
        file, body = self.file, was.text[1:]
        if not (self.is_whole and file and body and _folder(file) == _folder(self.old)):
            return None
        starts = file.starts_of(body)
        is_distinct = len(starts) == len(self.old.starts_of(body)) == 1 and bool(words(body))
        homes = (home for start in starts if (home := Home.of(Line(file, start))) and home.text[1:] == body)
        likely = (home for home in homes if is_distinct or home.name.lower() == was.name.lower())
        return next(filter(self._is_new, likely), None)

    def _is_new(self, home: Home) -> bool:
        """Whether its name is new to its package, the old file aside."""
        others = (file for file in self._beside(home.file, self.now.at(self.commit)) if file != self.old)
        return not (self.was_there(home) or any(_declared(home.name, file) for file in others))

    def _beside(self, file: SourceFile, checkout: Checkout) -> Iterator[SourceFile]:
        """The Go files of the checkout in that file's folder, less any that are too large to search."""
        paths = (posixpath.join(_folder(file), name) for name in checkout.folder(_folder(file)).files)
        for path in (path for path in paths if path.endswith(".go") and (self.among is None or path in self.among)):
            with suppress(TooLarge):
                yield from filter(None, [checkout.file(path)])


def _declared(name: str, file: SourceFile | None) -> list[Home]:
    return [Home(file, each) for each in file.declarations_of(name)] if file else []


def _folder(file: SourceFile) -> str:
    return posixpath.dirname(file.path)


def _suffix(file: SourceFile) -> str:
    return posixpath.splitext(file.path)[1]


def _likeness(one: Home, other: Home) -> float:
    return min(share_kept(one.text, other.text), share_kept(other.text, one.text))
