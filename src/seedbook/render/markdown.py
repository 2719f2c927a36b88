"""Notes as HTML. Raw HTML stays text, and an image stays a link, so that a page asks nothing of another host."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from seedbook.book.book import Book
from seedbook.core.model import Excerpt, Seed
from seedbook.core.urls import Urls
from seedbook.render.text import as_text, link, with_links

# Anything else, such as `plan.md`, names a file beside the notes, which is not on the site.
_ADDRESS = re.compile(r"[a-zA-Z][\w+.-]*:|/|#|\.\./\.\./")
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def note_html(markdown: str, book: Book, urls: Urls, about: Excerpt | Seed | None = None) -> Markup:
    """A note on an excerpt, a seed's introduction or else a glossary's text, for the page that `urls` start from."""
    if markdown not in book.notes_html:
        book.notes_html[markdown] = _html(markdown)
    return Markup(book.notes_html[markdown])


def _html(markdown: str) -> str:
    blocks = MARKDOWN.parse(markdown)
    for block in blocks:
        if block.type in ("heading_open", "heading_close"):
            # A note's headings are no part of the page's outline.
            block.tag, block.attrs = "p", {"class": "sb-note-heading"} if block.nesting > 0 else {}
        _link_addresses(block.children or ())
    return str(MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})).strip()


def _link_addresses(inline: Sequence[Token]) -> None:
    in_link = False
    for token in inline:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "link_open" and not _ADDRESS.match(str(token.attrs["href"])):
            token.attrs = {"title": token.attrs["href"]}
        elif token.type == "image":
            source = str(token.attrs["src"])
            label = as_text(token.content or source)
            token.type = "html_inline"
            token.content = link(source, label) if _ADDRESS.match(source) and not in_link else label
        elif token.type == "text" and not in_link:
            token.type, token.content = "html_inline", with_links(token.content)


def note_text(markdown: str) -> str:
    """The first paragraph without its markup."""
    return str(Markup(_html(markdown).partition("</p>")[0]).striptags())
