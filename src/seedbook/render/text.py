"""Users' text as HTML that is still text, with its URLs as links."""

import re
from collections.abc import Callable
from html import escape

_URL = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#](?:[^\s\"'`<>()\[\]\\]|\([\w-]*\))*)?", re.ASCII)
_INCOMPLETE = re.compile(r"%(?![\dA-Fa-f]{2})|[{$]|\.\.\.$")
_REST_OF_HOST = re.compile(r"[.:]?[%${@]")


def as_text(text: str) -> str:
    return escape(text, quote=False)


def with_links(text: str, render: Callable[[str], str] = as_text) -> str:
    """A URL that is a format string, or that was cut short, leads nowhere and stays plain."""
    parts, done = [], 0
    for match in _URL.finditer(text):
        if not _INCOMPLETE.search(match[0]) and not _REST_OF_HOST.match(text, match.end()):
            url = match[0].rstrip(".,;:!?*")
            parts += [render(text[done : match.start()]), link(url, render(url))]
            done = match.start() + len(url)
    return "".join(parts) + render(text[done:])


def link(url: str, html: str) -> str:
    return f'<a href="{escape(url)}">{html}</a>'
