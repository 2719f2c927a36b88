"""The ways to the reviews: their own page, the home page, "Cited by" and a chat's preview; and each one's byline."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.project import REVIEWS_FOLDER, is_readme
from seedbook.base.core.urls import REVIEWS_PAGE, Urls
from seedbook.site.book.book import Book
from seedbook.site.book.pages import RenderedPage
from seedbook.site.book.reviews import OUT_OF_DATE, Review
from seedbook.site.render.indexes import shelf
from seedbook.site.render.page import Page
from seedbook.site.render.summary import flags_of, tally_of
from seedbook.site.render.templating import render_template

_REVIEWS_AT_HOME = 6
_BYLINE_NAMES = (("status", "state"), ("date", "creation-date", "created"), ("authors", "author"))
_DATE_IN_NAME = re.compile(r"((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])(?!\d)")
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


class _Row(NamedTuple):
    """One review in the table of them."""

    review: Review
    byline: Byline
    folder: str
    flags: list[tuple[str, str]]
    tally: list[str]

    @property
    def changed(self) -> int:
        """How many of its citations are out of date."""
        return len(self.review.having(*OUT_OF_DATE))


def reviews_page(book: Book) -> Page:
    """The table of every review, with its byline and the state of its citations."""
    urls = Urls.within(REVIEWS_PAGE, book.project.directory_urls)
    title = _noun(book).capitalize() + "s"
    body = f'<h1 id="content">{title}</h1>{_table_html(_rows(book), book, urls)}'
    return Page(REVIEWS_PAGE, title, f"The site's {title.lower()}, and the state of their citations.", body)


def home_html(book: Book, urls: Urls) -> str:
    """What the marker on a home page becomes: all documents, or the reviews that most need reading; and then seeds."""
    rows = _rows(book)
    if not book.project.review_folders:
        rows.sort(key=lambda row: (row.changed > 0, bool(row.review.links)), reverse=True)
        rows = rows[:_REVIEWS_AT_HOME]
    return str(
        render_template(
            "home.html",
            table=_table_html(rows, book, urls) if rows or book.project.review_folders else "",
            has_more=len(rows) < len(book.reviews.listed),
            shelf=Markup(shelf(book, urls)) if book.own_seeds or not book.project.review_folders else "",
            book=book,
            urls=urls,
        )
    )


def _noun(book: Book) -> str:
    """What a site calls the pages that it lists."""
    return "document" if book.project.review_folders else "review"


def _rows(book: Book) -> list[_Row]:
    """A row for each listed review, the newest first."""
    rows = []
    for review in book.reviews.listed:
        byline = byline_of(review.page.meta)
        byline = byline._replace(date=byline.date or _date_in_name(review.page))
        rows.append(_Row(review, byline, _folder_of(review.page), flags_of(review), tally_of(review)))
    return sorted(rows, key=lambda row: row.byline.date if row.byline.date[:1].isdigit() else "", reverse=True)


def _table_html(rows: Sequence[_Row], book: Book, urls: Urls) -> Markup:
    """The table of all reviews, without the columns that would be empty."""
    return render_template(
        "reviews.html",
        rows=rows,
        noun=_noun(book),
        has_statuses=any(row.byline.status for row in rows),
        has_dates=any(row.byline.date for row in rows),
        has_folders=len({row.folder for row in rows}) > 1,
        book=book,
        urls=urls,
    )


def _date_in_name(page: RenderedPage) -> str:
    """The date that a page's file name starts with, as `2026-01-31`. Empty if it starts with none."""
    found = _DATE_IN_NAME.match(PurePosixPath(page.source).name)
    return "-".join(found.groups()) if found else ""


def _folder_of(page: RenderedPage) -> str:
    """The folder that a document is listed with: the first two of its path, less one that is the document's own."""
    if not page.is_gfm:
        return ""
    path = PurePosixPath(page.source.removeprefix(REVIEWS_FOLDER))
    folders = path.parent.parts
    if is_readme(path.name) and len(folders) > 1:
        folders = folders[:-1]
    return "/".join(folders[:2])


def byline_of(meta: Mapping[str, object]) -> Byline:
    """The status, date and authors in a review's front matter."""
    fields = {str(name).lower(): value for name, value in meta.items()}

    def first_of(names: Sequence[str]) -> str:
        return next((_words(fields[name]) for name in names if name in fields), "")

    return Byline(*map(first_of, _BYLINE_NAMES))


def _words(value: object) -> str:
    """A value of the front matter as text."""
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
    text = _words(page.meta.get("description"))
    if not text:
        prose = _opening_prose(page.html)
        sentences = (found[0] for paragraph in prose if (found := _SENTENCE.match(paragraph)))
        text = next(sentences, prose[0] if prose else "")
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_SENTENCE else f"{text[: _LONGEST_SENTENCE - 1].rstrip()}…"


def _opening_prose(html: str) -> list[str]:
    """The text of a page's first paragraphs of prose."""
    # A template's checklist often stands between the title and the summary.
    has_an_introduction = _PARAGRAPH.search(html.partition("<h2")[0])
    if not has_an_introduction and (summary := _SUMMARY_HEADING.search(html)):
        html = html[summary.start() :]
    paragraphs = (Markup(found[1]).striptags() for found in islice(_PARAGRAPH.finditer(html), _OPENING_PARAGRAPHS))
    return [text for text in paragraphs if text and not _NOT_PROSE.match(text)]


def cited_by_html(book: Book, id_: str, urls: Urls) -> Markup:
    """The sections of reviews that cite an excerpt, if any do."""
    backlinks = book.reviews.backlinks.get(id_)
    return render_template("cited-by.html", backlinks=backlinks, urls=urls) if backlinks else Markup()
