"""Gives its identity back to each line that was removed or edited, and that a move has written again.

Only a line that the move wrote can have come back. A twin that was there before stays another line.
"""

from collections.abc import Iterator, Mapping, Sequence

from seedbook.history.track.forms import Followed, Form, paired


def with_returned_lines(parts: Sequence[Followed], origin: Form) -> list[Followed]:
    """The parts, in which each line of the origin that is back in its declaration descends from itself again."""
    written = {each.part.body.meanings[index] for each in parts for index in each.written} - {""}
    candidates = {number for number, meaning in origin.meanings.items() if meaning in written} if written else set()
    lost = candidates.difference(*(_standing_lines(each, origin) for each in parts)) if candidates else set()
    parts = list(parts)
    for at in range(len(parts)):
        for source in origin.present if lost else ():
            if parts[at].written and not source.holds.isdisjoint(parts[at].holds):
                returned = _returned_lines(source, parts[at], lost)
                numbers = frozenset(returned.values())
                parts = [_without(numbers, each) for each in parts] if numbers else parts
                parts[at] = _with(returned, parts[at]) if numbers else parts[at]
                lost -= numbers
    return parts


def _standing_lines(followed: Followed, origin: Form) -> set[int]:
    """The lines of the origin that a part has unchanged."""
    lines = zip(followed.descents, followed.part.body.meanings, strict=True)
    return {old[0] for old, meaning in lines if old and old[0] == old[1] and origin.meanings[old[0]] == meaning}


def _returned_lines(source: Followed, now: Followed, lost: set[int]) -> dict[int, int]:
    """By its index in a part, the number of each lost line of one declaration that is back there.

    A repeated line is back only with a line that is not repeated, or right below its old neighbour. Otherwise the
    check of a new call would pass for that of a removed one.
    """
    old, new, first = source.part.body, now.part.body, source.part.first
    pairs = paired(old, (new,)).kept
    back = {index: first + was for index, was in pairs.items() if index in now.written and first + was in lost}
    returned: dict[int, int] = {}
    for above, run in _runs(back, new.meanings):
        has_anchor = any(old.counts[new.meanings[index]] == new.counts[new.meanings[index]] == 1 for index in run)
        is_below_its_neighbour = above in pairs and not any(old.meanings[pairs[above] + 1 : pairs[run[0]]])
        if has_anchor or is_below_its_neighbour:
            returned |= {index: back[index] for index in run}
    return returned


def _runs(indexes: Mapping[int, int], meanings: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
    """The runs that these lines make, blank lines aside, each with the index of the line above it."""
    above, run = -1, []
    for index, meaning in enumerate(meanings):
        if index in indexes:
            run.append(index)
        elif meaning:
            if run:
                yield above, run
            above, run = index, []
    if run:
        yield above, run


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
