"""Pairs the lines of two versions of some code, where a plain diff would take a repeated line for its twin.

A line that each version has once is an *anchor*, wherever it stands. A repeated line is kept only if equal lines tie it
to an anchor or to an edited line. Where two ties compete, the one inside the deeper block or the same paragraph wins,
and then the one from above, since a check belongs to the code before it.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import compress, pairwise
from typing import NamedTuple

_ALIKE = 0.5
"""The least share of words that a line and its edited form have in common."""
_MOST_COMPARED = 20_000
"""The most pairs of lines that are compared word by word in one gap."""
_WORD = re.compile(r"\w+")
_DOWN, _UP = 1, -1


class Pairing(NamedTuple):
    """Where the lines of a new version come from, by their indexes. Blank and added lines are in neither mapping."""

    kept: dict[int, int]
    """For each unchanged line, the old line that it is."""
    edited: dict[int, tuple[int, int]]
    """For each line that took the place of others, the first and the last of those."""


def pair_lines(
    old: Sequence[str],
    new: Sequence[str],
    old_keys: Sequence[Hashable] | None = None,
    new_keys: Sequence[Hashable] | None = None,
) -> Pairing:
    """Tells for each new line which old line it is, or which it replaced.

    Two lines are equal if their keys are, and an empty key is a blank line. By default, a line's key is its text
    without indentation.
    """
    ours, theirs = _Version(old, old_keys), _Version(new, new_keys)
    pairs = _Pairs(ours, theirs)
    pairs.add_anchors()
    pairs.add_edits(_ALIKE, only_unshared=True)
    pairs.add_tied_lines()
    pairs.add_edits(_ALIKE)
    pairs.add_lines_in_place()
    pairs.add_edits(0)
    pairs.add_lines_in_place()
    return pairs.result()


class _Layout(NamedTuple):
    """How far a line is indented, and whether it closes a block and opens one."""

    depth: int
    closes: bool
    opens: bool


class _Version:
    """The lines of one version that are not blank, with their layout. A *place* counts only those lines."""

    def __init__(self, lines: Sequence[str], keys: Sequence[Hashable] | None) -> None:
        keys = [line.strip() for line in lines] if keys is None else keys
        self.indexes = list(compress(range(len(keys)), keys))
        self.keys = list(filter(None, keys))
        self.lines = list(compress(lines, keys))
        self.counts = Counter(self.keys)

    def partner_of(self, place: int) -> int:
        """For the first line of a block its last, and for the last its first. -1 for any other line."""
        if not 0 <= place < len(self.lines):
            return -1
        depth, closes, opens = _layout(self.lines[place])
        if not (closes or opens):
            return -1
        for other in range(place - 1, -1, -1) if closes else range(place + 1, len(self.lines)):
            layout = _layout(self.lines[other])
            if layout.depth == depth and (layout.opens or layout.closes):
                is_partner = layout.opens if closes else layout.closes
                return other if is_partner else -1
        return -1

    def bond_above(self, place: int) -> int:
        """How firmly a line is bound to the one above it: more in a deeper block, and less across a blank line."""
        if not 0 < place < len(self.lines):
            return -1
        is_adjacent = self.indexes[place] - self.indexes[place - 1] == 1
        return 2 * max(_layout(self.lines[place - 1]).depth, _layout(self.lines[place]).depth) + (
            1 if is_adjacent else 0
        )


class _Gap(NamedTuple):
    """A run of new lines that have no pair yet, and the old ones without a pair that border on its neighbours."""

    olds: list[int]
    news: range
    is_in_place: bool
    """Whether both stand between the same two lines."""


class _Pairs:
    """The pairs that are known so far, by place. The two ends of the text count as pairs."""

    def __init__(self, old: _Version, new: _Version) -> None:
        self._old, self._new = old, new
        self._old_of = {-1: -1, len(new.keys): len(old.keys)}
        self._taken = set(self._old_of.values())
        self._free = set(range(len(new.keys)))
        """The new lines that have no pair."""

    def add_anchors(self) -> None:
        """Pairs each line that has a word and that both versions have once, and all between two that reads the same."""
        old, new = self._old, self._new
        places = dict(zip(old.keys, range(len(old.keys)), strict=True))
        anchors = [
            (places[key], place)
            for place, key in enumerate(new.keys)
            if new.counts[key] == 1 == old.counts.get(key) and _words(new.lines[place])
        ]
        self._old_of.update((place, was) for was, place in anchors)
        for (old_above, above), (old_below, below) in pairwise([(-1, -1), *anchors, (len(old.keys), len(new.keys))]):
            is_as_long = below - above == old_below - old_above > 1
            if is_as_long and old.keys[old_above + 1 : old_below] == new.keys[above + 1 : below]:
                self._old_of.update(zip(range(above + 1, below), range(old_above + 1, old_below), strict=True))
        self._taken.update(self._old_of.values())
        self._free.difference_update(self._old_of)

    def add_edits(self, least_likeness: float, *, only_unshared: bool = False) -> None:
        """Pairs the most alike lines of each gap, in their order.

        With `only_unshared`, a line takes part only if the other version has none that equals it.
        """
        candidates = []
        for number, gap in enumerate(self._gaps()):
            olds, news = gap.olds, list(gap.news)
            if only_unshared:
                olds = [place for place in olds if self._old.keys[place] not in self._new.counts]
                news = [place for place in news if self._new.keys[place] not in self._old.counts]
            if gap.is_in_place or least_likeness >= _ALIKE:
                alike = self._alike(olds, news, least_likeness)
                candidates += [(-likeness, old, new, number) for likeness, old, new in alike]
        chosen: dict[int, list[tuple[int, int]]] = {}
        for _, old, new, number in sorted(candidates):
            others = chosen.setdefault(number, [])
            is_in_order = all((old - other_old) * (new - other_new) > 0 for other_old, other_new in others)
            if is_in_order and self._are_free(old, new):
                self._add(old, new)
                others.append((old, new))

    def add_tied_lines(self) -> None:
        """Extends every pair through the equal lines beside it, along the firmest bonds first."""
        ties: list[tuple[float, int, int, int]] = []
        beside = {other for place in self._free for other in (place - 1, place + 1, self._new.partner_of(place))}
        for new in beside - self._free:
            self._offer_ties(self._old_of[new], new, ties)
        while ties:
            _, _, old, new = heappop(ties)
            if self._are_free(old, new):
                self._add(old, new)
                self._offer_ties(old, new, ties)

    def add_lines_in_place(self) -> None:
        """Pairs line by line where as many new lines stand in the place of as many old ones."""
        for gap in list(self._gaps()):
            olds = self._replaced_in(gap)
            if len(olds) == len(gap.news):
                for old, new in zip(olds, gap.news, strict=True):
                    self._add(old, new)

    def result(self) -> Pairing:
        """The pairs by index. What is left of a gap's new lines has replaced what is left of its old ones."""
        old, new, pairing = self._old, self._new, Pairing({}, {})
        for new_place, index in enumerate(new.indexes):
            old_place = self._old_of.get(new_place)
            if old_place is not None and old.keys[old_place] == new.keys[new_place]:
                pairing.kept[index] = old.indexes[old_place]
            elif old_place is not None:
                pairing.edited[index] = old.indexes[old_place], old.indexes[old_place]
        for gap in self._gaps():
            if olds := self._replaced_in(gap):
                replaced = old.indexes[olds[0]], old.indexes[olds[-1]]
                pairing.edited.update((new.indexes[place], replaced) for place in gap.news)
        return pairing

    def _add(self, old: int, new: int) -> None:
        """Pairs an old line with a new one, by their indexes."""
        self._old_of[new] = old
        self._taken.add(old)
        self._free.discard(new)

    def _are_free(self, old: int, new: int) -> bool:
        """Whether both lines exist, and neither is paired yet."""
        is_inside = 0 <= old < len(self._old.keys) and 0 <= new < len(self._new.keys)
        return is_inside and old not in self._taken and new not in self._old_of

    def _offer_ties(self, old: int, new: int, ties: list[tuple[float, int, int, int]]) -> None:
        """Queues the lines that a pair could tie: the other ends of its blocks, and its equal neighbours."""
        old_partner, new_partner = self._old.partner_of(old), self._new.partner_of(new)
        if self._are_free(old_partner, new_partner):
            is_equal = self._old.keys[old_partner] == self._new.keys[new_partner]
            is_edited_opener = old_partner < old and new_partner < new and self._are_unshared(old_partner, new_partner)
            if is_equal or is_edited_opener:
                heappush(ties, (float("-inf"), 0, old_partner, new_partner))
        for way in (_DOWN, _UP):
            old_next, new_next = old + way, new + way
            if self._are_free(old_next, new_next) and self._old.keys[old_next] == self._new.keys[new_next]:
                bond = min(self._old.bond_above(max(old, old_next)), self._new.bond_above(max(new, new_next)))
                heappush(ties, (-bond, -way, old_next, new_next))

    def _are_unshared(self, old: int, new: int) -> bool:
        """Whether neither line's text occurs anywhere in the other version."""
        return self._old.keys[old] not in self._new.counts and self._new.keys[new] not in self._old.counts

    def _gaps(self) -> Iterator[_Gap]:
        """Each run of new lines that are still unpaired, with the unpaired old lines beside its neighbours."""
        firsts = sorted(place for place in self._free if place - 1 not in self._free)
        lasts = sorted(place for place in self._free if place + 1 not in self._free)
        for first, last in zip(firsts, lasts, strict=True):
            above, below = self._old_of[first - 1], self._old_of[last + 1]
            olds = sorted({*self._free_run(above, _DOWN), *self._free_run(below, _UP)})
            yield _Gap(olds, range(first, last + 1), above < below and olds == list(range(above + 1, below)))

    def _free_run(self, start: int, way: int) -> Iterator[int]:
        """The old lines without a pair that follow a line, or that precede it."""
        place = start + way
        while 0 <= place < len(self._old.keys) and place not in self._taken:
            yield place
            place += way

    def _replaced_in(self, gap: _Gap) -> list[int]:
        """The old lines that a gap's new ones replace. One that reads the same under another key has only left it."""
        if not gap.is_in_place:
            return []
        keys = {self._new.lines[place]: self._new.keys[place] for place in gap.news}
        return [old for old in gap.olds if keys.get(self._old.lines[old], self._old.keys[old]) == self._old.keys[old]]

    def _alike(self, olds: Sequence[int], news: Sequence[int], least: float) -> Iterable[tuple[float, int, int]]:
        """Each old and new line that share enough words, with that share. Equal lines are twins, and no edits."""
        if len(olds) * len(news) > _MOST_COMPARED:
            return
        new_words = [(new, _words(self._new.lines[new])) for new in news]
        for old in olds:
            line, key = self._old.lines[old], self._old.keys[old]
            ours = _words(line)
            for new, theirs in new_words:
                if not ours.isdisjoint(theirs) and key != self._new.keys[new] and line != self._new.lines[new]:
                    likeness = 2 * len(ours & theirs) / (len(ours) + len(theirs))
                    if likeness >= least:
                        yield likeness, old, new


@lru_cache(maxsize=16384)
def _layout(line: str) -> _Layout:
    """A line's indentation, and whether it closes a block or opens one."""
    text = line.strip()
    return _Layout(len(line) - len(line.lstrip()), text.startswith(("}", ")", "]")), text.endswith(("{", "(", "[")))


@lru_cache(maxsize=16384)
def _words(line: str) -> frozenset[str]:
    return frozenset(_WORD.findall(line))
