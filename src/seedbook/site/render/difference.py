"""Diffs as HTML, with the changed words marked: of a commit, of an excerpt and upstream, or of near-duplicates."""

import re
from collections.abc import Container, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.alignment import diff_rows, replacements
from seedbook.base.core.origin import LineRange
from seedbook.base.core.phrases import counted
from seedbook.base.core.tokens import PLAIN, Token, TokenLine
from seedbook.base.core.verdicts import Patch, Verdict
from seedbook.base.golang.boilerplate import words_of
from seedbook.seeds.annotate.highlight import highlight
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.site.render.code import (
    SIGN_CLASSES,
    Span,
    file_lines,
    plain_line_html,
    shared_indent,
    tokens_html,
)

_REACH = 8
"""How far down the added lines a removed one looks for its new form."""

_LEAST_LIKENESS = 0.5
_MOST_ROWS = 10
_WIDTH = 240
_WORDS = re.compile(r"\w+|\s+|.")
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
    old = [line for line in file_lines(annotated) if lines[0] <= line.line <= lines[1]]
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
    return Changes(_rows_html(rows, _far_from_changes(rows)), shared_indent(row.text for row in rows), digits)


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
    return block.format(shared_indent(row.text for row in rows), _rows_html(rows), more)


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
        html.append(plain_line_html(row.text, row.tokens, attributes, unsigned))
    return Markup("".join(html))


def _far_from_changes(rows: Sequence[_Row]) -> set[int]:
    """The indexes in long unchanged stretches, which the difference leaves out."""
    changed = [index for index, row in enumerate(rows) if row.sign != " "]
    edges = pairwise([-1 - _CONTEXT, *changed, len(rows) + _CONTEXT]) if changed else ()
    gaps = (range(above + 1 + _CONTEXT, below - _CONTEXT) for above, below in edges)
    return {index for gap in gaps if len(gap) >= _FEWEST_LEFT_OUT for index in gap}


def changed_words(lines: Sequence[str]) -> dict[int, list[Span]]:
    """By index, the words that were removed from or added to each line of a diff that is an edit of another."""
    runs = [(sign, list(run)) for sign, run in groupby(range(len(lines)), lambda index: lines[index][:1])]
    marks = {}
    for (first, removed), (second, added) in pairwise(runs):
        taken = 0
        for old in removed if first + second == "-+" else ():
            nearby = added[taken : taken + _REACH]
            new = max(nearby, key=lambda index: _likeness(lines[old], lines[index]), default=None)
            is_alone = len(removed) == len(added) == 1
            if new is not None and _likeness(lines[old], lines[new]) >= _LEAST_LIKENESS / (1 + is_alone):
                marks[old], marks[new] = _word_marks(lines[old], lines[new])
                taken = new - added[0] + 1
    return marks


def difference(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[tuple[str, Markup]], bool]:
    """The first lines in which near-duplicates differ, each with `del` or `ins`, and whether those are all."""
    signed = [
        f"-{ours[old].strip()}" if old is not None else f"+{theirs[new or 0].strip()}"
        for old, new in diff_rows(ours, theirs)
        if None in (old, new)
    ]
    marks = changed_words(signed[: 2 * _MOST_ROWS])
    rows = []
    for index, line in enumerate(signed[:_MOST_ROWS]):
        tag = "del" if line[0] == "-" else "ins"
        spans = marks.get(index, [_span(tag, 1, len(line))])
        start = max(1, spans[0].start - _WIDTH // 2) if spans else 1
        html = tokens_html((Token(PLAIN, line[: start + _WIDTH]),), start, marks=spans)
        rows.append((tag, Markup("…" * (start > 1) + html + "…" * (len(line) > start + _WIDTH))))
    return rows, len(signed) <= _MOST_ROWS


def _likeness(old: str, new: str) -> float:
    """The share of their words that two lines have in common."""
    ours, theirs = words_of(old), words_of(new)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def _word_marks(old: str, new: str) -> tuple[list[Span], list[Span]]:
    sides = [_WORDS.findall(line, 1) for line in (old, new)]
    offsets = [list(accumulate(map(len, words), initial=1)) for words in sides]
    marks: tuple[list[Span], list[Span]] = [], []
    # gofmt pads lines that nobody edited, so all spaces count as one.
    for replaced in replacements(*([word.strip() for word in words] for words in sides)):
        for side, (tag, words) in enumerate(zip(("del", "ins"), replaced, strict=True)):
            if "".join(sides[side][words.start : words.stop]).strip():
                marks[side].append(_span(tag, offsets[side][words.start], offsets[side][words.stop]))
    return marks


def _span(tag: str, start: int, end: int) -> Span:
    return Span(start, end, f"<{tag}>", f"</{tag}>")
