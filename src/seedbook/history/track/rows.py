"""Turns a form into the reading of some of its lines, which is what a trail keeps of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.core.readings import MARGIN_ROWS, Original, Reading, Row, fingerprint
from seedbook.base.golang.meaning import COMMENT_MARK
from seedbook.history.track.forms import Descent, Followed, Form


class _Line(NamedTuple):
    number: int
    descent: Descent
    meaning: str


class Span(NamedTuple):
    """The lines of one passage from the first that descends from an excerpt to the last."""

    path: str
    lines: LineRange
    rows: tuple[Row, ...]
    room: LineRange
    """The lines that the rows stand for, which have a margin unless the whole excerpt stands."""
    is_whole_excerpt: bool
    """Whether they are the excerpt's lines, all unchanged, and no others."""


class FormIndex:
    """A form, ready to give the reading of any excerpt in it."""

    def __init__(self, form: Form, origin: Form) -> None:
        self._form, self._meanings = form, origin.meanings
        self._passages = [list(_lines_of(passage)) for passage in form.passages]
        self._places: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """By the origin's line at which their descent starts, the passage and the index of its lines."""
        for passage, lines in enumerate(self._passages):
            for index, line in enumerate(lines):
                if line.descent:
                    self._places[line.descent[0]].append((passage, index))

    def reading(self, lines: LineRange) -> Reading:
        """How these lines of the origin read in the form."""
        return tuple(span.rows for span in self.spans(lines))

    def spans(self, lines: LineRange) -> list[Span]:
        """What these lines of the origin have become, in each passage that has any of it."""
        cited = [number for number in range(lines[0], lines[1] + 1) if number in self._meanings]
        indexes: dict[int, list[int]] = defaultdict(list)
        for passage, index in (place for number in cited for place in self._places.get(number, ())):
            if (self._passages[passage][index].descent or lines)[1] <= lines[1]:
                indexes[passage].append(index)
        return [self._span(passage, min(some), max(some), cited) for passage, some in sorted(indexes.items())]

    def _span(self, passage: int, first: int, last: int, cited: Sequence[int]) -> Span:
        lines = self._passages[passage]
        as_cited = [((number, number), self._meanings[number]) for number in cited]
        is_whole = [line[1:] for line in lines[first : last + 1]] == as_cited
        margin = 0 if is_whole else MARGIN_ROWS
        wider = lines[max(0, first - margin) : last + 1 + margin]
        path, room = self._form.passages[passage][0].part.path, (wider[0].number, wider[-1].number)
        return Span(path, (lines[first].number, lines[last].number), self._rows(wider, cited), room, is_whole)

    def _rows(self, lines: Iterable[_Line], cited: Sequence[int]) -> tuple[Row, ...]:
        """The lines as rows, with one row for each run of cited lines that stand as they did."""
        following = dict(zip(cited, [*cited[1:], 0], strict=True))
        rows: list[Row] = []
        for number, descent, meaning in lines:
            old = descent[0] if descent and descent[0] == descent[1] else 0
            if old not in following or self._meanings[old] != meaning:
                rows.append(Row(number, descent, _fingerprint(meaning)))
                continue
            run = rows[-1].descent if rows and not rows[-1].fingerprint else None
            if run and following[run[1]] == old and number - rows[-1].number == old - run[0]:
                rows[-1] = Row(rows[-1].number, (run[0], old))
            else:
                rows.append(Row(number, descent))
        return tuple(rows)


def original_of(origin: Form, lines: LineRange) -> Original:
    """These lines of an origin's form, as a trail keeps them."""
    numbers = range(lines[0], lines[1] + 1)
    fingerprints = tuple(_fingerprint(origin.meanings[each]) if each in origin.meanings else "" for each in numbers)
    repeated = []
    for part, _, holds, _ in origin.present:
        own = (number for number in range(max(part.first, lines[0]), min(part.last, lines[1]) + 1) if number in holds)
        for number in own:
            meaning = origin.meanings[number]
            if part.body.counts[meaning] > 1 or not any(map(str.isalnum, meaning)):
                repeated.append(number)
    return Original(lines[0], fingerprints, tuple(repeated))


def _lines_of(passage: Sequence[Followed]) -> Iterator[_Line]:
    for part, descents, _, _ in passage:
        for number, (descent, meaning) in enumerate(zip(descents, part.body.meanings, strict=True), part.first):
            if meaning:
                yield _Line(number, descent, meaning)


@lru_cache(maxsize=16384)
def _fingerprint(meaning: str) -> str:
    code, _, comments = meaning.partition(COMMENT_MARK)
    return fingerprint(code, comments)
