"""A line of code as HTML. Its colours, links and marks are spans until here.

Attributes that every line repeats go without quotes, to keep pages small.
"""

import re
from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from seedbook.base.core.tokens import COLOURED, SPACE, TokenLine
from seedbook.base.core.upstream import Context
from seedbook.base.golang.indent import TAB, indent_of
from seedbook.seeds.annotate.highlight import highlight
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.site.render.text import as_text, with_links

SIGN_CLASSES = {"+": "sb-added", "-": "sb-removed"}

_LONG_RUN = 30
_UNBROKEN = re.compile(rf"(?<!\S)\S{{{_LONG_RUN}}}")
"""A run of characters without a space that may not fit a phone."""
_JOINT = re.compile(r"[(\[{](?![)\]}]|$)|(?<=\w{12})\.|\.(?=\w{12})")
"""What such a line may also wrap after: an opening bracket, or the dot beside a long name."""
_LONG_START = re.compile(r"[ \t]+(?=\S{28})")
_NEEDS_CARE = re.compile("[<>&]|://")
_NEVER_WRAPS = 40
"""Characters, which even a phone has room for."""


class Span(NamedTuple):
    """Characters of a line, and the tags that go around them."""

    start: int
    end: int
    opening: str
    closing: str


class FileLine(NamedTuple):
    """A line of an excerpt as it stands in its file."""

    line: int
    number: int
    """Upstream's, where known."""
    text: str
    tokens: TokenLine


def file_lines(annotated: AnnotatedExcerpt) -> list[FileLine]:
    """The lines that an excerpt's origin holds: all, or of a diff those of one side, without their marks."""
    excerpt, signed = annotated.excerpt, annotated.excerpt.is_diff
    numbers = excerpt.numbers()
    return [
        FileLine(line, (numbers and numbers[line - 1]) or line, text, annotated.tokens[line - 1][signed:])
        for line, text in excerpt.in_file()
    ]


def with_context(annotated: AnnotatedExcerpt) -> list[FileLine]:
    """The excerpt's lines between the stored lines around them in their file, whose `line` is 0."""
    excerpt, own = annotated.excerpt, file_lines(annotated)
    context = excerpt.synced.context if excerpt.synced else Context()
    if not (context.above or context.below):
        return own
    texts = [*context.above, *(line.text for line in own), *context.below]
    tokens = highlight(texts, excerpt.side_language, context.opening if context.above else annotated.outline.opening)
    rows = enumerate(zip(texts, tokens, strict=True), -len(context.above))
    return [own[at] if 0 <= at < len(own) else FileLine(0, own[0].number + at, *row) for at, row in rows]


def code_html(
    text: str,
    tokens: TokenLine,
    *,
    signed: bool = False,
    links: Sequence[Span] = (),
    marks: Sequence[Span] = (),
) -> str:
    """HTML whose text is exactly the line, with its indentation hidden. A `signed` line starts with a diff's mark.

    Links cover whole tokens, marks any characters, and neither overlaps its own sort.
    """
    side = text[signed:]
    indent = side[: len(side) - len(side.lstrip(" \t"))]
    sign = f'<span class="sb-sign">{as_text(text[:1])}</span>' if signed else ""
    hidden = f"<span class=sb-indent>{indent}</span>" if indent else ""
    joints = wrap_offsets(text)
    if links or marks or joints or signed or _NEEDS_CARE.search(text) or (indent and tokens[0] != (SPACE, indent)):
        code = tokens_html(tokens, signed + len(indent), links, marks, joints)
    else:  # most lines, for which this gives the same in a third of the time
        parts = [f"<span class={kind}>{part}</span>" if kind in COLOURED else part for kind, part in tokens]
        code = "".join(parts).removeprefix(indent)
    if len(text) > _NEVER_WRAPS and code.endswith(" {"):
        code = f'{code.rpartition(" {")[0]}<span class="sb-tied"> {{</span>'  # a brace alone on a row looks like a line
    return sign + hidden + code


def plain_line_html(
    text: str, tokens: TokenLine, attributes: str, marks: Sequence[Span] = (), links: Sequence[Span] = ()
) -> str:
    """A `<code>` for a line that is no part of the excerpt, and cannot be selected or cited as such.

    A page may hold hundreds, so it is one element: the stylesheet draws its number from `attributes`.
    """
    if len(text.expandtabs(2)) > _NEVER_WRAPS and (columns := shared_indent([text])):
        attributes += f" style=--indent:{columns}"
    # A long first word would wrap as a whole, and leave the number beside an empty row.
    indent = found[0] if (found := _LONG_START.match(text)) else ""
    tied = f"<span class=sb-tied>{indent}</span>" if indent else ""
    return f"<code{attributes}>{tied}{tokens_html(tokens, len(indent), links, marks, wrap_offsets(text))}</code>"


def shared_indent(lines: Iterable[str]) -> int:
    """The indentation that all these lines have, rounded down to a tab stop."""
    return min((indent for line in lines if (indent := indent_of(line)) is not None), default=0) // TAB * TAB


def label_html(number: int | None) -> str:
    """A line number that selects nothing."""
    return f'<span class="sb-label" data-number="{number or ""}"></span>'


def tokens_html(
    tokens: TokenLine, start: int, links: Sequence[Span] = (), marks: Sequence[Span] = (), joints: Container[int] = ()
) -> str:
    """A line's characters from `start` on, coloured, linked and marked. It may wrap at the offsets in `joints`."""
    openings = {link.start: link.opening for link in links} if links else {}
    closings = {link.end: link.closing for link in links} if links else {}
    parts = []
    end = 0
    for kind, text in tokens:
        at, end = end, end + len(text)
        if at < start:
            if end <= start:
                continue
            text, at = text[start - at :], start
        if "://" in text and at not in openings:
            html = with_links(text, partial(_marked, at=at, marks=marks))
        else:
            html = _marked(text, 0, at, marks) if marks else text if text.isalnum() else as_text(text)
        if kind in COLOURED:
            html = f"<span class={kind}>{html}</span>"
        elif end in joints:
            html += "<wbr class=dot>" if text == "." else "<wbr>"
        parts.append(f"{openings.get(at, '')}{html}{closings.get(end, '')}" if links else html)
    return "".join(parts)


def wrap_offsets(text: str) -> Container[int]:
    """The offsets, besides its spaces, at which a line may wrap on a narrow screen."""
    return {joint.end() for joint in _JOINT.finditer(text)} if len(text) >= _LONG_RUN and _UNBROKEN.search(text) else ()


def _marked(text: str, offset: int, at: int, marks: Sequence[Span]) -> str:
    """A piece of a token as HTML, with the marks that fall on it. The piece starts at column `at + offset`."""
    parts: list[str] = []
    done = 0
    for mark in marks:
        start, end = max(mark.start - at - offset, 0), min(mark.end - at - offset, len(text))
        if start < end:
            parts += as_text(text[done:start]), mark.opening, as_text(text[start:end]), mark.closing
            done = end
    return "".join(parts) + as_text(text[done:])
