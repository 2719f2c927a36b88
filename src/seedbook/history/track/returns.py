"""Gives its identity back to each line that was removed or edited, and that a move has written again.

Only a line that the move wrote can have come back, so a twin that was there before stays another line. A repeated line
is back only right below its old neighbour, or right above one that is back too. Otherwise the check of a new call would
pass for that of a removed one.
"""

from collections.abc import Mapping, Sequence

from seedbook.history.track.bodies import Body
from seedbook.history.track.forms import Followed, Form


def with_returned_lines(parts: Sequence[Followed], origin: Form) -> list[Followed]:
    """The parts, in which each line of the origin that is back in its declaration descends from itself again."""
    parts = list(parts)
    for at in range(len(parts)):
        for source in origin.present if parts[at].written else ():
            if source.holds.isdisjoint(parts[at].holds):
                continue
            if returned := _Returns(source, parts[at], parts).find():
                parts = [_without(frozenset(returned.values()), each) for each in parts]
                parts[at] = _with(returned, parts[at])
    return parts


class _Returns:
    """Looks for the lost lines of one of the origin's parts, among those that a move wrote in what it has become."""

    def __init__(self, source: Followed, now: Followed, parts: Sequence[Followed]) -> None:
        self._source, self._now, self._parts = source, now, parts
        self._old, self._new = source.part.body, now.part.body
        self._found: dict[int, int] = {}
        """For each line that is back, by its index now, its index at the origin."""

    def find(self) -> dict[int, int]:
        """By its index now, the origin's number of each line that is back."""
        old, new = self._old, self._new
        written = sorted(index for index in self._now.written if new.meanings[index] in old.counts)
        for index in written:
            meaning = new.meanings[index]
            if old.counts[meaning] == new.counts[meaning] == 1 and any(map(str.isalnum, meaning)):
                self._take(index, old.meanings.index(meaning))
        anchors = dict(self._found)
        for index in written:
            if (neighbour := self._old_index_of(_beside(index, new, -1))) is not None:
                self._take(index, _beside(neighbour, old, 1))
        for anchor, was in anchors.items():
            self._take_those_above(anchor, was)
        return {index: self._source.part.first + was for index, was in self._found.items()}

    def _take_those_above(self, index: int, was: int) -> None:
        """Goes upwards from a line that is back, and takes each line above it that is back too."""
        above, was_above = _beside(index, self._new, -1), _beside(was, self._old, -1)
        while above is not None and was_above is not None and self._take(above, was_above):
            above, was_above = _beside(above, self._new, -1), _beside(was_above, self._old, -1)

    def _old_index_of(self, index: int | None) -> int | None:
        """The index at the origin of the line that one now is, or has replaced."""
        if index is None:
            return None
        if index in self._found:
            return self._found[index]
        descent = self._now.descents[index]
        return descent[1] - self._source.part.first if descent and descent[1] in self._source.holds else None

    def _take(self, index: int, was: int | None) -> bool:
        """Notes that a line is back, if the move wrote it, it reads the same, and the old one stands nowhere else."""
        old, new = self._old, self._new
        if was is None or index not in self._now.written or index in self._found:
            return False
        if (new.meanings[index], new.scopes[index]) != (old.meanings[was], old.scopes[was]):
            return False
        if was in self._found.values() or self._stands(was):
            return False
        self._found[index] = was
        return True

    def _stands(self, was: int) -> bool:
        """Whether the origin's line with this index still stands unchanged in some part."""
        line = self._source.descents[was], self._old.meanings[was]
        return any(line in zip(each.descents, each.part.body.meanings, strict=True) for each in self._parts)


def _beside(index: int, body: Body, way: int) -> int | None:
    """The index of the next line of a body that is not blank, upwards for -1 and downwards for 1."""
    end = len(body.meanings) if way > 0 else -1
    return next((each for each in range(index + way, end, way) if body.meanings[each]), None)


def _without(numbers: frozenset[int], followed: Followed) -> Followed:
    """A part that no longer stands for these lines of the origin."""
    if numbers.isdisjoint(followed.holds):
        return followed
    own = {(number, number) for number in numbers}
    descents = [None if descent in own else descent for descent in followed.descents]
    return followed._replace(descents=descents, holds=followed.holds - numbers)


def _with(returned: Mapping[int, int], followed: Followed) -> Followed:
    """A part whose lines at these indexes are these lines of the origin."""
    descents = list(followed.descents)
    for index, number in returned.items():
        descents[index] = number, number
    return followed._replace(descents=descents, holds=followed.holds.union(returned.values()))
