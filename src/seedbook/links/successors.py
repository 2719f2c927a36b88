"""Decides which of the excerpts that came into the book continue those that left it.

Of an excerpt that left, only the hashes of its lines are known. Pairs are judged from the most alike down, and each
uses up the lines that it explains. So an edited excerpt goes to its own earlier form, and not to a deleted look-alike.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from seedbook.links.evidence import TELLING, weight
from seedbook.links.lock import Entry, Run, line_hash
from seedbook.links.runs import align

Bag = Counter[str]
"""Hashes of lines that are not blank."""

_BLANK = line_hash("")
_RARE = 8
"""A line that more arrivals hold than this suggests none of them, which keeps the search linear."""
_NEARBY = range(-2, 3)
_REORDERINGS = 4


@dataclass(eq=False)
class Change:
    """An excerpt that left a place or came to one."""

    entry: Entry
    places: dict[Hashable, int]
    """Its distance from the nearest unchanged excerpt, or end of the seed, on either side."""
    lines: Bag = field(init=False)
    unexplained: Bag = field(init=False)
    unaligned: list[Hashable] = field(init=False)
    runs: list[Run] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lines = Counter(line for line in self.entry.hashes if line != _BLANK)
        self.unexplained = self.lines.copy()
        self.unaligned = list(self.entry.hashes)


def find_successors(
    past: Sequence[Entry], present: Sequence[Entry], texts: Mapping[str, Sequence[str]]
) -> dict[str, list[Run]]:
    """Where the lines went of each excerpt that has just left the book, or that left earlier with no successor."""
    stood = [entry for entry in past if not entry.former]
    departures, arrivals = _changes(stood, present), _changes(present, stood)
    if not arrivals:
        return {}
    gone = [entry for entry in past if entry.former and not entry.became and entry.id not in texts]
    departures += [Change(entry, {}) for entry in gone]
    if not departures:
        return {}
    judge = Judge(past, present, arrivals, texts)
    for old, new in sorted(_candidates(departures, arrivals), key=lambda pair: judge.rank(*pair)):
        if judge.continues(old, new):
            judge.join(old, new)
    found: dict[str, list[Run]] = {}
    for old in departures:
        if old.runs and old.entry.id not in texts:
            found.setdefault(old.entry.id, old.runs)
    return found


def _changes(these: Sequence[Entry], others: Sequence[Entry]) -> list[Change]:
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


def _candidates(departures: Sequence[Change], arrivals: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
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


def _common(one: Bag, other: Bag) -> Bag:
    return Counter({line: min(one[line], other[line]) for line in one.keys() & other.keys()})


class Judge:
    def __init__(
        self,
        past: Sequence[Entry],
        present: Sequence[Entry],
        arrivals: Sequence[Change],
        texts: Mapping[str, Sequence[str]],
    ) -> None:
        self.published = {entry.id for entry in past}
        self.stood = {entry.id for entry in past if not entry.former}
        self.descents = {(entry.id, run.successor) for entry in past for run in entry.became}
        self.holders = Counter(line for hashes in {e.id: e.hashes for e in present}.values() for line in set(hashes))
        known = {line_hash("}"): "}"}
        for new in arrivals:
            known.update(zip(new.entry.hashes, texts[new.entry.id], strict=False))
        self.weights = {line: weight(text, self.holders[line]) for line, text in known.items()}
        self.sizes: dict[Change, float] = {}

    def weigh(self, lines: Bag, at_least: float = 0) -> float:
        weights = ((self.weights.get(line, TELLING), count) for line, count in lines.items())
        return round(sum(each * count for each, count in weights if each >= at_least), 1)

    def size(self, change: Change) -> float:
        if change not in self.sizes:
            self.sizes[change] = self.weigh(change.lines)
        return self.sizes[change]

    def rank(self, old: Change, new: Change) -> tuple[bool, float, float]:
        likeness = self.weigh(_common(old.lines, new.lines)) / (self.size(old) + self.size(new) or 1)
        distances = [abs(old.places[place] - new.places[place]) for place in old.places if place in new.places]
        return old.entry.former, -likeness, min(distances, default=float("inf"))

    def continues(self, old: Change, new: Change) -> bool:
        fresh = _common(old.unexplained, new.unexplained)
        if not fresh:
            return False
        if old.entry.former:
            return self._has_returned(old, new, fresh)
        in_place = not old.places.keys().isdisjoint(new.places)
        is_whole = fresh.total() in (old.lines.total(), new.lines.total())
        if in_place and fresh.total() == new.unexplained.total() and (old.runs or is_whole):
            return True  # only a cut has moved
        if old.runs:
            is_piece = 2 * self.weigh(fresh) >= self.weigh(new.unexplained)
            return is_piece and self.weigh(fresh, TELLING) > 0
        if new.entry.id in self.stood and not in_place:
            return False  # one more copy of an excerpt that was there all along
        if not self.weigh(fresh, TELLING) and 2 * self.weigh(fresh) < min(self.size(old), self.size(new)):
            return False  # another excerpt explains it, or only stock lines are shared
        return self._is_edited(old, new, in_place=in_place)

    def _is_edited(self, old: Change, new: Change, *, in_place: bool) -> bool:
        shared = _common(old.lines, new.lines)
        share = self.weigh(shared) / (min(self.size(old), self.size(new)) or 1)
        telling = self.weigh(shared, TELLING)
        worded = sum(self.weights[line] > 0 for line in shared)
        lost = old.lines.total() - shared.total()
        if lost <= 1 and worded >= 4 and self.weigh(new.lines - shared) <= TELLING:
            return True  # one line apart, which holds for a block of imports too
        if not in_place:
            return share >= 1 / 2 and telling >= (2 if lost else 1) * TELLING
        if telling:
            return share >= 1 / 3
        return share >= 1 / 2 and worded >= 2

    def _has_returned(self, old: Change, new: Change, fresh: Bag) -> bool:
        """With its place long gone, it takes nearly all of its lines, and some that no other excerpt has."""
        if new.entry.id in self.published and (new.entry.id, old.entry.id) not in self.descents:
            return False
        its_own = self.weigh(Counter(line for line in fresh if self.holders[line] == 1), TELLING)
        if fresh.total() == old.lines.total():
            return its_own > 0
        return its_own >= 2 * TELLING and self.weigh(fresh) >= 2 / 3 * max(self.size(old), self.size(new))

    def join(self, old: Change, new: Change) -> None:
        fresh = _common(old.unexplained, new.unexplained)
        # Merged excerpts each have their own part of the successor; two branches' forms of one excerpt share it all.
        is_part = old.runs or 2 * fresh.total() >= _common(old.lines, new.lines).total()
        target = new.unaligned if is_part else list[Hashable](new.entry.hashes)
        old.unexplained -= fresh
        new.unexplained -= fresh
        runs = align(old.unaligned, target, new.entry.id)
        for _ in range(_REORDERINGS):
            for run in runs:
                old.unaligned[run.old - 1 : run.old - 1 + run.length] = ["taken from"] * run.length
                target[run.new - 1 : run.new - 1 + run.length] = ["taken to"] * run.length
            old.runs += runs
            if not any(self.weights.get(line) for line in fresh.keys() & old.unaligned & set(target)):
                break
            runs = [run for run in align(old.unaligned, target, new.entry.id) if self._has_words(old, run)]

    def _has_words(self, old: Change, run: Run) -> bool:
        return any(self.weights[line] for line in old.entry.hashes[run.old - 1 : run.old - 1 + run.length])
