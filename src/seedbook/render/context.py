"""The lines that unfold above and below an excerpt: the rest of the declarations that it cuts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.highlight import highlight
from seedbook.book.book import Book, Occurrence
from seedbook.core.forges import permalink
from seedbook.core.origin import LineRange, Origin
from seedbook.core.tokens import TokenLine
from seedbook.core.urls import Urls
from seedbook.render.code import aside_html, side_of

_MOST_OWN_LINES = 150
"""An embed of a few lines does not carry all of a huge excerpt."""


class Fold(NamedTuple):
    """The lines on one side of those that are shown."""

    length: int
    html: Markup
    more: int
    """How many lines of the declaration lie beyond them."""
    more_url: str | None
    whole_url: str | None
    """The excerpt that holds the whole declaration, if the book has one."""


def folds_around(book: Book, here: Occurrence, urls: Urls, shown: LineRange) -> tuple[Fold | None, Fold | None]:
    """What lies above and below these lines of a synced excerpt: first its own other lines, then its context."""
    excerpt = here.excerpt
    origin, context = excerpt.origin, excerpt.synced and excerpt.synced.context
    if not (context and origin and origin.lines and excerpt.numbers()):
        return None, None
    own = side_of(here.annotated)
    before, after = sum(line.line < shown[0] for line in own), sum(line.line > shown[1] for line in own)
    if not (before or after or context.above or context.below):
        return None, None
    texts = [*context.above, *(line.text for line in own), *context.below]
    tokens = highlight(
        texts, excerpt.side_language, context.opening if context.above else here.annotated.outline.opening
    )
    start = origin.lines[0] - len(context.above)

    def fold(indexes: range, own_lines: int, more: int, declaration: LineRange | None) -> Fold | None:
        if not indexes:
            return None
        if own_lines > _MOST_OWN_LINES:
            indexes, more = range(0), more + len(indexes)
        html = _lines_html(texts, tokens, indexes, start, origin)
        url = permalink(replace(origin, lines=declaration or origin.lines, url=None), book.project.forges)
        return Fold(len(indexes), html, more, url, declaration and _whole_url(book, urls, origin, declaration))

    return (
        fold(range(len(context.above) + before), before, context.more_above, context.top),
        fold(range(len(texts) - len(context.below) - after, len(texts)), after, context.more_below, context.bottom),
    )


def _lines_html(
    texts: Sequence[str], tokens: Sequence[TokenLine], indexes: range, start: int, origin: Origin
) -> Markup:
    first, last = origin.lines or (0, 0)
    lines = []
    for index in indexes:
        number = start + index
        name = "data-number" if first <= number <= last else "data-context"
        lines.append(aside_html(texts[index], tokens[index], f' {name}="{number}"'))
    return Markup("".join(lines))


def _whole_url(book: Book, urls: Urls, origin: Origin, declaration: LineRange) -> str | None:
    for other in book.in_file[origin.path]:
        there = other.excerpt.origin
        is_comparable = there and there.commit == origin.commit and not other.excerpt.hunk
        if is_comparable and (lines := other.excerpt.lines_at(declaration)):
            return urls.excerpt(other.excerpt.id, (lines[0], lines[0]), other.copy)
    return None
