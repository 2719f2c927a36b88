"""What a sync learned about an excerpt: the code around it, its names, and what became of its lines."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from seedbook.base.core.origin import LineRange, Opening, Origin
from seedbook.base.core.trails import Trail
from seedbook.base.core.verdicts import BranchWork, Commit, Verdict

_OUTDATED = "it was judged by an older commit than the last sync; pull, and run `seedbook sync`"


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
class Name:
    """What a name stands for, and where an excerpt uses it."""

    name: str
    signature: str = ""
    doc: str = ""
    place: tuple[str, int] | None = None
    """Its path and line at the origin's commit, if the repository declares it."""
    url: str | None = None
    """Its documentation, if another module does."""
    uses: tuple[tuple[int, int], ...] = ()
    """Each one's line in the file, and its column after the indentation, which a seed may have lost."""


class OriginKey(NamedTuple):
    """An excerpt's ID and its place at its origin, under which a sync files what it learns."""

    id: str
    commit: str
    path: str
    lines: LineRange

    @property
    def origin(self) -> Origin:
        """Its path, lines and commit, as an origin."""
        return Origin(self.path, self.lines, self.commit)


@dataclass(frozen=True, slots=True)
class OriginFacts:
    """What the origin's commit tells about an excerpt, which never changes."""

    key: OriginKey
    context: Context
    names: tuple[Name, ...] | None = None
    time: int = 0
    """The commit's date in seconds. 0 until a clone that has the commit was synced."""
    branch: BranchWork | None = None
    """None if the default branch had the commit."""
    text: tuple[str, ...] = ()
    """Its lines as its file has them, if the seed has them otherwise."""


class Stamp(NamedTuple):
    """The commit that a verdict is true of, and whether `add` gave it or a sync, of the default branch or another."""

    commit: Commit
    made_by: Literal["add", "other", "default"]

    @property
    def rank(self) -> tuple[int, int, bool, str]:
        """Sorts stamps from the earliest."""
        return *self.commit.age, self.made_by == "default", self.commit.hash


class UpstreamRecord(NamedTuple):
    """All that is stored of one excerpt from one place."""

    at_origin: OriginFacts
    trail: Trail
    stamp: Stamp | None
    """None if a merge has lost it. The trail then only gives that reason."""


@dataclass(frozen=True, slots=True)
class Synced:
    """An occurrence as of the last sync."""

    origin: Origin
    side: tuple[tuple[int, str], ...]
    """Its lines that the origin's file holds, with their numbers in the excerpt."""
    as_of: Commit | None
    trail: Trail
    context: Context
    names: tuple[Name, ...] | None
    """None if it was synced without Go."""
    time: int = 0
    """The date of the origin's commit in seconds, or 0 if that is not known."""
    is_outdated: bool = False
    """Whether its repository has been synced to a later commit than `as_of`, by a clone that lacked this excerpt."""

    def verdict(self, lines: LineRange) -> Verdict | None:
        """Judges these lines of it alone. None for lines that its file never held, which a diff removes."""
        assert self.origin.lines
        numbered = enumerate(self.side, self.origin.lines[0])
        held = [number for number, (line, _) in numbered if lines[0] <= line <= lines[1]]
        if not held:
            return None
        verdict = self.trail.verdict(self.origin.at((held[0], held[-1])), self.as_of)
        if self.is_outdated and verdict.status in ("same", "moved"):
            return Verdict(None, _OUTDATED, self.as_of)
        return verdict
