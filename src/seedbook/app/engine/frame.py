"""Wraps the book's thousands of pages in the HTML of a few that the theme has rendered, which makes builds quick."""

import re
from collections.abc import Mapping
from html import escape
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from seedbook.base.core.problems import SeedbookError
from seedbook.base.core.project import BOOK
from seedbook.site.render.page import PAGE_FILE, Page, page_file, parts_of

STAND_IN = "seedbook-stand-in"
"""The stand-ins' folder under book/, and the start of every text that holds a place in them."""
STAND_INS = {f"{BOOK}/{STAND_IN}/{section}/{PAGE_FILE}": section for section in ("seeds", "symbols", "packages")}
"""One for each place in the navigation. They are as deep as every framed page, so that relative links suit all."""

_TITLE, _DESCRIPTION, _START, _END = (f"{STAND_IN}-{slot}" for slot in ("title", "description", "start", "end"))
_HEADING = b'<h1 id="content">'
STAND_IN_FILE = page_file(Page("", _TITLE, _DESCRIPTION, f"{_START}{_HEADING.decode()}{_TITLE}</h1>{_END}"))

_LAYOUT = re.compile(r"(<(pre|script|textarea)\b.*?</\2>)|\n\s+", re.DOTALL)


def fits_a_frame(name: str) -> bool:
    """Whether this path under book/ is a page as deep as the stand-ins."""
    return name.endswith(PAGE_FILE) and name.count("/") == 2


class Frames:
    """What the theme, the plugins and the hooks put around a page of the book."""

    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        """`stand_ins` has the finished HTML of each, by its section."""
        if len(stand_ins) < len(STAND_INS):
            raise _unusable_stand_in("dropped or moved")
        self._frames = {section: _Frame(f"{STAND_IN}/{section}/", html) for section, html in stand_ins.items()}

    def around(self, name: str, content: bytes) -> bytes:
        """The HTML of the page that has this path under book/, and this file."""
        return self._frames.get(name.partition("/")[0], self._frames["seeds"]).around(name, content)


class _Frame:
    def __init__(self, folder: str, stand_in: str) -> None:
        self._folder = folder
        slots = re.compile(
            f"({folder}|{quote(folder, '')}|{_TITLE}|{_DESCRIPTION}|{_START}.*?{_END})".encode(), re.DOTALL
        )
        self._parts = slots.split(_LAYOUT.sub(lambda match: match[1] or "\n", stand_in).encode())
        bodies = [slot for slot in self._parts[1::2] if slot.startswith(_START.encode())]
        if len(bodies) != 1 or STAND_IN.encode() in b"".join(self._parts[::2]).lower():
            raise _unusable_stand_in("rewrote the text of")
        heading = re.search(rb"<h1\b[^>]*>", bodies[0])
        self._heading = heading[0] if heading else _HEADING

    def around(self, name: str, content: bytes) -> bytes:
        """A whole page: the theme's frame, filled with the title, description and body of this page's file."""
        title, description, wrapped = parts_of(content)
        body = wrapped[wrapped.index(b">") + 1 : wrapped.rindex(b"<")].replace(_HEADING, self._heading, 1)
        folder = name.removesuffix(PAGE_FILE)
        values = {_TITLE.encode(): title, _DESCRIPTION.encode(): description}
        values |= {self._folder.encode(): folder.encode(), quote(self._folder, "").encode(): quote(folder, "").encode()}
        parts = self._parts.copy()
        parts[1::2] = [values.get(slot, body) for slot in parts[1::2]]
        return b"".join(parts)


def _unusable_stand_in(how: str) -> SeedbookError:
    """The error for a hook or a template that has spoilt the pages which give the book its frame."""
    return SeedbookError(
        f"{BOOK}/{STAND_IN}/: a hook, plugin or template {how} the pages that give the book's own their frame; "
        f"have it leave the pages under {BOOK}/ alone"
    )


class FramedFile(File):
    """Lets the site's own pages link to a framed page, while MkDocs neither renders nor copies it."""

    def __init__(self, name: str, config: MkDocsConfig) -> None:
        uri = f"{BOOK}/{name}"
        super().__init__(
            uri,
            None,
            config.site_dir,
            config.use_directory_urls,
            dest_uri=uri.removesuffix(".md") + ".html",
            inclusion=InclusionLevel.NOT_IN_NAV,
        )

    def is_documentation_page(self) -> bool:
        return False

    def copy_file(self, dirty: bool = False) -> None:
        pass


def with_open_graph(html: str, title: str, description: str, url: str | None, site_name: str) -> str:
    """Chat tools preview a link from these tags. The title and description are HTML already."""
    tags = {"type": "article", "title": title, "description": description, "site_name": escape(site_name)}
    tags |= {"url": escape(url)} if url else {}
    meta = "".join(f'<meta property="og:{name}" content="{value}">\n' for name, value in tags.items())
    return html if 'property="og:title"' in html else html.replace("</head>", meta + "</head>", 1)
