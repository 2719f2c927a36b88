"""The lines that unfold above and below an excerpt: the rest of the declarations that it cuts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.forges import permalink
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.urls import Urls
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.render.code import FileLine, plain_line_html, with_context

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
    lines = with_context(here.annotated)
    before, after = sum(0 < line.line < shown[0] for line in lines), sum(line.line > shown[1] for line in lines)

    def fold(some: Sequence[FileLine], own_lines: int, more: int, declaration: LineRange | None) -> Fold | None:
        if not some:
            return None
        if own_lines > _MOST_OWN_LINES:
            some, more = (), more + len(some)
        url = permalink(replace(origin, lines=declaration or origin.lines, url=None), book.project.forges)
        whole_url = declaration and _whole_url(book, urls, origin, declaration)
        return Fold(len(some), Markup("".join(map(_line_html, some))), more, url, whole_url)

    return (
        fold(lines[: len(context.above) + before], before, context.more_above, context.top),
        fold(lines[len(lines) - len(context.below) - after :], after, context.more_below, context.bottom),
    )


def _line_html(line: FileLine) -> str:
    return plain_line_html(line.text, line.tokens, f' data-{"number" if line.line else "context"}="{line.number}"')


def _whole_url(book: Book, urls: Urls, origin: Origin, declaration: LineRange) -> str | None:
    for other in book.in_file[origin.path]:
        there = other.excerpt.origin
        is_comparable = there and there.commit == origin.commit and not other.excerpt.hunk
        if is_comparable and (lines := other.excerpt.lines_at(declaration)):
            return urls.excerpt(other.excerpt.id, (lines[0], lines[0]), other.copy)
    return None
