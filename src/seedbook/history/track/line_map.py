"""What is known so far of where an excerpt's lines went, and the trail that this comes to."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import Passage, Stretch, Trail
from seedbook.base.git.checkout import SourceFile
from seedbook.base.golang.boilerplate import words_of
from seedbook.history.track.line_pairs import alike_lines

LONGEST_GAP = 500
"""Two declarations that now stand further apart than this are not shown as one piece of code."""
_LONGEST_DETOUR = 40
"""The same for lines that have left their declaration."""


class NewLine(NamedTuple):
    """A line of a newer file."""

    file: SourceFile
    number: int

    def shifted(self, by: int) -> "NewLine":
        """The line that many further down."""
        return NewLine(self.file, self.number + by)

    @property
    def stripped(self) -> str | None:
        """Its text, to compare with others. None past either end of the file."""
        return self.file.stripped[self.number - 1] if 0 < self.number <= len(self.file.stripped) else None


class LineMap:
    """Lines of an old file, and the lines of newer files that they have become."""

    def __init__(self, old: SourceFile, lines: LineRange) -> None:
        self.old, self.lines = old, lines
        self.numbers = range(lines[0], lines[1] + 1)
        """The lines that are followed, which may be more than the excerpt's."""
        self.kept: dict[int, NewLine] = {}
        self.strayed: set[int] = set()
        """Those of `kept` that stand in a declaration which was there all along."""
        self.edited: dict[int, NewLine] = {}
        self._replaced: list[Stretch] = []
        self._declarations: list[Stretch] = []
        self._new_forms: set[tuple[str, int]] = set()
        self._files: dict[str, SourceFile] = {}

    def keep(self, number: int, line: NewLine) -> None:
        """Notes that an old line stands there unchanged."""
        if number in self.numbers:
            self.kept[number] = line
            self.edited.pop(number, None)

    def edit(self, number: int, line: NewLine) -> None:
        """Notes that an old line has become that one."""
        self.edited[number] = line
        self.kept.pop(number, None)
        self._files[line.file.path] = line.file

    def is_lost(self, number: int) -> bool:
        """Whether nothing is known of an old line, not even an edited form."""
        return number not in self.kept and number not in self.edited

    def declare(self, old: LineRange, file: SourceFile | None = None, new: LineRange = (0, 0)) -> None:
        """Notes the new form of a whole declaration or comment, or with no file that it has none."""
        if file:
            self._files[file.path] = file
            self._new_forms.add((file.path, new[0]))
        if not file or self.old.comparable_at(old) != file.comparable_at(new):
            self._declarations.append(Stretch("edited" if file else "removed", old, file.path if file else "", new))

    def fill(
        self,
        anchors: Sequence[tuple[int, int]],
        file: SourceFile,
        fits: Callable[[int, NewLine], bool] = lambda _old, _new: True,
        *,
        replaces: bool = False,
    ) -> None:
        """Pairs the lost lines between each two anchors, old and new, by likeness, if the pair `fits`.

        With `replaces`, what is then left of a gap's old lines has become what is left of its new ones.
        """
        self._files[file.path] = file
        for start, stop in pairwise(anchors):
            if stop[0] - start[0] == 1 or stop[0] <= self.numbers[0] or start[0] >= self.numbers[-1]:
                continue
            alike = alike_lines(
                self.old.comparable, range(start[0], stop[0] - 1), file.comparable, range(start[1], stop[1] - 1)
            )
            pairs = [(old + 1, new + 1) for old, new in alike]
            edited = ((old, NewLine(file, new)) for old, new in pairs if self.is_lost(old))
            self.edited |= {old: new for old, new in edited if fits(old, new)}
            for (old, new), (next_old, next_new) in pairwise([start, *pairs, stop]) if replaces else ():
                sides = _filled(self.old, old + 1, next_old - 1), _filled(file, new + 1, next_new - 1)
                if sides[0] and sides[1]:
                    # A later call knows better where these lines went.
                    self._replaced = [each for each in self._replaced if each.old[1] <= old or each.old[0] >= next_old]
                    self._replaced += _in_place(sides[0], file, sides[1])

    def spread(self) -> None:
        """Takes blank lines and brackets for kept, where they still follow or precede a kept line."""
        taken = set(self.kept.values())
        for step, numbers in ((-1, self.numbers), (1, reversed(self.numbers))):
            for number in filter(self.is_lost, numbers):
                beside, text = self.kept.get(number + step), self.old.stripped[number - 1]
                if (
                    beside
                    and (line := beside.shifted(-step)).stripped == text
                    and not (line in taken or words_of(text))
                ):
                    self.keep(number, line)

    def trail(self) -> Trail:
        """All that is known of the excerpt's lines, with the new text that it takes to show any that changed."""
        kept = [part for each in self._kept_stretches() if (part := each.within(*self.lines))]
        if kept and kept[0].old == self.lines:
            return Trail(tuple(kept))
        edited = (Stretch("edited", (n, n), to.file.path, (to.number, to.number)) for n, to in self.edited.items())
        replaced = (each for each in self._replaced if all(map(self.is_lost, range(each.old[0], each.old[1] + 1))))
        inside = {each for each in (*kept, *edited, *replaced, *self._declarations) if each.within(*self.lines)}
        stretches = sorted(inside, key=lambda each: (each.old, each))
        files = self._files | {line.file.path: line.file for line in self.kept.values()}
        return Trail(tuple(stretches), tuple(_passages(stretches, files, self._new_forms)))

    def _goes_on(self, number: int) -> bool:
        """Whether an old line and the next are both kept, and still stand together."""
        return number in self.kept and self.kept.get(number + 1) == self.kept[number].shifted(1)

    def _kept_stretches(self) -> Iterator[Stretch]:
        starts = [number for number in sorted(self.kept) if not self._goes_on(number - 1)]
        ends = [number for number in sorted(self.kept) if not self._goes_on(number)]
        for first, last in zip(starts, ends, strict=True):
            file, start = self.kept[first]
            stretch = Stretch("kept", (first, last), file.path, (start, start + last - first))
            yield stretch if self.strayed.isdisjoint(range(first, last + 1)) else stretch._replace(kind="strayed")


def has_values(file: SourceFile, after: int, before: int) -> bool:
    """Whether a constant or a variable is declared between two lines. Nobody cited it, so it must not be shown."""
    return any(each.keyword in ("const", "var") and after < each.line < before for each in file.go.declarations)


def _filled(file: SourceFile, first: int, last: int) -> LineRange | None:
    """These lines, less the blank ones at either end."""
    numbers = [number for number in range(first, last + 1) if file.stripped[number - 1]]
    return (numbers[0], numbers[-1]) if numbers else None


def _in_place(old: LineRange, file: SourceFile, new: LineRange) -> list[Stretch]:
    """As many new lines as old ones replace them one for one."""
    if old[1] - old[0] != new[1] - new[0]:
        return [Stretch("edited", old, file.path, new)]
    return [Stretch("edited", (old[0] + at,) * 2, file.path, (new[0] + at,) * 2) for at in range(old[1] - old[0] + 1)]


def _passages(
    stretches: Sequence[Stretch], files: Mapping[str, SourceFile], new_forms: Container[object]
) -> Iterator[Passage]:
    """The new lines in as few pieces as read well. `new_forms` has the path and first line of each new form."""

    def is_one_piece(path: str, end: int, start: int) -> bool:
        if has_values(files[path], end, start):
            return False
        sides = [files[path].go.declaration_at(number) for number in (end, start)]
        if not all(side is None or (path, side.line) in new_forms for side in sides):
            return start - end <= _LONGEST_DETOUR
        return start - end <= LONGEST_GAP or (sides[0] is not None and sides[0] is sides[1])

    spans: list[tuple[str, int, int]] = []
    for path, (first, last) in sorted((each.path, each.new) for each in stretches if each.kind in ("kept", "edited")):
        if spans and spans[-1][0] == path and is_one_piece(path, spans[-1][2], first):
            spans[-1] = path, spans[-1][1], max(spans[-1][2], last)
        else:
            spans.append((path, first, last))
    for path, first, last in spans:
        yield Passage(path, first, files[path].go.opening_at(first), tuple(files[path].at((first, last))))
