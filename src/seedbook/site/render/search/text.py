"""Rendered HTML as the lines of text that its reader sees, less what Material's own search would leave out."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"})
_BLOCKS = _HEADINGS | {
    *("p", "div", "pre", "li", "ul", "ol", "dt", "dd", "tr", "hr", "blockquote", "section", "article", "aside"),
    *("details", "summary", "figure", "figcaption", "caption", "label"),
}
_SPACED = frozenset({"br", "td", "th"})
_UNREAD_TAGS = frozenset({"script", "style", "object", "template"})
_UNREAD_CLASSES = frozenset({"headerlink", "linenodiv", "linenos", "footnote-backref"})
_EXCLUDE = "data-search-exclude"
_COLOURED_TOKEN = re.compile(r'<span class="[a-z]{1,3}">([^<]*)</span>')
_WHITE_SPACE = re.compile(r"[ \t\n\f\r]+")


class TextLine(NamedTuple):
    """A paragraph, so that a phrase is found however its source was wrapped; or a line of a code block."""

    text: str
    anchor: str
    """Of the heading above it, or of its footnote."""


def text_lines(html: str) -> list[TextLine]:
    """The searchable text of some HTML."""
    reader = _Reader()
    reader.feed(_COLOURED_TOKEN.sub(r"\1", html))  # most of a page's tags, and slow to parse
    reader.close()
    reader.end_line()
    return reader.lines


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[TextLine] = []
        self._open: list[tuple[str, bool]] = []
        """Each enclosing tag, and whether its text is left out."""
        self._text = self._anchor = ""
        self._section_is_excluded = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Notes the anchor that an element starts, and whether its text is kept out of the search."""
        given = dict(attrs)
        self._part(tag)
        if tag in _HEADINGS and (anchor := given.get("id")) and not self._is_unread():
            self._anchor, self._section_is_excluded = anchor, _EXCLUDE in given
        elif tag == "li" and "fn" in (anchor := given.get("id") or ""):
            self._anchor = anchor
        if tag not in _VOID:
            classes = (given.get("class") or "").split()
            is_unread = _EXCLUDE in given or tag in _UNREAD_TAGS or not _UNREAD_CLASSES.isdisjoint(classes)
            self._open.append((tag, is_unread or self._is_unread()))

    def handle_endtag(self, tag: str) -> None:
        self._part(tag)
        # HTML lets some tags go unclosed.
        while any(name == tag for name, _ in self._open) and self._open.pop()[0] != tag:
            pass

    def handle_data(self, data: str) -> None:
        if not (self._section_is_excluded or self._is_unread()):
            self._text += data

    def end_line(self) -> None:
        """Adds the text so far as a line, or in a block of code as several."""
        is_code = any(name == "pre" for name, _ in self._open)
        texts = self._text.split("\n") if is_code else [_WHITE_SPACE.sub(" ", self._text).strip()]
        self.lines += [TextLine(text, self._anchor) for text in texts if text.strip()]
        self._text = ""

    def _part(self, tag: str) -> None:
        """Ends the line at a block's tag, and parts words at a tag that stands for a space."""
        if tag in _BLOCKS:
            self.end_line()
        elif tag in _SPACED:
            self._text += "\n"

    def _is_unread(self) -> bool:
        """Whether the innermost open element is kept out of the search."""
        return bool(self._open) and self._open[-1][1]
