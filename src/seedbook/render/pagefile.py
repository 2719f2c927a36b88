"""A page on disk: front matter and one line of HTML, which any Markdown engine passes through untouched."""

import re
from html import escape

from seedbook.render.page import Page

PAGE_FILE = "index.md"

# Markdown expands tabs, reads blank lines as the end of a block, and drops some control characters.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")
_FRONT_MATTER = re.compile(rb"---\ntitle: \"(.*)\"\ndescription: \"(.*)\"\n.*\n.*\n---\n")


def page_file(page: Page) -> bytes:
    body = _CONTROL.sub(lambda match: f"&#{ord(match[0])};", page.body).replace("\t", "&#9;").replace("\n", "&#10;")
    return (
        f'---\ntitle: "{_field(page.title)}"\ndescription: "{_field(page.description)}"\n'
        f"hide: [navigation, toc]\nsearch: {{exclude: true}}\n---\n"
        f'<div class="sb-page">{body}</div>\n'
    ).encode()


def parts_of(content: bytes) -> tuple[bytes, bytes, bytes]:
    """The title, description and body of a page file, all as HTML."""
    front = _FRONT_MATTER.match(content)
    assert front, "page_file wrote this"
    return front[1], front[2], content[front.end() :]


def _field(text: str) -> str:
    """Themes put front matter into their HTML as it is. Once escaped, it is also a plain YAML string."""
    printable = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
    return escape(printable).replace("\\", "&#92;")
