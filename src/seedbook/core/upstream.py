"""What a sync learned about an excerpt: the code around it, its names, and what became of its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from seedbook.core.identity import canonical
from seedbook.core.origin import LineRange, Opening, Origin

Status = Literal["same", "moved", "changed", "gone"]
STALE = ("changed", "gone")
"""The statuses of lines that upstream has edited or removed."""


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit, without its author."""

    hash: str
    date: str
    """As `2026-01-31`."""
    subject: str


class Stretch(NamedTuple):
    """Some lines of the origin's file, and the lines that they have become."""

    kind: Literal["kept", "strayed", "edited", "removed"]
    """Strayed lines stand unchanged in a declaration that was there all along, which is nobody's new form.

    Only a whole declaration is marked as removed. Any other line that is gone is in no stretch.
    """
    old: LineRange
    path: str = ""
    new: LineRange = (0, 0)

    def within(self, first: int, last: int) -> "Stretch | None":
        """The part that these old lines account for. Only an unchanged stretch can be divided."""
        if self.kind in ("edited", "removed"):
            return self if first <= self.old[0] and self.old[1] <= last else None
        first, last, shift = max(first, self.old[0]), min(last, self.old[1]), self.new[0] - self.old[0]
        return self._replace(old=(first, last), new=(first + shift, last + shift)) if first <= last else None


@dataclass(frozen=True, slots=True)
class Passage:
    """Lines of a file upstream that edited code has become."""

    path: str
    start: int
    opening: Opening
    text: tuple[str, ...]

    def holds(self, stretch: Stretch) -> bool:
        """Whether the stretch leads here."""
        return stretch.path == self.path and 0 <= stretch.new[0] - self.start < len(self.text)

    def weight(self, stretches: Sequence[Stretch]) -> tuple[bool, int]:
        """Whether more than brackets of these stretches lead here, and how many of their lines do."""
        held = list(filter(self.holds, stretches))
        telling = (each.kind == "edited" or any(map(str.isalnum, "".join(self.at(each.new)))) for each in held)
        return any(telling), sum(each.old[1] - each.old[0] + 1 for each in held)

    def at(self, lines: LineRange) -> tuple[str, ...]:
        """Those of these lines that it has."""
        return self.text[max(0, lines[0] - self.start) : lines[1] - self.start + 1]


@dataclass(frozen=True, slots=True)
class Edit:
    """A commit that was the first to change some lines of the origin's file."""

    commit: Commit
    lines: tuple[LineRange, ...]
    """A range that runs backwards is an insertion between its ends, so it touches only ranges that hold both."""


class Outcome(NamedTuple):
    """Where some lines are now. `passage` has their new form, if they changed."""

    status: Status
    path: str | None = None
    lines: LineRange | None = None
    passage: Passage | None = None


@dataclass(frozen=True, slots=True)
class Trail:
    """What became of each line of an excerpt, so that any of them can be judged without the others."""

    stretches: tuple[Stretch, ...]
    """One that is edited or removed may hold others, and stands for them all."""
    passages: tuple[Passage, ...] = ()
    edits: tuple[Edit, ...] = ()
    """Oldest first."""

    def outcome(self, path: str, lines: LineRange, text: Sequence[str]) -> Outcome:
        """Judges these lines of the origin's file, which read as `text`."""
        stretches = [part for each in self.stretches if (part := each.within(*lines))]
        if whole := next((each for each in stretches if each.old == lines and each.kind in ("kept", "strayed")), None):
            return _unchanged(path, lines, whole.path, whole.new)
        forms = [each for each in _outermost(stretches) if each.kind in ("kept", "edited")]
        passage = max(self.passages, key=lambda one: one.weight(forms), default=None)
        if not (passage and (forms := list(filter(passage.holds, forms)))):
            return Outcome("gone")
        first, last = min(each.new[0] for each in forms), max(each.new[1] for each in forms)
        # A diff may pair a brace with another one, and so part lines that still stand together.
        wanted, there = list(map(canonical, text)), list(map(canonical, passage.text))
        starts = range(max(first - len(text) + 1, passage.start), last + 1)
        for start in starts if all(each.kind == "kept" for each in forms) else ():
            at = start - passage.start
            if there[at] == wanted[0] and there[at : at + len(text)] == wanted:
                return _unchanged(path, lines, passage.path, (start, start + len(text) - 1))
        if not passage.weight(forms)[0]:
            return Outcome("gone")
        filled = [number for number in range(first, last + 1) if there[number - passage.start]] or [first]
        return Outcome("changed", passage.path, (filled[0], filled[-1]), passage)

    def first_edit(self, lines: LineRange) -> Commit | None:
        """The first commit that changed any of these lines."""
        touching = (edit for edit in self.edits if any(a <= lines[1] and b >= lines[0] for a, b in edit.lines))
        return next((edit.commit for edit in touching), None)


def _outermost(stretches: Sequence[Stretch]) -> list[Stretch]:
    def widest_first(each: Stretch) -> tuple[int, int, bool, int]:
        return each.old[0], -each.old[1], each.kind not in ("edited", "removed"), each.new[0] - each.new[1]

    outer: list[Stretch] = []
    for each in sorted(stretches, key=widest_first):
        if not outer or each.old[1] > outer[-1].old[1]:
            outer.append(each)
    return outer


def _unchanged(old_path: str, old: LineRange, path: str, lines: LineRange) -> Outcome:
    return Outcome("same" if (path, lines) == (old_path, old) else "moved", path, lines)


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


@dataclass(frozen=True, slots=True)
class Standing:
    """How some lines stand upstream."""

    status: Status
    as_of: Commit
    changed_in: Commit | None = None
    """The first commit after the origin's that edited or removed them."""
    now: Origin | None = None
    """Their place, pinned at `as_of`."""
    text: tuple[str, ...] = ()
    """What stands there now, if they changed."""
    opening: Opening = Opening.CODE
    """What the passage around that text starts in; `lead` is its lines up to the text."""
    lead: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Synced:
    """An occurrence as of the last sync."""

    origin: Origin
    side: tuple[tuple[int, str], ...]
    """Its lines that the origin's file holds, with their numbers in the excerpt."""
    as_of: Commit
    trail: Trail
    context: Context
    names: tuple[Name, ...] | None
    """None if it was synced without Go."""

    def standing(self, lines: LineRange) -> Standing | None:
        """Judges these lines of it alone. None for lines that its file never held, which a diff removes."""
        assert self.origin.lines
        held = {
            n: text for n, (line, text) in enumerate(self.side, self.origin.lines[0]) if lines[0] <= line <= lines[1]
        }
        if not held:
            return None
        cited = min(held), max(held)
        status, path, place, passage = self.trail.outcome(self.origin.path, cited, list(held.values()))
        now = Origin(path, place, self.as_of.hash, self.origin.repo) if path else None
        standing = Standing(status, self.as_of, self.trail.first_edit(cited) if status in STALE else None, now)
        if not (passage and place):
            return standing
        return replace(standing, text=passage.at(place), opening=passage.opening, lead=passage.at((1, place[0] - 1)))
