"""The two further views of lines that upstream has changed: as they are now, and the difference."""

from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.highlight import highlight
from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.core.model import LineRange
from seedbook.core.tokens import PLAIN, Token, TokenLine
from seedbook.core.upstream import Standing
from seedbook.golang.indent import indent_of
from seedbook.render.code import SIGN_CLASSES, aside_html, code_html, side_of
from seedbook.render.difference import Pair, aligned, changed_words


class Changes(NamedTuple):
    """The lines of both views, and the indentation that they all share."""

    now: Markup
    difference: Markup
    shared: int
    digits: int


def views_of(annotated: AnnotatedExcerpt, lines: LineRange, standing: Standing) -> Changes:
    """Sets these lines of an excerpt against what stands in their place upstream."""
    old = [line for line in side_of(annotated) if lines[0] <= line.line <= lines[1]]
    new = standing.text
    start = standing.now.lines[0] if standing.now and standing.now.lines else 1
    tokens = highlight([*standing.lead, *new], annotated.excerpt.side_language, standing.opening)[len(standing.lead) :]
    now = (aside_html([start + index], code_html(text, tokens[index])) for index, text in enumerate(new))

    rows: list[tuple[str, TokenLine, Pair]] = []
    for before, after in aligned([line.text for line in old], new):
        number = None if before is None else old[before].number
        if after is None:
            rows.append(("-" + old[before or 0].text, old[before or 0].tokens, (number, None)))
        else:
            rows.append((("+" if before is None else " ") + new[after], tokens[after], (number, start + after)))
    marks = changed_words([text for text, _, _ in rows])
    difference = (
        aside_html(
            numbers,
            code_html(text, (Token(PLAIN, text[0]), *row), signed=True, marks=marks.get(index, ())),
            SIGN_CLASSES.get(text[0], ""),
        )
        for index, (text, row, numbers) in enumerate(rows)
    )
    indents = [indent for text, _, _ in rows if (indent := indent_of(text[1:])) is not None]
    highest = max((number or 0 for _, _, numbers in rows for number in numbers), default=0)
    return Changes(Markup("".join(now)), Markup("".join(difference)), min(indents, default=0), len(str(highest)))
