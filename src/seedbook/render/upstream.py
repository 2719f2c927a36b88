"""Lines that upstream has changed, set against what they are now."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.highlight import highlight
from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.core.alignment import diff_rows
from seedbook.core.origin import LineRange
from seedbook.core.tokens import TokenLine
from seedbook.core.verdicts import Verdict
from seedbook.golang.indent import indent_of
from seedbook.render.code import SIGN_CLASSES, aside_html, joints_in, side_of, whole_tabs
from seedbook.render.difference import changed_words

_CONTEXT, _FEWEST_LEFT_OUT = 3, 8


class Changes(NamedTuple):
    """The lines of the difference. With the removed ones hidden, they are the code as it is now."""

    html: Markup
    shared: int
    """The indentation that they all have."""
    digits: int


class _Line(NamedTuple):
    sign: str
    text: str
    tokens: TokenLine
    old: int | None
    new: int | None


def changes_to(annotated: AnnotatedExcerpt, lines: LineRange, verdict: Verdict) -> Changes:
    """Sets these lines of an excerpt against what stands in their place upstream."""
    old = [line for line in side_of(annotated) if lines[0] <= line.line <= lines[1]]
    new = verdict.text
    start = verdict.now.lines[0] if verdict.now and verdict.now.lines else 1
    tokens = highlight([*verdict.lead, *new], annotated.excerpt.side_language, verdict.opening)[len(verdict.lead) :]
    rows = []
    for before, after in diff_rows([line.text for line in old], new):
        was = None if before is None else old[before]
        if after is not None:
            rows.append(_Line(" " if was else "+", new[after], tokens[after], was and was.number, start + after))
        elif was:
            rows.append(_Line("-", was.text, was.tokens, was.number, None))
    marks = changed_words([row.sign + row.text for row in rows])
    html, far = [], _far_from_changes(rows)
    for index, row in enumerate(rows):
        values = {
            "class": "sb-far" if index in far else SIGN_CLASSES.get(row.sign),
            "data-old": row.old,
            "data-number": row.new,
        }
        attributes = "".join(f' {name}="{value}"' for name, value in values.items() if value)
        unsigned = [mark._replace(start=mark.start - 1, end=mark.end - 1) for mark in marks.get(index, ())]
        html.append(aside_html(row.text, row.tokens, attributes, unsigned, joints_in(row.text)))
    shared = min((indent for row in rows if (indent := indent_of(row.text)) is not None), default=0)
    return Changes(Markup("".join(html)), whole_tabs(shared), len(str(max(old[-1].number, start + len(new), 10))))


def _far_from_changes(rows: Sequence[_Line]) -> set[int]:
    """The indexes in long unchanged stretches, which the difference leaves out."""
    changed = [index for index, row in enumerate(rows) if row.sign != " "]
    edges = pairwise([-1 - _CONTEXT, *changed, len(rows) + _CONTEXT]) if changed else ()
    gaps = (range(above + 1 + _CONTEXT, below - _CONTEXT) for above, below in edges)
    return {index for gap in gaps if len(gap) >= _FEWEST_LEFT_OUT for index in gap}
