"""Where two forms of the same lines differ, told in the line numbers of the origin."""

from bisect import bisect_right
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from seedbook.base.core.alignment import replacements
from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import Reach, touches
from seedbook.base.golang.boilerplate import words
from seedbook.history.track.forms import Descent, Followed, Form

NEARBY_LINES = 3
"""In a file that is not Go, a change is nearby if it is within so many lines."""
_CONSTRAINT, _PARTING = -1, -2


class Line(NamedTuple):
    """A line of a form that is not blank; or the build constraint of a part; or the parting of two passages."""

    descent: Descent
    meaning: str
    holder: Followed
    offset: int
    """Its index in its part. It is negative for a constraint and a parting."""
    reach: Reach
    """Its descent or, for an added line, the place of the origin where it was put in."""

    @property
    def texts(self) -> Sequence[str]:
        """What stands for it in its file."""
        part = self.holder.part
        if self.offset == _PARTING:
            return ()
        return part.constraint.lines if self.offset == _CONSTRAINT else [part.body.lines[self.offset]]

    @property
    def is_telling(self) -> bool:
        """Whether it has a word that not all code has."""
        return bool(words(self.texts))


@dataclass(frozen=True, eq=False)
class Difference:
    """One place where two forms differ."""

    removed: Sequence[Line]
    added: Sequence[Line]
    reaches: Sequence[Reach]
    """The places of the origin that it falls on."""

    @property
    def reach(self) -> Reach:
        """From the first of those places to the last."""
        return min(first for first, _ in self.reaches), max(last for _, last in self.reaches)

    @property
    def is_of_a_constraint(self) -> bool:
        """Whether it changes when the lines are built."""
        return any(line.offset == _CONSTRAINT for line in (*self.removed, *self.added))

    def concerns(self, lines: LineRange) -> bool:
        """Whether it falls on these lines of the origin, or is near them."""
        return touches(self.reaches, lines) or not self.near.isdisjoint(range(lines[0], lines[1] + 1))

    def without(self, explained: Container[int]) -> "Difference | None":
        """What is left of it without the lines that have these `id`s, if anything is."""
        removed, added = ([line for line in side if id(line) not in explained] for side in (self.removed, self.added))
        return Difference(removed, added, [line.reach for line in (*removed, *added)]) if removed or added else None

    @cached_property
    def near(self) -> frozenset[int]:
        """The lines of the origin that it is near: in Go those of its declarations, elsewhere those a few lines off."""
        lines = [line for line in (*self.removed, *self.added) if line.offset != _PARTING]
        if not any(line.holder.part.body.kind == "file" for line in lines):
            holds = {line.holder.holds for line in lines}
            return holds.pop() if len(holds) == 1 else frozenset().union(*holds)
        beside = (
            line.holder.descents[max(0, line.offset - NEARBY_LINES) : line.offset + NEARBY_LINES + 1] for line in lines
        )
        known = {descent for descents in beside for descent in descents if descent}
        return frozenset(number for first, last in known for number in range(first, last + 1))


def differences_between(old: Form, new: Form) -> list[Difference]:
    """Each place where a line was removed, added, edited or moved."""
    ours, theirs = _Text(old, new), _Text(new, old)
    gaps = [(ours.lines_at(gone), theirs.lines_at(come), come.start) for gone, come in _gaps(ours.keys, theirs.keys)]
    departed = {line.descent for removed, _, _ in gaps for line in removed} - {None}
    differences = []
    for removed, added, start in gaps:
        reaches = {line.reach for line in (*removed, *added)}
        if not removed and any(line.descent in departed for line in added):
            reaches.add(theirs.place_before(start))  # a line that moved here also parts those around it
        differences.append(Difference(removed, added, sorted(reaches)))
    return differences


def _gaps(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    """The indexes at which two lists differ. Most differ in a small part, so their common ends are cut off first."""
    start = next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
    rest = min(len(old), len(new)) - start
    end = min(rest, next(compress(count(), map(ne, reversed(old), reversed(new))), rest))
    gaps = replacements(old[start : len(old) - end], new[start : len(new) - end])
    return [(range(start + a.start, start + a.stop), range(start + b.start, start + b.stop)) for a, b in gaps]


class _Text:
    """The lines of a form's parts in the origin's order, less those of the parts that another form has just so."""

    def __init__(self, form: Form, other: Form) -> None:
        self.keys: list[tuple[Descent, str]] = []
        """What each line is compared by."""
        self._starts: list[int] = []
        self._runs: list[tuple[Followed, float, Sequence[int]]] = []
        """For each run of keys: its part, the place of the origin before that, and the offset of each line there."""
        shared = {(id(each.descents), each.part.constraint.meaning) for each in other.present}
        parted = {id(passage[0]) for passage in form.passages[1:]}
        for each, place in _in_order(form):
            meanings, constraint = each.part.body.meanings, each.part.constraint.meaning
            if id(each) in parted:
                self._add(each, place, [_PARTING], [(None, f"parted at {place}")])
            if (id(each.descents), constraint) in shared:
                continue
            if constraint:
                self._add(each, place, [_CONSTRAINT], [(None, f"//go:build {constraint}")])
            self._add(each, place, each.part.body.filled, compress(zip(each.descents, meanings, strict=True), meanings))

    def lines_at(self, indexes: range) -> list[Line]:
        """These lines in full."""
        lines: list[Line] = []
        for index in indexes:
            run = bisect_right(self._starts, index) - 1
            (descent, meaning), (holder, _, offsets) = self.keys[index], self._runs[run]
            follows_an_added_one = lines and index > self._starts[run] and not lines[-1].descent
            reach = descent or (lines[-1].reach if follows_an_added_one else self.place_before(index))
            lines.append(Line(descent, meaning, holder, offsets[index - self._starts[run]], reach))
        return lines

    def place_before(self, index: int) -> Reach:
        """The place between two lines of the origin at which a line stands: right below the last that has a descent."""
        run = bisect_right(self._starts, index) - 1
        above = (self.keys[each][0] for each in range(index - 1, self._starts[run] - 1, -1))
        place = next((descent[1] + 0.5 for descent in above if descent), self._runs[run][1])
        return place, place

    def _add(self, holder: Followed, place: float, offsets: Sequence[int], keys: Iterable[tuple[Descent, str]]) -> None:
        """Appends a run of lines of one part to those that are compared."""
        self._starts.append(len(self.keys))
        self._runs.append((holder, place, offsets))
        self.keys += keys


def _in_order(form: Form) -> list[tuple[Followed, float]]:
    """Each part with the place of the origin just before it."""
    placed = []
    for passage in form.passages:
        above = passage[0]
        for each in passage:
            placed.append((each, min(each.holds) - 0.5 if each.holds else max(above.holds) + 0.5))
            above = each if each.holds else above
    return sorted(placed, key=lambda pair: pair[1])
