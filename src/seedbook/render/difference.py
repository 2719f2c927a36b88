"""Which words differ between two forms of some code: a diff's sides, an excerpt and upstream, or near-duplicates."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from markupsafe import Markup

from seedbook.core.alignment import diff_rows, replacements
from seedbook.core.tokens import PLAIN, Token
from seedbook.golang.stock import words_of
from seedbook.render.code import Span, tokens_html

_REACH = 8
"""How far down the added lines a removed one looks for its new form."""

_LEAST_LIKENESS = 0.5
_MOST_ROWS = 10
_WIDTH = 240
_WORDS = re.compile(r"\w+|\s+|.")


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
