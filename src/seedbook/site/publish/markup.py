"""A document's Markdown as HTML that is safe to publish, with GitHub's anchors and the book's colours.

nh3 writes every tag one way, and escapes `<`, `>` and `"` in attributes, so patterns can be trusted on its output.
"""

import re
import unicodedata
from collections import Counter
from html import unescape
from typing import NamedTuple

import nh3
from markupsafe import Markup

from seedbook.base.core.problems import SeedbookError
from seedbook.base.core.tokens import COLOURED, TokenLine
from seedbook.history.citations.gfm import gfm_html
from seedbook.seeds.annotate.highlight import highlight
from seedbook.seeds.reading.languages import language_of_fence
from seedbook.site.render.text import as_text

# Ids that Material's scripts or seedbook's look for, or that would shadow a global of theirs.
_RESERVED_ID = re.compile(r"__|sb-|citation-\d|L\d|[0-9a-f]{12}(?:-|$)|mermaid$|.*\$$|ResizeObserver$")
_VALUE = re.compile(r'"[^"]*"')
_TAG = re.compile(r"<[^>]*>")
_HEADING = re.compile(r"<h([1-6])([^>]*)>(.*?)</h\1>", re.DOTALL)
_CODE_BLOCK = re.compile(r'<pre(?: lang="([^"]*)")?>(?:<code>([^<]*)</code>|([^<]*))</pre>')
_IMAGE_WITH_A_HEIGHT = re.compile(r'<img\b[^>]*? height="(?P<pixels>\d+)(?:px)?"[^>]*')
_ANCHOR = re.compile(r' (?:id|name)="([^"]*)"')
_ALERTS = {f"markdown-alert{kind}" for kind in ("", "-note", "-tip", "-important", "-warning", "-caution")}


def safe_id(name: str) -> str:
    """The id that a document's anchor gets: its own name, or with GitHub's prefix if a script would act on it."""
    name = name.removeprefix("user-content-")
    return f"user-content-{name}" if _RESERVED_ID.match(name) else name


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "article", "aside"}
    | {"input", "picture", "source", "tfoot"},
    attributes={
        "*": {"id", "title", "lang", "dir", "align", "valign", "width", "height"},
        "a": {"href", "name"},
        "details": {"open"},
        "img": {"src", "alt"},
        "input": {"checked"},
        "ol": {"start", "type"},
        "source": {"srcset", "media"},
        "td": {"colspan", "rowspan", "style"},
        "th": {"colspan", "rowspan", "style"},
    },
    attribute_filter=lambda _tag, name, value: safe_id(value) if name in ("id", "name") else value,
    allowed_classes={
        "a": {"footnote-backref"},
        "div": {"footnote", *_ALERTS},
        "li": {"task-list-item"},
        "p": {"markdown-alert-title"},
    },
    filter_style_properties={"text-align"},
    link_rel=None,
)


class Heading(NamedTuple):
    """An entry of a document's table of contents."""

    level: int
    id: str
    text: str


class Body(NamedTuple):
    """A rendered document. Its links are still as the author wrote them."""

    html: str
    headings: list[Heading]
    anchors: set[str]
    """All that a link's fragment may name."""
    fault: str = ""
    """Why it could not be rendered, if its HTML says only that."""


def render_body(markdown: str) -> Body:
    """Renders and cleans a whole document."""
    try:
        html = gfm_html(markdown)
    except SeedbookError as error:
        return Body(f"<p>This document {as_text(str(error))}.</p>", [], set(), str(error))
    html = _TAG.sub(_unambiguous, _CLEANER.clean(html))
    html, headings = _with_heading_ids(html)
    html = _IMAGE_WITH_A_HEIGHT.sub(_with_height_kept, html)
    html = html.replace("<input", '<input type="checkbox" disabled aria-label="Done"')
    anchors = set(map(unescape, _ANCHOR.findall("".join(_TAG.findall(html)))))
    return Body(_CODE_BLOCK.sub(_code_block, html), headings, anchors)


def _unambiguous(tag: re.Match[str]) -> str:
    """The tag with no value that a pattern could take for another attribute, as it would `title="a href="`."""

    def escaped(value: re.Match[str]) -> str:
        has_a_space = len(value[0].split()) > 1
        return value[0].replace("=", "&#61;") if has_a_space else value[0]

    return _VALUE.sub(escaped, tag[0])


def _with_height_kept(image: re.Match[str]) -> str:
    """The start of an `<img>` with its height as a style, since the theme overrules the attribute."""
    name = "max-height" if ' width="' in image[0] else "height"
    return f'{image[0]} style="{name}:{image["pixels"]}px;object-fit:contain"'


def _with_heading_ids(html: str) -> tuple[str, list[Heading]]:
    """The HTML with GitHub's anchor and a permalink in each heading, and those headings."""
    headings: list[Heading] = []
    taken = Counter[str]()

    def with_id(match: re.Match[str]) -> str:
        level, attributes, content = match.groups()
        slug = name = _slug(unescape(_TAG.sub("", content)))
        while name in taken:
            taken[slug] += 1
            name = f"{slug}-{taken[slug]}"
        taken[name] = 0
        id_ = safe_id(name)
        headings.append(Heading(int(level), id_, Markup(content).striptags()))
        own_anchor = "".join(f'<span id="{own}"></span>' for own in _ANCHOR.findall(attributes) if own != id_)
        permalink = f'<a class="headerlink" href="#{id_}" title="Permanent link">&para;</a>'
        attributes = _ANCHOR.sub("", attributes)
        if level == "5":
            attributes += ' class="sb-own-case"'  # Material would set it in capitals
        return f'<h{level} id="{id_}"{attributes}>{own_anchor}{content}{permalink}</h{level}>'

    return _HEADING.sub(with_id, html), headings


def _slug(text: str) -> str:
    """GitHub's anchor for a heading: its letters, marks, digits, `_` and `-` in lower case, and `-` for each space."""
    kept = (c for c in text.lower() if c in " -_" or unicodedata.category(c).startswith(("L", "M", "Nd", "Nl")))
    return "".join(kept).replace(" ", "-")


def _code_block(block: re.Match[str]) -> str:
    """The HTML of a document's block of code: coloured by its language, or as a diagram."""
    language, code = language_of_fence(unescape(block[1] or "")), unescape(block[2] or block[3] or "")
    if language == "mermaid":
        return f'<pre class="mermaid sb-diagram"><code>{as_text(code)}</code></pre>'
    lines = code.split("\n")
    if language == "diff":
        html = "\n".join(map(_diff_line, lines))
    elif language:
        html = "\n".join(map(_tokens_html, highlight(lines, language)))
    else:
        html = as_text(code)
    return f'<pre class="sb-fence"><code>{html}</code></pre>'


def _tokens_html(line: TokenLine) -> str:
    return "".join(
        f'<span class="{kind}">{as_text(text)}</span>' if kind in COLOURED else as_text(text) for kind, text in line
    )


def _diff_line(line: str) -> str:
    """A line of a diff as HTML, coloured by its sign."""
    kind = {"+": "sb-plus", "-": "sb-minus", "@": "c"}.get(line[:1])
    return f'<span class="{kind}">{as_text(line)}</span>' if kind else as_text(line)
