"""The plain data that reading hands to every later stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

from seedbook.base.core.origin import LineRange, Opening, Origin
from seedbook.base.core.upstream import Synced
from seedbook.base.core.verdicts import Verdict

Shape = Literal["dump", "grep", "go", "markdown", "diff", "files", "listing"]


@dataclass(frozen=True, slots=True)
class FileFacts:
    """What an excerpt's whole file tells, and its own lines cannot."""

    opening: Opening = Opening.CODE
    enclosing: str | None = None
    """The declaration that the first line stands in: `func Parse`, `type Budget` or `Budget.Take`."""
    imports: tuple[tuple[str, str], ...] = ()
    """Name and path of those imports that the excerpt uses."""


@dataclass(frozen=True, slots=True)
class Note:
    """What a person wrote on an excerpt."""

    markdown: str
    lines: LineRange | None = None
    """Counted from the excerpt's first line; None for a note on all of it."""
    below: bool = False
    """Whether it is prose that stands after the code."""


@dataclass(frozen=True, slots=True)
class Hunk:
    """What a diff says about one of its hunks, besides the lines."""

    language: str = "go"
    """Of its two sides."""
    old_start: int | None = None
    new_start: int | None = None
    """The number of each side's first line, where known."""
    old_path: str | None = None
    heading: str = ""
    """What follows the second `@@`."""
    subject: str = ""
    """The subject of the commit that the hunk is part of."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One place where an excerpt occurs. Several may share an ID."""

    id: str
    seed: str
    seed_lines: LineRange
    lines: tuple[str, ...]
    language: str
    origin: Origin | None = None
    origin_from: Literal["notes", "seed", "checkout"] | None = None
    facts: FileFacts | None = None
    title: str | None = None
    """The title that a person wrote, if any. It is never a derived one."""
    notes: tuple[Note, ...] = ()
    matched: tuple[int, ...] = ()
    """Its lines that grep marked as matches."""
    hunk: Hunk | None = None
    revision: str = ""
    """What grep printed before its path, such as a tag."""
    synced: Synced | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_diff(self) -> bool:
        """Whether each of its lines starts with a diff's sign."""
        return self.language == "diff"

    @property
    def side_language(self) -> str:
        """The language of its code, also if it is a diff."""
        return (self.hunk or Hunk()).language if self.is_diff else self.language

    def in_file(self) -> list[tuple[int, str]]:
        """Its lines that its origin holds, with their numbers here: all, or one side of a diff without the marks.

        That is the new side, or the old where nothing is left.
        """
        if not self.is_diff:
            return list(enumerate(self.lines, 1))
        sides = ([(n, line[1:]) for n, line in enumerate(self.lines, 1) if line[:1] != other] for other in "-+")
        return next(filter(None, sides))

    def numbers(self) -> Sequence[int | None] | None:
        """Upstream's number for each line that is in its file. None unless the origin is known to run line for line."""
        first, last = (self.origin and self.origin.lines) or (1, 0)
        if not self.is_diff:
            return range(first, last + 1) if last - first + 1 == len(self.lines) else None
        known = {line: number for number, (line, _) in enumerate(self.in_file(), first)}
        return [known.get(line) for line in range(1, len(self.lines) + 1)] if len(known) == last - first + 1 else None

    def old_and_new(self) -> Sequence[tuple[int | None, int | None]] | None:
        """Each line's number on the two sides of a diff. None if the diff gives no numbers."""
        if not (self.hunk and self.hunk.old_start is not None and self.hunk.new_start is not None):
            return None
        old, new = count(self.hunk.old_start), count(self.hunk.new_start)
        return [(None if line[:1] == "+" else next(old), None if line[:1] == "-" else next(new)) for line in self.lines]

    def verdict(self, lines: LineRange | None = None) -> Verdict | None:
        """What upstream has done with these lines of it, or with all. None if they were never synced."""
        return self.synced.verdict(lines or (1, len(self.lines))) if self.synced else None

    def origin_of(self, lines: LineRange) -> Origin | None:
        """Where these lines came from: without line numbers, if theirs are not known."""
        known = [number for number in (self.numbers() or ())[lines[0] - 1 : lines[1]] if number]
        return self.origin and self.origin.at((known[0], known[-1]) if known else None)

    def lines_at(self, upstream: LineRange) -> LineRange | None:
        """Its own numbers for these lines of its origin's file, if it holds them all."""
        numbers = self.numbers() or ()
        if upstream[0] not in numbers or upstream[1] not in numbers:
            return None
        return numbers.index(upstream[0]) + 1, numbers.index(upstream[1]) + 1


@dataclass(frozen=True, slots=True)
class Gap:
    """A place in a dump where one excerpt may end and the next begin."""

    line: int
    """The seed's line that would start the next excerpt."""
    cut: bool
    doubtful: bool
    reasons: tuple[str, ...]
    settled_by: Literal["notes", "checkout"] | None = None


@dataclass(frozen=True, slots=True)
class Seed:
    """A file of collected code, cut into excerpts."""

    name: str
    """Its path under the seeds' folder, with forward slashes."""
    shape: Shape
    lines: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    gaps: tuple[Gap, ...] = ()
    title: str | None = None
    introduction: str = ""
    notes_by: str | None = None
    as_saved: tuple[str, ...] = ()
    """The file's own lines. Those of `lines` may have lost no-break spaces, or what Markdown hides."""
