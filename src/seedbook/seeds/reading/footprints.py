"""Finds located excerpts in a dump again, by digests of their lines, so that the cuts which `locate` made last."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from seedbook.base.core.identity import canonical, digest, excerpt_id
from seedbook.base.core.origin import LineRange
from seedbook.seeds.store.located import Footprint, Located

NEIGHBOURING_LINES = 4


@dataclass(frozen=True, slots=True)
class FoundExcerpt:
    """Lines of a seed that are a located excerpt."""

    lines: LineRange
    in_place: bool
    """Whether it stands where it was located. Elsewhere it may be a mere part of a longer excerpt."""


def footprint_of(name: str | None, lines: Sequence[str], place: LineRange) -> Footprint:
    """The footprint of these lines of a seed. With its `name`, these lines count as in place anywhere in that seed."""
    own = [canonical(line) for line in lines[place[0] - 1 : place[1]]]
    anchor = max(own, key=len)
    return Footprint(digest(anchor), own.index(anchor) + 1, len(own), _surroundings(name, lines, place))


class Footprints:
    """Finds located excerpts in seeds."""

    def __init__(self, located: Mapping[str, Sequence[Located]]) -> None:
        self._by_id = {id_: each.footprint for id_, records in located.items() for each in records if each.footprint}
        self._reaches: dict[str, set[tuple[int, int]]] = defaultdict(set)
        """By anchor, how many lines stand above and below it."""
        for footprint in self._by_id.values():
            self._reaches[footprint.anchor].add((footprint.anchor_line - 1, footprint.length - footprint.anchor_line))

    def excerpts_in(self, name: str, lines: Sequence[str]) -> list[FoundExcerpt]:
        """Every place in a seed where a located excerpt stands. They may overlap."""
        places = {
            (number - above, number + below)
            for number, line in enumerate(lines if self._reaches else (), 1)
            for above, below in self._reaches.get(digest(canonical(line)), ())
            if above < number <= len(lines) - below
        }
        spans = []
        for first, last in sorted(places):
            if footprint := self._by_id.get(excerpt_id(lines[first - 1 : last])):
                here = set(_surroundings(name, lines, (first, last)))
                spans.append(FoundExcerpt((first, last), not here.isdisjoint(footprint.surroundings)))
        return spans


def without_overlaps(spans: Iterable[FoundExcerpt]) -> list[FoundExcerpt]:
    """Where spans overlap, one that is in place wins, and then the longer."""
    kept = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (not span.in_place, span.lines[0] - span.lines[1], span.lines)):
        numbers = range(span.lines[0], span.lines[1] + 1)
        if taken.isdisjoint(numbers):
            taken.update(numbers)
            kept.append(span)
    return kept


def cuts_of(spans: Iterable[FoundExcerpt], lines: Sequence[str]) -> dict[int, bool]:
    """For the lines that follow a gap in or beside a span, whether an excerpt starts there."""
    cuts: dict[int, bool] = {}
    for span in spans:
        first, last = span.lines
        cuts |= dict.fromkeys(range(first + 1, last + 1), False)
        if span.in_place:
            following = next((number for number in range(last + 1, len(lines) + 1) if lines[number - 1].strip()), first)
            cuts |= {first: True, following: True}
    opening = next((number for number, line in enumerate(lines, 1) if line.strip()), 1)
    return {n: cut for n, cut in cuts.items() if n > opening and lines[n - 1].strip() and not lines[n - 2].strip()}


def _surroundings(name: str | None, lines: Sequence[str], place: LineRange) -> tuple[str, ...]:
    """Digests of the lines above a place, of those below it, and of its seed's name if that is given."""
    first, last = place
    before = ["before", *lines[max(0, first - 1 - NEIGHBOURING_LINES) : first - 1]]
    after = ["after", *lines[last : last + NEIGHBOURING_LINES]]
    sides = [before, after, ["seed", name]] if name else [before, after]
    return tuple(sorted(digest("\n".join(filter(None, map(canonical, side)))) for side in sides))
