"""What the book adds to one of the site's own pages: its embeds, its previews, its summary and its history."""

import posixpath
import re
from collections.abc import Sequence

from seedbook.base.core.forges import permalink
from seedbook.base.core.origin import LineRange
from seedbook.base.core.project import BOOK
from seedbook.base.core.urls import Urls
from seedbook.seeds.annotate.titles import title_without_term
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.citations import Citation
from seedbook.site.book.pages import SHELF_MARKER, Additions
from seedbook.site.book.reviews import OUT_OF_DATE, PageCitation, Review
from seedbook.site.render.history import history_html
from seedbook.site.render.labels import short_address, short_citation
from seedbook.site.render.listing import View, excerpt_html
from seedbook.site.render.packed import Packed
from seedbook.site.render.paper import printed_form
from seedbook.site.render.previews import preview_html
from seedbook.site.render.reviews import home_html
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
    embeds = _embeds(review, book, urls)
    in_sentences = [cited for cited in review.links if cited.link.key not in embeds]

    labels = {link.key: str(short_address(link.url, book)) for link in review.uncollected if link.is_bare}
    labels |= {cited.link.key: str(short_citation(cited.citation)) for cited in in_sentences if cited.link.is_bare}
    packed = Packed()
    history = history_html(review, book, urls, packed)
    # Zensical takes links to be relative to the page's file and rewrites them, but not those that are packed.
    final_urls = _urls_from(review.page.url, book)
    for cited in in_sentences:
        packed.add(cited.anchor, preview_html(cited, review, book, final_urls))
    return Additions(
        summary=str(summary_html(review)),
        ending=_with_spacing_kept(history) + packed.element(),
        shelf=home_html(book, urls) if SHELF_MARKER in review.page.html else "",
        embeds=embeds,
        attributes=_link_attributes(in_sentences, review, book, urls),
        labels=labels,
    )


def _urls_from(address: str, book: Book) -> Urls:
    """The book's URLs, relative to the page at this address."""
    return Urls(book.project.directory_urls, posixpath.relpath(f"/{BOOK}", f"/{posixpath.dirname(address)}") + "/")


def _with_spacing_kept(html: str) -> str:
    """HTML whose tabs and repeated spaces are entities, which Markdown leaves alone."""
    return _SPACING.sub(lambda character: f"&#{ord(character[0])};", str(html))


def _link_attributes(
    links: Sequence[PageCitation], review: Review, book: Book, urls: Urls
) -> dict[str, dict[str, str]]:
    """By its key, the attributes that make each of these links a citation."""
    in_sentences = {cited.anchor for cited in links}
    attributes = {}
    for cited in links:
        distinct = review.distinct_of(cited)
        attributes[cited.link.key] = own = {
            "href": _address_of(cited, review, book, urls),
            "id": cited.anchor,
            "data-citation": _excerpt_id(cited.citation),
        }
        if not cited.repeats:
            own["data-state"] = distinct.state
        # Paper has the lines already if an embed or the history shows them.
        is_embedded = any(each.anchor not in in_sentences for each in distinct.links)
        is_in_history = review.is_synced and distinct.state in OUT_OF_DATE
        if cited is distinct.links[0] and not (cited.repeats or is_embedded or is_in_history):
            own["data-printed"] = printed_form(distinct, review, book)
    return attributes


def _excerpt_id(citation: Citation) -> str:
    """The ID of the excerpt that has the cited lines, or else of the one that the link names."""
    if citation.excerpt:
        return citation.excerpt.id
    return citation.link.id if citation.link else ""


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
        on_the_forge = permalink(origin, book.project.forges) if origin else None
        return on_the_forge or urls.excerpt(here.excerpt.id, citation.lines, here.copy)
    return href


def _embeds(review: Review, book: Book, urls: Urls) -> dict[str, str]:
    """By its link's key, each citation that stands alone, as code. A page explains an idiom and credits notes once."""
    embeds = {}
    explained: set[str] = set()
    credited = None
    for number, cited in enumerate(review.links, 1):
        citation = cited.citation
        if not cited.link.alone or (citation.link and citation.link.id not in book.fates):
            continue
        here = book.by_key[citation.key] if citation.key else None
        code = None
        if here and citation.lines:
            prefix, numbers = f"{here.excerpt.id}-e{number}-", set(citation.numbers)
            view = View(citation.lines, prefix, cited=numbers, explained=explained, checked=review.checked)
            code = excerpt_html(book, here, urls, view)
            explained.update(idiom.name for idiom in here.annotated.idioms if idiom.lines[0] in numbers)
        embed = render_template(
            "embed.html",
            last_credited=credited,
            cited=cited,
            here=here,
            code=code,
            declared=_declared_title(here) if here else None,
            folds=bool(here and citation.lines and _folds(here, citation.lines)),
            book=book,
            urls=urls,
        )
        embeds[cited.link.key] = _with_spacing_kept(embed)
        if here and code and here.excerpt.notes:
            credited = here.seed.seed.notes_by
    return embeds


def _declared_title(here: Occurrence) -> str | None:
    """The title that names an excerpt's declaration, if a person's title has taken its place."""
    each, facts = here.annotated, here.excerpt.facts
    if each.excerpt.title and not each.excerpt.is_diff and (each.outline.declarations or (facts and facts.enclosing)):
        return title_without_term(each)
    return None


def _folds(here: Occurrence, lines: LineRange) -> bool:
    """Whether an embed is long, and has no note that a fold would hide."""
    first, last = lines
    noted = (note.lines for note in here.excerpt.notes if note.lines)
    hides_a_note = any(start <= last and end >= first + _ABOVE_THE_FOLD for start, end in noted)
    return last - first >= _LONGEST_UNFOLDED and not hides_a_note
