"""Follows lines from their origin to another commit.

The lines of a declaration are followed into its new form by git's diff, and any others by the diff of their file. What
is still missing is then looked for by its text.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from seedbook.core.model import Excerpt
from seedbook.core.origin import LineRange
from seedbook.git.alignment import common_lines
from seedbook.git.checkout import Checkout, SourceFile
from seedbook.git.command import GitError
from seedbook.git.line_index import LineIndex
from seedbook.golang.stock import words
from seedbook.store.upstream import Key
from seedbook.track.declarations import Home, Succession
from seedbook.track.line_map import Line, LineMap

_REACH = 40
"""So many more lines of a declaration are followed on each side of a subject. They show where its own went."""
_FEWEST_LINES = 2
"""One line that turns up in another file, or in code that was there, may be chance."""


class Subject(NamedTuple):
    """Lines to follow."""

    key: Key
    text: tuple[str, ...]
    around: tuple[str, ...]
    """The same with those within reach; empty in a clone that lacks the origin's commit."""


class _Lead(NamedTuple):
    """Old lines and new lines to compare: a declaration and its new form, or else two whole files."""

    old: LineRange
    file: SourceFile
    new: LineRange
    homes: tuple[Home, Home] | None = None


def subjects_of(excerpts: Mapping[Key, Excerpt], checkout: Checkout) -> list[Subject]:
    """Each excerpt's lines as its file has them, which the seed may have cut short or indented otherwise."""
    subjects = []
    for key in sorted(excerpts, key=lambda key: key[1:]):
        first, last = key.lines
        file = None
        with suppress(GitError):  # a partial clone may lack the old file
            file = checkout.at(key.commit).file(key.path) if checkout.repository.commit_at(key.commit) else None
        if file and last <= len(file.lines):
            around = file.at((max(1, first - _REACH), last + _REACH))
            subjects.append(Subject(key, tuple(file.at(key.lines)), tuple(around)))
        else:
            subjects.append(Subject(key, tuple(line for _, line in excerpts[key].in_file()), ()))
    return subjects


def trace(
    subjects: Sequence[Subject], checkout: Checkout, among: tuple[str, ...] | None = None
) -> Iterator[tuple[Subject, LineMap]]:
    """Each subject, with where its lines are in the checkout. With `among`, no other files are searched.

    A folder's subjects come together, and share one run of git.
    """
    index = cache(partial(_index, subjects, checkout, among))
    for _, some in groupby(sorted(subjects, key=lambda each: (_folder(each), each.key.path)), _folder):
        pursuits = []
        for subject in some:
            _, commit, path, (first, _) = subject.key
            old = checkout.at(commit).file(path) if subject.around else None
            known = old or SourceFile(path, "\n" * (first - 1) + "\n".join(subject.text) + "\n")
            pursuits.append(_Pursuit(subject, Succession(known, commit, bool(old), checkout, among, index)))
        leads = [(pursuit, lead) for pursuit in pursuits for lead in pursuit.leads()]
        sides = dict.fromkeys((pursuit.map.old, *lead[:3]) for pursuit, lead in leads)
        pairs = [(old.stripped_at(lines), file.stripped_at(new)) for old, lines, file, new in sides]
        common = dict(zip(sides, common_lines(pairs), strict=True))
        for pursuit, lead in leads:
            pursuit.adopt(lead, common[pursuit.map.old, *lead[:3]])
        yield from ((pursuit.subject, pursuit.finished()) for pursuit in pursuits)


def _folder(subject: Subject) -> tuple[str, str]:
    return subject.key.commit, posixpath.dirname(subject.key.path)


def _index(subjects: Sequence[Subject], checkout: Checkout, among: Sequence[str] | None) -> LineIndex:
    index = LineIndex(checkout, (line for subject in subjects for line in subject.around or subject.text))
    index.add(checkout.versions if among is None else checkout.versions_of(among))
    return index


def _is_swallowed(old: SourceFile, new: SourceFile, line: int) -> bool:
    """Whether a comment or a string now holds the line, or no longer does."""
    return new != old and new.go.opening_at(line) != old.go.opening_at(line)


class _Pursuit:
    """The following of one subject."""

    def __init__(self, subject: Subject, succession: Succession) -> None:
        self.subject, self._succession = subject, succession
        self.map = LineMap(succession.old, subject.key.lines)
        self._homes: list[Home] = []
        self._plain: set[int] = set()
        """Its lines that stand in no declaration."""

    def leads(self) -> list[_Lead]:
        """What is to be compared. Nothing, if the lines stand where they stood."""
        old, file, (first, last) = self.map.old, self._succession.file, self.map.lines
        ends = {} if file == old else {end: Home.of(Line(old, end)) for end in (first, last)}
        top, bottom = (home.extent if (home := ends.get(end)) else (end, end) for end in (first, last))
        # A few lines may read the same only because others have slid into their place.
        is_in_place = file and file.stripped_at((top[0], bottom[1])) == old.stripped_at((top[0], bottom[1]))
        if file and is_in_place and not (self._succession.is_whole and _is_swallowed(old, file, top[0])):
            self.map.kept = {number: Line(file, number) for number in self.map.numbers}
            return []
        around = {number: Home.of(Line(old, number)) for number in self.map.numbers}
        self._plain = {number for number, home in around.items() if not home}
        self.map.numbers = range(max(top[0], first - _REACH), min(bottom[1], last + _REACH) + 1)
        leads = []
        for was in dict.fromkeys(filter(None, around.values())):
            if now := self._succession.new_form(was, (self.map.numbers[0], self.map.numbers[-1])):
                self._homes.append(now)
                leads.append(_Lead(was.extent, now.file, now.extent, (was, now)))
            else:
                self.map.declare(was.extent)
                self.map.declare(was.code)
        if file and self._plain and (not leads or any(map(self._has_words, self._plain))):
            leads.append(_Lead((1, len(old.stripped)), file, (1, len(file.stripped))))
        return leads

    def adopt(self, lead: _Lead, common: Mapping[int, int]) -> None:
        """Takes in what git found that the two sides of a lead have in common."""
        anchors = [(lead.old[0] + old, lead.new[0] + new) for old, new in common.items()]
        for old, new in anchors:
            if lead.homes or old in self._plain:
                self._keep(old, Line(lead.file, new))
        anchors = [(lead.old[0] - 1, lead.new[0] - 1), *anchors, (lead.old[1] + 1, lead.new[1] + 1)]
        if not lead.homes:
            self.map.fill(anchors, lead.file, lambda old, new: old in self._plain and not Home.of(new))
            return
        was, now = lead.homes
        self.map.fill(anchors, lead.file, replaces=True)
        self.map.declare(was.code, now.file, now.code)
        if was.code[0] not in self.map.kept:
            self.map.edit(was.code[0], Line(now.file, now.code[0]))
        if was.extent[0] < was.code[0] and now.extent[0] < now.code[0]:
            self.map.declare((was.extent[0], was.code[0] - 1), now.file, (now.extent[0], now.code[0] - 1))

    def finished(self) -> LineMap:
        """The map, once the lines that no diff accounts for have been looked for."""
        places: dict[object, dict[int, Line]] = defaultdict(dict)
        taken: set[int] = set()
        succession = self._succession
        for run in self._runs_elsewhere():
            if all(map(self._may_move, run)) and taken.isdisjoint(run):
                taken.update(run)
                start = next(iter(run.values()))
                places[Home.of(start) or start.file] |= run
        for home, found in places.items():
            other = home if isinstance(home, Home) and home not in self._homes else None
            is_near = home in self._homes or (
                other and other.file == succession.file and not succession.was_there(other)
            )
            if is_near or sum(map(self._has_words, found)) >= min(_FEWEST_LINES, len(self.map.numbers)):
                self._take_in(found, other)
        self.map.spread()
        return self.map

    def _runs_elsewhere(self) -> list[dict[int, Line]]:
        """Runs of lines that stand unchanged around a lost line which has arrived somewhere. The longest come first."""
        old, (first, last) = self.map.old, self.map.lines
        lost = [number for number in self.map.numbers if self.map.is_lost(number) and old.stripped[number - 1]]
        if not any(first <= number <= last for number in lost):
            return []
        whole = self._succession.arrivals(old.stripped_at(self.map.lines))
        runs = [{number: at.shifted(number - first) for number in range(first, last + 1)} for at in whole]
        covered: set[int] = set()
        for number in lost:
            found = [] if number in covered else self._succession.arrivals([old.stripped[number - 1]])
            for run in (self._run_around(number, line) for line in found):
                runs.append(run)
                covered.update(run)
        return sorted(runs, key=lambda run: (-len(run), run[min(run)].file != self._succession.file))

    def _run_around(self, number: int, line: Line) -> dict[int, Line]:
        run = {number: line}
        for step in (-1, 1):
            at, to = number + step, line.shifted(step)
            while at in self.map.numbers and self._may_move(at) and to.stripped == self.map.old.stripped[at - 1]:
                run[at] = to
                at, to = at + step, to.shifted(step)
        return run

    def _take_in(self, found: Mapping[int, Line], other: Home | None) -> None:
        """Keeps lines that were found together, perhaps in another declaration, and finds edited ones among them."""
        for number, line in found.items():
            self._keep(number, line)
        anchors = [(number, found[number].number) for number in sorted(found)]
        if other is None:
            self.map.fill(anchors, found[min(found)].file)
        elif self._succession.was_there(other):
            self.map.strayed.update(found)
        else:
            self.map.fill(anchors, other.file, replaces=True)
            ends = (self.map.numbers[0] - 1, other.code[0]), (self.map.numbers[-1] + 1, other.code[1])
            self.map.fill([ends[0], *anchors, ends[1]], other.file)

    def _keep(self, number: int, line: Line) -> None:
        """Marks a line as kept, or as edited if a comment or a string has swallowed it."""
        if self._succession.is_whole and self.map.old.go.opening_at(number) != line.file.go.opening_at(line.number):
            self.map.edit(number, line)
        else:
            self.map.keep(number, line)

    def _may_move(self, number: int) -> bool:
        """Whether nothing speaks for where a line is taken to be. A diff pairs brackets by chance."""
        return self.map.is_lost(number) or not self._has_words(number)

    def _has_words(self, number: int) -> bool:
        return bool(words([self.map.old.stripped[number - 1]]))
