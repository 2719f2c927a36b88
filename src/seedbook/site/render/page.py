"""A page of the book, and its file: front matter and one line of HTML, which Markdown passes through untouched."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

PAGE_FILE = "index.md"

_PRINTED = bytes(range(0x20, 0x100))
_LINK_TO_RANGE = re.compile(r'href="#([\w-]*L\d+-L\d+)"')
_FRONT_MATTER = re.compile(rb"---\ntitle: \"(.*)\"\ndescription: \"(.*)\"\n.*\n.*\n.*\n---\n")


@dataclass(frozen=True, slots=True)
class Page:
    """What the theme wraps."""

    folder: str
    """Under book/, with its closing slash: `e/ID/`."""
    title: str
    description: str
    """Plain text, like the title."""
    body: str
    """HTML, with an `<h1 id="content">`."""


PlannedPage = tuple[str, Callable[[], Page]]
"""A page's folder, and how to render it. A preview renders only the pages that are asked for."""


def page_file(page: Page) -> bytes:
    """The page as a Markdown file."""
    body = page.body.encode() + _range_anchors(page.body).encode()
    # Markdown expands tabs, reads blank lines as the end of a block, and drops some control characters.
    for code in set(body.translate(None, _PRINTED)):
        body = body.replace(bytes([code]), b"&#%d;" % code)
    front_matter = (
        f'title: "{_field(page.title)}"\ndescription: "{_field(page.description)}"\n'
        "hide: [navigation, toc]\nsearch: {exclude: true}\nrender_macros: false"
    )
    return b'---\n%b\n---\n<div class="sb-page">%b</div>\n' % (front_matter.encode(), body)


def parts_of(content: bytes) -> tuple[bytes, bytes, bytes]:
    """The title, description and body of a page file, all as HTML."""
    front = _FRONT_MATTER.match(content)
    assert front, "page_file wrote this"
    return front[1], front[2], content[front.end() :].replace(b"&#9;", b"\t")


def _range_anchors(body: str) -> str:
    """A hidden element for each range of lines that a page links to within itself.

    The script selects a range with no such element, but a checker of links, such as Zensical's, wants one.
    """
    return "".join(f'<span id="{anchor}" hidden></span>' for anchor in dict.fromkeys(_LINK_TO_RANGE.findall(body)))


def _field(text: str) -> str:
    """Text for the front matter, escaped: themes put it into their HTML as it is."""
    printable = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return escape(printable).replace("\\", "&#92;")
