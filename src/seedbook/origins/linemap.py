"""What is known so far of where an excerpt's lines went, and the trail that this comes to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.core.model import LineRange
from seedbook.core.upstream import Passage, Stretch, Trail
from seedbook.golang.stock import words
from seedbook.origins.checkout import SourceFile

_LEAST_LIKENESS = 0.5
_MOST_COMPARED = 20_000
"""Pairs of lines in one gap. A larger gap is taken as replaced whole."""
_LONGEST_GAP = 40
"""New lines that stand further apart than this are not shown as one piece of code."""
_WORD = re.compile(r"\w+")


class Line(NamedTuple):
    """A line of a newer file."""

    file: SourceFile
    number: int

    def shifted(self, by: int) -> "Line":
        """The line that many further down."""
        return Line(self.file, self.number + by)

    @property
    def bare(self) -> str | None:
        """Its text, to compare with others. None past either end of the file."""
        return self.file.bare[self.number - 1] if 0 < self.number <= len(self.file.bare) else None


class LineMap:
    """Lines of an old file, and the lines of newer files that they have become."""

    def __init__(self, old: SourceFile, lines: LineRange) -> None:
        self.old, self.lines = old, lines
        self.numbers = range(lines[0], lines[1] + 1)
        self.kept: dict[int, Line] = {}
        self.strayed: set[int] = set()
        """Those of `kept` that stand in a declaration which was there all along."""
        self.edited: dict[int, Line] = {}
        self._replaced: list[Stretch] = []
        self._declarations: list[Stretch] = []
        self._files: dict[str, SourceFile] = {}

    def keep(self, number: int, line: Line) -> None:
        """Notes that an old line stands there unchanged."""
        if number in self.numbers:
            self.kept[number] = line
            self.edited.pop(number, None)

    def is_lost(self, number: int) -> bool:
        """Whether nothing is known of an old line, not even an edited form."""
        return number not in self.kept and number not in self.edited

    def declare(self, old: LineRange, file: SourceFile | None = None, new: LineRange = (0, 0)) -> None:
        """Notes the new form of a whole declaration or comment, or with no file that it has none."""
        if file:
            self._files[file.path] = file
        if not file or self.old.bare_at(old) != file.bare_at(new):
            self._declarations.append(Stretch("edited" if file else "removed", old, file.path if file else "", new))

    def fill(self, anchors: Sequence[tuple[int, int]], file: SourceFile, *, replaces: bool) -> None:
        """Pairs the lines between each two anchors, old and new, by likeness.

        With `replaces`, what is then left of a gap's old lines has become what is left of its new ones.
        """
        self._files[file.path] = file
        for start, stop in pairwise(anchors):
            if stop[0] - start[0] == 1 or stop[0] <= self.lines[0] or start[0] >= self.lines[1]:
                continue
            pairs = list(_alike(self.old, range(start[0] + 1, stop[0]), file, range(start[1] + 1, stop[1])))
            self.edited |= {old: Line(file, new) for old, new in pairs if old in self.numbers and self.is_lost(old)}
            for (old, new), (next_old, next_new) in pairwise([start, *pairs, stop]) if replaces else ():
                sides = _filled(self.old, old + 1, next_old - 1), _filled(file, new + 1, next_new - 1)
                if sides[0] and sides[1]:
                    self._replaced += _in_place(sides[0], file, sides[1])

    def spread(self) -> None:
        """Takes blank lines and brackets for kept, where they still follow or precede a kept line."""
        for step, numbers in ((-1, self.numbers), (1, reversed(self.numbers))):
            for number in numbers:
                beside = self.kept.get(number + step)
                text = self.old.bare[number - 1]
                if beside and number not in self.kept and beside.shifted(-step).bare == text and not words([text]):
                    self.keep(number, beside.shifted(-step))

    def breaks(self) -> set[LineRange]:
        """The changes, in the form of `Edit.lines`."""
        breaks = {(number, number) for number in self.numbers if number not in self.kept}
        for number in self.numbers:
            above, below = self.kept.get(number), self.kept.get(number + 1)
            if above and below and _key(below) != _key(above.shifted(1)):
                # Lines that look like the inserted ones leave it open where exactly those were put in.
                low = number - self._alike_from(number, below.shifted(-1), -1)
                breaks.add((number + 1 + self._alike_from(number + 1, above.shifted(1), 1), low))
        return breaks

    def trail(self) -> Trail:
        """All that is known, with the new text that it takes to show any changed lines."""
        stretches = list(self._kept_stretches())
        if not (stretches and stretches[0].old == self.lines):
            stretches += (Stretch("edited", (n, n), to.file.path, (to.number,) * 2) for n, to in self.edited.items())
            stretches += (
                each for each in self._replaced if all(map(self.is_lost, range(each.old[0], each.old[1] + 1)))
            )
            stretches += self._declarations
            stretches = sorted(
                {each for each in stretches if each.within(*self.lines)}, key=lambda each: (each.old, each)
            )
            files = self._files | {line.file.path: line.file for line in self.kept.values()}
            return Trail(tuple(stretches), tuple(_passages(stretches, files)))
        return Trail(tuple(stretches))

    def _alike_from(self, number: int, line: Line, step: int) -> int:
        count = 0
        while (at := number + count * step) in self.numbers and self.old.bare[at - 1] == line.shifted(
            count * step
        ).bare:
            count += 1
        return count

    def _kept_stretches(self) -> Iterator[Stretch]:
        numbers = sorted(self.kept)
        starts = [
            n for n in numbers if n - 1 not in self.kept or _key(self.kept[n - 1].shifted(1)) != _key(self.kept[n])
        ]
        ends = [n for n in numbers if n + 1 not in self.kept or _key(self.kept[n].shifted(1)) != _key(self.kept[n + 1])]
        for first, last in zip(starts, ends, strict=True):
            to = self.kept[first]
            is_strayed = not self.strayed.isdisjoint(range(first, last + 1))
            yield Stretch(
                "strayed" if is_strayed else "kept", (first, last), to.file.path, (to.number, to.number + last - first)
            )


def _key(line: Line) -> tuple[str, int]:
    return line.file.path, line.number


def _filled(file: SourceFile, first: int, last: int) -> LineRange | None:
    """These lines, less the blank ones at either end."""
    numbers = [number for number in range(first, last + 1) if file.bare[number - 1]]
    return (numbers[0], numbers[-1]) if numbers else None


def _in_place(old: LineRange, file: SourceFile, new: LineRange) -> list[Stretch]:
    """As many new lines as old ones replace them one for one."""
    if old[1] - old[0] != new[1] - new[0]:
        return [Stretch("edited", old, file.path, new)]
    return [Stretch("edited", (old[0] + at,) * 2, file.path, (new[0] + at,) * 2) for at in range(old[1] - old[0] + 1)]


def _alike(old: SourceFile, olds: range, new: SourceFile, news: range) -> Iterator[tuple[int, int]]:
    """Old and new lines that share half their words: the most alike, and then those above and below them."""
    if len(olds) * len(news) > _MOST_COMPARED:
        return
    ours = {number: found for number in olds if (found := set(_WORD.findall(old.bare[number - 1])))}
    theirs = {number: set(_WORD.findall(new.bare[number - 1])) for number in news}
    scored = ((2 * len(a & b) / (len(a) + len(b)), i, j) for i, a in ours.items() for j, b in theirs.items())
    pairs: list[tuple[int, int]] = []
    for _, i, j in sorted((-likeness, i, j) for likeness, i, j in scored if likeness >= _LEAST_LIKENESS):
        if all((i - other_i) * (j - other_j) > 0 for other_i, other_j in pairs):
            pairs.append((i, j))
    yield from sorted(pairs)


def _passages(stretches: Sequence[Stretch], files: Mapping[str, SourceFile]) -> Iterator[Passage]:
    spans: list[tuple[str, int, int]] = []
    for path, (first, last) in sorted((each.path, each.new) for each in stretches if each.kind in ("kept", "edited")):
        if spans and spans[-1][0] == path and first - spans[-1][2] <= _LONGEST_GAP:
            spans[-1] = path, spans[-1][1], max(spans[-1][2], last)
        else:
            spans.append((path, first, last))
    for path, first, last in spans:
        yield Passage(path, first, files[path].go.opening_at(first), tuple(files[path].at((first, last))))
