"""Finds quoted code. Notes point at code by quoting it, so that they survive edits elsewhere in the seed."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from seedbook.base.core.identity import canonical
from seedbook.seeds.reading.spaces import ODD_SPACE

_MOST_NAMED = 5


@dataclass(frozen=True, slots=True)
class Quote:
    """Code as notes quote it."""

    parts: tuple[str, ...]
    """Each is a part of one line, and they stand on consecutive lines."""
    line: int
    """Where its first part is written in the notes."""

    @classmethod
    def of(cls, lines: Iterable[str], line: int) -> "Quote":
        """The quote of these lines, without their indentation and the blank ones around them."""
        return cls(tuple("\n".join(map(comparable, lines)).strip().split("\n")), line)

    def __str__(self) -> str:
        start = self.parts[0][:60]
        return f"“{start}”" if (start,) == self.parts else f"“{start}…”"


class Quotable:
    """Lines in which quotes are looked up."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = [comparable(line) for line in lines]
        self._text = "\n".join(self.lines)
        self._ends = list(accumulate(len(line) + 1 for line in self.lines))

    def find(self, parts: Sequence[str]) -> list[int]:
        """The index of each line at which the quote starts."""
        longest = max(parts, key=len)
        lead = parts.index(longest)
        starts = []
        offset = 0
        while longest and (offset := self._text.find(longest, offset)) >= 0:
            index = bisect_right(self._ends, offset)
            if self.matches(parts, index - lead):
                starts.append(index - lead)
            offset = self._ends[index]
        return starts

    def matches(self, parts: Sequence[str], start: int) -> bool:
        """Whether the quote starts at the line with this index."""
        if not 0 <= start <= len(self.lines) - len(parts):
            return False
        return all(part in self.lines[at] if part else not self.lines[at] for at, part in enumerate(parts, start))


def comparable(line: str) -> str:
    """The line as quotes are compared: trimmed, and with plain spaces for the odd ones that a web page may give."""
    return line.strip() if line.isascii() else ODD_SPACE.sub(" ", canonical(line))


def ambiguity(quote: Quote, seed_lines: Sequence[int], where: str) -> str:
    """Says that a quote matches at all these lines of the seed."""
    shown = ", ".join(map(str, seed_lines[:_MOST_NAMED])) + (", …" if len(seed_lines) > _MOST_NAMED else "")
    return f"{quote} matches {len(seed_lines)} places in {where} (seed lines {shown}); quote more"


def slip(quote: Quote, find: Callable[[Sequence[str]], Sequence[int]], where: str) -> tuple[str, int]:
    """Says which line keeps a quote from matching, and gives its index. `find` looks up the first lines of a quote."""
    lengths = range(1, len(quote.parts))
    matching = bisect_left(lengths, True, key=lambda length: not find(quote.parts[:length]))
    if not matching:
        return f"{quote} matches nothing in {where}", 0
    failing = str(Quote((quote.parts[matching],), quote.line)) if quote.parts[matching] else "this blank line"
    return f"{failing} does not follow {Quote(quote.parts[:matching], quote.line)} in {where}", matching
