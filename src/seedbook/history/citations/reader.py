"""The one reader of links: finds those in a document that may be citations, each with its place in the source.

A pattern finds every address that looks like one. In Markdown, the renderer that makes the page then decides which are
links: it gets the text with a numbered stand-in for each, and those that come out in an `href` count.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from typing import NamedTuple

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.urls import book_links
from seedbook.history.citations.documents import Document

Renderer = Callable[[str], str]
"""Turns a Markdown document into HTML."""

_PLAIN = r"""[^\s<>"'`()\[\]{}|\#\udc80-\udcff“”‘’«»]"""
_IN_PATH = rf"(?: (?! :// | ;l=[0-9] ) {_PLAIN} | \( {_PLAIN}{{0,80}}+ \) )"
_LINES = r"(?: L{1,2} | lines- | [\w.%-]{1,200}?\.\w+- | ) [0-9]+ (?:C[0-9]+)? (?: [-:] L? [0-9]+ (?:C[0-9]+)? )?"
_CODE_SEARCH_LINES = r";l= [0-9]+ (?: -[0-9]+ )? (?: ;[a-z]+=\w+ )*"
_LINK_TO_LINES = re.compile(
    rf"""
    (?: (?= https?:// ) | (?<![\w./-]) (?= www\. ) | (?: \][(:] \s{{0,40}}+ <? | href=["']? ) (?![a-z]+://) )
    (?P<url> (?:https?://)? {_IN_PATH}{{1,2000}}+ (?: \# {_LINES} | {_CODE_SEARCH_LINES} ) ) (?![0-9A-Za-z])
    """,
    re.VERBOSE,
)
_REST_OF_A_LINE_WITH_NUMBERS = re.compile(r"[#;][\w.%=-]{0,220}?[0-9].*")
_LONGEST_LEAD = 50
"""How far before its line a link's `](` or `]:` may stand."""
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_STAND_IN = "book/e/5eedb0{:06}/"
_LINKED_STAND_IN = re.compile(r"""<!--.*?-->|<a\s[^>]*?\bhref=["']?[^"'\s>]*book/e/5eedb0(\d{6})/""", re.DOTALL)


class Link(NamedTuple):
    """An address in a document."""

    start: int
    """Its offset in the text."""
    line: int
    written: str

    @property
    def address(self) -> str:
        """A link to a file without Markdown's and HTML's escapes; one to the book as it is, to be rewritten so."""
        return self.written if self.is_to_the_book else unescape(_ESCAPE.sub(r"\1", self.written))

    @property
    def is_to_the_book(self) -> bool:
        """Whether it is an excerpt's address."""
        return any(book_links(self.written))


def addresses_in(text: str) -> list[tuple[int, str]]:
    """The offset and spelling of each link to an excerpt, or to lines of a file, in any text."""
    found = dict(_addresses_of_lines(text)) | {start: link.url for start, link in book_links(text)}
    addresses = []
    end_of_last = 0
    for start, url in sorted(found.items()):
        if start >= end_of_last:
            addresses.append((start, url))
            end_of_last = start + len(url)
    return addresses


def _addresses_of_lines(text: str) -> Iterator[tuple[int, str]]:
    """The offset and spelling of each link to lines of a file."""
    searched = 0
    # The whole pattern is slow, so it only sees the lines that may hold line numbers.
    for hint in _REST_OF_A_LINE_WITH_NUMBERS.finditer(text):
        line_start = text.rfind("\n", 0, hint.start()) + 1
        for match in _LINK_TO_LINES.finditer(text, max(searched, line_start - _LONGEST_LEAD), hint.end()):
            link = parse_file_link(unescape(match["url"]))
            if link and link.lines:
                yield match.start("url"), match["url"]
        searched = hint.end()


def may_be_a_citation(address: str) -> bool:
    """Whether an `href` leads to an excerpt, or to lines of a file."""
    if any(book_links(address)):
        return True
    link = parse_file_link(address) if "#" in address or ";l=" in address else None
    return bool(link and link.lines)


def read_links(document: Document, render: Renderer | None) -> list[Link]:
    """The links in a document that may be citations. With no renderer it is plain text, and every address counts."""
    links = [Link(start, document.line_at(start), url) for start, url in addresses_in(document.text)]
    if not (links and render):
        return links
    try:
        html = render(_with_stand_ins(document.text, links))
    except SeedbookError as error:
        raise SeedbookError(describe(document.path, str(error))) from error
    linked = {int(number) for number in _LINKED_STAND_IN.findall(html) if number}
    return [link for number, link in enumerate(links) if number in linked]


def _with_stand_ins(text: str, links: Sequence[Link]) -> str:
    """The text with a numbered address in the place of each link's."""
    pieces = []
    done = 0
    for number, link in enumerate(links):
        # A renderer makes a link of a bare URL, but not of a bare path.
        is_url = link.written.lower().startswith(("http://", "https://", "www."))
        pieces += [text[done : link.start], "https://seedbook.invalid/" if is_url else "../", _STAND_IN.format(number)]
        done = link.start + len(link.written)
    pieces.append(text[done:])
    return "".join(pieces).encode(errors="replace").decode()
