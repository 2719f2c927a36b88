"""Cuts that a checkout settled, kept by content so that they outlast edits elsewhere in the seed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from seedbook.identity import canonical, excerpt_id
from seedbook.model import LineRange
from seedbook.origins.located import Footprint, Located

NEIGHBOURING_LINES = 4


@dataclass(frozen=True, slots=True)
class Span:
    """Lines of a seed that are a located excerpt."""

    lines: LineRange
    in_place: bool
    """Whether it stands where it was located. Elsewhere it may be a mere part of a longer excerpt."""


def footprint_of(name: str | None, lines: Sequence[str], place: LineRange) -> Footprint:
    """With the seed's `name`, these lines count as in place anywhere in that seed."""
    first, last = place
    before = lines[max(0, first - 1 - NEIGHBOURING_LINES) : first - 1]
    after = lines[last : last + NEIGHBOURING_LINES]
    surroundings = [_digest("before", *before), _digest("after", *after), *([_digest("seed", name)] if name else [])]
    return Footprint(_digest(lines[first - 1]), last - first + 1, tuple(sorted(surroundings)))


class Footprints:
    """Finds located excerpts in seeds."""

    def __init__(self, located: Mapping[str, Located]) -> None:
        self.located = located
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for entry in located.values():
            if entry.footprint:
                self._lengths[entry.footprint.first_line].add(entry.footprint.length)

    def spans_in(self, name: str, lines: Sequence[str]) -> list[Span]:
        spans = []
        for start, line in enumerate(lines if self._lengths else ()):
            for length in self._lengths.get(_digest(line), ()):
                entry = self.located.get(excerpt_id(lines[start : start + length]))
                if entry and entry.footprint and entry.footprint.length == length:
                    place = (start + 1, start + length)
                    here = footprint_of(name, lines, place).surroundings
                    spans.append(Span(place, not set(here).isdisjoint(entry.footprint.surroundings)))
        return spans


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """Where spans overlap, one that is in place wins, and then the longer."""
    kept = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (not span.in_place, span.lines[0] - span.lines[1], span.lines)):
        numbers = range(span.lines[0], span.lines[1] + 1)
        if taken.isdisjoint(numbers):
            taken.update(numbers)
            kept.append(span)
    return kept


def cuts_of(spans: Iterable[Span], lines: Sequence[str]) -> dict[int, bool]:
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


def _digest(*lines: str) -> str:
    return hashlib.sha256("\n".join(filter(None, map(canonical, lines))).encode(errors="replace")).hexdigest()[:8]
