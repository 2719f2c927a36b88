"""Follows lines from their origin to another commit.

A declaration is followed by its name: in its file, then in its package, then wherever it has newly appeared. Its lines
are followed within it by git's diff, and any other lines by the diff of their file. What is still missing is then
looked for by its text. Code that was there all along is never where other code went.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from seedbook.core.model import Excerpt, LineRange
from seedbook.git.alignment import common_lines
from seedbook.golang.declarations import Declaration
from seedbook.golang.stock import share_kept, words
from seedbook.origins.checkout import Checkout, SourceFile, Version
from seedbook.origins.index import LineIndex, Match
from seedbook.origins.linemap import Line, LineMap
from seedbook.store.upstream import Key

_SAME_CODE = 0.5
"""The share of their words that two forms of a declaration must have in common, where its name does not tie them."""
_MOST_MATCHES = 25
"""A line that stands in more places than this says nothing about where code went."""
_FEWEST_LINES = 2
"""One line that turns up outside its declaration may be chance."""


class Subject(NamedTuple):
    """Lines to follow."""

    key: Key
    text: tuple[str, ...]


def subjects_of(excerpts: Mapping[Key, Excerpt], checkout: Checkout) -> list[Subject]:
    """Each excerpt's lines as its file has them, which the seed may have cut short or indented otherwise."""
    subjects = []
    for key in sorted(excerpts, key=lambda key: key[1:]):
        file = checkout.at(key.commit).file(key.path) if checkout.repository.commit_at(key.commit) else None
        text, side = file.at(key.lines) if file else [], [line for _, line in excerpts[key].in_file()]
        subjects.append(Subject(key, tuple(text if len(text) == len(side) else side)))
    return subjects


class _Home(NamedTuple):
    """A declaration in its file."""

    file: SourceFile
    declaration: Declaration

    @property
    def extent(self) -> LineRange:
        assert self.declaration.extent
        return self.declaration.extent

    @property
    def code(self) -> LineRange:
        return self.declaration.line, self.extent[1]

    @property
    def text(self) -> list[str]:
        return self.file.bare_at(self.code)


class _Lead(NamedTuple):
    """Old lines and new lines to compare: a declaration and its new form, or else two whole files."""

    old: LineRange
    file: SourceFile
    new: LineRange
    homes: tuple[_Home, _Home] | None = None


class Tracer:
    """Follows subjects to one commit."""

    def __init__(self, subjects: Sequence[Subject], checkout: Checkout, among: Sequence[str] | None = None) -> None:
        """With `among`, no other files are searched for code that has left its own."""
        self._subjects = subjects
        self.checkout = checkout
        self.among = None if among is None else tuple(sorted(among))

    def trace(self) -> Iterator[tuple[Subject, LineMap]]:
        """Each subject, with where its lines went. A folder's subjects come together, and share one run of git."""
        in_order = sorted(self._subjects, key=lambda each: (_folder_of(each), each.key.path))
        for (commit, _), subjects in groupby(in_order, _folder_of):
            origin = self.checkout.at(commit) if self.checkout.repository.commit_at(commit) else None
            pursuits = [_Pursuit(subject, origin, self) for subject in subjects]
            leads = [(pursuit, lead) for pursuit in pursuits for lead in pursuit.leads()]
            sides = {(each.map.old, *lead[:3]): None for each, lead in leads}
            pairs = [(old.bare_at(lines), file.bare_at(new)) for old, lines, file, new in sides]
            common = dict(zip(sides, common_lines(pairs), strict=True))
            for pursuit, lead in leads:
                pursuit.adopt(lead, common[pursuit.map.old, *lead[:3]])
            yield from ((pursuit.subject, pursuit.finished()) for pursuit in pursuits)

    @cached_property
    def index(self) -> LineIndex:
        """Where the subjects' lines stand now."""
        checkout = self.checkout
        index = LineIndex(checkout, (line for subject in self._subjects for line in subject.text))
        blobs = ((path, checkout.blob(path)) for path in self.among or ())
        some = [Version(checkout.commit, path, blob) for path, blob in blobs if blob]
        index.add(checkout.versions if self.among is None else some)
        return index


def _folder_of(subject: Subject) -> tuple[str, str]:
    return subject.key.commit, posixpath.dirname(subject.key.path)


class _Pursuit:
    """The following of one subject."""

    def __init__(self, subject: Subject, origin: Checkout | None, tracer: Tracer) -> None:
        """`origin` is None in a clone that lacks that commit. Only the subject's own lines are then known."""
        _, _, path, lines = subject.key
        old = origin and origin.file(path)
        if not old or old.at(lines) != list(subject.text):
            origin, old = None, SourceFile(path, "\n" * (lines[0] - 1) + "\n".join(subject.text) + "\n")
        self.subject, self.map = subject, LineMap(old, lines)
        self._origin, self._tracer, self._now = origin, tracer, tracer.checkout
        self._homes: list[_Home] = []
        self._plain: set[int] = set()
        """Its lines that stand in no declaration."""

    def leads(self) -> list[_Lead]:
        """What is to be compared. Nothing, if the lines stand where they stood."""
        old, lines, file = self.map.old, self.map.lines, self._successor
        if file and file.bare_at(lines) == old.bare_at(lines):
            for number in self.map.numbers:
                self.map.keep(number, Line(file, number))
            return []
        around = {number: old.go.declaration_at(number) for number in self.map.numbers}
        self._plain = {number for number, declaration in around.items() if not declaration}
        leads = []
        for was in (_Home(old, each) for each in dict.fromkeys(around.values()) if each):
            if now := self._namesake(was) or self._heir(was):
                self._homes.append(now)
                leads.append(_Lead(was.extent, now.file, now.extent, (was, now)))
            else:
                self.map.declare(was.extent)
                self.map.declare(was.code)
        if file and (not leads or words(old.bare[number - 1] for number in self._plain)) and self._plain:
            leads.append(_Lead((1, len(old.bare)), file, (1, len(file.bare))))
        return leads

    def adopt(self, lead: _Lead, common: Mapping[int, int]) -> None:
        """Takes in what git found that the two sides of a lead have in common."""
        anchors = [(lead.old[0] + old, lead.new[0] + new) for old, new in common.items()]
        for old, new in anchors:
            if lead.homes or old in self._plain:
                self.map.keep(old, Line(lead.file, new))
        anchors = [(lead.old[0] - 1, lead.new[0] - 1), *anchors, (lead.old[1] + 1, lead.new[1] + 1)]
        if not lead.homes:
            before = dict(self.map.edited)
            self.map.fill(anchors, lead.file, replaces=False)
            go = lead.file.go
            edited = self.map.edited.items()
            self.map.edited = {
                n: to for n, to in edited if n in self._plain and not go.declaration_at(to.number)
            } | before
            return
        was, now = lead.homes
        self.map.fill(anchors, lead.file, replaces=True)
        self.map.declare(was.code, now.file, now.code)
        if was.code[0] in self.map.numbers and was.code[0] not in self.map.kept:
            self.map.edited[was.code[0]] = Line(now.file, now.code[0])
        if was.extent[0] < was.code[0] and now.extent[0] < now.code[0]:
            self.map.declare((was.extent[0], was.code[0] - 1), now.file, (now.extent[0], now.code[0] - 1))

    def finished(self) -> LineMap:
        """The map, once the lines that no diff accounts for have been looked for."""
        places: dict[object, dict[int, Line]] = defaultdict(dict)
        taken: set[int] = set()
        for run in self._runs_elsewhere():
            if all(map(self._may_move, run)) and taken.isdisjoint(run):
                taken.update(run)
                start = next(iter(run.values()))
                places[_home_of(start) or start.file] |= run
        for home, found in places.items():
            if home in self._homes or sum(map(self._has_words, found)) >= min(_FEWEST_LINES, len(self.map.numbers)):
                self._take_in(found, home if isinstance(home, _Home) else None)
        self.map.spread()
        return self.map

    def _take_in(self, found: Mapping[int, Line], home: _Home | None) -> None:
        """Keeps lines that were found together, and looks for the edited ones around them."""
        for number, line in found.items():
            self.map.keep(number, line)
        anchors = [(number, found[number].number) for number in sorted(found)]
        if home and home not in self._homes and self._was_there(home):
            self.map.strayed.update(found)
        elif home and home not in self._homes:
            first, last = self.map.lines
            self.map.fill([(first - 1, home.code[0]), *anchors, (last + 1, home.code[1])], home.file, replaces=False)
        else:
            self.map.fill(anchors, found[min(found)].file, replaces=False)

    @cached_property
    def _successor(self) -> SourceFile | None:
        """What its file has become."""
        path = self.map.old.path
        return self._now.file(path) or self._now.file(self._renames.get(path, path))

    @cached_property
    def _renames(self) -> Mapping[str, str]:
        among = self._tracer.among
        return self._now.repository.renames(self.subject.key.commit, self._now.commit, among or ())

    def _earlier(self, file: SourceFile) -> SourceFile | None:
        """What a newer file was at the origin. In a clone that lacks the origin, nothing is known to be new."""
        if self._successor and file.path == self._successor.path:
            return self.map.old
        if self._origin is None:
            return file
        renamed = (old for old, new in self._renames.items() if new == file.path)
        return self._origin.file(file.path) or self._origin.file(next(renamed, file.path))

    def _was_there(self, home: _Home) -> bool:
        """Whether its file declared that name at the origin already."""
        earlier = self._earlier(home.file)
        return bool(earlier and earlier.declarations_of(home.declaration.full_name))

    def _is_new(self, home: _Home) -> bool:
        """Whether its name is new to its package, the subject's own file aside."""
        name = home.declaration.full_name
        if self._origin is None or self._was_there(home):
            return False
        files = _package(self._origin, home.file, self._tracer.among)
        return not any(file.declarations_of(name) for file in files if file != self.map.old)

    def _namesake(self, was: _Home) -> _Home | None:
        name, file = was.declaration.full_name, self._successor
        homes = [_Home(file, each) for each in file.declarations_of(name)] if file else []
        twins = [_Home(was.file, each) for each in was.file.declarations_of(name) if each is not was.declaration]
        is_free = name in ("init", "_") or name.endswith("._")
        if len(homes) == 1 and not twins:
            return homes[0]
        if not homes:
            others = (
                each
                for each in _package(self._now, file or was.file, self._tracer.among)
                if not file or each.path != file.path
            )
            homes = [_Home(other, each) for other in others for each in other.declarations_of(name)]
            homes = [home for home in homes if is_free or self._origin is None or not self._was_there(home)]
        if is_free or twins:
            homes = [home for home in homes if _likeness(was, home) >= _SAME_CODE and not self._stood(home, was)]
        return max(homes, key=lambda home: (home.text == was.text, _likeness(was, home)), default=None)

    def _stood(self, home: _Home, but: _Home) -> bool:
        """Whether a declaration whose name says nothing stood as it is at the origin, and was another one."""
        earlier = self._earlier(home.file)
        if earlier is None or (earlier is but.file and home.text == but.text):
            return False
        return any(
            _Home(earlier, each).text == home.text for each in earlier.declarations_of(but.declaration.full_name)
        )

    def _heir(self, was: _Home) -> _Home | None:
        """A new declaration that is this one in another package, or in its own file under another name."""
        votes: Counter[_Home] = Counter()
        for number in range(max(was.code[0], self.map.lines[0]), min(was.code[1], self.map.lines[1]) + 1):
            votes.update(dict.fromkeys(filter(None, map(_home_of, self._arrivals(number))), 1))
        name, own = was.declaration.full_name, sum(1 for line in was.text[1:] if words([line]))
        # Generated code repeats one body under many names.
        is_distinct = own > 0 and was.file.count(was.text[1:]) == 1
        for home, count in votes.most_common():
            is_in_place = home.file == self._successor and posixpath.dirname(home.file.path) == posixpath.dirname(
                was.file.path
            )
            is_renamed = is_in_place and is_distinct and count > own / 2 and list(votes.values()).count(count) == 1
            is_named = home.declaration.full_name == name
            if (is_named or is_renamed) and _likeness(was, home) >= _SAME_CODE and self._is_new(home):
                return home
        return None

    def _arrivals(self, number: int) -> list[Line]:
        """The places where an old line has newly appeared, if it is rare enough to tell."""
        text = self.map.old.bare[number - 1]
        matches = self._tracer.index.find([text], _MOST_MATCHES + 1) if words([text]) else []
        return [
            line
            for line in map(self._line_of, matches if len(matches) <= _MOST_MATCHES else ())
            if self._has_arrived([text], line)
        ]

    def _line_of(self, match: Match) -> Line:
        file = self._now.file(match.path)
        assert file
        return Line(file, match.lines[0])

    def _has_arrived(self, text: Sequence[str], at: Line) -> bool:
        """Whether these lines are new to the file where they stand, or the only ones like them in the subject's own."""
        earlier = self._earlier(at.file)
        if earlier is None or (self._origin is None and len(text) == len(self.map.numbers)):
            return True
        return earlier.count(text) <= (earlier is self.map.old)

    def _runs_elsewhere(self) -> list[dict[int, Line]]:
        """Runs of lines that stand unchanged around a lost line which has arrived somewhere. The longest come first."""
        old, numbers = self.map.old, self.map.numbers
        lost = [number for number in numbers if self.map.is_lost(number) and old.bare[number - 1]]
        text = old.bare_at(self.map.lines)
        whole = map(self._line_of, self._tracer.index.find(text, _MOST_MATCHES) if lost else ())
        runs = [{n: at.shifted(n - numbers[0]) for n in numbers} for at in whole if self._has_arrived(text, at)]
        for number in lost:
            if not any(number in run for run in runs[-_MOST_MATCHES:]):
                runs += (self._run_around(number, line) for line in self._arrivals(number))
        return sorted(runs, key=len, reverse=True)

    def _run_around(self, number: int, line: Line) -> dict[int, Line]:
        run = {number: line}
        for step in (-1, 1):
            at, to = number + step, line.shifted(step)
            while at in self.map.numbers and self._may_move(at) and to.bare == self.map.old.bare[at - 1]:
                run[at] = to
                at, to = at + step, to.shifted(step)
        return run

    def _may_move(self, number: int) -> bool:
        """Whether nothing speaks for where a line is taken to be. A diff pairs brackets by chance."""
        return self.map.is_lost(number) or not self._has_words(number)

    def _has_words(self, number: int) -> bool:
        return bool(words([self.map.old.bare[number - 1]]))


def _home_of(line: Line) -> _Home | None:
    declaration = line.file.go.declaration_at(line.number)
    return _Home(line.file, declaration) if declaration else None


def _package(checkout: Checkout, file: SourceFile, among: Sequence[str] | None) -> Iterator[SourceFile]:
    """The Go files of the checkout that stand in the same folder as this one."""
    folder = posixpath.dirname(file.path)
    paths = (posixpath.join(folder, name) for name in checkout.folder(folder).files if name.endswith(".go"))
    return filter(None, (checkout.file(path) for path in paths if among is None or path in among))


def _likeness(one: _Home, other: _Home) -> float:
    return min(share_kept(one.text, other.text), share_kept(other.text, one.text))
