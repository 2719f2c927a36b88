"""What a sync learned about an excerpt: what became of its lines."""

from dataclasses import dataclass
from typing import Literal, Protocol

from seedbook.core.model import LineRange, Opening, Origin

STALE = ("changed", "gone")
"""The statuses of lines that upstream has edited or removed."""


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str
    date: str
    """As `2026-01-31`."""
    subject: str


@dataclass(frozen=True, slots=True)
class Standing:
    """How some lines stand upstream."""

    status: Literal["same", "moved", "changed", "gone"]
    as_of: Commit
    changed_in: Commit | None = None
    """The first commit after the origin's that edited or removed them."""
    now: Origin | None = None
    """Their place, pinned at `as_of`."""
    text: tuple[str, ...] = ()
    """What stands there now, if they changed."""
    opening: Opening = Opening.CODE


@dataclass(frozen=True, slots=True)
class Context:
    """The rest of the declarations that an excerpt cuts."""

    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    more_above: int = 0
    more_below: int = 0
    """How many of their lines lie past the limit."""
    opening: Opening = Opening.CODE
    """What the first line above starts in."""
    top: LineRange | None = None
    bottom: LineRange | None = None
    """The upstream lines of the declaration that is cut at each end."""


@dataclass(frozen=True, slots=True)
class Target:
    """What a name stands for."""

    name: str
    signature: str
    doc: str = ""
    place: tuple[str, int] | None = None
    """Its path and line at the origin's commit, if the repository declares it."""
    url: str | None = None
    """Its documentation, if another module does."""


@dataclass(frozen=True, slots=True)
class Use:
    """A name in an excerpt."""

    line: int
    column: int
    """Characters from the line's first that is not blank, since a seed may indent otherwise than its file."""
    target: Target


class Synced(Protocol):
    """An excerpt as of the last sync."""

    @property
    def context(self) -> Context:
        """What lies around it at its origin."""

    @property
    def uses(self) -> tuple[Use, ...] | None:
        """Its names. None if it was synced without Go."""

    def standing(self, lines: LineRange) -> Standing:
        """Judges these lines of it alone."""
