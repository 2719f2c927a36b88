"""Where two forms of the same lines differ, told in the line numbers of the origin."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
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
    ours, theirs = _lines(old, new), _lines(new, old)
    gaps = list(replacements([line[:2] for line in ours], [line[:2] for line in theirs]))
    departed = {ours[index].descent for removed, _ in gaps for index in removed} - {None}
    differences = []
    for removed, added in gaps:
        gone, come = ours[removed.start : removed.stop], theirs[added.start : added.stop]
        reaches = {line.reach for line in (*gone, *come)}
        if added.start and any(line.descent in departed for line in come) and not gone:
            # A line that moved here also parts those around it.
            reaches.add((theirs[added.start - 1].reach[1] // 1 + 0.5,) * 2)
        differences.append(Difference(gone, come, sorted(reaches)))
    return differences


def _lines(form: Form, other: Form) -> list[Line]:
    """The lines of a form's parts in the origin's order, less those of the parts that another form has just so."""
    shared = {(id(each.descents), each.part.constraint.meaning) for each in other.present}
    lines: list[Line] = []
    parted = [passage[0] for passage in form.passages[1:]]
    for each, place in _in_order(form):
        if any(each is first for first in parted):
            lines.append(Line(None, f"parted at {place}", each, _PARTING, (place, place)))
        if (id(each.descents), each.part.constraint.meaning) not in shared:
            lines += _lines_of(each, place)
    return lines


def _in_order(form: Form) -> list[tuple[Followed, float]]:
    """Each part with the place of the origin just before it."""
    placed = []
    for passage in form.passages:
        end = 0
        for each in passage:
            placed.append((each, min(each.holds) - 0.5 if each.holds else end + 0.5))
            end = max(each.holds, default=end)
    return sorted(placed, key=lambda pair: pair[1])


def _lines_of(holder: Followed, place: float) -> Iterator[Line]:
    above: Reach = place, place
    if constraint := holder.part.constraint.meaning:
        yield Line(None, f"//go:build {constraint}", holder, _CONSTRAINT, above)
    for offset, (descent, meaning) in enumerate(zip(holder.descents, holder.part.body.meanings, strict=True)):
        if descent:
            yield Line(descent, meaning, holder, offset, descent)
            above = (descent[1] + 0.5,) * 2
        elif meaning:
            yield Line(None, meaning, holder, offset, above)
