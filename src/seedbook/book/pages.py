"""The links in a page that Markdown has rendered, and putting embeds in their places.

Only the rendered page has the anchors that readers get, and the links that macros and snippets put in.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple

from markupsafe import Markup

from seedbook.book.citations import links_in
from seedbook.core.project import REVIEWS_FOLDER

ALONE = "data-alone"
"""The attribute that the Markdown extension gives a link that is all of its paragraph."""
SHELF_MARKER = "<!-- seedbook: seeds -->"

_PARTS = re.compile(
    rf"""
      <!-- .*? -->
    | <h(?P<level>[1-6]) \b (?: [^>]*? \s id="(?P<anchor>[^"]*)" )? [^>]* > (?= (?P<heading>.*?) </h[1-6]> )
    | (?P<footnotes> <div[ ]class="footnote"> )
    | (?P<block_end> </(?:p|li|td|dd)> )
    | (?P<paragraph> <p (?:\s[^>]*)? > \s* (?= <a \s [^>]* {ALONE}="" ) )?
      (?P<tag> <a \s (?:[^>]*?\s)? href=(?P<quote>["']) (?P<url>.*?) (?P=quote) [^>]* > )
      (?P<label> (?: [^<]++ | (?!</?a\b) < )*+ ) </a>
      (?(paragraph) \s* </p> )
    """,
    re.VERBOSE | re.DOTALL,
)
_NOT_THE_HEADING = re.compile(r'<a [^>]*class="headerlink.*?</a>|<sup id="fnref.*?</sup>', re.DOTALL)
_ID = re.compile(r'\sid="[^"]*"')


class Section(NamedTuple):
    """The part of a page under one heading."""

    heading: str = ""
    anchor: str = ""


class PageLink(NamedTuple):
    """A link that may be a citation."""

    key: str
    """Tells it from the page's other links, and stays the same when they change."""
    url: str
    label: str
    """As plain text."""
    alone: bool
    section: Section
    block: int
    """The same for links in one paragraph."""


class Additions(NamedTuple):
    """The HTML that the book adds to one of the site's own pages."""

    summary: str
    """For its top."""
    shelf: str
    embeds: Mapping[str, str]
    """By the key of the link that each replaces."""
    flags: Mapping[str, str]
    """By the key of the link that each follows."""
    addresses: Mapping[str, str]
    """By a link's key, the `href` that it is to have."""


@dataclass(frozen=True, slots=True)
class RenderedPage:
    """One of the site's own pages."""

    source: str
    """Its file's path under docs/."""
    url: str
    """Relative to the site's root."""
    html: str
    name: str
    """Its title if it gives itself none."""
    meta: Mapping[str, object]
    is_published: bool = True
    is_gfm: bool = False
    """Whether it is a document of a listed folder."""

    @property
    def is_review(self) -> bool:
        """Whether it is a review even if it cites nothing."""
        return self.is_gfm or self.source.startswith(REVIEWS_FOLDER)

    @property
    def is_draft(self) -> bool:
        """Whether the site or its own front matter says that nothing may lead to it."""
        return not self.is_published or self.meta.get("draft") is True

    @property
    def title(self) -> str:
        """From its front matter, else its top heading, else its name."""
        top = _top_heading(self.html)
        return str(self.meta.get("title") or (top and _text(top["heading"])) or self.name)

    def links(self) -> list[PageLink]:
        """Its links that may be citations, in order."""
        return [link for link, _ in _links(self.html)]


def with_additions(html: str, additions: Additions) -> str:
    """A rendered page with its embeds, its summary and the shelf."""
    top = html.index("</h1>", heading.end()) + len("</h1>") if (heading := _top_heading(html)) else 0
    changes = [(top, top, additions.summary)]
    for link, match in _links(html):
        if link.key in additions.embeds:
            anchors = "".join(f"<span{id_}></span>" for id_ in _ID.findall(match[0]))
            changes.append((*match.span(), anchors + additions.embeds[link.key]))
            continue
        changes.append((*match.span("url"), additions.addresses.get(link.key, match["url"])))
        changes.append((end := match.end("label") + len("</a>"), end, additions.flags.get(link.key, "")))
    pieces, done = [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [html[done:start], new]
        done = end
    return "".join([*pieces, html[done:]]).replace(SHELF_MARKER, additions.shelf)


def additions_file(source: str) -> str:
    """Where, under book/, `generate` leaves the additions to a page. No engine publishes a hidden folder."""
    return f".pages/{hashlib.sha256(source.encode(errors='surrogatepass')).hexdigest()[:16]}.json"


def _links(html: str) -> Iterator[tuple[PageLink, re.Match[str]]]:
    if not links_in(html):
        return
    section, block, seen = Section(), 0, Counter[str]()
    for match in _PARTS.finditer(html):
        if match["anchor"] or match["footnotes"]:
            section = Section(_text(match["heading"] or ""), unescape(match["anchor"] or ""))
        elif match["url"] and links_in(url := unescape(match["url"])):
            seen[url] += 1
            key, alone = f"{seen[url]} {url}", f'{ALONE}=""' in match["tag"]
            yield PageLink(key, url, _text(match["label"]), alone, section, block), match
        block += bool(match["block_end"] or match["paragraph"] or match["level"])


def _top_heading(html: str) -> re.Match[str] | None:
    first = next((match for match in _PARTS.finditer(html) if match["level"]), None)
    return first if first and first["level"] == "1" else None


def _text(html: str) -> str:
    return str(Markup(_NOT_THE_HEADING.sub("", html)).striptags())
