"""The book's URLs. assets/js/urls.js is their only other home."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from seedbook.core.model import LineRange
from seedbook.core.project import BOOK

ENTRIES_PER_PAGE = 400
"""Of the symbols or the packages."""

_PLAIN_NAME = re.compile(r"([a-z0-9]+(?:[_-][a-z0-9]+)*)\.txt")
_LONGEST_SLUG = 60
_EXCERPT_PATH = re.compile(
    rf"""
    (?<![^\W_]) (?<![^\W_][-_.])                       # not notebook/ or my-book/
    {BOOK}/e/ (?P<id> [0-9A-Za-z]{{4,}} )              # a mistyped ID is found too, and reported
    (?P<page> (?: / (?:index\.(?:html|md))? )? (?: \? [\w%&;=+,.-]* (?: [\w=] | (?=\#) ) )? )
    (?P<fragment>                                      # %23 in a link that a redirector wraps
        (?: \# | %23 ) L (?P<first> [0-9]{{1,15}} ) (?: -L? (?P<last> [0-9]{{1,15}} ) )? (?! -?[0-9A-Za-z] )
      | \#[\w-]+
      |
    )
    """,
    re.VERBOSE,
)
_NOT_IN_URL = re.compile(r"""[\s<>"'`()\[\]{}|\udc80-\udcff“”‘’«»]""")
_SCHEME = re.compile(r"(?:https?|file)://", re.IGNORECASE)
_LONGEST_PREFIX = 2000


@dataclass(frozen=True)
class Urls:
    """Relative links into the book. The default is for pages two folders down, as nearly all are."""

    directory_urls: bool
    book: str = "../../"

    @classmethod
    def within(cls, folder: str, directory_urls: bool) -> "Urls":
        """For the page in this folder of the book."""
        return cls(directory_urls, "../" * folder.count("/") or "./")

    def page(self, folder: str) -> str:
        return self.book + folder + ("" if self.directory_urls else "index.html")

    def excerpt(self, excerpt_id: str, lines: LineRange | None = None) -> str:
        return self.page(f"e/{excerpt_id}/") + (line_fragment(lines) if lines else "")

    def seed(self, name: str, part: int = 1) -> str:
        return self.page(seed_folder(name, part))

    def search(self, query: str = "") -> str:
        return self.page("search/") + (f"?{urlencode({'q': query})}" if query else "")


def line_fragment(lines: LineRange) -> str:
    """`#L3` or `#L3-L7`."""
    return f"#L{lines[0]}" if lines[0] == lines[1] else f"#L{lines[0]}-L{lines[1]}"


def index_folder(index: str, part: int = 1) -> str:
    """The folder of a page of `seeds`, `symbols` or `packages`."""
    if part > 1:
        return f"{index}/{part}/"
    return "" if index == "seeds" else f"{index}/"


def seed_folder(name: str, part: int = 1) -> str:
    """The folder of a seed's page, safe in any URL and file system. A hash keeps similar names apart."""
    if (plain := _PLAIN_NAME.fullmatch(name)) and len(plain[1]) <= _LONGEST_SLUG:
        slug = plain[1]
    else:
        words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_SLUG]
        slug = f"{words or 'seed'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return f"s/{slug}/" if part == 1 else f"s/{slug}--p{part}/"


@dataclass(frozen=True, slots=True)
class BookLink:
    """A URL that leads to an excerpt, in the parts that its author wrote."""

    prefix: str
    """All that comes before the ID."""
    id: str
    page: str
    """What stands between the ID and the fragment."""
    fragment: str
    lines: LineRange | None

    @property
    def url(self) -> str:
        return self.prefix + self.id + self.page + self.fragment

    def leading_to(self, id_: str, lines: LineRange) -> str:
        """The same spelling for another excerpt's lines."""
        mark = "%23" if self.fragment.startswith("%") else "#"
        return self.prefix + id_ + self.page + line_fragment(lines).replace("#", mark)


def book_links(text: str) -> Iterator[tuple[int, BookLink]]:
    """Each link to an excerpt in any text, with its offset. It is known by its path alone, under any host."""
    done = 0
    for match in _EXCERPT_PATH.finditer(text):
        prefix = _url_ending(text[max(done, match.start() - _LONGEST_PREFIX) : match.start("id")])
        ends = [int(number) for number in match.group("first", "last") if number]
        lines = (min(ends), max(ends)) if ends else None
        yield match.start("id") - len(prefix), BookLink(prefix, match["id"], match["page"], match["fragment"], lines)
        done = match.end()


def _url_ending(before: str) -> str:
    """The start of the URL that `before` ends in."""
    word = _NOT_IN_URL.split(before[::-1], maxsplit=1)[0][::-1]
    schemes = [match.start() for match in _SCHEME.finditer(word)]
    return word[schemes[-1] :] if schemes else word.rpartition("=")[2].lstrip("*_\ufeff")
