"""The ways to the reviews: their own page, the home page, and "Cited by"."""

from markupsafe import Markup

from seedbook.book.book import Book
from seedbook.core.urls import REVIEWS_PAGE, Urls
from seedbook.render.page import Page
from seedbook.render.templating import filled

_REVIEWS_AT_HOME = 6


def reviews_page(book: Book) -> Page:
    """Lists every review, with the state of its citations."""
    urls = Urls.within(REVIEWS_PAGE, book.project.directory_urls)
    body = filled("reviews.html", reviews=book.reviews.listed, shown=None, book=book, urls=urls)
    return Page(REVIEWS_PAGE, "Reviews", "The pages that cite the book, and the state of their citations.", body)


def reviews_at_home(book: Book, urls: Urls) -> str:
    """The first reviews, for a page of the user's own."""
    reviews = book.reviews.listed
    return str(filled("reviews.html", reviews=reviews, shown=_REVIEWS_AT_HOME, book=book, urls=urls)) if reviews else ""


def cited_by_html(book: Book, id_: str, urls: Urls) -> Markup:
    """The sections of reviews that cite an excerpt, if any do."""
    backlinks = book.reviews.backlinks.get(id_)
    return filled("cited-by.html", backlinks=backlinks, urls=urls) if backlinks else Markup()
