"""GitHub's Markdown. One parser both renders a document and finds its links, so that the two cannot disagree."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from seedbook.base.core.front_matter import hidden_front_matter

# GitHub shows these tags as text, since each changes how the HTML after it is read.
_FILTERED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)(?:[\s>]|/>))", re.IGNORECASE
)
_BARE_URL = re.compile(r"""((?<![A-Za-z\[])https?://\w[^\s<]*[^\s<?!.,:;*_~'")])""")


def _link_remaining_urls(state: StateCore) -> None:
    """Links a URL that follows a quote or a colon, as GitHub does. The plugin wants a space or `(` before one."""
    for block in (block for block in state.tokens if "://" in block.content):
        in_link = False
        for token in block.children or ():
            if token.tag == "a" or (token.type == "html_inline" and re.match(r"</?[aA]\b", token.content)):
                in_link = token.type != "link_close" and not token.content.startswith("</")
            elif token.type == "text" and not in_link and (parts := _BARE_URL.split(token.content))[1:]:
                html = list(map(escape, parts))
                html[1::2] = [f'<a href="{url}">{url}</a>' for url in html[1::2]]
                token.type, token.content = "html_inline", "".join(html)


def _fence(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    language = "".join(tokens[index].info.split()[:1])
    return f'<pre lang="{escape(language)}"><code>{escape(tokens[index].content, quote=False)}</code></pre>\n'


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).use(gfm_plugin)
_PARSER.core.ruler.before("text_join", "remaining_urls", _link_remaining_urls)
# Plain text runs on to where some rule may start. The default stops at every `w` and `-` too, which is slower.
_PARSER.inline.terminator_re = re.compile(r"[\n!&*:<@\[\\\]_`~]|www\.")
_PARSER.add_render_rule("fence", _fence)
_PARSER.add_render_rule("s_open", lambda *_: "<del>")
_PARSER.add_render_rule("s_close", lambda *_: "</del>")
# As Python-Markdown writes them, so that themes style both alike.
_PARSER.add_render_rule("footnote_block_open", lambda *_: '<div class="footnote">\n<hr>\n<ol>\n')
_PARSER.add_render_rule("footnote_block_close", lambda *_: "</ol>\n</div>\n")


def gfm_html(markdown: str) -> str:
    """A document as HTML, without its front matter. Its raw HTML passes GitHub's tag filter, but is not cleaned."""
    lines = lines_of(markdown)
    return _FILTERED_TAG.sub("&lt;", _PARSER.render("\n".join(lines[hidden_front_matter(lines) :])))


def lines_of(markdown: str) -> list[str]:
    """A document's lines, whatever ends them, and without a BOM."""
    return re.split(r"\r\n?|\n", markdown.removeprefix("\ufeff"))
