"""The book's URLs. assets/js/urls.js is their only other home."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from seedbook.core.model import LineRange

ENTRIES_PER_PAGE = 400
"""Of the symbols or the packages."""

_PLAIN_NAME = re.compile(r"([a-z0-9]+(?:[_-][a-z0-9]+)*)\.txt")
_LONGEST_SLUG = 60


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
