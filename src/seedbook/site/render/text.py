"""Users' text as HTML that is still text, with its URLs as links."""

import re
from collections.abc import Callable
from html import escape

from markupsafe import Markup

_URL = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#](?:[^\s\"'`<>()\[\]\\]|\([\w-]*\))*)?", re.ASCII)
_INCOMPLETE = re.compile(r"%(?![\dA-Fa-f]{2})|[{$]|\.\.\.$")
_REST_OF_HOST = re.compile(r"[.:]?[%${@]")


def as_text(text: str) -> str:
    """The text, escaped for an element's content."""
    return escape(text, quote=False)


def with_links(text: str, render: Callable[[str, int], str] = lambda part, _: as_text(part)) -> str:
    """The text with its URLs as links, but for format strings and those cut short. `render` gets parts and offsets."""
    parts, done = [], 0
    for match in _URL.finditer(text):
        if not _INCOMPLETE.search(match[0]) and not _REST_OF_HOST.match(text, match.end()):
            url = match[0].rstrip(".,;:!?*")
            parts += [render(text[done : match.start()], done), link(url, render(url, match.start()))]
            done = match.start() + len(url)
    return "".join(parts) + render(text[done:], done)


def wrappable(title: str) -> Markup:
    """A title that may wrap after the dots in its names, for a narrow column."""
    return Markup(as_text(title).replace(".", ".<wbr>"))


def link(url: str, html: str) -> str:
    """A link around some HTML."""
    return f'<a href="{escape(url)}">{html}</a>'
