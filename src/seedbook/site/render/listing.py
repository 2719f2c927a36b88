"""Any lines of an excerpt as HTML, for any page: with notes, linked names, context and what upstream did."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.forges import permalink
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.urls import Urls
from seedbook.base.golang.indent import indent_of
from seedbook.history.citations.checked import Checked
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.names import ExcerptLine, NameLink
from seedbook.site.render.code import SIGN_CLASSES, Span, code_html, label_html
from seedbook.site.render.context import MOST_FOLDED_LINES, Fold, folds_around
from seedbook.site.render.difference import changed_words, changes_to, patch_html
from seedbook.site.render.margin import Remark, remarks_on, rows_of
from seedbook.site.render.templating import render_template
from seedbook.site.render.verdicts import commits_of, verdicts_by_range


@dataclass(frozen=True, slots=True)
class View:
    """Which lines of an excerpt a page shows, and how."""

    lines: LineRange | None = None
    """The lines to show, or None for all."""
    prefix: str = ""
    """Starts every element's id. Only the excerpt's own page has none."""
    cited: Container[int] = ()
    """The lines that an embed is for."""
    marked: Container[int] = ()
    """The lines that reviews cite."""
    explained: Container[str] = ()
    """The idioms that the page has explained already."""
    in_chapter: bool = False
    """On a seed's page, the lines stand for the whole excerpt, and have no context."""
    checked: Checked = field(default_factory=Checked)
    """The commits that the review around an embed has signed off."""


class ColouredLines(NamedTuple):
    """Lines of an excerpt in colour and with their links, which is the same in every view of them."""

    lines: Mapping[int, str]
    indents: Mapping[int, int | None]
    tips: Sequence[tuple[str, str]]
    links: Mapping[int, Sequence[Span]]
    """The linked names of each line, also of those that unfold around them."""


def coloured_lines(
    book: Book, here: Occurrence, urls: Urls, shown: LineRange, term: str | None, *, around: int = 0
) -> ColouredLines:
    """Colours these lines of an excerpt, marks the search term, and links their names and those `around` them."""
    excerpt, tokens = here.excerpt, here.annotated.tokens
    first, last = shown
    links = [link for link in book.names.links(here.annotated) if first - around <= link.line <= last + around]
    tips = list(dict.fromkeys((link.signature, link.doc) for link in links if link.signature))
    spans = _link_spans(book, urls, links, tips)
    marks = _marks(here, term)
    lines = {}
    for line in range(first, last + 1):
        lines[line] = code_html(
            excerpt.lines[line - 1],
            tokens[line - 1],
            signed=excerpt.is_diff,
            links=spans.get(line, ()),
            marks=marks.get(line - 1, ()),
        )
    return ColouredLines(lines, _indents(here, shown), tips, spans)


def excerpt_html(book: Book, here: Occurrence, urls: Urls, view: View, code: ColouredLines | None = None) -> Markup:
    """An occurrence's code with all that stands beside it, for the page that `urls` start from.

    `code` saves colouring the view's lines again.
    """
    annotated, excerpt = here.annotated, here.excerpt
    whole = 1, len(excerpt.lines)
    shown = view.lines or whole
    if code is None:
        term = None if view.cited else here.seed.term  # a review is not about the search for its code
        around = MOST_FOLDED_LINES if excerpt.synced and not view.in_chapter else 0
        code = coloured_lines(book, here, urls, shown, term, around=around)
    remarks = remarks_on(annotated, shown, view.explained, in_embed=bool(view.cited))
    lines = list(_lines(here, urls, view, code, remarks))
    above, below = (None, None) if view.in_chapter else folds_around(book, here, urls, shown, code.links)

    judged = whole if view.in_chapter else shown
    verdict = excerpt.verdict(judged)
    has_news = verdict is not None and (verdict.status not in ("same", "moved") or verdict.has_changed_nearby)
    return render_template(
        "listing.html",
        book=book,
        here=here,
        urls=urls,
        view=view,
        rows=rows_of(lines, shown[0], remarks),
        has_basics=any(remark.basic for remark in remarks),
        tips=code.tips,
        shared=min((indent for indent in code.indents.values() if indent is not None), default=0),
        digits=_digits(excerpt, shown, below),
        above=above,
        below=below,
        verdict=verdict,
        has_news=has_news,
        commits=commits_of(verdict, view.checked) if verdict else None,
        answers=list(verdicts_by_range(excerpt, shown, book.project.forges)) if has_news else (),
        patch_html=patch_html,
        changes=changes_to(annotated, judged, verdict) if verdict and verdict.status == "changed" else None,
        omitted=len(excerpt.lines) - len(lines),
    )


def _digits(excerpt: Excerpt, shown: LineRange, below: Fold | None) -> int:
    """How many digits the gutter needs room for: two at least."""
    highest = excerpt.origin.lines[1] if excerpt.origin and excerpt.origin.lines else shown[1]
    if below:
        highest += below.length
    return max(len(str(highest)), 2)


def _indents(here: Occurrence, shown: LineRange) -> dict[int, int | None]:
    """The columns that each shown line is indented by for the eye, which restores what a dump's first line lost."""
    lines = here.excerpt.lines
    start = 1 if here.excerpt.is_diff else 0
    indents = {line: indent_of(lines[line - 1][start:]) for line in range(shown[0], shown[1] + 1)}
    if here.annotated.lost_indent and 1 in indents:
        indents[1] = here.annotated.lost_indent
    return indents


def _link_spans(
    book: Book, urls: Urls, links: Sequence[NameLink], tips: Sequence[tuple[str, str]]
) -> Mapping[int, Sequence[Span]]:
    """By line, the `<a>` around each linked name. A name's `data-tip` is its place among `tips`."""
    places = {tip: place for place, tip in enumerate(tips)}
    spans = defaultdict(list)
    for link in links:
        match link.to:
            case ExcerptLine(id_, line, copy):
                url: str | None = urls.excerpt(id_, (line, line), copy)
            case Origin():
                url = permalink(link.to, book.project.forges)
            case _:
                url = link.to
        attributes = f' href="{escape(url)}"' if url else ' tabindex="0"'
        attributes += f' data-declared="{escape(link.declared)}"' if link.declared else ""
        attributes += f' data-tip="{places[link.signature, link.doc]}"' if link.signature else ""
        spans[link.line].append(Span(link.start, link.end, f"<a{attributes}>", "</a>"))
    return spans


def _lines(here: Occurrence, urls: Urls, view: View, code: ColouredLines, remarks: Sequence[Remark]) -> Iterator[str]:
    """The HTML of each shown line, with its numbers."""
    excerpt = here.excerpt
    page_url = ""
    if view.prefix:
        page_url = urls.excerpt(excerpt.id) + (f"?at={here.mark}" if here.mark else "")
    numbers = excerpt.numbers()
    sides = excerpt.old_and_new() if excerpt.is_diff else None
    classes = _classes(excerpt, view, code.lines, remarks)

    for line, columns in code.indents.items():
        upstream = numbers[line - 1] if numbers else None
        old_label, number = "", ""
        if sides:
            old, new = sides[line - 1]
            old_label, number = label_html(old), f' data-number="{new or ""}"'
        elif numbers and not excerpt.is_diff:
            number = f' data-number="{upstream}"'
        attributes = f' id="{view.prefix}L{line}" class="sb-text"'
        if line in view.cited:
            attributes += " data-cited"
        if columns:
            attributes += f" style=--indent:{columns}"
        yield (
            f'<div class="sb-line{classes[line]}">{old_label}'
            f'<a class="sb-number" href="{page_url}#L{line}" data-line="{line}"{number}'
            f' aria-label="Line {upstream or line}"></a><code{attributes}>{code.lines[line]}</code></div>'
        )


def _classes(excerpt: Excerpt, view: View, shown: Iterable[int], remarks: Sequence[Remark]) -> Mapping[int, str]:
    """Each line's classes, each behind a space: for a match of grep, a note, a review, and a diff's sign."""
    classes: dict[int, str] = defaultdict(str)
    if len(excerpt.matched) < len(excerpt.lines):
        classes.update(dict.fromkeys(excerpt.matched, " sb-matched"))
    notes = [remark.lines for remark in remarks if not remark.idiom]
    for line in {line for first, last in notes for line in range(first, last + 1)}:
        classes[line] += " sb-noted"
    for line in {first for first, _ in notes}:
        classes[line] += " sb-first"
    for line in shown:
        if line in view.marked:
            classes[line] += " sb-reviewed"
        if excerpt.is_diff and (sign := SIGN_CLASSES.get(excerpt.lines[line - 1][:1])):
            classes[line] += f" {sign}"
    return classes


def _marks(here: Occurrence, term: str | None) -> Mapping[int, Sequence[Span]]:
    """By a line's index, a diff's changed words, or else the seed's search term if `term` asks for that."""
    if here.excerpt.is_diff:
        return changed_words(here.excerpt.lines)
    if not (term and here.seed.search):
        return {}
    pattern = here.seed.search.pattern
    return {
        index: [Span(*match.span(), "<mark class=sb-term>", "</mark>") for match in pattern.finditer(line)]
        for index, line in enumerate(here.excerpt.lines)
        if pattern.search(line)
    }
