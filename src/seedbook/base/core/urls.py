"""The book's URLs. assets/js/urls.js is their only other home."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.project import BOOK

ENTRIES_PER_PAGE = 400
"""Of the symbols or the packages."""

REVIEWS_PAGE = "reviews/"

_PLAIN_NAME = re.compile(r"([a-z0-9]+(?:[_-][a-z0-9]+)*)\.txt")
_LONGEST_SLUG = 60
_SEED_PAGE = re.compile(rf"{BOOK}/s/[\w-]+/(index\.html)?\#")
_EXCERPT_PATH = re.compile(
    rf"""
    (?: (?<![^\W_]) (?<![^\W_][-_.]) {BOOK}/e/          # not notebook/ or my-book/
      | (?P<among_others>                              # the address bar, on a seed's page or in an embed
            {BOOK}/s/[\w-]+/ (?:index\.html)? \# (?=[0-9a-f]{{12}}\b) | \# (?=[0-9a-f]{{12}}-e[0-9]+-L[0-9]) ) )
    (?P<id> [0-9A-Za-z]{{4,}} )                        # a mistyped ID is found too, and reported
    (?P<page> (?(among_others) (?:-e?[0-9]+)?
      | (?: / (?:index\.(?:html|md))? )? (?: \? [\w%&;=+,.-]* (?: [\w=] | (?=\#) ) )? ) )
    (?P<fragment> (?(among_others) - | (?: \# | %23 ) )  # %23 in a link that a redirector wraps
        L (?P<first> [0-9]{{1,15}} ) (?: -L? (?P<last> [0-9]{{1,15}} ) )? (?! -?[0-9A-Za-z] )
      | \#[\w-]+
      |
    )
    """,
    re.VERBOSE,
)
_NOT_IN_URL = re.compile(r"""[\s<>"'`()\[\]{}|\udc80-\udcff“”‘’«»]""")
_SCHEME = re.compile(r"(?:https?|file)://", re.IGNORECASE)
_PREVIEW = re.compile(r"http://(?:localhost|127\.0\.0\.1)[:/]")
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
        """The URL of the page in this folder of the book."""
        return self.book + folder + ("" if self.directory_urls else "index.html")

    def excerpt(self, excerpt_id: str, lines: LineRange | None = None, copy: int = 1) -> str:
        """The URL of an excerpt's page, or of some lines on it. `copy` picks a later occurrence."""
        return self.page(excerpt_folder(excerpt_id, copy)) + (line_fragment(lines) if lines else "")

    def seed(self, name: str, part: int = 1) -> str:
        """The URL of one part of a seed's page."""
        return self.page(seed_folder(name, part))

    def reviews(self) -> str:
        return self.page(REVIEWS_PAGE)

    def site_page(self, url: str, anchor: str = "") -> str:
        """One of the site's own pages, by its URL from the site's root."""
        return f"{self.book}../{url.removeprefix('./')}" + (f"#{quote(anchor)}" if anchor else "")

    def search(self, query: str = "") -> str:
        return self.page("search/") + (f"?{urlencode({'q': query})}" if query else "")


def line_fragment(lines: LineRange) -> str:
    """`#L3` or `#L3-L7`."""
    return f"#L{lines[0]}" if lines[0] == lines[1] else f"#L{lines[0]}-L{lines[1]}"


def place_mark(origin: Origin | None) -> str:
    """What follows `?at=` in a link that means one of the places where an excerpt's text stands."""
    place = origin and (origin.path, origin.lines, (origin.commit or "")[:7])
    return hashlib.sha256(ascii(place).encode()).hexdigest()[:6]


def excerpt_folder(excerpt_id: str, copy: int = 1) -> str:
    """The folder of an excerpt's page. Each repeat of its text has a page too, whose address need not last."""
    return f"e/{excerpt_id}/" if copy == 1 else f"o/{excerpt_id}-{copy}/"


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

    @property
    def mark(self) -> str | None:
        """What follows its `?at=`, if it has that."""
        return match[1] if (match := re.search(r"[?&;]at=(\w+)", self.page)) else None

    @property
    def is_local(self) -> bool:
        """Whether it is the address of an excerpt's own page, with no host or with that of a preview."""
        has_host = re.match(r"[a-zA-Z][\w+.-]*:|//", self.prefix)
        return self.prefix.endswith("/") and (not has_host or bool(_PREVIEW.match(self.prefix)))

    def is_on_another_site(self, site_url: str | None) -> bool:
        """Whether it names a host, and is not under this site's published address."""
        has_host = re.match(r"https?://", self.prefix, re.IGNORECASE) and not _PREVIEW.match(self.prefix)
        ours, theirs = (url.partition("://")[2].lower().removeprefix("www.") for url in (site_url or "", self.prefix))
        return bool(site_url and has_host and not theirs.startswith(ours))

    def leading_to(self, key: str, lines: LineRange) -> str:
        """This link's address, rewritten to lead to these lines on the page of the occurrence with this key."""
        id_, _, mark = key.partition("-")
        at = f"?at={mark}" if mark else ""
        if seed_page := _SEED_PAGE.search(self.prefix):
            return f"{self.prefix[: seed_page.start()]}{BOOK}/e/{id_}/{seed_page[1] or ''}{at}{line_fragment(lines)}"
        page = self.page.partition("?")[0] + at if (mark or self.mark) and self.prefix.endswith("/") else self.page
        sign = self.fragment.partition("L")[0] if self.lines else "#"
        return self.prefix + id_ + page + line_fragment(lines).replace("#", sign)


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
