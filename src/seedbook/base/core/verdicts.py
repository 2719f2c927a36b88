"""What the judge says of some lines: their status, their place now, and the commits that changed them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seedbook.base.core.origin import Opening, Origin

Status = Literal["same", "moved", "changed", "gone", "unmerged"]
STALE = ("changed", "gone")
"""The statuses of lines that upstream has edited or removed."""
SIGN_OFF_LENGTH = 12
"""How many hex digits the key of a sign-off has."""

Reach = tuple[int | float, int | float]
"""The first and last line of the origin's file that a change falls on. 12.5 is between lines 12 and 13."""


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit, without its author."""

    hash: str
    date: str
    """The committer's date, as in `2026-01-31`."""
    subject: str
    time: int = 0
    """Its committer's date, in seconds."""
    generation: int = 0
    """One more than its parents' highest, which orders the commits of one second."""
    pull_request: int | None = None

    @property
    def age(self) -> tuple[int, int]:
        """Sorts commits from the oldest."""
        return self.time, self.generation


class Patch(NamedTuple):
    """One place where a commit changed the code."""

    reach: Reach
    lines: tuple[str, ...] = ()
    """As in a diff, each behind `-`, `+` or a space. None are kept of a patch that is far from the excerpt."""
    omitted: int = 0
    """How many more lines it has."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A commit, and what it did to some lines or to their declarations."""

    commit: Commit
    patches: tuple[Patch, ...]
    step: str = ""
    """The commit of the main line that brought it in."""
    sign_off: str | None = None
    """The key of the lines as its step left them. None if they then stood, or if an older release judged them."""
    comments_only: bool = False
    """Whether its step changed the lines, but only in their comments."""
    is_harmless: bool = False
    """Whether its step changed only comments, and more than comments were cited."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """What became of some lines: a status, or else the reason why there is none."""

    status: Status | None
    reason: str | None = None
    """Why the lines could not be judged, in the form `cause; remedy`."""
    as_of: Commit | None = None
    now: Origin | None = None
    """Their place at `as_of`."""
    history: tuple[Edit, ...] = ()
    """Each commit that changed them or their declaration, in the order in which the main line got them."""
    edits: tuple[Edit, ...] = ()
    """The commits of `history` that changed the lines themselves."""
    nearby: tuple[Edit, ...] = ()
    """The other commits of `history`."""
    has_changed_nearby: bool = False
    """Whether they stand in a declaration that has changed. A shallow clone can tell this, though not `nearby`."""
    has_all_commits: bool = False
    text: tuple[str, ...] = ()
    """What stands in their place, if they changed."""
    lead: tuple[str, ...] = ()
    opening: Opening = Opening.CODE
    """For colouring `text`: the stored lines above it, and what the first of those starts in."""
    comments_only: bool = False
    """Whether they changed, but only in their comments."""
    is_harmless: bool = False
    """Whether only comments changed, and more than comments were cited. That fails no check."""
    sign_off: str | None = None
    """The key that says that they were read as they are now. None if they stand, or an older release judged them."""

    @property
    def is_stale(self) -> bool:
        """Whether upstream has edited or removed them."""
        return self.status in STALE


@dataclass(frozen=True, slots=True)
class BranchWork:
    """What a branch did to some lines: enough to tell when that has landed, in a clone that never had the branch."""

    base: str
    """The commit where it left the default branch."""
    replaced: tuple[tuple[Reach, str], ...]
    """Each place where it changed the lines or their declarations, with a digest of what the base has there."""
    added: tuple[tuple[str, tuple[str, ...]], ...]
    """Some files that its commit added lines to, each with digests of a few."""


def touches(reaches: Iterable[Reach], lines: Reach) -> bool:
    """Whether any of these changes falls on the lines, or between two of them."""
    return any(first <= lines[1] and last >= lines[0] for first, last in reaches)


def widened(reach: Reach, by: float) -> Reach:
    """A reach with so many more lines at each end."""
    return reach[0] - by, reach[1] + by
