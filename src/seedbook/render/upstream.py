"""Lines that upstream has changed, set against what they are now."""

from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.highlight import highlight
from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.core.alignment import diff_rows
from seedbook.core.origin import LineRange
from seedbook.core.phrases import counted
from seedbook.core.tokens import TokenLine
from seedbook.core.verdicts import Patch, Verdict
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


class _Row(NamedTuple):
    sign: str
    text: str
    tokens: TokenLine
    old: int | None = None
    new: int | None = None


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
            rows.append(_Row(" " if was else "+", new[after], tokens[after], was and was.number, start + after))
        elif was:
            rows.append(_Row("-", was.text, was.tokens, was.number, None))
    digits = len(str(max(old[-1].number, start + len(new), 10)))
    return Changes(_rows_html(rows, _far_from_changes(rows)), _shared_indent(rows), digits)


def patch_html(patch: Patch, language: str) -> Markup:
    """What one commit did in one place, as a diff with no numbers. Empty if the patch's lines are not stored."""
    if not patch.lines:
        return Markup()
    # Each side is coloured by itself, since one may open a comment or a string that the other does not.
    old, new = (iter(highlight([line[1:] for line in patch.lines if line[:1] != sign], language)) for sign in "+-")
    rows = []
    for line in patch.lines:
        before, after = () if line[:1] == "+" else next(old), () if line[:1] == "-" else next(new)
        rows.append(_Row(line[:1], line[1:], after or before))
    more = Markup("<p>… and {}</p>").format(counted(patch.omitted, "more line")) if patch.omitted else ""
    block = Markup('<div class="sb-patch sb-code sb-aside" style="--shared:{}">{}{}</div>')
    return block.format(_shared_indent(rows), _rows_html(rows), more)


def _rows_html(rows: Sequence[_Row], far: Container[int] = ()) -> Markup:
    """The rows of a diff, with the changed words marked. `far` has the indexes of those that Difference leaves out."""
    marks = changed_words([row.sign + row.text for row in rows])
    html = []
    for index, row in enumerate(rows):
        values = {
            "class": "sb-far" if index in far else SIGN_CLASSES.get(row.sign),
            "data-old": row.old,
            "data-number": row.new,
        }
        attributes = "".join(f' {name}="{value}"' for name, value in values.items() if value)
        unsigned = [mark._replace(start=mark.start - 1, end=mark.end - 1) for mark in marks.get(index, ())]
        html.append(aside_html(row.text, row.tokens, attributes, unsigned, joints_in(row.text)))
    return Markup("".join(html))


def _shared_indent(rows: Sequence[_Row]) -> int:
    return whole_tabs(min((indent for row in rows if (indent := indent_of(row.text)) is not None), default=0))


def _far_from_changes(rows: Sequence[_Row]) -> set[int]:
    """The indexes in long unchanged stretches, which the difference leaves out."""
    changed = [index for index, row in enumerate(rows) if row.sign != " "]
    edges = pairwise([-1 - _CONTEXT, *changed, len(rows) + _CONTEXT]) if changed else ()
    gaps = (range(above + 1 + _CONTEXT, below - _CONTEXT) for above, below in edges)
    return {index for gap in gaps if len(gap) >= _FEWEST_LEFT_OUT for index in gap}
