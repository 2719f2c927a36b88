"""How much it says about two excerpts that they share a line."""

from collections import Counter
from collections.abc import Mapping, Sequence

from seedbook.base.golang.boilerplate import is_boilerplate, is_signature, words
from seedbook.seeds.store.lock import Entry, line_hash, unpadded

Bag = Counter[str]
"""Hashes of lines."""

TELLING = 1.0
"""The weight of an ordinary line. Lighter ones never prove that two excerpts are the same code."""

_DECLARATION_WEIGHT = 3.0
_WIDESPREAD_WEIGHT = 0.5
_STOCK_WEIGHT = 0.2
_WIDESPREAD = 3
"""A line that so many of the book's excerpts have is widespread."""


class LineWeights:
    """Weighs lines by their hashes. One whose text has left the book counts as ordinary."""

    def __init__(self, present: Sequence[Entry], texts: Mapping[str, str]) -> None:
        """Takes the book's entries, and by hash the text of each line that has just arrived."""
        distinct = {entry.key: entry.hashes for entry in present}
        self.holders = Counter(line for hashes in distinct.values() for line in set(unpadded(hashes)))
        known = {line_hash("}"): "}", **texts}
        self._weights = {line: _weight(text, self.holders[line]) for line, text in known.items()}

    def weight(self, line: str) -> float:
        """The weight of the line with this hash."""
        return self._weights.get(line, TELLING)

    def weigh(self, lines: Bag) -> float:
        """The weight of all these lines. It is rounded, so that the order of adding never tips a comparison."""
        return round(sum(self.weight(line) * count for line, count in lines.items()), 1)

    def telling(self, lines: Bag) -> float:
        """The weight of the lines that are neither stock nor widespread."""
        return self.weigh(Counter({line: count for line, count in lines.items() if self.weight(line) >= TELLING}))

    def count_worded(self, lines: Bag) -> int:
        """How many different lines among these weigh anything, as `}` and `return nil` do not."""
        return sum(1 for line in lines if self.weight(line) > 0)


def _weight(line: str, holders: int) -> float:
    """A line's weight: none for `return nil`, little for an import, a licence or an idiom, and most for a signature."""
    line = line.strip()
    if not words([line]):
        return 0.0
    if is_boilerplate(line):
        return _STOCK_WEIGHT
    if holders >= _WIDESPREAD:
        return _WIDESPREAD_WEIGHT
    return _DECLARATION_WEIGHT if is_signature(line) else TELLING
