"""One version of a file as its parts, of which only those that are asked for get parsed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from seedbook.base.core.origin import LineRange, Opening
from seedbook.base.golang.constraints import Constraint, constraint_of
from seedbook.base.golang.declarations import FUNCTION
from seedbook.base.golang.masking import LITERAL, openings
from seedbook.history.track.bodies import Body, go_bodies

_CHUNK_END = re.compile(r"\n\n(?=func |type |var |const |import |/[/*])")
_DECLARING_LINE = re.compile(r"\n((?:func|type|var|const|import|package)\b.*)")
_CHUNKS_KEPT = 32768


class Part(NamedTuple):
    """A body in its file."""

    path: str
    first: int
    body: Body
    constraint: Constraint
    version: str
    """The blob of its file."""
    chunk: str
    """The text that it was parsed from. A version that has this text has the part, and need not be parsed."""

    @property
    def last(self) -> int:
        """The number of its last line."""
        return self.first + len(self.body.lines) - 1

    @property
    def folder(self) -> str:
        """The folder of its file, which stands for its package."""
        return self.path.rpartition("/")[0]

    def reads_like(self, other: "Part") -> bool:
        """Whether both mean the same, wherever they stand."""
        is_same_text = self.body is other.body or self.body.reading == other.body.reading
        return is_same_text and self.constraint.meaning == other.constraint.meaning


class Outline:
    """A file at one commit."""

    def __init__(self, path: str, text: str, version: str = "") -> None:
        self.path, self.version = path, version
        self.text = text.replace("\r\n", "\n") if "\r" in text else text
        self.is_go = path.endswith(".go")
        self._parts: dict[int, list[Part]] = {}
        self._declared: dict[frozenset[str], bool] = {}
        self._lacking: dict[str, list[int]] = {}

    @cached_property
    def lines(self) -> list[str]:
        """Its lines, without their ends."""
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def parts(self) -> list[Part]:
        """All of its parts, in order."""
        return self._parts_of(range(len(self._chunks)))

    @cached_property
    def constraint(self) -> Constraint:
        """When it is built."""
        return constraint_of(self.path, self.text) if self.is_go else Constraint()

    def opening_at(self, number: int) -> Opening:
        """What a line starts in."""
        parts = self.parts_at((number, number)) if self.is_go else []
        return openings(parts[0].body.lines).get(number - parts[0].first + 1, Opening.CODE) if parts else Opening.CODE

    def parts_at(self, lines: LineRange) -> list[Part]:
        """The parts that have any of these lines."""
        first, last = (bisect_right(self._starts, number, hi=len(self._chunks)) - 1 for number in lines)
        parts = self._parts_of(range(max(first, 0), last + 1))
        return [part for part in parts if part.first <= lines[1] and part.last >= lines[0]]

    def parts_holding(self, texts: Iterable[str], unless_in: "Outline | None" = None) -> list[Part]:
        """The parts that may hold any of these texts: all that do, and perhaps some beside them.

        With `unless_in`, those are left out whose very text that version has too.
        """
        indexes = self._indexes_lacking_in(unless_in)
        return self._parts_of(sorted({at for text in texts for at in indexes if text in self._chunks[at]}))

    def parts_named(self, names: frozenset[str]) -> list[Part]:
        """The parts that declare any of these names."""
        by_function, others = self._chunks_by_function
        indexes: set[int] = set()
        for name in names:
            owner, _, bare = name.rpartition(".")
            indexes.update(by_function.get(name, ()))
            indexes.update(at for at in others if bare in self._chunks[at] and owner in self._chunks[at])
        return [part for part in self._parts_of(sorted(indexes)) if not names.isdisjoint(part.body.names)]

    def declares(self, names: frozenset[str]) -> bool:
        """Whether it declares all of these names."""
        if names not in self._declared:
            self._declared[names] = not names.difference(*(each.body.names for each in self.parts_named(names)))
        return self._declared[names]

    def unchanged(self, part: Part) -> Part | None:
        """A part of another version, if this one has its very text. One without a name needs the same whole file."""
        if part.version == self.version:
            return part
        index = self._indexes.get(part.chunk) if part.body.names else None
        if index is None:
            return None
        namesakes = [each for each in self._parts_of([index]) if each.body.names == part.body.names]
        return namesakes[0] if len(namesakes) == 1 else None

    def parts_lacking_in(self, other: "Outline | None") -> list[Part]:
        """The parts that may differ from those of another version: all that do, and perhaps some beside them."""
        return self._parts_of(self._indexes_lacking_in(other))

    def with_blank_lines(self, lines: LineRange) -> LineRange:
        """These lines, and the blank ones right above and below them."""
        above = takewhile(self._is_blank, range(lines[0] - 1, 0, -1))
        below = takewhile(self._is_blank, range(lines[1] + 1, len(self.lines) + 1))
        return min(above, default=lines[0]), max(below, default=lines[1])

    def _indexes_lacking_in(self, other: "Outline | None") -> Sequence[int]:
        """The indexes of the chunks whose very text another version does not have."""
        if not other:
            return range(len(self._chunks))
        if other.version not in self._lacking:
            self._lacking[other.version] = [at for at, chunk in enumerate(self._chunks) if chunk not in other._indexes]
        return self._lacking[other.version]

    def _is_blank(self, number: int) -> bool:
        return not self.lines[number - 1].strip()

    @cached_property
    def _chunks(self) -> list[str]:
        """The text, cut at the blank lines between top-level declarations."""
        return list(_closed_chunks(_CHUNK_END.split(self.text.rstrip("\n")))) if self.is_go else [self.text]

    @cached_property
    def _starts(self) -> list[int]:
        """The number of each chunk's first line, and then of the line after the last."""
        return list(accumulate((chunk.count("\n") + 2 for chunk in self._chunks), initial=1))

    @cached_property
    def _indexes(self) -> dict[str, int]:
        """The index of each chunk, by its text."""
        return {chunk: index for index, chunk in enumerate(self._chunks)}

    @cached_property
    def _chunks_by_function(self) -> tuple[Mapping[str, list[int]], list[int]]:
        """The indexes of the chunks that have only functions, by each one's name; and the indexes of all others."""
        by_function: dict[str, list[int]] = {}
        others = []
        for index, names in enumerate(map(_function_names, self._chunks)):
            if not names:
                others.append(index)
            for name in names:
                by_function.setdefault(name, []).append(index)
        return by_function, others

    def _parts_of(self, indexes: Iterable[int]) -> list[Part]:
        """The parts in the file's chunks with these indexes. A chunk is parsed only once, when first asked for."""
        parts = []
        for index in indexes:
            if index not in self._parts:
                self._parts[index] = self._parsed(index)
            parts += self._parts[index]
        return parts

    def _parsed(self, index: int) -> list[Part]:
        """Parses the chunk with this index into its parts."""
        chunk, start = self._chunks[index], self._starts[index]
        bodies = go_bodies(chunk) if self.is_go else [(0, Body("file", self.lines, path=self.path))]
        return [Part(self.path, start + offset, body, self.constraint, self.version, chunk) for offset, body in bodies]


@lru_cache(maxsize=_CHUNKS_KEPT)
def _function_names(chunk: str) -> tuple[str, ...]:
    """The names of a chunk's functions, without parsing it. Empty unless it is plain that it declares nothing else."""
    names = []
    for line in _DECLARING_LINE.findall(f"\n{chunk}"):
        if not (function := FUNCTION.match(line)):
            return ()
        names.append(".".join(filter(None, function.group("owner", "name"))))
    return tuple(names)


def _closed_chunks(pieces: Sequence[str]) -> Iterator[str]:
    """Joins the pieces of a text again wherever a cut fell inside brackets, a comment or a string."""
    start = 0
    while start < len(pieces):
        chunk, count = pieces[start], 1
        while start + count < len(pieces) and not is_closed(chunk):
            count *= 2  # so that one bracket that never closes does not make this quadratic
            chunk = "\n\n".join(pieces[start : start + count])
        yield chunk
        start += count


@lru_cache(maxsize=_CHUNKS_KEPT)
def is_closed(text: str) -> bool:
    """Whether some Go ends outside all brackets, comments and strings."""
    code = LITERAL.sub("", f"{text}\n.")
    return code.endswith("\n.") and code.count("{") + code.count("(") <= code.count("}") + code.count(")")
