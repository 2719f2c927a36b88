"""Diffs as HTML, with the changed words marked: of a commit, of an excerpt and upstream, or of near-duplicates."""

import re
from collections.abc import Iterator, Sequence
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
_CONTEXT = 3
_FEWEST_LEFT_OUT = 8
_LONGEST_UNFOLDED = 24


class Changes(NamedTuple):
    """The lines of the difference. With the removed ones hidden, they are the code as it is now."""

    html: Markup
    shared: int
    """The indentation that they all have."""
    digits: int


class Difference(NamedTuple):
    """Some lines as they were cited, set against what they are now."""

    html: Markup
    is_long: bool
    """Whether a screen shows only its start, until the reader asks for all."""


class _Row(NamedTuple):
    sign: str
    text: str
    tokens: TokenLine
    old: int | None = None
    new: int | None = None


def changes_to(annotated: AnnotatedExcerpt, lines: LineRange, verdict: Verdict) -> Changes:
    """Sets these lines of an excerpt against what stands in their place upstream, for the Now and Difference views."""
    rows = _rows_from_cited(annotated, lines, verdict)
    far = {index for gap in _unchanged_stretches(rows) for index in gap}
    html = []
    for index, (row, marks) in enumerate(zip(rows, _marks_of(rows), strict=True)):
        values = {
            "class": "sb-far" if index in far else SIGN_CLASSES.get(row.sign),
            "data-old": row.old,
            "data-number": row.new,
        }
        attributes = "".join(f' {name}="{value}"' for name, value in values.items() if value)
        html.append(plain_line_html(row.text, row.tokens, attributes, marks))
    highest = max(10, *(number for row in rows for number in (row.old, row.new) if number))
    return Changes(Markup("".join(html)), shared_indent(row.text for row in rows), len(str(highest)))


def difference_from_cited(annotated: AnnotatedExcerpt, lines: LineRange, verdict: Verdict) -> Difference:
    """Sets these lines of an excerpt against what stands in their place upstream, less long unchanged stretches."""
    rows = _rows_from_cited(annotated, lines, verdict)
    html = _signed_lines(rows)
    for gap in reversed(_unchanged_stretches(rows)):
        html[gap.start : gap.stop] = [f"<p>… {counted(len(gap), 'unchanged line')}</p>"]
    return Difference(_patch_block(rows, html), len(html) > _LONGEST_UNFOLDED)


def patch_html(patch: Patch, language: str) -> Markup:
    """What one commit did in one place, as a diff with no numbers. Empty if the patch's lines are not stored."""
    rows = _rows_of_patch(patch.lines, language)
    html = _signed_lines(rows)
    if patch.omitted:
        html.append(f"<p>… and {counted(patch.omitted, 'more line')}</p>")
    return _patch_block(rows, html)


def added_lines_html(lines: Sequence[str], language: str) -> Markup:
    """Lines as a diff that adds them all. Empty if there are none."""
    rows = _rows_of_patch([f"+{line}" for line in lines], language)
    return _patch_block(rows, _signed_lines(rows))


def _rows_from_cited(annotated: AnnotatedExcerpt, lines: LineRange, verdict: Verdict) -> list[_Row]:
    """The diff from these lines of an excerpt to what stands in their place upstream."""
    old = [line for line in file_lines(annotated) if lines[0] <= line.line <= lines[1]]
    new = verdict.text
    start = verdict.now.lines[0] if verdict.now and verdict.now.lines else 1
    tokens = highlight([*verdict.lead, *new], annotated.excerpt.side_language, verdict.opening)[len(verdict.lead) :]
    rows = []
    for before, after in diff_rows([line.text for line in old], new):
        if before is not None and after is not None:
            rows.append(_Row(" ", new[after], tokens[after], old[before].number, start + after))
        elif after is not None:
            rows.append(_Row("+", new[after], tokens[after], new=start + after))
        elif before is not None:
            rows.append(_Row("-", old[before].text, old[before].tokens, old=old[before].number))
    return rows


def _rows_of_patch(lines: Sequence[str], language: str) -> list[_Row]:
    """The rows for lines that each start with `-`, `+` or a space."""
    if not lines:
        return []
    # Each side is coloured by itself, since one may open a comment or a string that the other does not.
    old = iter(highlight([line[1:] for line in lines if not line.startswith("+")], language))
    new = iter(highlight([line[1:] for line in lines if not line.startswith("-")], language))
    rows = []
    for line in lines:
        sign, text = line[:1], line[1:]
        before = () if sign == "+" else next(old)
        after = () if sign == "-" else next(new)
        rows.append(_Row(sign, text, after or before))
    return rows


def _signed_lines(rows: Sequence[_Row]) -> list[str]:
    """The HTML of each row, with its sign and its changed words, and with no number."""
    html = []
    for row, marks in zip(rows, _marks_of(rows), strict=True):
        attributes = f" class={SIGN_CLASSES[row.sign]}" if row.sign in SIGN_CLASSES else ""
        html.append(plain_line_html(row.text, row.tokens, attributes, marks))
    return html


def _patch_block(rows: Sequence[_Row], html: Sequence[str]) -> Markup:
    """These rows' HTML as one block of code. It is empty if there are no rows."""
    if not rows:
        return Markup()
    shared = shared_indent(row.text for row in rows)
    return Markup(f'<div class="sb-patch sb-code sb-aside" style="--shared:{shared}">{"".join(html)}</div>')


def _marks_of(rows: Sequence[_Row]) -> list[list[Span]]:
    """The changed words of each row, by their offsets in its text."""
    signed = changed_words([row.sign + row.text for row in rows])
    return [
        [mark._replace(start=mark.start - 1, end=mark.end - 1) for mark in signed.get(index, ())]
        for index in range(len(rows))
    ]


def _unchanged_stretches(rows: Sequence[_Row]) -> list[range]:
    """The indexes of each long run of rows that is far from any change."""
    changed = [index for index, row in enumerate(rows) if row.sign != " "]
    if not changed:
        return []
    edges = pairwise([-1 - _CONTEXT, *changed, len(rows) + _CONTEXT])
    gaps = (range(above + 1 + _CONTEXT, below - _CONTEXT) for above, below in edges)
    return [gap for gap in gaps if len(gap) >= _FEWEST_LEFT_OUT]


def changed_words(lines: Sequence[str]) -> dict[int, list[Span]]:
    """By index, the words that were removed from or added to each line of a diff that is an edit of another."""
    runs = [(sign, list(run)) for sign, run in groupby(range(len(lines)), lambda index: lines[index][:1])]
    marks = {}
    for (first_sign, removed), (second_sign, added) in pairwise(runs):
        if (first_sign, second_sign) == ("-", "+"):
            for old, new in _edited_pairs(lines, removed, added):
                marks[old], marks[new] = _word_marks(lines[old], lines[new])
    return marks


def _edited_pairs(lines: Sequence[str], removed: Sequence[int], added: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The index of each removed line that was edited, with that of the added line which it became."""
    is_one_for_one = len(removed) == len(added) == 1
    least = _LEAST_LIKENESS / 2 if is_one_for_one else _LEAST_LIKENESS
    taken = 0
    for old in removed:
        candidates = added[taken : taken + _REACH]
        new = max(candidates, key=lambda index: _likeness(lines[old], lines[index]), default=None)
        if new is not None and _likeness(lines[old], lines[new]) >= least:
            yield old, new
            taken = new - added[0] + 1


def difference(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[tuple[str, Markup]], bool]:
    """The first lines in which near-duplicates differ, each with `del` or `ins`, and whether those are all."""
    signed = []
    for old, new in diff_rows(ours, theirs):
        if old is not None and new is None:
            signed.append(f"-{ours[old].strip()}")
        elif new is not None and old is None:
            signed.append(f"+{theirs[new].strip()}")
    marks = changed_words(signed[: 2 * _MOST_ROWS])
    rows = []
    for index, line in enumerate(signed[:_MOST_ROWS]):
        tag = "del" if line[0] == "-" else "ins"
        rows.append((tag, _around_first_mark(line, marks.get(index, [_span(tag, 1, len(line))]))))
    return rows, len(signed) <= _MOST_ROWS


def _around_first_mark(line: str, marks: Sequence[Span]) -> Markup:
    """A signed line without its sign. If it is long, only the part around its first mark."""
    start = max(1, marks[0].start - _WIDTH // 2) if marks else 1
    html = tokens_html((Token(PLAIN, line[: start + _WIDTH]),), start, marks=marks)
    before = "…" if start > 1 else ""
    after = "…" if len(line) > start + _WIDTH else ""
    return Markup(before + html + after)


def _likeness(old: str, new: str) -> float:
    """The share of their words that two lines have in common."""
    ours, theirs = words_of(old), words_of(new)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def _word_marks(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """The words in which two signed lines differ: those of the old one, and those of the new."""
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
    """A mark that puts this tag around some columns."""
    return Span(start, end, f"<{tag}>", f"</{tag}>")
