"""Notes as HTML. Raw HTML stays text, and an image stays a link, so that a page asks nothing of another host."""

from collections.abc import Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from seedbook.render.text import as_text, link, with_links

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@lru_cache(maxsize=1 << 12)
def note_html(markdown: str) -> Markup:
    blocks = _MARKDOWN.parse(markdown)
    for block in blocks:
        if block.type in ("heading_open", "heading_close"):
            # A note's headings are no part of the page's outline.
            block.tag, block.attrs = "p", {"class": "sb-note-heading"} if block.nesting > 0 else {}
        _link_addresses(block.children or ())
    return Markup(_MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}).strip())


def _link_addresses(inline: Sequence[Token]) -> None:
    in_link = False
    for token in inline:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "image":
            source = str(token.attrs["src"])
            label = as_text(token.content or source)
            token.type, token.content = "html_inline", label if in_link else link(source, label)
        elif token.type == "text" and not in_link:
            token.type, token.content = "html_inline", with_links(token.content)


def note_text(markdown: str) -> str:
    """The first paragraph without its markup."""
    return str(Markup(note_html(markdown).partition("</p>")[0]).striptags())
