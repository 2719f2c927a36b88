"""GitHub's Markdown. One parser both renders a document and finds its links, so that the two cannot disagree."""

from markdown_it import MarkdownIt
from mdit_py_plugins.gfm import gfm_plugin

from seedbook.core.front_matter import hidden_front_matter

_PARSER = MarkdownIt("commonmark").use(gfm_plugin)


def gfm_html(markdown: str) -> str:
    """A document as HTML, without its front matter. Raw HTML in it is not cleaned."""
    lines = markdown.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    html: str = _PARSER.render("\n".join(lines[hidden_front_matter(lines) :]))
    return html
