"""Finds where ranges of lines stand at another commit.

The lines of a declaration are aligned with its new form, and any others with their file. What is still missing is then
looked for by its text.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial

from seedbook.base.core.origin import LineRange, Opening
from seedbook.base.core.verdicts import BranchWork, Trail
from seedbook.base.git.checkout import Checkout, SourceFile
from seedbook.base.git.command import GitError
from seedbook.base.git.line_index import LineIndex
from seedbook.base.golang.boilerplate import words
from seedbook.base.golang.indent import TAB, indent_of
from seedbook.history.track.blocks import Code, depths_at
from seedbook.history.track.declarations import Declared, FileTracker
from seedbook.history.track.forms import Form
from seedbook.history.track.line_map import LONGEST_GAP, LineMap, NewLine, has_values
from seedbook.history.track.line_pairs import Pairing

MARGIN = 40
"""So many more lines of a declaration are followed on each side of a range. They show where its own went."""
_FEWEST_LINES = 2
"""One line that turns up in another file, or in code that was there, may be chance."""
_FEWEST_WORDS = 2
_OPENERS = {Opening.CODE: "", Opening.COMMENT: "/*", Opening.RAW_STRING: "`"}


@dataclass(frozen=True, eq=False)
class PinnedLines:
    """Lines of a file at a commit, and what stands in for that commit in a clone that lacks it."""

    commit: str
    path: str
    lines: LineRange
    text: Sequence[str] = ()
    above: Sequence[str] = ()
    below: Sequence[str] = ()
    """The rest of their declarations."""
    opening: Opening = Opening.CODE
    """What the first of all those lines starts in."""
    time: int = 0
    """The commit's date in seconds, if known."""
    branch: BranchWork | None = None

    def committed_file(self, clone: Checkout) -> SourceFile | None:
        """Their file, if this clone has it."""
        with suppress(GitError):  # a partial clone may lack it
            file = clone.at(self.commit).file(self.path) if clone.repository.commit_at(self.commit) else None
            return file if file and self.lines[1] <= len(file.lines) else None
        return None

    def file(self, clone: Checkout) -> SourceFile:
        """Their file or, failing that, one that is blank but for the stored lines."""
        return self.committed_file(clone) or self._stand_in

    @cached_property
    def _stand_in(self) -> SourceFile:
        blank = self.lines[0] - len(self.above) - 1
        padding = [*[""] * (blank - 1), _OPENERS[self.opening]] if blank else []
        return SourceFile(self.path, "\n".join([*padding, *self.above, *self.text, *self.below, ""]))


def track(
    ranges: Sequence[PinnedLines], checkout: Checkout, among: tuple[str, ...] | None = None
) -> Iterator[tuple[PinnedLines, "RangeTracker"]]:
    """Each range, with where its lines are in the checkout. With `among`, no other files are searched."""
    ranges = sorted(ranges, key=lambda each: (each.path, each.commit))
    index, files = cache(partial(_index, ranges, checkout, among)), None
    for each in ranges:
        old = each.file(checkout)
        then = each.commit if each.committed_file(checkout) else each.branch and each.branch.base
        earlier = checkout.at(then) if then and checkout.repository.commit_at(then) else None
        if not (files and files.old is old and (files.then and files.then.commit) == (earlier and then)):
            files = FileTracker(old, earlier, checkout, among, index)
        yield each, RangeTracker(each.lines, files)


def _index(ranges: Sequence[PinnedLines], checkout: Checkout, among: Sequence[str] | None) -> LineIndex:
    around = (each.file(checkout).at((max(1, each.lines[0] - MARGIN), each.lines[1] + MARGIN)) for each in ranges)
    index = LineIndex(checkout, (line for lines in around for line in lines))
    suffixes = {posixpath.splitext(each.path)[1] for each in ranges}
    versions = checkout.versions if among is None else checkout.versions_of(among)
    index.add([each for each in versions if posixpath.splitext(each.path)[1] in suffixes])
    return index


class RangeTracker:
    """Finds where one range of lines stands at another commit."""

    def __init__(self, lines: LineRange, files: FileTracker) -> None:
        self._files, self._old, self._lines = files, files.old, lines
        self._map = LineMap(files.old, lines)
        self._new_forms: list[Declared] = []
        self._parts: list[tuple[SourceFile, LineRange]] = []
        """The parts of newer files that the lines and their declarations have become."""
        self.may_stand_elsewhere = False
        """Whether lines were found that only the missing commit could tell from a copy."""
        if self._is_in_place():
            self._map.kept = {number: NewLine(files.file or files.old, number) for number in self._map.numbers}
        else:
            self._align()
            self._search()
            self._map.spread()

    def trail(self) -> Trail:
        """All that is known of the lines, but for their history."""
        trail = self._map.trail()
        if self._files.file == self._old or not self.form.differences:
            return trail
        first, last = self._extent
        declarations = tuple(each for each in self._old.go.extents if first <= each[0] <= last)
        return replace(
            trail, declarations=declarations, differences=tuple(each.reach for each in self.form.differences)
        )

    @cached_property
    def form(self) -> Form:
        """What the lines and their declarations read like there."""
        original = Form.of([(self._old, self._extent)])
        if self._is_in_place():
            return Form.of([(self._files.file or self._old, self._extent)], original)
        # What was put between two declarations is part of a range that holds both.
        gap = 1 if self._old.go.extent_at(self._lines[0]) == self._extent else LONGEST_GAP
        parts: list[tuple[SourceFile, LineRange]] = []
        for file, (first, last) in sorted(self._parts, key=lambda part: (part[0].path, part[1])):
            if (
                parts
                and parts[-1][0] == file
                and first <= (end := parts[-1][1][1]) + gap
                and not has_values(file, end, first)
            ):
                first, last = parts.pop()[1][0], max(last, end)
            parts.append((file, (first, last)))
        return Form.of(parts, original)

    @cached_property
    def _extent(self) -> LineRange:
        """The lines with the rest of the top-level declarations that they cut."""
        top, bottom = (self._old.go.extent_at(end) or (end, end) for end in self._lines)
        return top[0], bottom[1]

    def _is_in_place(self) -> bool:
        """Whether their whole declarations stand as they did. A few lines may only look so, if others slid there."""
        old, file = self._old, self._files.file
        if not file or file == old:
            return bool(file)
        # Outside a declaration only the lines above tell which of several like lines this is.
        lines = self._extent if all(map(old.go.extent_at, self._lines)) else (1, self._extent[1])
        return file.comparable_at(lines) == old.comparable_at(lines)

    def _align(self) -> None:
        """Aligns each declaration with its new form, and the lines outside any with the new file."""
        old, file, (first, last) = self._old, self._files.file, self._lines
        around = {number: Declared.at(old, number) for number in self._map.numbers}
        top, bottom = (found.extent if (found := around[end]) else (end, end) for end in (first, last))
        known = max(top[0], first - MARGIN), min(bottom[1], last + MARGIN)
        self._map.numbers = range(known[0], known[1] + 1)
        for was in dict.fromkeys(filter(None, around.values())):
            if now := self._files.new_form(was, known):
                self._align_declaration(was, now)
            else:
                self._map.declare(was.extent)
                self._map.declare(was.code)
        outside = {number for number, found in around.items() if not found}
        if file and outside and (not self._new_forms or any(map(self._has_words, outside))):
            self._align_file(file, outside)

    def _align_declaration(self, was: Declared, now: Declared) -> None:
        self._new_forms.append(now)
        self._parts.append((now.file, now.file.go.extent_at(now.code[0]) or now.extent))
        anchors = _anchors(self._old, was.extent, now.file, now.extent)
        for old, new in anchors[1:-1]:
            self._keep(old, NewLine(now.file, new))
        self._map.fill(anchors, now.file, replaces=True)
        self._map.declare(was.code, now.file, now.code)
        if was.code[0] not in self._map.kept:
            self._map.edit(was.code[0], NewLine(now.file, now.code[0]))
        if was.extent[0] < was.code[0] and now.extent[0] < now.code[0]:
            self._map.declare((was.extent[0], was.code[0] - 1), now.file, (now.extent[0], now.code[0] - 1))

    def _align_file(self, file: SourceFile, numbers: set[int]) -> None:
        anchors = _anchors(self._old, (1, len(self._old.lines)), file, (1, len(file.lines)))
        for old, new in anchors:
            if old in numbers:
                self._keep(old, NewLine(file, new))
        self._map.fill(anchors, file, lambda old, new: old in numbers and not Declared.at(*new))
        found = [line.number for old, line in (self._map.kept | self._map.edited).items() if old in numbers]
        if found:
            self._parts.append((file, (min(found), max(found))))

    def _search(self) -> None:
        """Looks for the lines that no alignment accounts for."""
        places: dict[object, dict[int, NewLine]] = defaultdict(dict)
        taken: set[int] = set()
        for run in self._runs_elsewhere():
            if all(map(self._may_move, run)) and taken.isdisjoint(run) and not self._is_chance(run):
                taken.update(run)
                start = next(iter(run.values()))
                places[Declared.at(*start) or start.file] |= run
        for place, found in places.items():
            other = place if isinstance(place, Declared) and place not in self._new_forms else None
            is_new_neighbour = other and other.file == self._files.file and not self._files.was_there(other)
            is_enough = sum(map(self._has_words, found)) >= min(_FEWEST_LINES, len(self._map.numbers))
            if place in self._new_forms:
                self._take_in(found, None)
            elif not self._files.then:
                self.may_stand_elsewhere |= is_enough and not self._new_forms
            elif (is_new_neighbour or is_enough) and not self._is_copy(other, found):
                self._take_in(found, other)

    def _is_chance(self, run: Mapping[int, NewLine]) -> bool:
        """Whether some lines are only part of a nested block, such as a table's row, that may have many like it."""
        lines = {number: self._old.lines[number - 1] for number in run if self._old.stripped[number - 1]}
        if (indent_of(lines[min(lines)]) or 0) <= TAB:
            return False
        return len(words(lines.values())) < _FEWEST_WORDS or not words([_key_above(self._old, min(lines)) or ""])

    def _is_copy(self, other: Declared | None, found: Mapping[int, NewLine]) -> bool:
        was, lines = Declared.at(self._old, max(found)), [self._old.stripped[number - 1] for number in found]
        if other and was:
            return self._files.is_copy(other, was, lines)
        return self._files.were_copied(lines, found[max(found)].file)

    def _runs_elsewhere(self) -> list[dict[int, NewLine]]:
        """Runs of lines that stand unchanged around a lost line which has arrived somewhere. The longest come first."""
        old, (first, last) = self._old, self._lines
        lost = [number for number in self._map.numbers if self._map.is_lost(number) and old.stripped[number - 1]]
        if not any(first <= number <= last for number in lost):
            return []

        def arrivals(text: Sequence[str]) -> list[NewLine]:
            """What the old file repeats is an idiom, and may turn up anywhere."""
            return [] if old.starts_of(text)[1:] else self._files.arrivals(text)

        whole = arrivals(old.stripped_at(self._lines))
        runs = [{number: at.shifted(number - first) for number in range(first, last + 1)} for at in whole]
        covered: set[int] = set()
        for number in lost:
            found = [] if number in covered else arrivals([old.stripped[number - 1]])
            for run in (self._run_around(number, line) for line in found):
                runs.append(run)
                covered.update(run)
        return sorted(runs, key=lambda run: (-len(run), run[min(run)].file != self._files.file))

    def _run_around(self, number: int, line: NewLine) -> dict[int, NewLine]:
        run = {number: line}
        for step in (-1, 1):
            at, to = number + step, line.shifted(step)
            while at in self._map.numbers and self._may_move(at) and to.stripped == self._old.stripped[at - 1]:
                run[at] = to
                at, to = at + step, to.shifted(step)
        return run

    def _take_in(self, found: Mapping[int, NewLine], other: Declared | None) -> None:
        """Keeps lines that were found together, perhaps in another declaration, and finds edited ones among them."""
        for number, line in found.items():
            self._keep(number, line)
        file, anchors = found[min(found)].file, [(number, found[number].number) for number in sorted(found)]
        part = min(new for _, new in anchors), max(new for _, new in anchors)
        if other is None:
            self._map.fill(anchors, file)
        elif self._files.was_there(other):
            self._map.strayed.update(found)
        else:
            self._map.fill(anchors, file, replaces=True)
            ends = (self._map.numbers[0] - 1, other.code[0]), (self._map.numbers[-1] + 1, other.code[1])
            self._map.fill([ends[0], *anchors, ends[1]], file)
            part = other.extent
        self._parts.append((file, part))

    def _keep(self, number: int, line: NewLine) -> None:
        """Marks a line as kept; or as edited, if it only looks the same."""
        if self._old.comparable[number - 1] == line.file.comparable[line.number - 1] and not self._is_under_another(
            number, line
        ):
            self._map.keep(number, line)
        else:
            self._map.edit(number, line)

    def _is_under_another(self, number: int, line: NewLine) -> bool:
        """Whether indented text, such as YAML, has the line under another key, while its own key is still there."""
        if self._old.path.endswith(".go") or not (key := _key_above(self._old, number)):
            return False
        return key != _key_above(*line) and bool(line.file.starts_of([key]))

    def _may_move(self, number: int) -> bool:
        """Whether nothing speaks for where a line is taken to be. An alignment pairs brackets by chance."""
        return self._map.is_lost(number) or not self._has_words(number)

    def _has_words(self, number: int) -> bool:
        return bool(words([self._old.stripped[number - 1]]))


@lru_cache(maxsize=4)  # the ranges of one file ask in turn
def _anchors(old: SourceFile, olds: LineRange, new: SourceFile, news: LineRange) -> list[tuple[int, int]]:
    """The old and new number of each line that two ranges share, between those of the lines just outside them."""
    blocks = Pairing(_code_at(old, olds), _code_at(new, news)).runs()
    shared = ((olds[0] + block.old + at, news[0] + block.new + at) for block in blocks for at in range(block.size))
    return [(olds[0] - 1, news[0] - 1), *shared, (olds[1] + 1, news[1] + 1)]


@lru_cache(maxsize=16)
def _code_at(file: SourceFile, lines: LineRange) -> Code:
    return Code(file.stripped_at(lines), depths_at(file, lines))


def _key_above(file: SourceFile, number: int) -> str | None:
    """The nearest line above that is indented less, stripped."""
    depths = depths_at(file, (max(1, number - LONGEST_GAP), number))[::-1]
    above = (back for back, depth in enumerate(depths) if depth is not None and depth < (depths[0] or 0))
    return next((file.stripped[number - 1 - back] for back in above), None)
