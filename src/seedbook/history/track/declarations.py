"""Finds what one file and its declarations have become at another commit.

A declaration is followed by its name within its package, then through a change of its receiver or its name, then to
wherever it has newly appeared. Code that was there all along, or that began as a copy, is never where other code went.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.git.checkout import Checkout, SourceFile, TooLarge
from seedbook.base.git.line_index import LineIndex
from seedbook.base.golang.boilerplate import telling_word_count, words
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.packages import is_vendored
from seedbook.history.track.line_map import NewLine

UNNAMED = ("init", "_")
"""The names that a package may declare many times."""
_SAME_CODE = 0.5
"""The share of their words that two forms of a declaration must have in common, where its name does not tie them."""
_RELATED_CODE = 0.1
"""The same where nearly its name does."""
_MOST_MATCHES = 25
"""A line that stands in more places than this says nothing about where code went."""
_VARIANT_NAME = re.compile(
    r"_(?:test|aix|android|darwin|\w+bsd|ios|js|linux|plan9|solaris|wasi\w*|windows|386|amd64|arm\w*|wasm)\.go$"
)


class Declared(NamedTuple):
    """A declaration in its file."""

    file: SourceFile
    declaration: Declaration

    @classmethod
    def at(cls, file: SourceFile, number: int) -> "Declared | None":
        """The one that holds a line."""
        declaration = file.go.declaration_at(number)
        return cls(file, declaration) if declaration else None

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
class FileTracker:
    """Sets an old file against another commit."""

    old: SourceFile
    """In a clone that lacks its commit, all but the stored lines are blank."""
    then: Checkout | None
    """The commit that tells what was there all along: the old file's, or else where its branch began."""
    now: Checkout
    among: tuple[str, ...] | None
    """The only files to search, if not all."""
    index: Callable[[], LineIndex]

    @cached_property
    def file(self) -> SourceFile | None:
        """What the file has become."""
        file = self.now.file(self.old.path) or self.now.file(self._renames.get(self.old.path, self.old.path))
        if not (file and file.path != self.old.path):
            return file
        was_copied = any(at.blob(self.old.path) for at in self._arrival(file.path, lambda _: True))
        return None if was_copied or _suffix(self.old) == ".go" != _suffix(file) else file

    def new_form(self, was: Declared, known: LineRange) -> Declared | None:
        """What a declaration has become. Only its `known` lines can be looked up in the index."""
        if (found := self._by_same_name(was)) or not self.then:
            return found
        ways = (self._by_like_name(was), self._by_shared_lines(was, known), self._by_same_body(was, known))
        is_test = _is_test(self.old)  # a test's fake has the names of what it stands in for
        candidates = (each for way in ways for each in way if is_test >= _is_test(each.file) and self._is_new(each))
        return next((each for each in candidates if not self.is_copy(each, was, was.text[1:])), None)

    def was_there(self, found: Declared) -> bool:
        """Whether a newer file declared that name at the old commit already."""
        return bool(_declared(found.name, self._earlier(found.file)))

    def is_copy(self, found: Declared, was: Declared, lines: Sequence[str]) -> bool:
        """Whether a new declaration appeared while the old one still stood: under its name, or with these lines."""
        for at in self._arrival(found.file.path, lambda file: _declared(found.name, file)):
            is_variant = found.name == was.name and _folder(found.file) == _folder(self.old)
            files = [at.file(self.old.path)] if is_variant else self._package_of(self.old, at)
            for original in (each for file in files for each in _declared(was.name, file)):
                worded = [line for line in lines if words([line])]
                return found.name == was.name or 2 * sum(line in original.text for line in worded) > len(worded)
        return False

    def were_copied(self, lines: Sequence[str], file: SourceFile) -> bool:
        """Whether another file gained these lines while the old one still had them."""

        def has_them(version: SourceFile | None) -> bool:
            return bool(version and all(version.starts_of([line]) for line in lines))

        return file != self.file and any(has_them(at.file(self.old.path)) for at in self._arrival(file.path, has_them))

    def arrivals(self, text: Sequence[str]) -> list[NewLine]:
        """The places where some old lines have newly appeared, if they are rare enough to tell."""
        if not telling_word_count(text):
            return []
        matches = self.index().find(text, _MOST_MATCHES + 1)
        if len(matches) <= _MOST_MATCHES:
            places = [(self.now.file(match.path), match.lines[0]) for match in matches]
        else:
            places = [(self.file, number) for number in self.file.starts_of(text)] if self.file else []
        lines = (NewLine(file, number) for file, number in places if file and len(places) <= _MOST_MATCHES)
        return [line for line in lines if _suffix(line.file) == _suffix(self.old) and self._are_new_to(line.file, text)]

    def _are_new_to(self, file: SourceFile, text: Sequence[str]) -> bool:
        earlier = self._earlier(file)
        own = file == self.file and bool(self.old.starts_of(text))
        return earlier is None or len(earlier.starts_of(text)) <= own

    def _arrival(self, path: str, holds: Callable[[SourceFile], object]) -> list[Checkout]:
        """The first commit of the main line at which a file holds something. A search among few files skips this."""
        if self.among is not None or not self.then:
            return []
        commits = map(self.now.at, self.now.repository.commits_to(path, self.then.commit, self.now.commit))
        return next(([at] for at in commits if (file := at.file(path)) and holds(file)), [])

    @cached_property
    def _renames(self) -> Mapping[str, str]:
        is_own_go = _suffix(self.old) == ".go" and not is_vendored(self.old.path)
        renames = self.now.repository.renames
        return renames(self.then.commit, self.now.commit, self.among or (), is_own_go) if self.then else {}

    def _earlier(self, file: SourceFile) -> SourceFile | None:
        """What a newer file was at the old commit, where that is known."""
        if not self.then:
            return None
        if file == self.file:
            return self.then.file(self.old.path)
        if earlier := self.then.file(file.path):
            return earlier
        return next((self.then.file(old) for old, new in self._renames.items() if new == file.path), None)

    def _by_same_name(self, was: Declared) -> Declared | None:
        is_shared = was.declaration.name in UNNAMED or len(_declared(was.name, self.old)) > 1
        found = _declared(was.name, self.file)
        if not found:
            files = self._package_of(self.file or self.old, self.now)
            found = [each for file in files for each in _declared(was.name, file)]
            # A file for another platform, or of tests, may have had the same names all along.
            if not self.then:
                found = [each for each in found if not (is_shared or _is_variant(each.file))]
            elif not is_shared:
                found = [each for each in found if not self.was_there(each)]
                found = [each for each in found if not (_is_variant(each.file) and self.is_copy(each, was, ()))]
        if is_shared:
            found = [each for each in found if _likeness(was, each) >= _SAME_CODE and not self._is_another(each, was)]
        if found[1:]:
            return max(found, key=lambda each: (each.text == was.text, _likeness(was, each)))
        return next(iter(found), None)

    def _is_another(self, found: Declared, was: Declared) -> bool:
        """Whether a declaration stood as it is at the old commit, and was not this one."""
        is_itself = found.file == self.file and found.text == was.text
        namesakes = _declared(found.name, self._earlier(found.file))
        return not is_itself and any(each.text == found.text for each in namesakes)

    def _by_like_name(self, was: Declared) -> Iterator[Declared]:
        """Declarations of its package whose name differs in case or receiver: alike ones, or those plainly renamed."""
        name, owner = was.declaration.name.lower(), was.declaration.owner
        files = self._package_of(self.file or self.old, self.now)
        found = [Declared(file, each) for file in files if name in file.text.lower() for each in file.go.declarations]
        methods, remaining = _methods_of(owner, self.old.go.declarations), [each.declaration for each in found]

        def is_renamed(other: str | None) -> bool:
            if not (owner and other) or owner == other:
                return True
            is_like = owner.lower() in other.lower() and not _methods_of(owner, remaining)
            return is_like or 2 * len(methods & _methods_of(other, remaining)) > len(methods) > 1

        sorts = {"func", "method"} if was.declaration.keyword in ("func", "method") else {was.declaration.keyword}
        namesakes = (each for each in found if each.declaration.name.lower() == name and each.name != was.name)
        scored = ((_likeness(was, each), each) for each in namesakes if each.declaration.keyword in sorts)
        for likeness, each in sorted(scored, key=lambda pair: -pair[0]):
            if likeness >= _SAME_CODE or (likeness >= _RELATED_CODE and is_renamed(each.declaration.owner)):
                yield each

    def _by_shared_lines(self, was: Declared, known: LineRange) -> Iterator[Declared]:
        """Alike declarations where its lines have arrived: one of its package by a new name, or any by its own."""
        votes: Counter[Declared] = Counter()
        lines = self.old.stripped_at((max(was.code[0], known[0]), min(was.code[1], known[1])))
        for line in lines:
            votes.update(dict.fromkeys(filter(None, (Declared.at(*each) for each in self.arrivals([line]))), 1))
        body = sum(1 for line in lines[1:] if words([line]))
        # Generated code repeats one body under many names.
        is_distinct = body > 0 and len(self.old.starts_of(was.text[1:])) == 1
        nearby = [(each, count) for each, count in votes.most_common() if _folder(each.file) == _folder(self.old)]
        counts = [count for _, count in nearby]
        renamed = [each for each, count in nearby if is_distinct and count > body / 2 and counts.count(count) == 1]
        moved = [each for each, _ in votes.most_common() if each.name.lower() == was.name.lower()]
        yield from (each for each in (*renamed, *moved) if _likeness(was, each) >= _SAME_CODE)

    def _by_same_body(self, was: Declared, known: LineRange) -> Iterator[Declared]:
        """Declarations that differ from it only in their name or first line, though no single line tells of them."""
        body, package = _body(was), list(self._package_of(self.old, self.now))
        arrived = (
            line.file
            for line in self.arrivals(
                self.old.stripped_at((max(was.code[0] + 1, known[0]), min(was.code[1], known[1])))
            )
        )
        files = [file for file in dict.fromkeys([*package, *arrived]) if all(line in file.text for line in body)]
        declared = (Declared(file, each) for file in files for each in file.go.declarations)
        twins = [each for each in declared if body and _body(each) == body and not self.was_there(each)]
        is_alone = sum(_body(Declared(self.old, each)) == body for each in self.old.go.declarations) == 1
        is_distinct = is_alone and len(twins) == 1 and bool(words(body))
        yield from (each for each in twins if is_distinct or each.name.lower() == was.name.lower())

    def _is_new(self, found: Declared) -> bool:
        """Whether its name is new to its package, the old file aside."""
        assert self.then
        others = (file for file in self._package_of(found.file, self.then) if file.path != self.old.path)
        return not (self.was_there(found) or any(_declared(found.name, file) for file in others))

    def _package_of(self, file: SourceFile, checkout: Checkout) -> Iterator[SourceFile]:
        """The Go files of the checkout in that file's folder, less any that are too large to search."""
        paths = (posixpath.join(_folder(file), name) for name in checkout.folder(_folder(file)).files)
        for path in (path for path in paths if path.endswith(".go") and (self.among is None or path in self.among)):
            with suppress(TooLarge):
                yield from filter(None, [checkout.file(path)])


def _declared(name: str, file: SourceFile | None) -> list[Declared]:
    return [Declared(file, each) for each in file.declarations_of(name)] if file else []


def _methods_of(owner: str | None, declarations: Iterable[Declaration]) -> set[str]:
    return {each.name for each in declarations if owner and each.owner == owner}


def _body(declared: Declared) -> list[str]:
    """Its lines after the first or, of a function of one line, what stands in its braces."""
    first, *rest = declared.text
    return rest or [body for body in [first.partition(" { ")[2]] if body]


def _is_variant(file: SourceFile) -> bool:
    return bool(_VARIANT_NAME.search(file.path)) or "//go:build" in file.text


def _is_test(file: SourceFile) -> bool:
    return file.path.endswith("_test.go")


def _folder(file: SourceFile) -> str:
    return posixpath.dirname(file.path)


def _suffix(file: SourceFile) -> str:
    return posixpath.splitext(file.path)[1]


def _likeness(one: Declared, other: Declared) -> float:
    """The share of the wordier one's words that both have."""
    ours, theirs = words(one.text), words(other.text)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)
