"""Turns a form into the reading of some of its lines, which is what a trail keeps of it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.core.readings import MARGIN_ROWS, Original, Row, fingerprint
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


def spans_in(form: Form, origin: Form, lines: LineRange) -> list[Span]:
    """What some lines of the origin have become, in each passage of a form that has any of it."""
    cited = {number: origin.meanings[number] for number in range(lines[0], lines[1] + 1) if number in origin.meanings}
    spans = []
    for passage in form.passages:
        own = [
            number
            for each in passage
            if not each.holds.isdisjoint(cited)
            for number, descent in enumerate(each.descents, each.part.first)
            if descent and lines[0] <= descent[0] and descent[1] <= lines[1]
        ]
        if own:
            spans.append(_span(passage, (own[0], own[-1]), cited))
    return spans


def _span(passage: Sequence[Followed], lines: LineRange, cited: Mapping[int, str]) -> Span:
    """These lines of a passage as rows, with a margin of rows around them unless they are the cited text."""
    inside = list(_lines_of(passage, range(lines[0], lines[1] + 1)))
    is_whole = [line[1:] for line in inside] == [((number, number), meaning) for number, meaning in cited.items()]
    if not is_whole:
        above = islice(_lines_of(passage, range(lines[0] - 1, passage[0].part.first - 1, -1)), MARGIN_ROWS)
        below = islice(_lines_of(passage, range(lines[1] + 1, passage[-1].part.last + 1)), MARGIN_ROWS)
        inside = [*reversed(list(above)), *inside, *below]
    return Span(passage[0].part.path, lines, _rows(inside, cited), (inside[0].number, inside[-1].number), is_whole)


def _rows(lines: Iterable[_Line], cited: Mapping[int, str]) -> tuple[Row, ...]:
    """The lines as rows, with one row for each run of cited lines that stand as they did."""
    following = dict(pairwise(cited))
    rows: list[Row] = []
    for number, descent, meaning in lines:
        if not (descent and descent[0] == descent[1] and cited.get(descent[0]) == meaning):
            rows.append(Row(number, descent, _fingerprint(meaning)))
            continue
        run = rows[-1].descent if rows and not rows[-1].fingerprint else None
        if run and following.get(run[1]) == descent[0] and number - rows[-1].number == descent[0] - run[0]:
            rows[-1] = Row(rows[-1].number, (run[0], descent[0]))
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


def _lines_of(passage: Sequence[Followed], numbers: range) -> Iterator[_Line]:
    """A passage's lines that have these numbers and are not blank."""
    firsts = [each.part.first for each in passage]
    for number in numbers:
        part, descents, _, _ = passage[bisect_right(firsts, number) - 1]
        offset = number - part.first
        if offset < len(descents) and part.body.meanings[offset]:
            yield _Line(number, descents[offset], part.body.meanings[offset])


@lru_cache(maxsize=16384)
def _fingerprint(meaning: str) -> str:
    """A short digest of a line's meaning, with its code apart from its comments."""
    code, _, comments = meaning.partition(COMMENT_MARK)
    return fingerprint(code, comments)
