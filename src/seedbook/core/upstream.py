"""What a sync learned about an excerpt: what became of its lines."""

from dataclasses import dataclass
from typing import Literal, Protocol

from seedbook.core.model import LineRange, Opening, Origin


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


class Synced(Protocol):
    """An excerpt as of the last sync."""

    def standing(self, lines: LineRange) -> Standing:
        """Judges these lines of it alone."""
