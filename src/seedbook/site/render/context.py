"""The lines that unfold above and below an excerpt: the rest of the declarations that it cuts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.forges import permalink
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.urls import Urls
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.render.code import FileLine, Span, plain_line_html, with_context

MOST_FOLDED_LINES = 150
"""Of the excerpt's own, on each side. An embed of a few lines does not carry all of a huge excerpt."""


class Fold(NamedTuple):
    """The lines on one side of those that are shown."""

    length: int
    html: Markup
    more: int
    """How many lines of the declaration lie beyond them."""
    more_url: str | None
    whole_url: str | None
    """The excerpt that holds the whole declaration, if the book has one."""


def folds_around(
    book: Book, here: Occurrence, urls: Urls, shown: LineRange, links: Mapping[int, Sequence[Span]]
) -> tuple[Fold | None, Fold | None]:
    """What lies above and below these lines of a synced excerpt: first its own other lines, then its context.

    `links` has the linked names of its own lines.
    """
    excerpt, origin = here.excerpt, here.excerpt.origin
    if not (excerpt.synced and origin and origin.lines and excerpt.numbers()):
        return None, None
    context = excerpt.synced.context

    def fold(some: Sequence[FileLine], more: int, declaration: LineRange | None) -> Fold | None:
        if not some:
            return None
        html = "".join(_line_html(line, links.get(line.line, ()), in_diff=excerpt.is_diff) for line in some)
        url = permalink(replace(origin, lines=declaration or origin.lines, url=None), book.project.forges)
        whole_url = _whole_url(book, urls, origin, declaration) if declaration else None
        return Fold(len(some), Markup(html), more, url, whole_url)

    lines = with_context(here.annotated)
    own_above = sum(1 for line in lines if 0 < line.line < shown[0])
    own_below = sum(1 for line in lines if line.line > shown[1])
    above = lines[: len(context.above) + own_above]
    below = lines[len(lines) - len(context.below) - own_below :]
    nearest_above = above[-MOST_FOLDED_LINES:] if own_above > MOST_FOLDED_LINES else above
    nearest_below = below[:MOST_FOLDED_LINES] if own_below > MOST_FOLDED_LINES else below
    return (
        fold(nearest_above, context.more_above + len(above) - len(nearest_above), context.top),
        fold(nearest_below, context.more_below + len(below) - len(nearest_below), context.bottom),
    )


def _line_html(line: FileLine, links: Sequence[Span], *, in_diff: bool) -> str:
    """One line of an excerpt or of its context as HTML, with its number and its links."""
    if in_diff:  # whose offsets count the sign
        links = [link._replace(start=link.start - 1, end=link.end - 1) for link in links]
    name = "data-number" if line.line else "data-context"
    return plain_line_html(line.text, line.tokens, f' {name}="{line.number}"', links=links)


def _whole_url(book: Book, urls: Urls, origin: Origin, declaration: LineRange) -> str | None:
    """The address of a declaration's first line in an excerpt that holds all of it, if the book has one."""
    for other in book.in_file[origin.path]:
        there = other.excerpt.origin
        is_comparable = there and there.commit == origin.commit and not other.excerpt.hunk
        if is_comparable and (lines := other.excerpt.lines_at(declaration)):
            return urls.excerpt(other.excerpt.id, (lines[0], lines[0]), other.copy)
    return None
