"""A page of the book, the links between pages, and the templates that fill them."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from jinja2.ext import Extension

from seedbook.model import LineRange
from seedbook.phrases import counted, line_span

_PLAIN_NAME = re.compile(r"([a-z0-9]+(?:[_-][a-z0-9]+)*)\.txt")
_LONGEST_SLUG = 60


@dataclass(frozen=True, slots=True)
class Page:
    folder: str
    """Under book/, with its closing slash: `e/ID/`."""
    title: str
    description: str
    """Plain text, like the title."""
    body: str
    """HTML, with an `<h1 id="content">`."""


PlannedPage = tuple[str, Callable[[], Page]]
"""A page's folder, and how to render it. A preview renders only the pages that are asked for."""


@dataclass(frozen=True)
class Urls:
    """Relative links into the book. The default is for pages two folders down, as nearly all are."""

    directory_urls: bool
    book: str = "../../"

    def page(self, folder: str) -> str:
        return self.book + folder + ("" if self.directory_urls else "index.html")

    def excerpt(self, excerpt_id: str, lines: LineRange | None = None) -> str:
        return self.page(f"e/{excerpt_id}/") + (line_fragment(lines) if lines else "")

    def seed(self, name: str, part: int = 1) -> str:
        return self.page(seed_folder(name, part))

    def search(self, query: str = "") -> str:
        return self.page("search/") + (f"?{urlencode({'q': query})}" if query else "")


def line_fragment(lines: LineRange) -> str:
    return f"#L{lines[0]}" if lines[0] == lines[1] else f"#L{lines[0]}-L{lines[1]}"


@lru_cache(maxsize=1 << 12)
def seed_folder(name: str, part: int = 1) -> str:
    """Safe in any URL and file system. A hash keeps apart the names that would come out alike."""
    if (plain := _PLAIN_NAME.fullmatch(name)) and len(plain[1]) <= _LONGEST_SLUG:
        slug = plain[1]
    else:
        words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_SLUG]
        slug = f"{words or 'seed'}--{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return f"s/{slug}/" if part == 1 else f"s/{slug}--p{part}/"


class _WithoutLayout(Extension):
    """Drops the line breaks and indentation that are only there for a template's reader."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n\s*", " ", re.sub(r"(?:(?<=>)|(?<=[%#]\}))\n\s*(?=<|\{[%#])", "", source.strip()))


_TEMPLATES = Environment(
    loader=PackageLoader("seedbook.render"),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[_WithoutLayout],
    auto_reload=False,
)
_TEMPLATES.filters.update(counted=counted, line_span=line_span, line_fragment=line_fragment)


def template(name: str) -> Template:
    return _TEMPLATES.get_template(name)
