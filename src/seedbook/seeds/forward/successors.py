"""Decides which of the excerpts that came into the book continue those that left it.

Of an excerpt that left, only the hashes of its lines are known. Pairs are judged from the most alike down, and each
uses up the lines that it explains. So an edited excerpt goes to its own earlier form, and not to a deleted look-alike.

The less its place speaks for a successor, the more its lines must. In doubt there is none: a page that says `gone`
misleads nobody.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import NamedTuple

from seedbook.base.golang.boilerplate import is_signature
from seedbook.seeds.forward.line_weights import TELLING, Bag, LineWeights
from seedbook.seeds.forward.occurrences import is_same_file
from seedbook.seeds.forward.runs import align
from seedbook.seeds.store.lock import Entry, Run, line_hash, unpadded

SHARE_IN_PLACE = 1 / 3
"""Of the smaller excerpt's weight. It lets one of three lines, or a short function's signature, carry an edit."""
SHARE_ELSEWHERE = 1 / 2
"""The same, where the place says nothing or the shared lines are all stock."""
SHARE_ON_RETURN = 2 / 3
"""Of the larger one's weight, for an excerpt that left in an earlier build."""
BEYOND_CHANCE = 2
"""Unrelated code shares one line now and then, but seldom this many."""
LONG_STOCK = 4
"""So many lines identify even a block of imports, if it is otherwise unchanged."""
_REORDERINGS = 4
"""How many groups of lines that changed their order are followed. Each costs another diff."""
_BLANK = line_hash("")
_RARE = 8
"""A line that more arrivals hold than this suggests none of them, which keeps the search linear."""
_NEARBY = range(-2, 3)
"""How far an excerpt may shift among other changed ones, and still be compared for its place alone."""


class Paths(NamedTuple):
    """The paths that tie a hunk of search output to its earlier form, by key."""

    today: Mapping[str, str]
    """Of today's excerpts that are hunks of search output."""
    earlier: Mapping[str, str]
    """Of any excerpt whose origin the lock has."""


@dataclass(eq=False)
class ChangedEntry:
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
    is_joined: bool = False

    def __post_init__(self) -> None:
        self.hashes = unpadded(self.entry.hashes)
        self.lines = Counter(line for line in self.hashes if line != _BLANK)
        self.unexplained = self.lines.copy()
        self.unaligned = list(self.hashes)


def find_successors(
    past: Sequence[Entry], present: Sequence[Entry], texts: Mapping[str, Sequence[str]], paths: Paths
) -> dict[str, list[Run]]:
    """Where the lines went of each excerpt that has just left the book, or that left earlier with no successor."""
    stood = [entry for entry in past if not entry.former]
    departures, arrivals = _changes_in(stood, present), _changes_in(present, stood)
    if not arrivals:
        return {}
    gone = [entry for entry in past if entry.former and not entry.became and entry.key not in texts]
    departures += [ChangedEntry(entry, {}) for entry in gone]
    if not departures:
        return {}
    new_lines = (zip(new.hashes, texts[new.entry.key], strict=True) for new in arrivals)
    weights = LineWeights(present, {line: text for pairs in new_lines for line, text in pairs})
    matcher = _Matcher(past, weights, paths)
    candidates = (
        pair for pair in _candidates(departures, arrivals) if not _is_other_code(*pair, texts[pair[1].entry.key])
    )
    pairs = sorted(candidates, key=lambda pair: matcher.rank(*pair))
    # Weaker claims come in later rounds, when the stronger ones have used up their lines.
    for has_a_claim in (matcher.continues, matcher.took_over_lines, matcher.is_the_same_hunk):
        for old, new in pairs:
            if has_a_claim(old, new):
                _join(old, new, weights)
                # The lock names a successor only in a run. One over lines that differ carries none of them.
                old.runs = old.runs or [Run(new.entry.key, 1, 1, 1)]
    found: dict[str, list[Run]] = {}
    for old in departures:
        if old.runs and old.entry.key not in texts:
            found.setdefault(old.entry.key, old.runs)
    return found


def _changes_in(these: Sequence[Entry], others: Sequence[Entry]) -> list[ChangedEntry]:
    """The entries that have no counterpart among the others. Moving an excerpt is no change."""
    in_book = Counter(entry.key for entry in these) - Counter(entry.key for entry in others)
    in_seed = Counter((entry.key, entry.seed) for entry in these) - Counter((entry.key, entry.seed) for entry in others)
    other_seeds = {entry.seed for entry in others}
    seeds = defaultdict(list)
    for entry in these:
        seeds[entry.seed].append(entry)
    changes = []
    for name, entries in seeds.items():
        # A seed that lacks a namesake may have been renamed: its size stands in for its name.
        edge = name if name in other_seeds else len(entries)
        anchors: list[Hashable] = [edge, *(entry.key for entry in entries), edge]
        changed = [entry.key in in_book and (entry.key, name) in in_seed for entry in entries]
        for is_changed, indexes in groupby(range(len(entries)), changed.__getitem__):
            if is_changed:
                stretch = list(indexes)
                first, last = stretch[0], stretch[-1]
                after, before = ("after", anchors[first]), ("before", anchors[last + 2])
                changes += [
                    ChangedEntry(entries[index], {after: index - first, before: last - index}) for index in stretch
                ]
    return changes


def _candidates(
    departures: Sequence[ChangedEntry], arrivals: Sequence[ChangedEntry]
) -> Iterator[tuple[ChangedEntry, ChangedEntry]]:
    """Pairs that stand in about the same place or share a rare line."""
    index: dict[Hashable, list[ChangedEntry]] = defaultdict(list)
    for new in arrivals:
        for key in (*new.lines, *new.places.items()):
            index[key].append(new)
    for old in departures:
        nearby = [(place, distance + step) for place, distance in old.places.items() for step in _NEARBY]
        groups = (index.get(key, ()) for key in (*nearby, *old.lines))
        yield from (
            (old, new) for new in dict.fromkeys(new for group in groups if len(group) <= _RARE for new in group)
        )


def _is_other_code(old: ChangedEntry, new: ChangedEntry, text: Sequence[str]) -> bool:
    """Whether a look-alike is known to be none of the old excerpt's forms.

    The same text is another occurrence. In another seed, so is a function that it never had, or another file's code.
    """
    if old.entry.id == new.entry.id:
        return True
    if old.entry.seed == new.entry.seed or not old.places.keys().isdisjoint(new.places):
        return False
    signatures = [line for line, words in zip(new.hashes, text, strict=True) if is_signature(words)]
    if signatures:
        return old.lines.keys().isdisjoint(signatures) and bool(old.lines - new.lines)
    return bool(old.entry.path and new.entry.path) and not is_same_file(old.entry, new.entry)


class _Matcher:
    """Ranks pairs, and says whether the new excerpt continues the old.

    `fresh` is the lines that a pair shares and that no likelier pair has used up.
    """

    def __init__(self, past: Sequence[Entry], weights: LineWeights, paths: Paths) -> None:
        self._paths = paths
        self._published = {entry.key for entry in past}
        self._stood = {entry.key for entry in past if not entry.former}
        self._descents = {(entry.key, run.successor) for entry in past for run in entry.became}
        self._weights = weights
        self._size = cache(lambda change: weights.weigh(change.lines))

    def rank(self, old: ChangedEntry, new: ChangedEntry) -> tuple[bool, float, float]:
        """This build's departures first, then the most alike, then the closest."""
        likeness = self._weights.weigh(_common(old.lines, new.lines)) / (self._size(old) + self._size(new) or 1)
        distances = [abs(old.places[place] - new.places[place]) for place in old.places if place in new.places]
        return old.entry.former, -likeness, min(distances, default=math.inf)

    def continues(self, old: ChangedEntry, new: ChangedEntry) -> bool:
        fresh = _common(old.unexplained, new.unexplained)
        if not fresh:
            return False
        if old.entry.former:
            return self._has_returned(old, new, fresh)
        in_place = not old.places.keys().isdisjoint(new.places)
        if in_place and _is_only_recut(old, new, fresh):
            return True
        if old.runs:
            return self._is_further_piece(new, fresh)
        if new.entry.key in self._stood and not in_place:
            return False  # one more copy of an excerpt that was there all along
        return self._has_a_claim(old, new, fresh) and self._is_edited(old, new, in_place=in_place)

    def took_over_lines(self, old: ChangedEntry, new: ChangedEntry) -> bool:
        """Whether lines that an excerpt's successor lacks went on to this one, as a body does to a new function."""
        if not old.runs or old.entry.former or new.entry.key in self._stood:
            return False
        fresh = _common(old.unexplained, new.unexplained)
        if old.places.keys().isdisjoint(new.places):
            return self._weights.telling(fresh) > BEYOND_CHANCE * TELLING
        return sum(self._weights.weight(line) > 0 for line in fresh) >= BEYOND_CHANCE

    def is_the_same_hunk(self, old: ChangedEntry, new: ChangedEntry) -> bool:
        """Whether a search found the same place again, however much was edited there."""
        path, earlier = self._paths.today.get(new.entry.key), self._paths.earlier.get(old.entry.key)
        if (
            old.is_joined
            or new.is_joined
            or not path
            or old.entry.seed != new.entry.seed
            or new.entry.key in self._stood
        ):
            return False
        is_alike = self._weights.telling(_common(old.unexplained, new.unexplained)) > 0
        is_in_its_place = old.places == new.places
        return path == earlier and (is_alike or is_in_its_place) if earlier else is_alike and is_in_its_place

    def _is_further_piece(self, new: ChangedEntry, fresh: Bag) -> bool:
        """Whether an excerpt that already has a successor gave this one most of what is left of it."""
        is_most = self._weights.weigh(fresh) >= SHARE_ELSEWHERE * self._weights.weigh(new.unexplained)
        return is_most and self._weights.telling(fresh) > 0

    def _has_a_claim(self, old: ChangedEntry, new: ChangedEntry, fresh: Bag) -> bool:
        """Whether likelier pairs have left these two more in common than a few stock lines."""
        smaller = min(self._size(old), self._size(new))
        return self._weights.telling(fresh) > 0 or self._weights.weigh(fresh) >= SHARE_ELSEWHERE * smaller

    def _is_edited(self, old: ChangedEntry, new: ChangedEntry, *, in_place: bool) -> bool:
        shared = _common(old.lines, new.lines)
        share = self._weights.weigh(shared) / (min(self._size(old), self._size(new)) or 1)
        telling = self._weights.telling(shared)
        worded = sum(self._weights.weight(line) > 0 for line in shared)
        lost = old.lines.total() - shared.total()
        is_one_line_apart = lost <= 1 and self._weights.weigh(new.lines - shared) <= TELLING
        if is_one_line_apart and worded >= LONG_STOCK:
            return True
        if not in_place:
            return share >= SHARE_ELSEWHERE and telling >= (BEYOND_CHANCE * TELLING if lost else TELLING)
        if not lost and shared.total() >= max(BEYOND_CHANCE, SHARE_ELSEWHERE * new.lines.total()):
            return True  # it only grew a little, however common its lines are
        if telling:
            return share >= SHARE_IN_PLACE
        return share >= SHARE_ELSEWHERE and worded >= BEYOND_CHANCE

    def _has_returned(self, old: ChangedEntry, new: ChangedEntry, fresh: Bag) -> bool:
        """With its place long gone, it takes most of its lines, and some that no other excerpt has."""
        if new.entry.key in self._published and (new.entry.key, old.entry.key) not in self._descents:
            return False  # a look-alike that came back, and no earlier form of this one
        its_own = self._weights.telling(Counter(line for line in fresh if self._weights.holders[line] == 1))
        is_beyond_chance = its_own >= BEYOND_CHANCE * TELLING
        share = self._weights.weigh(fresh) / (max(self._size(old), self._size(new)) or 1)
        if fresh.total() == old.lines.total():
            return is_beyond_chance or (its_own > 0 and share >= SHARE_ELSEWHERE)
        return is_beyond_chance and share >= SHARE_ON_RETURN


def _is_only_recut(old: ChangedEntry, new: ChangedEntry, fresh: Bag) -> bool:
    """Whether these lines complete the new excerpt, and are one of the two whole or the rest of a parted one."""
    is_whole = fresh.total() in (old.lines.total(), new.lines.total())
    return fresh.total() == new.unexplained.total() and (is_whole or bool(old.runs))


def _join(old: ChangedEntry, new: ChangedEntry, weights: LineWeights) -> None:
    """Adds to the old excerpt's runs, and uses up the lines in them."""
    fresh = _common(old.unexplained, new.unexplained)
    # Merged excerpts each have their own part of the successor; two branches' forms of one excerpt share it all.
    is_part = old.runs or 2 * fresh.total() >= _common(old.lines, new.lines).total()
    target = new.unaligned if is_part else list[Hashable](new.hashes)
    old.is_joined = new.is_joined = True
    old.unexplained -= fresh
    new.unexplained -= fresh
    runs = align(old.unaligned, target, new.entry.key)
    for _ in range(_REORDERINGS):
        for run in runs:
            old.unaligned[run.old - 1 : run.old - 1 + run.length] = ["taken from"] * run.length
            target[run.new - 1 : run.new - 1 + run.length] = ["taken to"] * run.length
        old.runs += runs
        if not any(map(weights.weight, fresh.keys() & old.unaligned & set(target))):
            break
        runs = [run for run in align(old.unaligned, target, new.entry.key) if _has_words(old, run, weights)]


def _has_words(old: ChangedEntry, run: Run, weights: LineWeights) -> bool:
    return any(map(weights.weight, old.hashes[run.old - 1 : run.old - 1 + run.length]))


def _common(one: Bag, other: Bag) -> Bag:
    """As `one & other`, in the time that the smaller takes."""
    return Counter({line: min(one[line], other[line]) for line in one.keys() & other.keys()})
