"""The links in a page that Markdown has rendered, and putting embeds in their places.

Only the rendered page has the anchors that readers get, and the links that macros and snippets put in.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape, unescape
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.project import BOOK, REVIEWS_FOLDER
from seedbook.history.citations.reader import addresses_in, may_be_a_citation

SHELF_MARKER = "<!-- seedbook: seeds -->"

_PARTS = re.compile(
    r"""
      <!-- .*? -->
    | <h(?P<level>[1-6]) \b (?: [^>]*? \s id="(?P<anchor>[^"]*)" )? [^>]* > (?= (?P<heading>.*?) </h[1-6]> )
    | (?P<footnotes> <(?:div|section)[ ]class="footnotes?" )
    | (?P<block_end> </(?:p|li|td|dd)> )
    | < (?P<block> p|li|dd|td|th|dt|pre|div|summary ) \b [^>]* >
    | (?P<tag> <a \s [^>]* > ) (?P<label> (?: [^<]++ | (?!</?a\b) < )*+ ) </a>
    """,
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s([\w-]+)=(["'])(.*?)\2""", re.DOTALL)
_BLOCK_ENDS = re.compile(r"\s*</?(?:p|li|dd|ul|ol|div|pre|blockquote|details|table)\b")
_LINE_ENDS = re.compile(r"[ \t]*(?:<br ?/?>)?\n\s*+(?:[^a-z]|https?://|www\.)")
"""A lower-case word would go on with the sentence."""
_EMPTY_PARAGRAPH = re.compile(r"<p>(?:\s|<br ?/?>)*</p>")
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
    """The address as its author wrote it."""
    href: str
    """Where it leads from the published page, if anywhere."""
    label: str
    """The link's words as plain text."""
    alone: bool
    """Whether it is all of a paragraph or a list's item, or a bare address on a line of its own there."""
    section: Section
    block: int
    """A number that the links of one paragraph share."""

    @property
    def is_bare(self) -> bool:
        """Whether its text is only its address."""
        return any(url == self.label for _, url in addresses_in(self.label))


class Additions(NamedTuple):
    """The HTML that the book adds to one of the site's own pages."""

    summary: str
    """The line for the top of the page."""
    ending: str
    """Its history, and its previews."""
    shelf: str
    embeds: Mapping[str, str]
    """By the key of the link that each replaces."""
    attributes: Mapping[str, Mapping[str, str]]
    """By the key of each other citation, the attributes that its link gets, as plain text."""
    labels: Mapping[str, str]
    """By the key of a bare address, the HTML that it shows instead."""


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
        """From its front matter, else its first heading of level 1, else its name."""
        return str(self.meta.get("title") or title_in(self.html) or self.name)

    def links(self) -> list[PageLink]:
        """Its links that may be citations, in order."""
        return [link for link, *_ in _links(self.html)]


def title_in(html: str) -> str:
    """The text of a page's first heading of level 1. Empty if it has none."""
    if "<h1" not in html:
        return ""
    return next((_text(match["heading"]) for match in _PARTS.finditer(html) if match["level"] == "1"), "")


def with_additions(html: str, additions: Additions) -> str:
    """A rendered page with its embeds, its previews, its summary, its history and the shelf."""
    top = _end_of_title(html)
    changes = [(top, top, additions.summary)]
    for link, match, block in _links(html):
        if embed := additions.embeds.get(link.key):
            embed = _anchors_of(match["tag"]) + embed
            changes.append((*match.span(), f"</p>{embed}<p>" if block == "p" else embed))
            continue
        if attributes := additions.attributes.get(link.key):
            changes.append((*match.span("tag"), _anchors_of(match["tag"]) + _with_attributes(match["tag"], attributes)))
        if label := additions.labels.get(link.key):
            changes.append((*match.span("label"), label))

    html = _with_replacements(html, changes)
    if additions.embeds:
        html = _EMPTY_PARAGRAPH.sub("", html)
    return html.replace(SHELF_MARKER, additions.shelf) + additions.ending


def _with_replacements(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span, given by its start and end, replaced."""
    pieces, done = [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def additions_file(source: str) -> str:
    """Where, under book/, `generate` leaves the additions to a page. No engine publishes a hidden folder."""
    return f".pages/{hashlib.sha256(source.encode(errors='surrogatepass')).hexdigest()[:16]}.json"


def _anchors_of(html: str) -> str:
    """Empty elements with the ids that an author gave to a link, so that links to those still work."""
    return "".join(f"<span{id_}></span>" for id_ in _ID.findall(html))


def _with_attributes(tag: str, attributes: Mapping[str, str]) -> str:
    """An opening tag with these attributes, in place of any that have their names."""
    kept = _ATTRIBUTE.sub(lambda old: "" if old[1] in attributes else old[0], tag.removesuffix(">"))
    return kept + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items()) + ">"


def _links(html: str) -> Iterator[tuple[PageLink, re.Match[str], str | None]]:
    """Each link that may be a citation, with its element and the tag of the block that holds it."""
    if "#" not in html and f"{BOOK}/" not in html:
        return
    section, blocks, seen = Section(), 0, Counter[str]()
    block: re.Match[str] | None = None
    for match in _PARTS.finditer(html):
        if match["anchor"]:
            section = Section(_text(match["heading"]), unescape(match["anchor"]))
        elif match["footnotes"]:
            section = Section("Footnotes")
        if match["block"] or match["block_end"] or match["level"]:
            block = match if match["block"] else None
            blocks += 1
        elif match["tag"]:
            attributes = {name: unescape(value) for name, _, value in _ATTRIBUTE.findall(match["tag"])}
            href = attributes.get("href", "")
            url = attributes.get("data-written") or href
            if may_be_a_citation(url):
                seen[url] += 1
                alone = block is not None and _stands_alone(match, block)
                link = PageLink(f"{seen[url]} {url}", url, href, _text(match["label"]), alone, section, blocks)
                yield link, match, block["block"] if block else None


def _stands_alone(link: re.Match[str], block: re.Match[str]) -> bool:
    """Whether a link is all of the block that holds it, or a bare address on a line of its own there."""
    html, before = link.string, link.string[block.end() : link.start()]
    if block["block"] not in ("p", "li", "dd") or "<img" in link["label"]:
        return False
    ends_block = _BLOCK_ENDS.match(html, link.end())
    if ends_block and not before.strip():
        return True
    is_own_line = not before.rpartition("\n")[2].strip() and (ends_block or _LINE_ENDS.match(html, link.end()))
    return bool(is_own_line and addresses_in(unescape(link["label"])))


def _end_of_title(html: str) -> int:
    """The offset after a page's first heading, if that is of level 1. Otherwise 0."""
    first = next((match for match in _PARTS.finditer(html) if match["level"]), None)
    if not first or first["level"] != "1":
        return 0
    return html.index("</h1>", first.end()) + len("</h1>")


def _text(html: str) -> str:
    """The words of a heading's HTML, without its tags and its permalink."""
    return str(Markup(_NOT_THE_HEADING.sub("", html)).striptags())
