"""What pages call a citation: its name in a list, and `path:lines` for a bare address, as on GitHub."""

from markupsafe import Markup, escape

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import place_name
from seedbook.site.book.book import Book
from seedbook.site.book.citations import Citation
from seedbook.site.book.reviews import DistinctCitation


def name_of(cited: DistinctCitation, book: Book) -> str:
    """What a list calls a citation: the words of a link to it, or else its excerpt's title."""
    if cited.words:
        return cited.words
    key = cited.citation.key
    return book.by_key[key].annotated.title if key else "A link to the book"


def short_citation(citation: Citation) -> Markup:
    """The path and lines that a citation shows. Empty if they are not known."""
    if citation.is_broken or not (citation.excerpt and citation.lines):
        return Markup()
    origin = citation.excerpt.origin_of(citation.lines)
    return _wrappable(place_name(origin)) if origin and origin.lines else Markup()


def short_address(url: str, book: Book) -> Markup:
    """The path and lines in a link to a file. The repository's name comes first, unless the book has that file."""
    link = parse_file_link(url)
    if link is None:
        return escape(url)
    path = link.tail
    if link.repo:
        path = link.tail.partition("/")[2]
        if path not in book.in_file:
            path = f"{link.repo.rpartition('/')[2]}/{path}"
    return _wrappable(place_name(Origin(path, link.lines)))


def _wrappable(path: str) -> Markup:
    """A path as HTML that may wrap after each slash."""
    return Markup("/<wbr>").join(path.split("/"))
