"""Lays out an excerpt's lines in rows, each with the notes that belong beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from seedbook.annotate.model import AnnotatedExcerpt, Idiom
from seedbook.core.model import LineRange
from seedbook.render.indent import shown_indents
from seedbook.render.markdown import note_html

_LINES_PER_ROW = 200
"""A browser skips the layout of rows that are far off screen, so a huge excerpt needs many."""


@dataclass(frozen=True, slots=True)
class Remark:
    """A note or an idiom on some lines."""

    lines: LineRange
    html: Markup
    idiom: str | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """On a wide screen the remarks stand beside both parts, and on a narrow one between them."""

    remarked: Markup
    remarks: Sequence[Remark]
    rest: Markup


def line_bodies(annotated: AnnotatedExcerpt, code: Sequence[str]) -> list[str]:
    """What follows `<code id=…` on each line. It is the same on the excerpt's page and on its seed's."""
    bodies = []
    for text, html, columns in zip(annotated.excerpt.lines, code, shown_indents(annotated), strict=True):
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        style = f' style="--indent:{columns}"' if columns else ""
        hidden = f'<span class="sb-indent">{indent}</span>' if indent else ""
        bodies.append(f' class="sb-text"{style}>{hidden}{html}</code></div>')
    return bodies


def numbered(annotated: AnnotatedExcerpt, bodies: Sequence[str], page_url: str = "", id_prefix: str = "") -> list[str]:
    origin = annotated.excerpt.origin
    # Upstream numbers are shown only where they are known to run line for line.
    offset = origin.lines[0] - 1 if origin and origin.lines and _length(origin.lines) == len(annotated.tokens) else None
    return [
        f'<div class="sb-line">{"" if offset is None else _upstream(offset + n)}'
        f'<a class="sb-number" href="{page_url}#L{n}" data-line="{n}" aria-label="Line {n}"></a>'
        f'<code id="{id_prefix}L{n}"{body}'
        for n, body in enumerate(bodies, 1)
    ]


def _length(lines: LineRange) -> int:
    return lines[1] - lines[0] + 1


def _upstream(number: int) -> str:
    return f'<span class="sb-upstream">{number}</span>'


def rows_of(annotated: AnnotatedExcerpt, lines: Sequence[str], idioms: Sequence[Idiom]) -> list[Row]:
    remarks = [Remark(note.lines, note_html(note.markdown)) for note in annotated.excerpt.notes if note.lines]
    remarks += (Remark(idiom.lines, note_html(idiom.markdown), idiom.name) for idiom in idioms)
    groups = list(_overlapping(sorted((r for r in remarks if r.lines[0] <= len(lines)), key=lambda r: r.lines[0])))
    if not groups or groups[0][0] > 0:
        groups.insert(0, (0, 0, []))

    rows = []
    for (start, stop, group), end in zip(groups, [group[0] for group in groups[1:]] + [len(lines)], strict=True):
        rest = [lines[at : min(at + _LINES_PER_ROW, end)] for at in range(stop, end, _LINES_PER_ROW)] or [[]]
        rows.append(Row(Markup("".join(lines[start:stop])), group, Markup("".join(rest[0]))))
        rows += (Row(Markup(), (), Markup("".join(more))) for more in rest[1:])
    return rows


def _overlapping(remarks: Sequence[Remark]) -> Iterator[tuple[int, int, list[Remark]]]:
    """Remarks that share lines, with the slice of lines that they cover."""
    start, stop = 0, 0
    group: list[Remark] = []
    for remark in remarks:
        first, last = remark.lines
        if first > stop:
            if group:
                yield start, stop, group
            start, group = first - 1, []
        stop = max(stop, last)
        group.append(remark)
    if group:
        yield start, stop, group
