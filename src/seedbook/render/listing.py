"""Any lines of an excerpt as HTML, each with the notes that belong beside it."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from seedbook.book.book import Book, Occurrence
from seedbook.core.forges import permalink
from seedbook.core.model import LineRange
from seedbook.core.urls import Urls
from seedbook.render.code import Span, code_html
from seedbook.render.indent import shown_indents
from seedbook.render.markdown import note_html
from seedbook.render.templating import filled

_LINES_PER_ROW = 200
"""A browser skips the layout of rows that are far off screen, so a huge excerpt needs many."""


@dataclass(frozen=True, slots=True)
class View:
    """Which lines of an excerpt a page shows, and how."""

    lines: LineRange | None = None
    """None for all."""
    prefix: str = ""
    """Starts every element's id. Only the excerpt's own page has none."""
    cited: Container[int] = ()
    """The lines that an embed is for."""
    marked: Container[int] = ()
    """The lines that reviews cite."""
    explained: Container[str] = ()
    """The idioms that the page has explained already."""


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


def excerpt_html(book: Book, here: Occurrence, urls: Urls, view: View) -> Markup:
    """An occurrence's code and notes, for the page that `urls` start from."""
    annotated, excerpt = here.annotated, here.excerpt
    first, last = view.lines or (1, len(excerpt.lines))
    page_url = urls.excerpt(excerpt.id) if view.prefix else ""
    lines = list(_lines(book, here, urls, view, page_url, range(first, last + 1)))
    idioms = [idiom for idiom in annotated.idioms if idiom.name not in view.explained]
    remarks = [Remark(n.lines, note_html(n.markdown, book, urls, excerpt)) for n in excerpt.notes if n.lines]
    remarks += (Remark(idiom.lines, note_html(idiom.markdown, book, urls), idiom.name) for idiom in idioms)
    return filled(
        "listing.html",
        annotated=annotated,
        rows=_rows(remarks, lines, first),
        origin_url=excerpt.origin and permalink(excerpt.origin, book.project.forges),
        page_url=page_url,
        view=view,
        telling_line=book.telling_lines.of(excerpt, here.seed.seed),
        omitted=len(excerpt.lines) - len(lines),
    )


def _lines(book: Book, here: Occurrence, urls: Urls, view: View, page_url: str, numbers: range) -> Iterator[str]:
    annotated, origin = here.annotated, here.excerpt.origin
    # Upstream numbers are shown only where they are known to run line for line.
    is_numbered = origin and origin.lines and origin.lines[1] - origin.lines[0] + 1 == len(annotated.tokens)
    offset = origin.lines[0] - 1 if is_numbered and origin and origin.lines else None
    term = here.seed.term and re.compile(re.escape(here.seed.term), re.IGNORECASE)
    links = defaultdict(list)
    for link in book.names.links(annotated):
        url = link.to if "://" in link.to else urls.book + link.to
        links[link.line].append(Span(link.start, link.end, f'<a href="{escape(url)}">', "</a>"))
    indents = shown_indents(annotated)
    for n in numbers:
        text = annotated.excerpt.lines[n - 1]
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        marks = [Span(*match.span(), "<mark>", "</mark>") for match in term.finditer(text)] if term else ()
        upstream = "" if offset is None else f'<span class="sb-upstream">{offset + n}</span>'
        style = f' style="--indent:{indents[n - 1]}"' if indents[n - 1] else ""
        hidden = f'<span class="sb-indent">{indent}</span>' if indent else ""
        yield (
            f'<div class="sb-line{" sb-reviewed" * (n in view.marked)}">{upstream}'
            f'<a class="sb-number" href="{page_url}#L{n}" data-line="{n}" aria-label="Line {n}"></a>'
            f'<code id="{view.prefix}L{n}" class="sb-text"{style}{" data-cited" * (n in view.cited)}>{hidden}'
            f"{code_html(annotated.tokens[n - 1], len(indent), links[n], marks)}</code></div>"
        )


def _rows(remarks: Sequence[Remark], lines: Sequence[str], first: int) -> list[Row]:
    shown = (each for each in remarks if each.lines[0] < first + len(lines) and each.lines[1] >= first)
    groups = list(_overlapping(sorted(shown, key=lambda each: each.lines[0]), first - 1))
    if not groups or groups[0][0] > 0:
        groups.insert(0, (0, 0, []))

    rows = []
    for (start, stop, group), end in zip(groups, [group[0] for group in groups[1:]] + [len(lines)], strict=True):
        rest = [lines[at : min(at + _LINES_PER_ROW, end)] for at in range(stop, end, _LINES_PER_ROW)] or [[]]
        rows.append(Row(Markup("".join(lines[start:stop])), group, Markup("".join(rest[0]))))
        rows += (Row(Markup(), (), Markup("".join(more))) for more in rest[1:])
    return rows


def _overlapping(remarks: Sequence[Remark], skipped: int) -> Iterator[tuple[int, int, list[Remark]]]:
    """Remarks that share lines, with the slice of lines that they cover."""
    start, stop = 0, 0
    group: list[Remark] = []
    for remark in remarks:
        first, last = (max(1, line - skipped) for line in remark.lines)
        if first > stop:
            if group:
                yield start, stop, group
            start, group = first - 1, []
        stop = max(stop, last)
        group.append(remark)
    if group:
        yield start, stop, group
