"""The theme renders one stand-in page, and the book's thousands are stamped from it, which makes builds quick."""

import re
from html import escape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel

from seedbook.core.project import BOOK
from seedbook.render.page import PAGE_FILE, Page, page_file, parts_of

# As deep as every stamped page, so that the theme's relative links suit them all.
_FOLDER = "seedbook-stand-in/page/"
_TITLE, _DESCRIPTION = "seedbook-stand-in-title", "seedbook-stand-in-description"
STAND_IN = f"{BOOK}/{_FOLDER}{PAGE_FILE}"
STAND_IN_FILE = page_file(Page(_FOLDER, _TITLE, _DESCRIPTION, '<h1 id="content">seedbook-stand-in-body</h1>'))

_BODY = r'<div class="?sb-page"?><h1 id="?content"?>seedbook-stand-in-body</h1></div>'
_SLOTS = re.compile(f"({_FOLDER}|{_TITLE}|{_DESCRIPTION}|{_BODY})".encode())
_LAYOUT = re.compile(r"(<(pre|script|textarea)\b.*?</\2>)|\n\s+", re.DOTALL)


def can_be_stamped(name: str) -> bool:
    return name.endswith(PAGE_FILE) and name.count("/") == _FOLDER.count("/")


class Frame:
    def __init__(self, stand_in: str) -> None:
        self._parts = _SLOTS.split(_LAYOUT.sub(lambda match: match[1] or "\n", stand_in).encode())

    def around(self, name: str, content: bytes) -> bytes:
        title, description, body = parts_of(content)
        folder = name.removesuffix(PAGE_FILE).encode()
        values = {_FOLDER.encode(): folder, _TITLE.encode(): title, _DESCRIPTION.encode(): description}
        parts = self._parts.copy()
        parts[1::2] = [values.get(slot, body) for slot in parts[1::2]]
        return b"".join(parts)


class StampedFile(File):
    """Lets the site's own pages link to a stamped page, while MkDocs neither renders nor copies it."""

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
