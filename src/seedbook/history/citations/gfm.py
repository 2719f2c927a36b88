"""GitHub's Markdown. One parser both renders a document and finds its links, so that the two cannot disagree."""

import re
from collections import UserDict
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.gfm import gfm_plugin

from seedbook.base.core.front_matter import hidden_front_matter
from seedbook.base.core.problems import SeedbookError

# GitHub shows these tags as text, since each changes how the HTML after it is read.
_FILTERED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)(?:[\s>]|/>))", re.IGNORECASE
)
_BARE_URL = re.compile(r"""((?<![A-Za-z\[])https?://\w[^\s<]*[^\s<?!.,:;*_~'")])""")
# Math stands apart from words, and holds no code or link. So neither `$5 or $6` nor `$HOME/*a*/$USER` is math.
_INLINE_MATH = re.compile(
    r"""(?<![\w$]) (?: \$\$ (?: \\. | (?!\]\(|://) [^\\$`] )++ \$\$
                     | \$ (?!\s) (?: \\. | (?!\]\(|://) [^\\$`] )++ (?<!\s) \$ ) (?![\w${(])""",
    re.VERBOSE,
)
_MOST_LEVELS = 100
"""Of blocks within each other. A list takes two, one for itself and one for its item."""
_DOLLAR_BLOCK = math_block_dollar(allow_labels=False)


class _ByFoldedLabel(UserDict[str, int]):
    """The footnotes' numbers, by labels whose case does not matter."""

    def __contains__(self, label: object) -> bool:
        return str(label).casefold() in self.data

    def __getitem__(self, label: str) -> int:
        return self.data[label.casefold()]

    def __setitem__(self, label: str, number: int) -> None:
        self.data[label.casefold()] = number


def _fold_footnote_labels(state: StateCore) -> None:
    """Spells the label of each footnote and of its references alike, since the plugin joins them by that."""
    definitions = [token.meta for token in state.tokens if token.type == "footnote_reference_open"]
    references = state.env["footnotes"].get("list", {}).values()
    for each in (*definitions, *references):
        each["label"] = each["label"].casefold()


def _inline_math(state: StateInline, silent: bool) -> bool:
    """Reads `$…$` as text, so that its asterisks and backslashes stay."""
    math = _INLINE_MATH.match(state.src, state.pos, state.posMax)
    if not math:
        return False
    if not silent:
        state.pending += math[0]
    state.pos = math.end()
    return True


def _math_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads lines between `$$`. When only asked whether they end a paragraph, it leaves the parser as it was."""
    line, count = state.line, len(state.tokens)
    is_math = _DOLLAR_BLOCK(state, start, end, silent)
    if silent:
        state.line = line
        del state.tokens[count:]
    return is_math


def _displayed_math(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """The HTML for `$$` math: its source, as a block of code."""
    return f"<pre><code>$${escape(tokens[index].content, quote=False)}$$</code></pre>\n"


def _link_remaining_urls(state: StateCore) -> None:
    """Links a URL that follows a quote or a colon, as GitHub does. The plugin wants a space or `(` before one."""
    for block in state.tokens:
        if "://" not in block.content:
            continue
        in_link = False
        for token in block.children or ():
            if _opens_or_closes_a_link(token):
                in_link = token.type != "link_close" and not token.content.startswith("</")
            elif token.type == "text" and not in_link and _BARE_URL.search(token.content):
                token.type, token.content = "html_inline", _with_urls_linked(token.content)


def _opens_or_closes_a_link(token: Token) -> bool:
    if token.type == "html_inline":
        return bool(re.match(r"</?[aA]\b", token.content))
    return token.tag == "a"


def _with_urls_linked(text: str) -> str:
    """Plain text as HTML, with a link around each URL."""
    parts = [escape(part) for part in _BARE_URL.split(text)]
    parts[1::2] = [f'<a href="{url}">{url}</a>' for url in parts[1::2]]
    return "".join(parts)


def _fence(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    """The HTML for a fenced block, not coloured yet, with its language as an attribute."""
    language = "".join(tokens[index].info.split()[:1])
    return f'<pre lang="{escape(language)}"><code>{escape(tokens[index].content, quote=False)}</code></pre>\n'


_PARSER = MarkdownIt("commonmark", {"maxNesting": _MOST_LEVELS}).use(gfm_plugin)
_PARSER.block.ruler.before("fence", "math_block", _math_block, {"alt": ["paragraph"]})
_PARSER.inline.ruler.before("escape", "math_inline", _inline_math)
_PARSER.core.ruler.before("footnote_tail", "footnote_labels", _fold_footnote_labels)
_PARSER.core.ruler.before("text_join", "remaining_urls", _link_remaining_urls)
# Plain text runs on to where some rule may start. The default stops at every `w` and `-` too, which is slower.
_PARSER.inline.terminator_re = re.compile(r"[\n!$&*:<@\[\\\]_`~]|www\.")
_PARSER.add_render_rule("fence", _fence)
_PARSER.add_render_rule("math_block", _displayed_math)
_PARSER.add_render_rule("s_open", lambda *_: "<del>")
_PARSER.add_render_rule("s_close", lambda *_: "</del>")
# As Python-Markdown writes them, so that themes style both alike.
_PARSER.add_render_rule("footnote_block_open", lambda *_: '<div class="footnote">\n<hr>\n<ol>\n')
_PARSER.add_render_rule("footnote_block_close", lambda *_: "</ol>\n</div>\n")


def gfm_html(markdown: str) -> str:
    """A document as HTML, without its front matter. Its raw HTML passes GitHub's tag filter, but is not cleaned.

    Raises SeedbookError if it is nested so deeply that the parser would drop the rest.
    """
    lines = lines_of(markdown)
    body = "\n".join(lines[hidden_front_matter(lines) :])
    environment = {"footnotes": {"refs": _ByFoldedLabel()}}
    tokens = _PARSER.parse(body, environment)
    if any(token.nesting == 1 and token.level + 1 >= _MOST_LEVELS for token in tokens):
        raise SeedbookError(
            f"is nested too deeply to read; the limit is {_MOST_LEVELS // 2 - 1} lists within each other"
        )
    return _FILTERED_TAG.sub("&lt;", _PARSER.renderer.render(tokens, _PARSER.options, environment))


def lines_of(markdown: str) -> list[str]:
    """A document's lines, whatever ends them, and without a BOM."""
    return re.split(r"\r\n?|\n", markdown.removeprefix("\ufeff"))
