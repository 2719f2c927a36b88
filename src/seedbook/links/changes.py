"""The excerpts that left the book or came into it, and which of them are worth comparing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from seedbook.links.evidence import Bag
from seedbook.store.lock import Entry, Run, line_hash, unpadded

_BLANK = line_hash("")
_RARE = 8
"""A line that more arrivals hold than this suggests none of them, which keeps the search linear."""
_NEARBY = range(-2, 3)
"""How far an excerpt may shift among other changed ones, and still be compared for its place alone."""


@dataclass(eq=False)
class Change:
    """An excerpt that left a place or came to one."""

    entry: Entry
    places: dict[Hashable, int]
    """Its distance from the nearest unchanged excerpt, or end of the seed, on either side."""
    hashes: list[str] = field(init=False)
    lines: Bag = field(init=False)
    """Those that are not blank."""
    unexplained: Bag = field(init=False)
    """Those of them that no other change has accounted for yet."""
    unaligned: list[Hashable] = field(init=False)
    """All its lines in order, with a placeholder for each that is in a run."""
    runs: list[Run] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.hashes = unpadded(self.entry.hashes)
        self.lines = Counter(line for line in self.hashes if line != _BLANK)
        self.unexplained = self.lines.copy()
        self.unaligned = list(self.hashes)


def changes_in(these: Sequence[Entry], others: Sequence[Entry]) -> list[Change]:
    """The entries that have no counterpart among the others. Moving an excerpt is no change."""
    in_book = Counter(entry.id for entry in these) - Counter(entry.id for entry in others)
    in_seed = Counter((entry.id, entry.seed) for entry in these) - Counter((entry.id, entry.seed) for entry in others)
    other_seeds = {entry.seed for entry in others}
    seeds = defaultdict(list)
    for entry in these:
        seeds[entry.seed].append(entry)
    changes = []
    for name, entries in seeds.items():
        # A seed that lacks a namesake may have been renamed: its size stands in for its name.
        edge = name if name in other_seeds else len(entries)
        anchors: list[Hashable] = [edge, *(entry.id for entry in entries), edge]
        changed = [entry.id in in_book and (entry.id, name) in in_seed for entry in entries]
        for is_changed, indexes in groupby(range(len(entries)), changed.__getitem__):
            if is_changed:
                stretch = list(indexes)
                first, last = stretch[0], stretch[-1]
                after, before = ("after", anchors[first]), ("before", anchors[last + 2])
                changes += [Change(entries[index], {after: index - first, before: last - index}) for index in stretch]
    return changes


def candidates(departures: Sequence[Change], arrivals: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
    """Pairs that stand in about the same place or share a rare line."""
    index: dict[Hashable, list[Change]] = defaultdict(list)
    for new in arrivals:
        for key in (*new.lines, *new.places.items()):
            index[key].append(new)
    for old in departures:
        nearby = [(place, distance + step) for place, distance in old.places.items() for step in _NEARBY]
        groups = (index.get(key, ()) for key in (*nearby, *old.lines))
        yield from (
            (old, new) for new in dict.fromkeys(new for group in groups if len(group) <= _RARE for new in group)
        )
