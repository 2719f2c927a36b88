"""What a printed review says of a citation that neither an embed nor the history shows.

It is plain text in the link's attribute, since printing cannot wait for the previews to be unpacked.
"""

import json
from textwrap import dedent

from seedbook.base.core.phrases import place_name
from seedbook.site.book.book import Book
from seedbook.site.book.reviews import DistinctCitation, Review, State
from seedbook.site.render.labels import name_of
from seedbook.site.render.verdicts import commits_of, headline


def printed_form(cited: DistinctCitation, review: Review, book: Book) -> str:
    """JSON for assets/js/page/print.js: a citation's name, a line on its place and state, and its code."""
    citation = cited.citation
    facts, code = [], ""
    if citation.excerpt and citation.lines:
        if origin := citation.excerpt.origin_of(citation.lines):
            facts.append(place_name(origin))
        code = dedent("\n".join(citation.excerpt.lines[number - 1] for number in citation.numbers))
    facts.append(headline(citation.verdict))
    if cited.state is State.SIGNED_OFF:
        facts += ["Signed off", *commits_of(citation.verdict, review.checked).remarks]
    return json.dumps([name_of(cited, book), " · ".join(facts), code], ensure_ascii=False)
