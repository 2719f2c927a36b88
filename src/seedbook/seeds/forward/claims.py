"""Says whether an excerpt that arrived continues one that left, by the hashes of their lines and by their places.

The less its place speaks for a successor, the more its lines must. In doubt there is none: a page that says `gone`
misleads nobody.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from seedbook.base.golang.boilerplate import is_signature
from seedbook.seeds.forward.changes import Change, fresh_lines, shared_lines
from seedbook.seeds.forward.line_weights import TELLING, Bag, LineWeights
from seedbook.seeds.forward.occurrences import is_same_file
from seedbook.seeds.store.lock import Entry

SHARE_IN_PLACE = 1 / 3
"""The least share of the smaller excerpt's weight that an edit in place keeps: one line of three, or a signature."""
SHARE_ELSEWHERE = 1 / 2
"""The least share of the smaller excerpt's weight that an edit keeps if it moved, or only stock lines are shared."""
SHARE_ON_RETURN = 2 / 3
"""The least share of the larger excerpt's weight that one keeps which left in an earlier build and comes back."""
BEYOND_CHANCE = 2
"""The number of shared lines that unrelated code seldom has."""
LONG_STOCK = 4
"""The number of lines that identify even a block of imports, if it is otherwise unchanged."""


class Paths(NamedTuple):
    """The paths that tie a hunk of search output to its earlier form, by key."""

    today: Mapping[str, str]
    """The paths of today's excerpts that are hunks of search output."""
    earlier: Mapping[str, str]
    """The paths of all excerpts whose origin the lock has."""


def is_other_code(old: Change, new: Change, text: Sequence[str]) -> bool:
    """Whether an arrival, whose lines are `text`, is known not to be a form of a departure, however alike they are."""
    if old.entry.id == new.entry.id:
        return True  # it is another occurrence
    if old.entry.seed == new.entry.seed or old.is_in_place_of(new):
        return False
    signatures = [line for line, words in zip(new.hashes, text, strict=True) if is_signature(words)]
    if signatures:
        has_lost_lines = bool(old.lines - new.lines)
        return has_lost_lines and old.lines.keys().isdisjoint(signatures)
    return _are_in_two_files(old, new)


def _are_in_two_files(old: Change, new: Change) -> bool:
    return bool(old.entry.path and new.entry.path) and not is_same_file(old.entry, new.entry)


class Claims:
    """Ranks pairs of a departure and an arrival, and tests three claims of the arrival to be a successor."""

    def __init__(self, past: Sequence[Entry], weights: LineWeights, paths: Paths) -> None:
        self._paths = paths
        self._published = {entry.key for entry in past}
        self._stood = {entry.key for entry in past if not entry.former}
        self._descents = {(entry.key, run.successor) for entry in past for run in entry.became}
        self._weights = weights
        self._size = cache(lambda change: weights.weigh(change.lines))

    def rank(self, old: Change, new: Change) -> tuple[bool, bool, float, float]:
        """A pair's sorting key: this build's departures first, then those in one file, the most alike, the closest."""
        likeness = _share(self._weights.weigh(shared_lines(old, new)), self._size(old) + self._size(new))
        distances = [abs(old.places[place] - new.places[place]) for place in old.places if place in new.places]
        return old.entry.former, _are_in_two_files(old, new), -likeness, min(distances, default=math.inf)

    def continues(self, old: Change, new: Change) -> bool:
        """Whether an arrival is a departure edited, cut anew, or back from an earlier build."""
        fresh = fresh_lines(old, new)
        if not fresh:
            return False
        if old.entry.former:
            return self._has_returned(old, new, fresh)
        is_in_place = old.is_in_place_of(new)
        if is_in_place and _is_only_recut(old, new, fresh):
            return True
        if old.runs:
            return self._is_further_piece(new, fresh)
        if new.entry.key in self._stood and not is_in_place:
            return False  # one more copy of an excerpt that was there all along
        return self._is_more_than_stock(old, new, fresh) and self._is_edited(old, new)

    def took_over_lines(self, old: Change, new: Change) -> bool:
        """Whether lines that a departure's successor lacks went to this arrival, as a body does to a new function."""
        if not old.runs or old.entry.former or new.entry.key in self._stood:
            return False
        fresh = fresh_lines(old, new)
        if 2 * self._weights.telling(fresh) < self._weights.telling(shared_lines(old, new)):
            return False  # it is a copy, most of which the successor has too
        if old.is_in_place_of(new):
            return self._weights.count_worded(fresh) >= BEYOND_CHANCE
        return self._weights.telling(fresh) > BEYOND_CHANCE * TELLING

    def is_the_same_hunk(self, old: Change, new: Change) -> bool:
        """Whether an arrival is the hunk that a search found again in a departure's place, however much it differs."""
        path = self._paths.today.get(new.entry.key)
        if old.is_joined or new.is_joined or new.entry.key in self._stood:
            return False
        if not path or old.entry.seed != new.entry.seed:
            return False
        is_alike = self._weights.telling(fresh_lines(old, new)) > 0
        has_same_neighbours = old.places == new.places
        earlier_path = self._paths.earlier.get(old.entry.key)
        if earlier_path:
            return path == earlier_path and (is_alike or has_same_neighbours)
        return is_alike and has_same_neighbours

    def _is_further_piece(self, new: Change, fresh: Bag) -> bool:
        """Whether most of an arrival's unexplained lines come from a departure that has a successor already."""
        is_most = self._weights.weigh(fresh) >= SHARE_ELSEWHERE * self._weights.weigh(new.unexplained)
        return is_most and self._weights.telling(fresh) > 0

    def _is_more_than_stock(self, old: Change, new: Change, fresh: Bag) -> bool:
        """Whether likelier pairs have left two changes more in common than a few stock lines."""
        smaller = min(self._size(old), self._size(new))
        return self._weights.telling(fresh) > 0 or self._weights.weigh(fresh) >= SHARE_ELSEWHERE * smaller

    def _is_edited(self, old: Change, new: Change) -> bool:
        """Whether two changes share enough lines for one to be an edit of the other."""
        shared = shared_lines(old, new)
        share = _share(self._weights.weigh(shared), min(self._size(old), self._size(new)))
        telling = self._weights.telling(shared)
        worded = self._weights.count_worded(shared)
        lost = old.lines.total() - shared.total()
        is_one_line_apart = lost <= 1 and self._weights.weigh(new.lines - shared) <= TELLING
        if is_one_line_apart and worded >= LONG_STOCK:
            return True
        if not old.is_in_place_of(new):
            least_telling = BEYOND_CHANCE * TELLING if lost else TELLING
            return share >= SHARE_ELSEWHERE and telling >= least_telling
        if not lost and shared.total() >= max(BEYOND_CHANCE, SHARE_ELSEWHERE * new.lines.total()):
            return True  # it only grew a little, however common its lines are
        if telling:
            return share >= SHARE_IN_PLACE
        return share >= SHARE_ELSEWHERE and worded >= BEYOND_CHANCE

    def _has_returned(self, old: Change, new: Change, fresh: Bag) -> bool:
        """Whether an arrival has most lines of an excerpt that left in an earlier build, and some that no other has."""
        if new.entry.key in self._published and (new.entry.key, old.entry.key) not in self._descents:
            return False  # a look-alike that came back, and no earlier form of this one
        unique = self._weights.telling(Counter(line for line in fresh if self._weights.holders[line] == 1))
        is_beyond_chance = unique >= BEYOND_CHANCE * TELLING
        share = _share(self._weights.weigh(fresh), max(self._size(old), self._size(new)))
        if fresh.total() == old.lines.total():
            return is_beyond_chance or (unique > 0 and share >= SHARE_ELSEWHERE)
        return is_beyond_chance and share >= SHARE_ON_RETURN


def _is_only_recut(old: Change, new: Change, fresh: Bag) -> bool:
    """Whether the fresh lines complete an arrival, and are all of either excerpt or the rest of a parted departure."""
    is_whole = fresh.total() in (old.lines.total(), new.lines.total())
    return fresh.total() == new.unexplained.total() and (is_whole or bool(old.runs))


def _share(part: float, whole: float) -> float:
    """A part divided by a whole, or 0 if that is 0."""
    return part / whole if whole else 0.0
