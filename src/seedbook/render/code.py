"""A line of code as HTML. Its colours, links and marks are spans until here."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from seedbook.core.tokens import COLOURED, TokenLine
from seedbook.render.text import as_text, with_links


class Span(NamedTuple):
    """Characters of a line, and the tags that go around them."""

    start: int
    end: int
    opening: str
    closing: str


def code_html(tokens: TokenLine, start: int = 0, links: Sequence[Span] = (), marks: Sequence[Span] = ()) -> str:
    """The line from `start` on. Links cover whole tokens, marks any characters, and neither overlaps its own sort."""
    starts, ends = {link.start: link for link in links}, {link.end: link for link in links}
    parts = []
    end = 0
    for kind, text in tokens:
        at, end = end, end + len(text)
        if at < start:
            if end <= start:
                continue
            text, at = text[start - at :], start
        first, last = starts.get(at), ends.get(end)
        if "://" in text and not first:
            html = with_links(text, partial(_marked, at=at, marks=marks))
        else:
            html = _marked(text, 0, at, marks) if marks else text if text.isalnum() else as_text(text)
        if first or last:
            html = f"{first.opening if first else ''}{html}{last.closing if last else ''}"
        parts.append(f'<span class="{kind}">{html}</span>' if kind in COLOURED else html)
    return "".join(parts)


def _marked(text: str, offset: int, at: int, marks: Sequence[Span]) -> str:
    parts: list[str] = []
    done = 0
    for mark in marks:
        start, end = max(mark.start - at - offset, 0), min(mark.end - at - offset, len(text))
        if start < end:
            parts += as_text(text[done:start]), mark.opening, as_text(text[start:end]), mark.closing
            done = end
    return "".join(parts) + as_text(text[done:])
