"""Lays out an excerpt's lines in rows, each with the notes that belong beside it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import LineRange
from seedbook.base.core.phrases import line_span
from seedbook.seeds.annotate.model import AnnotatedExcerpt

_LINES_PER_ROW = 200
"""A browser skips the layout of rows that are far off screen, so a huge excerpt needs many."""


@dataclass(frozen=True, slots=True)
class Remark:
    """A person's note or a glossary entry, on some lines."""

    lines: LineRange
    markdown: str
    idiom: str | None = None
    basic: bool = False
    """Whether it shows only on demand."""


@dataclass(frozen=True, slots=True)
class Row:
    """Lines and their remarks. On a wide screen those stand beside both parts, and on a narrow one between them."""

    remarked: Markup
    remarks: Sequence[Remark]
    rest: Markup


def remarks_on(
    annotated: AnnotatedExcerpt, lines: LineRange, explained: Container[str], *, in_embed: bool
) -> list[Remark]:
    """The notes that touch these lines, then the idioms in them that are not yet explained.

    An idiom shows only on demand in an embed, and above a written note, which it could push away from its lines.
    """
    first, last = lines
    remarks = [
        Remark(note.lines, note.markdown)
        for note in annotated.excerpt.notes
        if note.lines and note.lines[0] <= last and note.lines[1] >= first
    ]
    last_noted = max((note.lines[0] for note in remarks), default=0)
    for idiom in annotated.idioms:
        line = idiom.lines[0]
        if first <= line <= last and idiom.name not in explained:
            on_demand = idiom.basic or in_embed or line < last_noted
            remarks.append(Remark((line, line), idiom.markdown, idiom.name, on_demand))
    return remarks


def label_of(lines: LineRange, excerpt: Excerpt) -> str:
    """Some of an excerpt's lines in words, by the numbers that stand beside them."""
    numbers = excerpt.old_and_new() if excerpt.hunk else None
    if numbers:
        for side, word in ((1, ""), (0, "old ")):
            if known := [pair[side] or 0 for pair in numbers[lines[0] - 1 : lines[1]] if pair[side]]:
                return word + line_span((known[0], known[-1]))
    origin = excerpt.origin_of(lines)
    return line_span((origin and origin.lines) or lines)


def is_outdated(excerpt: Excerpt, lines: LineRange | None) -> bool:
    """Whether upstream has edited or removed these lines, or any if they are None."""
    verdict = excerpt.verdict(lines)
    return bool(verdict and verdict.is_stale)


def rows_of(lines: Sequence[str], first: int, remarks: Sequence[Remark]) -> list[Row]:
    """Rows for these lines of HTML, of which the first is the excerpt's line `first`."""
    groups = list(_overlapping(sorted(remarks, key=lambda each: each.lines[0]), first - 1))
    if not groups or groups[0][0] > 0:
        groups.insert(0, (0, 0, []))
    rows = []
    for (start, stop, group), end in zip(groups, [group[0] for group in groups[1:]] + [len(lines)], strict=True):
        rest = [lines[at : min(at + _LINES_PER_ROW, end)] for at in range(stop, end, _LINES_PER_ROW)] or [[]]
        people_first = sorted(group, key=lambda each: each.idiom is not None)
        rows.append(Row(Markup("".join(lines[start:stop])), people_first, Markup("".join(rest[0]))))
        rows += (Row(Markup(), (), Markup("".join(more))) for more in rest[1:])
    return rows


def _overlapping(remarks: Sequence[Remark], skipped: int) -> Iterator[tuple[int, int, list[Remark]]]:
    """Remarks that share lines, with the slice of the shown lines that they cover."""
    start, stop = 0, 0
    group: list[Remark] = []
    for remark in remarks:
        first, last = (max(1, line - skipped) for line in remark.lines)
        if first > stop:
            if group:
                yield start, stop, group
            start, group = first - 1, []
        stop = max(stop, last)
        group.append(remark)
    if group:
        yield start, stop, group
