"""For "Copy as note": a line of each excerpt that a notes file can quote to pick it."""

from collections import Counter
from itertools import islice

from seedbook.base.core.model import Excerpt, Seed
from seedbook.seeds.reading.notes.quotes import comparable

_TRIES = 3
_SHORTEST = 12
"""A shorter line may soon stand elsewhere too."""
_MOST_LINES = 30_000
"""Each try reads the whole seed, so a larger one would take a time that grows with its square."""


class UniqueLines:
    """Finds lines that only one excerpt of a seed has. It reads a seed when a page first asks about it."""

    def __init__(self) -> None:
        self._seeds: dict[str, tuple[str, Counter[str]]] = {}

    def of(self, excerpt: Excerpt, seed: Seed) -> int | None:
        """A line that no other excerpt of the seed holds. Without one, only a quote of all the lines picks it."""
        if len(seed.lines) > _MOST_LINES:
            return None
        if seed.name not in self._seeds:
            lines = [comparable(line) for each in seed.excerpts for line in each.lines]
            self._seeds[seed.name] = "\n".join(lines), Counter(lines)
        (text, counts), own = self._seeds[seed.name], map(comparable, excerpt.lines)
        single = ((number, line) for number, line in enumerate(own, 1) if counts[line] == 1 and len(line) >= _SHORTEST)
        return next((number for number, line in islice(single, _TRIES) if text.count(line) == 1), None)
