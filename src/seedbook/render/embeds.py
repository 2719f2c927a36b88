"""What the book adds to one of the site's own pages: its embeds, and the state of its citations."""

import posixpath
import re
from html import escape

from markupsafe import Markup

from seedbook.book.book import Book
from seedbook.book.pages import SHELF_MARKER, Additions
from seedbook.book.reviews import Cited, Review
from seedbook.core.project import BOOK
from seedbook.core.urls import Urls
from seedbook.render.indexes import shelf
from seedbook.render.listing import View, excerpt_html
from seedbook.render.reviews import reviews_at_home
from seedbook.render.templating import filled

_LONGEST_UNFOLDED = 30
_SPACING = re.compile(r"(?:\t| (?= ))(?=[^<>]*+<)")
"""White space between tags that a plugin which minifies the page would collapse."""


def additions_to(review: Review, book: Book, address: str) -> Additions:
    """The additions to a page, with links relative to `address`, its path from the site's root."""
    urls = Urls(book.project.directory_urls, posixpath.relpath(f"/{BOOK}", f"/{posixpath.dirname(address)}") + "/")
    embeds, flags, addresses = {}, {}, {}
    explained: set[str] = set()
    for number, cited in enumerate(review.links, 1):
        link, address_link = cited.link, cited.citation.link
        is_ours = address_link is None or address_link.id in book.fates
        if link.alone and is_ours:
            embeds[link.key] = _SPACING.sub(_as_entity, str(_embed(cited, number, explained, book, urls)))
        elif not cited.repeats and (cited.citation.is_broken or cited.citation.verdict.is_stale):
            flags[link.key] = str(filled("flag.html", cited=cited, book=book, urls=urls))
        # People write a relative link from the file or from the page, and mean the same by both.
        if address_link and is_ours and address_link.is_local:
            fate = cited.citation.fate
            copy = book.by_key[fate.entry.key].copy if fate and not fate.entry.former else 1
            addresses[link.key] = escape(urls.excerpt(address_link.id, None, copy) + address_link.fragment)
    summary = filled("summary.html", review=review, book=book) if review.links else ""
    home = str(reviews_at_home(book, urls)) + shelf(book, urls) if SHELF_MARKER in review.page.html else ""
    return Additions(str(summary), home, embeds, flags, addresses)


def _as_entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def _embed(cited: Cited, number: int, explained: set[str], book: Book, urls: Urls) -> Markup:
    """A citation as code. The idioms that it shows join `explained`, since a page explains each once."""
    citation, code, here = cited.citation, None, None
    if citation.key:
        here = book.by_key[citation.key]
    if here and citation.lines:
        view = View(citation.lines, f"{here.excerpt.id}-e{number}-", cited=set(citation.numbers), explained=explained)
        code = excerpt_html(book, here, urls, view)
        explained.update(idiom.name for idiom in here.annotated.idioms if idiom.lines[0] in view.cited)
    link = citation.link
    return filled(
        "embed.html",
        cited=cited,
        here=here,
        code=code,
        former=citation.fate.origin_of(link.lines) if link and citation.fate and citation.status != "unknown" else None,
        folds=citation.lines and citation.lines[1] - citation.lines[0] >= _LONGEST_UNFOLDED,
        book=book,
        urls=urls,
    )
