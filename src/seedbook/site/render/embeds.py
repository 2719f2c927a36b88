"""What the book adds to one of the site's own pages: its embeds, its previews and its summary."""

import posixpath
import re

from markupsafe import Markup

from seedbook.base.core.forges import permalink
from seedbook.base.core.origin import LineRange
from seedbook.base.core.project import BOOK
from seedbook.base.core.urls import Urls
from seedbook.seeds.annotate.titles import derive_title
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.pages import SHELF_MARKER, Additions
from seedbook.site.book.reviews import PageCitation, Review
from seedbook.site.render.indexes import shelf
from seedbook.site.render.listing import View, excerpt_html
from seedbook.site.render.previews import preview_html
from seedbook.site.render.reviews import reviews_at_home
from seedbook.site.render.summary import summary_html
from seedbook.site.render.templating import render_template

_LONGEST_UNFOLDED = 30
_ABOVE_THE_FOLD = 12
"""The lines that a folded embed is sure to show."""
_SPACING = re.compile(r"(?:\t| (?= ))(?=[^<>]*+<)")
"""White space between tags that a plugin which minifies the page would collapse."""


def additions_to(review: Review, book: Book, address: str) -> Additions:
    """The additions to a page, with links relative to `address`, its path from the site's root."""
    urls = _urls_from(address, book)
    # Zensical takes links to be relative to the page's file and rewrites them, but not those inside an attribute.
    final_urls = _urls_from(review.page.url, book)
    embeds, attributes = {}, {}
    explained: set[str] = set()
    for number, cited in enumerate(review.links, 1):
        link, citation = cited.link, cited.citation
        if link.alone and (citation.link is None or citation.link.id in book.fates):
            embeds[link.key] = _with_spacing_kept(_embed(cited, number, review, explained, book, urls))
        else:
            attributes[link.key] = {
                "href": _address_of(cited, review, book, urls),
                "id": cited.anchor,
                "data-citation": citation.excerpt.id if citation.excerpt else citation.link.id if citation.link else "",
                "data-state": "" if cited.repeats else review.state_of(cited),
                "data-preview": str(preview_html(cited, review, book, final_urls)),
            }
    home = str(reviews_at_home(book, urls)) + shelf(book, urls) if SHELF_MARKER in review.page.html else ""
    return Additions(_with_spacing_kept(summary_html(review, book)), home, embeds, attributes)


def _urls_from(address: str, book: Book) -> Urls:
    return Urls(book.project.directory_urls, posixpath.relpath(f"/{BOOK}", f"/{posixpath.dirname(address)}") + "/")


def _with_spacing_kept(html: str) -> str:
    return _SPACING.sub(lambda character: f"&#{ord(character[0])};", str(html))


def _address_of(cited: PageCitation, review: Review, book: Book, urls: Urls) -> str:
    """Where a citation in a sentence leads: where its author meant, even if the site has no such path."""
    href, citation, link = cited.link.href, cited.citation, cited.citation.link
    # People write a relative link from the file or from the page, and mean the same by both.
    if link and link.is_local and link.id in book.fates:
        return urls.excerpt(link.id) + (f"?at={link.mark}" if link.mark else "") + link.fragment
    from_root = posixpath.normpath(posixpath.join(posixpath.dirname(review.page.source), href))
    leads_nowhere = not href or (not review.page.is_gfm and from_root.startswith("../"))
    if leads_nowhere and citation.key and citation.lines:
        here = book.by_key[citation.key]
        origin = here.excerpt.origin_of(citation.lines)
        on_the_forge = origin and permalink(origin, book.project.forges)
        return on_the_forge or urls.excerpt(here.excerpt.id, citation.lines, here.copy)
    return href


def _embed(cited: PageCitation, number: int, review: Review, explained: set[str], book: Book, urls: Urls) -> Markup:
    """A citation as code. The idioms that it shows join `explained`, since a page explains each once."""
    citation, code = cited.citation, None
    here = book.by_key[citation.key] if citation.key else None
    if here and citation.lines:
        prefix, numbers = f"{here.excerpt.id}-e{number}-", set(citation.numbers)
        view = View(citation.lines, prefix, cited=numbers, explained=explained, checked=review.checked)
        code = excerpt_html(book, here, urls, view)
        explained.update(idiom.name for idiom in here.annotated.idioms if idiom.lines[0] in numbers)
    earlier = (each.citation.key for each in review.links[: number - 1] if each.link.alone and each.citation.lines)
    noted = (each for key in earlier if key and (each := book.by_key[key]).excerpt.notes)
    return render_template(
        "embed.html",
        last_credited=[each.seed.seed.notes_by for each in noted][-1:],
        cited=cited,
        here=here,
        code=code,
        declared=here and _declared_title(here),
        folds=here and citation.lines and _folds(here, citation.lines),
        book=book,
        urls=urls,
    )


def _declared_title(here: Occurrence) -> str | None:
    """The title that names an excerpt's declaration, if a person's title has taken its place."""
    each, facts = here.annotated, here.excerpt.facts
    if each.excerpt.title and not each.excerpt.is_diff and (each.outline.declarations or (facts and facts.enclosing)):
        return derive_title(each.excerpt, each.tokens, each.outline, each.kind, None)
    return None


def _folds(here: Occurrence, lines: LineRange) -> bool:
    """Whether an embed is long, and has no note that a fold would hide."""
    first, last = lines
    noted = (note.lines for note in here.excerpt.notes if note.lines)
    hides_a_note = any(start <= last and end >= first + _ABOVE_THE_FOLD for start, end in noted)
    return last - first >= _LONGEST_UNFOLDED and not hides_a_note
