"""The preview of a citation in a sentence: its lines, a few around them, and what became of them."""

from markupsafe import Markup

from seedbook.base.core.urls import Urls
from seedbook.base.golang.indent import indent_of
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.citations import Citation
from seedbook.site.book.reviews import PageCitation, Review, State
from seedbook.site.render.code import FileLine, plain_line_html, shared_indent, with_context
from seedbook.site.render.difference import added_lines_html
from seedbook.site.render.templating import render_template
from seedbook.site.render.verdicts import commits_of

_AROUND = 3
_LONGEST_NEW_FORM = 5
_AFTER_AN_OPENING = 12
"""The lines that follow a single cited one, if it opens a block or stands at the top level, and has no new form."""


def preview_html(link: PageCitation, review: Review, book: Book, urls: Urls) -> Markup:
    """The preview of a link, for the page that `urls` start from."""
    citation, cited = link.citation, review.distinct_of(link)
    here = book.by_key[citation.key] if citation.key else None
    lines = _shown_lines(here, citation) if here and citation.numbers else []
    return render_template(
        "preview.html",
        citation=citation,
        cited=cited,
        here=here,
        code=Markup("".join(_line_html(line, citation) for line in lines)),
        now=_new_form(citation) if cited.state is State.CHANGED else "",
        remarks=commits_of(citation.verdict, review.checked).remarks,
        shared=shared_indent(line.text for line in lines),
        digits=len(str(max((line.number for line in lines), default=0))),
        book=book,
        urls=urls,
    )


def _line_html(line: FileLine, citation: Citation) -> str:
    """One line of a preview as HTML, marked if it is cited."""
    attributes = f" data-number={line.number}" if line.number else ""
    if line.line in citation.numbers:
        attributes += " data-previewed"
    return plain_line_html(line.text, line.tokens, attributes)


def _new_form(citation: Citation) -> Markup:
    """What stands in place of the cited lines, as a diff's added lines. Empty if that is long."""
    text = citation.verdict.text
    if not citation.excerpt or len(text) > _LONGEST_NEW_FORM:
        return Markup()
    return added_lines_html(text, citation.excerpt.side_language)


def _shown_lines(here: Occurrence, citation: Citation) -> list[FileLine]:
    """The cited lines and their neighbours. A link to a diff cites its lines with their signs, as an embed does."""
    excerpt = here.excerpt
    if excerpt.is_diff and citation.link:
        numbers = excerpt.numbers() or [None] * len(excerpt.lines)
        rows = zip(numbers, excerpt.lines, here.annotated.tokens, strict=True)
        lines = [FileLine(line, number or 0, text, tokens) for line, (number, text, tokens) in enumerate(rows, 1)]
    else:
        lines = with_context(here.annotated)
    cited = [index for index, line in enumerate(lines) if line.line in (citation.lines or ())]
    first, last = cited[0], cited[-1]
    text = lines[first].text
    is_an_opening = first == last and (text.endswith(("{", "(")) or not indent_of(text))
    after = _AFTER_AN_OPENING if is_an_opening and not citation.verdict.text else _AROUND
    return lines[max(0, first - _AROUND) : last + 1 + after]
