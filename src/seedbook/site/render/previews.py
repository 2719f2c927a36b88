"""The preview of a citation in a sentence: its lines, a few around them, and what became of them.

It travels as text in an attribute of the link, so a page builds no elements for it until it is shown.
"""

from markupsafe import Markup

from seedbook.base.core.urls import Urls
from seedbook.base.core.verdicts import Patch
from seedbook.base.golang.indent import indent_of
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.citations import Citation
from seedbook.site.book.reviews import PageCitation, Review
from seedbook.site.render.code import FileLine, plain_line_html, shared_indent, with_context
from seedbook.site.render.difference import patch_html
from seedbook.site.render.templating import render_template

_AROUND = 3
_LONGEST_NEW_FORM = 5
_AFTER_AN_OPENING = 12
"""The lines that follow a single cited one, if it opens a block or stands at the top level."""


def preview_html(cited: PageCitation, review: Review, book: Book, urls: Urls) -> Markup:
    """The preview, for the page that `urls` start from."""
    citation = cited.citation
    here = book.by_key[citation.key] if citation.key else None
    lines = _shown_lines(here, citation) if here and citation.numbers else []
    numbers, code = set(citation.numbers), []
    for line in lines:
        attributes = f" data-number={line.number}" * bool(line.number) + " data-previewed" * (line.line in numbers)
        code.append(plain_line_html(line.text, line.tokens, attributes))
    return render_template(
        "preview.html",
        cited=cited,
        here=here,
        code=Markup("".join(code)),
        now=_new_form(citation),
        shared=shared_indent(line.text for line in lines),
        digits=len(str(max((line.number for line in lines), default=0))),
        checked=review.checked,
        book=book,
        urls=urls,
    )


def _new_form(citation: Citation) -> Markup:
    """What stands in place of the cited lines, as a diff's added lines, if they have changed and that is short."""
    text = citation.verdict.text
    if not (citation.excerpt and len(text) <= _LONGEST_NEW_FORM):
        return Markup()
    return patch_html(Patch((0, 0), tuple(f"+{line}" for line in text)), citation.excerpt.side_language)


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
    goes_on = first == last and (text.endswith(("{", "(")) or not indent_of(text))
    return lines[max(0, first - _AROUND) : last + 1 + (_AFTER_AN_OPENING if goes_on else _AROUND)]
