"""The ways to the reviews: their own page, the home page, "Cited by" and a chat's preview; and each one's byline."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.project import REVIEWS_FOLDER, is_readme
from seedbook.base.core.urls import REVIEWS_PAGE, Urls
from seedbook.site.book.book import Book
from seedbook.site.book.pages import RenderedPage
from seedbook.site.book.reviews import Review
from seedbook.site.render.page import Page
from seedbook.site.render.templating import render_template

_REVIEWS_AT_HOME = 6
_BYLINE_NAMES = (("status", "state"), ("date", "creation-date", "created"), ("authors", "author"))
_PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)
_SUMMARY_HEADING = re.compile(r'<h2 id="(?:summary|abstract)"')
_NOT_PROSE = re.compile(r"[\w()-]+(?: \w+)?: |\S*/\S*$")
"""A line such as `Last updated: May 5.`, or a bare link."""
_SENTENCE = re.compile(r".+?(?:(?<!\b[A-Za-z])(?<!\bvs)[.!?](?= [^a-z]|$)|[。！？])")
_LONGEST_SENTENCE = 300
_OPENING_PARAGRAPHS = 10


class Byline(NamedTuple):
    """What a review's front matter says of it. Any part may be empty."""

    status: str
    date: str
    authors: str


def reviews_page(book: Book) -> Page:
    """Lists every review under its folder, with its byline and the state of its citations."""
    urls = Urls.within(REVIEWS_PAGE, book.project.directory_urls)
    folders: dict[str, list[Review]] = defaultdict(list)
    for review in book.reviews.listed:
        folders[_folder_of(review.page)].append(review)
    body = render_template("reviews.html", folders=folders, more=None, byline_of=byline_of, book=book, urls=urls)
    return Page(REVIEWS_PAGE, "Reviews", "The site's reviews, and the state of their citations.", body)


def reviews_at_home(book: Book, urls: Urls) -> str:
    """The first few reviews, for a page of the user's own: those with changed code, those that cite any, the newest."""

    def rank(review: Review) -> tuple[bool, bool, str]:
        return bool(review.changed), bool(review.links), byline_of(review.page.meta).date

    reviews = sorted(book.reviews.listed, key=rank, reverse=True)
    folders, more = {"": reviews[:_REVIEWS_AT_HOME]}, len(reviews[_REVIEWS_AT_HOME:])
    return (
        str(render_template("reviews.html", folders=folders, more=more, byline_of=byline_of, book=book, urls=urls))
        if reviews
        else ""
    )


def _folder_of(page: RenderedPage) -> str:
    """The heading that a review is listed under: the first two folders of its path, less one that is its own."""
    path = PurePosixPath(page.source.removeprefix(REVIEWS_FOLDER))
    folders = path.parent.parts
    is_own = is_readme(path.name) and len(folders) > 1
    return "/".join(folders[: -1 if is_own else None][:2]) if page.is_gfm else ""


def byline_of(meta: Mapping[str, object]) -> Byline:
    """The status, date and authors in a review's front matter."""
    fields = {str(name).lower(): value for name, value in meta.items()}
    return Byline(*(next((_words(fields[name]) for name in names if name in fields), "") for names in _BYLINE_NAMES))


def _words(value: object) -> str:
    if isinstance(value, dict):  # an author, or the dates of a post in Material's blog
        return _words(value.get("name") or value.get("created"))
    if isinstance(value, datetime):
        return str(value.date())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value or "")


def byline_html(meta: Mapping[str, object], *, with_the_rest: bool = False) -> str:
    """The line above a review's title. `with_the_rest` adds the front matter's other fields, folded."""
    shown = {"title", "draft", *(name for names in _BYLINE_NAMES for name in names)}
    rest = {name: value for name, value in meta.items() if with_the_rest and value and name.lower() not in shown}
    return str(render_template("byline.html", byline=byline_of(meta), rest=rest))


def first_sentence(page: RenderedPage) -> str:
    """What a chat shows under a review's title: its `description`, or else the first sentence of its prose."""
    # A template's checklist often stands between the title and the summary.
    opening = page.html.partition("<h2")[0]
    summary = None if _PARAGRAPH.search(opening) else _SUMMARY_HEADING.search(page.html)
    html = page.html[summary.start() :] if summary else page.html
    paragraphs = (Markup(found[1]).striptags() for found in islice(_PARAGRAPH.finditer(html), _OPENING_PARAGRAPHS))
    prose = [text for text in paragraphs if text and not _NOT_PROSE.match(text)]
    sentence = next((found[0] for text in prose if (found := _SENTENCE.match(text))), prose[0] if prose else "")
    text = " ".join((_words(page.meta.get("description")) or sentence).split())
    return text if len(text) <= _LONGEST_SENTENCE else f"{text[: _LONGEST_SENTENCE - 1].rstrip()}…"


def cited_by_html(book: Book, id_: str, urls: Urls) -> Markup:
    """The sections of reviews that cite an excerpt, if any do."""
    backlinks = book.reviews.backlinks.get(id_)
    return render_template("cited-by.html", backlinks=backlinks, urls=urls) if backlinks else Markup()
