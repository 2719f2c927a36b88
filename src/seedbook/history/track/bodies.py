"""The texts that the judge compares: a Go declaration, a comment between two, or all of a file that is not Go.

A body does not know where it stands, so that the versions of a file share those that did not change.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress, groupby
from typing import Literal

from seedbook.base.core.origin import Opening
from seedbook.base.golang.boilerplate import words
from seedbook.base.golang.meaning import code_of, meanings_of
from seedbook.base.golang.wholefile import GoFile
from seedbook.history.track.sections import sections_of

Kind = Literal["func", "type", "value", "header", "comment", "fragment", "file"]
"""A `header` is the package clause or an import. A `fragment` is Go that starts with no keyword."""

_KINDS: Mapping[str | None, Kind] = {
    "func": "func",
    "var": "value",
    "const": "value",
    "package": "header",
    "import": "header",
    None: "fragment",
}
_REPEATABLE_NAMES = ("init", "_")


@dataclass(frozen=True, eq=False)
class Body:
    """Some lines that belong together."""

    kind: Kind
    lines: Sequence[str]
    names: frozenset[str] = frozenset()
    """What it declares, a method with its receiver. `init` and `_` are no names, since a package may repeat them."""
    members: Mapping[int, str] = field(default_factory=dict)
    """In a group such as `var (…)`, the name that each line belongs to, by the line's index."""
    path: str = ""
    """The file's path if the body is a whole file, since the suffix tells how to read it."""

    @cached_property
    def bare_names(self) -> frozenset[str]:
        """What it declares, without receivers."""
        return frozenset(name.rpartition(".")[2] for name in self.names)

    @cached_property
    def folded_names(self) -> frozenset[str]:
        """Its bare names in lower case, which exporting a name does not change."""
        return frozenset(map(str.lower, self.bare_names))

    @cached_property
    def meanings(self) -> Sequence[str]:
        """Each line with all that has a meaning, and nothing else. It is empty for a blank line."""
        if self.kind != "file":
            return meanings_of(self.lines)
        keyed = zip(self._sections, map(str.rstrip, self.lines), strict=True)
        return [f"{keys}\t{line}" if line else "" for (keys, _), line in keyed]

    @cached_property
    def scopes(self) -> Sequence[tuple[str, ...]]:
        """For each line, the named things around it that it cannot leave, though they may be renamed."""
        if self.kind == "file":
            return [headings for _, headings in self._sections]
        if not self.members:
            return [()] * len(self.lines)
        return [(self.members[index],) if index in self.members else () for index in range(len(self.lines))]

    @cached_property
    def reading(self) -> tuple[str, ...]:
        """The meanings of the lines that are not blank."""
        return tuple(filter(None, self.meanings))

    @cached_property
    def filled(self) -> Sequence[int]:
        """The indexes of the lines that are not blank."""
        return list(compress(range(len(self.lines)), self.meanings))

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """How many lines have each meaning."""
        return Counter(self.reading)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that tell its code from other code, or else its text from other text, in lower case."""
        return frozenset(map(str.lower, words(map(code_of, self.reading)) or words(self.lines)))

    @cached_property
    def _sections(self) -> Sequence[tuple[str, tuple[str, ...]]]:
        """For each line of a file that is not Go, the keys and the headings that it stands under."""
        return sections_of(self.path, self.lines)


@lru_cache(maxsize=16384)
def go_bodies(text: str) -> Sequence[tuple[int, Body]]:
    """Divides some top-level Go into bodies, each with the index of its first line. Only blank lines are in none."""
    lines = text.removesuffix("\n").split("\n")
    go = GoFile(lines)
    bodies, done = [], 0
    for (first, last), keyword in go.statements:
        first = max(first, done + 1)
        bodies += _comments(go, lines, range(done, first - 1))
        bodies.append((first - 1, _statement(go, lines, first, last, keyword)))
        done = last
    return bodies + _comments(go, lines, range(done, len(lines)))


def _statement(go: GoFile, lines: Sequence[str], first: int, last: int, keyword: str | None) -> Body:
    """The body of the top-level Go statement on these lines, with the names that it declares."""
    kind = _KINDS.get(keyword, "type")
    if kind == "header":
        return Body(kind, lines[first - 1 : last], frozenset([keyword or ""]))
    declared = [each for each in go.declarations if first <= each.line <= last and each.name not in _REPEATABLE_NAMES]
    members: dict[int, str] = {}
    for each in declared:
        if each.extent and each.extent != (first, last):
            members |= dict.fromkeys(range(each.extent[0] - first, each.extent[1] - first + 1), each.full_name)
    return Body(kind, lines[first - 1 : last], frozenset(each.full_name for each in declared), members)


def _comments(go: GoFile, lines: Sequence[str], indexes: range) -> list[tuple[int, Body]]:
    """The comments among some lines that hold no code. A blank line parts two, unless it is inside `/* */`."""

    def is_comment(index: int) -> bool:
        return bool(lines[index].strip()) or go.opening_at(index + 1) is Opening.COMMENT

    runs = (list(run) for is_one, run in groupby(indexes, is_comment) if is_one)
    return [(run[0], Body("comment", lines[run[0] : run[-1] + 1])) for run in runs]
