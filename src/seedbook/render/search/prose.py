"""Markdown as the lines of text that its reader sees."""

from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from seedbook.render.markdown import MARKDOWN

PAGES = MarkdownIt("js-default", {"html": True})
"""For the site's own pages, where HTML is markup. In notes it is text."""


class ProseLine(NamedTuple):
    text: str
    is_heading: bool = False


def prose_lines(markdown: str, parser: MarkdownIt = MARKDOWN) -> Iterator[ProseLine]:
    """A paragraph is one line, so that a phrase is found however its source was wrapped."""
    previous = ""
    for token in parser.parse(markdown):
        if token.type == "inline":
            yield ProseLine(_inline_text(token), previous == "heading_open")
        elif token.type == "html_block":
            yield ProseLine(Markup(token.content).striptags())
        else:
            yield from map(ProseLine, token.content.splitlines())
        previous = token.type


def _inline_text(inline: Token) -> str:
    shown = (child for child in inline.children or () if child.type != "html_inline")
    return "".join(" " if child.type.endswith("break") else child.content for child in shown).replace("\n", " ")
