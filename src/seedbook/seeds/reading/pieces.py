"""The interface of every shape of seed: a `Reader` finds the `Contents` of some lines, as `Piece`s."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.model import Hunk, Note, Shape
from seedbook.base.core.origin import LineRange, Origin

# An excerpt is one page, which a browser must be able to open.
MAX_EXCERPT_LINES = 20_000
MAX_EXCERPT_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Piece:
    """Lines that the seed itself marks as belonging together. Notes can cut a piece, but cannot join two."""

    lines: Sequence[str]
    places: Sequence[int]
    """The seed's line that each of its lines stands on."""
    language: str | None = None
    """The code's language, or None where the seed does not say."""
    origin: Origin | None = None
    title: str | None = None
    notes: tuple[Note, ...] = ()
    cuts: frozenset[int] = frozenset()
    """The places before which it is cut, unless the notes forbid it."""
    matched: frozenset[int] = frozenset()
    """The indexes of the lines that grep marked."""
    hunk: Hunk | None = None
    revision: str = ""

    @classmethod
    def of(cls, lines: Sequence[str], first: int = 1) -> "Piece":
        """Lines that follow one another in the seed, from its line `first` on."""
        return cls(lines, range(first, first + len(lines)))

    def below_line(self, line: int) -> "Piece":
        """This piece of a block, with the places that it has in a seed where the block starts below `line`."""
        return replace(
            self, places=[line + place for place in self.places], cuts=frozenset(line + cut for cut in self.cuts)
        )

    def with_note(self, markdown: str, *, below: bool = False) -> "Piece":
        """The piece with this prose too, if there is any."""
        return replace(self, notes=(*self.notes, Note(markdown, below=below))) if markdown else self

    def cut_before(self, indexes: Iterable[int]) -> Iterator["Piece"]:
        """Its parts. The title and the notes stay at the end where they stand.

        Blank lines around a part are dropped, except in a hunk, whose header counts them.
        """
        spans = []
        for cut in pairwise([0, *indexes, len(self.lines)]):
            if filled := [index for index in range(*cut) if self.lines[index].strip()]:
                spans.append(cut if self.hunk else (filled[0], filled[-1] + 1))
        for span in spans:
            notes = tuple(note for note in self.notes if span is spans[-1 if note.below else 0])
            yield replace(self.part(*span), title=self.title if span is spans[0] else None, notes=notes)

    def within_limits(self) -> Iterator["Piece"]:
        """Its parts, each as long as an excerpt may be."""
        starts = [0]
        characters = 0
        for index, line in enumerate(self.lines):
            characters += len(line)
            if index - starts[-1] == MAX_EXCERPT_LINES or characters > MAX_EXCERPT_CHARACTERS:
                starts.append(index)
                characters = len(line)
        return self.cut_before(starts[1:]) if starts[1:] else iter([self])

    def part(self, start: int, stop: int) -> "Piece":
        """The piece of lines[start:stop], with their own line numbers."""
        origin, hunk, lines = self.origin, self.hunk, self.lines[start:stop]
        if hunk and hunk.old_start is not None and hunk.new_start is not None:
            old, new = side_lengths(self.lines[:start])
            hunk = replace(hunk, old_start=hunk.old_start + old, new_start=hunk.new_start + new)
            origin = origin and hunk_origin(origin, hunk, lines)
        elif origin and origin.lines:
            origin = replace(origin, lines=(origin.lines[0] + start, origin.lines[0] + stop - 1))
        matched = frozenset(index - start for index in self.matched if start <= index < stop)
        return replace(self, lines=lines, places=self.places[start:stop], origin=origin, matched=matched, hunk=hunk)


class Doubt(NamedTuple):
    """A warning or a notice about a line of the seed."""

    cause: str
    line: int
    is_mistake: bool = True
    """A mistake is a warning. Anything else is only a notice."""


@dataclass(frozen=True, slots=True)
class Contents:
    """What a seed holds."""

    shape: Shape
    pieces: Sequence[Piece]
    """Of a dump, one with all its lines, which the splitter will cut."""
    title: str | None = None
    introduction: str = ""
    doubts: Sequence[Doubt] = ()


Reader = Callable[[Sequence[str], str], Contents | None]
"""Takes a seed's lines and its name. Gives None if they are not of its shape."""


def as_dump(lines: Sequence[str], *doubts: Doubt) -> Contents:
    """The contents of lines that mark no pieces."""
    return Contents("dump", [Piece.of(lines)], doubts=doubts)


def lines_from(first: int | None, length: int) -> LineRange | None:
    """The range of so many lines, if the number of the first is known."""
    return (first, first + length - 1) if first else None


def side_lengths(lines: Sequence[str]) -> tuple[int, int]:
    """How many of a hunk's lines are on its old side, and how many on its new."""
    marks = [line[:1] for line in lines]
    return len(marks) - marks.count("+"), len(marks) - marks.count("-")


def hunk_origin(file: Origin, hunk: Hunk, lines: Sequence[str]) -> Origin:
    """The place in `file` of a hunk's new side, or that of its old side where nothing is left."""
    old, new = side_lengths(lines)
    path, start, length = (file.path, hunk.new_start, new) if new else (hunk.old_path or file.path, hunk.old_start, old)
    return replace(file, path=path, lines=lines_from(start, length))
