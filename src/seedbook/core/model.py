"""The plain data that reading hands to every later stage."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

LineRange = tuple[int, int]
"""First and last line, from 1, inclusive."""

Shape = Literal["dump", "grep", "go", "markdown"]


class Opening(StrEnum):
    """What the first character of a Go fragment stands in."""

    CODE = "code"
    COMMENT = "comment"
    RAW_STRING = "raw"


@dataclass(frozen=True, slots=True)
class Origin:
    path: str
    lines: LineRange | None = None
    commit: str | None = None
    repo: str | None = None
    url: str | None = None
    """The link as a person wrote it, which may name a tag or a forge that we do not know."""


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
    markdown: str
    lines: LineRange | None = None
    """Counted from the excerpt's first line; None for a note on all of it."""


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
    """Only a title that a person wrote."""
    notes: tuple[Note, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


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
    name: str
    """Its path under the seeds' folder, with forward slashes."""
    shape: Shape
    lines: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    gaps: tuple[Gap, ...] = ()
    title: str | None = None
    introduction: str = ""
    notes_by: str | None = None
