"""Finds runs of lines in a repository's files, after one pass over them."""

import unicodedata
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice, repeat
from operator import itemgetter

from seedbook.base.core.identity import canonical
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import Checkout, Version

_OTHER = 0
"""The code of every line that no excerpt holds, and of the end of a file."""
_BLANK = 1


@dataclass(frozen=True, slots=True, order=True)
class Match:
    """A place where some lines stand."""

    path: str
    lines: LineRange
    commit: str

    @property
    def origin(self) -> Origin:
        """The match's path, lines and commit, as an origin."""
        return Origin(self.path, self.lines, self.commit)


class LineIndex:
    """Files as one array of numbers, a line each. Only the wanted lines get a number of their own."""

    def __init__(self, checkout: Checkout, wanted: Iterable[str]) -> None:
        self._checkout = checkout
        self._versions: list[Version] = []
        self._codes = {"": _BLANK}
        for line in map(canonical, wanted):
            self._code_for(line)
        self._completions: dict[str, set[int]] = {start: set() for start in map(stem, self._codes) if start}
        """For what is left of a line that was cut short, the lines that start with it."""
        self._key: Callable[[str], str] = itemgetter(slice(min(map(len, self._completions), default=0)))
        self._stems: dict[str, list[str]] = {}
        for start in self._completions:
            self._stems.setdefault(self._key(start), []).append(start)

        self._lines = array("I")
        self._file_starts: list[int] = []
        self._positions: dict[int, array[int]] = defaultdict(lambda: array("I"))

    def add(self, versions: Sequence[Version], doing: str | None = None) -> None:
        """Reads these files too, with a progress bar if `doing` names the work."""
        self._versions += versions
        texts = self._checkout.texts(versions) if versions else ()
        for text in with_progress(texts, doing, len(versions)) if doing else texts:
            self._add(text)

    def find(self, lines: Sequence[str], limit: int | None = None, commit: str | None = None) -> list[Match]:
        """Where the lines stand consecutively. One that ends in `...` is taken as cut short only if it has to be."""
        lines = [canonical(line) for line in lines]
        for starts in (self._exact, self._completed)[: 1 + any(map(stem, lines))]:
            matches = (self._match(start, len(lines)) for start in starts(lines))
            if found := sorted(islice((each for each in matches if commit in (None, each.commit)), limit)):
                return found
        return []

    def _add(self, text: str) -> None:
        """Appends a file's lines to the index, and records where each wanted line stands in it."""
        lines = list(map(str.strip, unicodedata.normalize("NFC", text).removesuffix("\n").split("\n")))
        if self._stems:
            self._add_completions(lines)
        start = len(self._lines)
        codes = list(map(self._codes.get, lines, repeat(_OTHER)))
        for position, code in compress(zip(count(start), codes), codes):
            self._positions[code].append(position)
        self._file_starts.append(start)
        self._lines.extend(codes)
        self._lines.append(_OTHER)

    def _add_completions(self, lines: list[str]) -> None:
        """Records which of these lines start with what is left of a wanted line that was cut short."""
        for line in compress(lines, map(self._stems.__contains__, map(self._key, lines))):
            for start in filter(line.startswith, self._stems[self._key(line)]):
                self._completions[start].add(self._code_for(line))

    def _code_for(self, line: str) -> int:
        """The number that stands for a line's text in the index. A new text gets the next one."""
        return self._codes.setdefault(line, len(self._codes) + 1)

    def _exact(self, lines: list[str]) -> Iterator[int]:
        """The positions at which these very lines stand in a row."""
        codes = array("I", map(self._codes.__getitem__, lines))
        rarest = min(range(len(codes)), key=lambda offset: len(self._positions[codes[offset]]))
        starts = (position - rarest for position in self._positions[codes[rarest]])
        return (start for start in starts if self._lines[start : start + len(codes)] == codes)

    def _completed(self, lines: list[str]) -> Iterator[int]:
        """The positions at which these lines stand in a row, where some of them were cut short."""
        allowed = [self._completions[stem(line)] if stem(line) else {self._codes[line]} for line in lines]
        rarest = min(range(len(lines)), key=lambda offset: sum(len(self._positions[code]) for code in allowed[offset]))
        for code in sorted(allowed[rarest]):
            for start in (position - rarest for position in self._positions[code]):
                there = self._lines[start : start + len(lines)]
                if len(there) == len(lines) and all(map(set.__contains__, allowed, there)):
                    yield start

    def _match(self, start: int, length: int) -> Match:
        """The file, lines and commit of a run that starts at this position of the index."""
        file = bisect_right(self._file_starts, start) - 1
        first = start - self._file_starts[file] + 1
        version = self._versions[file]
        return Match(version.path, (first, first + length - 1), version.commit)


def stem(line: str) -> str:
    """What stands before a closing `...`, or nothing. With no word before them, as in `// ...`, dots are dots."""
    start = line.removesuffix("...").removesuffix("…").rstrip()
    return start if start != line and any(map(str.isalnum, start)) else ""
