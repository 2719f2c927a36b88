"""The excerpts that a build sees leave or arrive, and which of them are worth comparing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from seedbook.seeds.forward.line_weights import Bag
from seedbook.seeds.store.lock import Entry, Run, line_hash, unpadded

BLANK = line_hash("")

_RARE = 8
"""A line that more arrivals hold than this suggests none of them, which keeps the search linear."""
_NEARBY = range(-2, 3)
"""How far an excerpt may shift among other changed ones, and still be compared for its place alone."""


@dataclass(eq=False)
class Change:
    """An excerpt that left a place, a *departure*, or that came to one, an *arrival*."""

    entry: Entry
    places: dict[Hashable, int]
    """Its distances from the nearest unchanged excerpt, or end of the seed, on either side."""
    hashes: list[str] = field(init=False)
    """A hash of each of its lines, without regard to the spacing inside them."""
    lines: Bag = field(init=False)
    """Its lines that are not blank."""
    unexplained: Bag = field(init=False)
    """Its lines that no other change has accounted for yet."""
    paired: set[int] = field(default_factory=set)
    """The indexes of its lines that are in a run."""
    runs: list[Run] = field(default_factory=list)
    """Where the lines of a departure went."""
    is_joined: bool = False
    """Whether it has been given a predecessor or a successor."""

    def __post_init__(self) -> None:
        self.hashes = unpadded(self.entry.hashes)
        self.lines = Counter(line for line in self.hashes if line != BLANK)
        self.unexplained = self.lines.copy()

    def is_in_place_of(self, other: "Change") -> bool:
        """Whether both have the same unchanged neighbour on at least one side."""
        return not self.places.keys().isdisjoint(other.places)


def changes_in(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Change]:
    """The entries that have no counterpart among the others. An excerpt that only changed its place has one."""
    extra_in_book = Counter(entry.key for entry in entries) - Counter(entry.key for entry in others)
    extra_in_seed = _counts_by_seed(entries) - _counts_by_seed(others)
    other_seeds = {entry.seed for entry in others}
    seeds = defaultdict(list)
    for entry in entries:
        seeds[entry.seed].append(entry)
    changes: list[Change] = []
    for name, of_seed in seeds.items():
        # A seed that lacks a namesake may have been renamed: its size stands in for its name.
        edge = name if name in other_seeds else len(of_seed)
        are_changed = [entry.key in extra_in_book and (entry.key, name) in extra_in_seed for entry in of_seed]
        changes += _placed_changes(of_seed, are_changed, edge)
    return changes


def _counts_by_seed(entries: Sequence[Entry]) -> Counter[tuple[str, str]]:
    """How many entries have each key and seed."""
    return Counter((entry.key, entry.seed) for entry in entries)


def _placed_changes(entries: Sequence[Entry], are_changed: Sequence[bool], edge: Hashable) -> Iterator[Change]:
    """A seed's changed entries, each placed by its unchanged neighbours. `edge` stands for either end of the seed."""
    for is_changed, indexes in groupby(range(len(entries)), are_changed.__getitem__):
        if not is_changed:
            continue
        stretch = list(indexes)
        first, last = stretch[0], stretch[-1]
        above = entries[first - 1].key if first > 0 else edge
        below = entries[last + 1].key if last + 1 < len(entries) else edge
        for index in stretch:
            yield Change(entries[index], {("after", above): index - first, ("before", below): last - index})


def candidate_pairs(departures: Sequence[Change], arrivals: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
    """Each departure with each arrival that stands in about its place, or shares a rare line with it."""
    by_clue: dict[Hashable, list[Change]] = defaultdict(list)
    for new in arrivals:
        for clue in (*new.lines, *new.places.items()):
            by_clue[clue].append(new)
    for old in departures:
        nearby = [(place, distance + step) for place, distance in old.places.items() for step in _NEARBY]
        suggested: dict[Change, None] = {}
        for clue in (*nearby, *old.lines):
            holders = by_clue.get(clue, ())
            if len(holders) <= _RARE:
                suggested |= dict.fromkeys(holders)
        for new in suggested:
            yield old, new


def shared_lines(old: Change, new: Change) -> Bag:
    """The lines that two changes have in common."""
    return _common(old.lines, new.lines)


def fresh_lines(old: Change, new: Change) -> Bag:
    """The lines that two changes have in common, and that no likelier pair has used up."""
    return _common(old.unexplained, new.unexplained)


def _common(one: Bag, other: Bag) -> Bag:
    """The lines that two bags share, found in the time that the smaller one takes."""
    return Counter({line: min(one[line], other[line]) for line in one.keys() & other.keys()})
