"""Users' text as HTML that is still text, with its URLs as links."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from markupsafe import Markup

_URL = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#](?:[^\s\"'`<>()\[\]\\]|\([\w-]*\))*)?", re.ASCII)
_INCOMPLETE = re.compile(r"%(?![\dA-Fa-f]{2})|[{$]|\.\.\.$")
_REST_OF_HOST = re.compile(r"[.:]?[%${@]")
_LONG_NAME = 16
_LONG_WORD = re.compile(rf"\S{{{_LONG_NAME},}}")
_AFTER_A_NAME = re.compile(r"(?<=/)|(?<=\w\.)(?=\w{5}|[A-Z])|(?=:\d)")
"""Not before a file's extension."""
_BEFORE_A_WORD = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z]{2})|(?<=[a-z\d]_)(?=\w{3})")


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


@lru_cache(maxsize=256)  # a title stands on its own page, on its neighbours' and on its seed's
def wrappable(title: str) -> Markup:
    """A title or a path that wraps between its names. A long name wraps as a whole, and inside only at its words."""
    return Markup(_LONG_WORD.sub(_wrappable_word, as_text(title)))


def _wrappable_word(word: re.Match[str]) -> str:
    """A word as HTML that may wrap between its names, and inside a long name between its words."""
    names = _AFTER_A_NAME.split(word[0])
    return "<wbr>".join(
        f"<span class=sb-name>{_BEFORE_A_WORD.sub('<wbr>', name)}</span>" if len(name) >= _LONG_NAME else name
        for name in names
    )


def link(url: str, html: str) -> str:
    """A link around some HTML."""
    return f'<a href="{escape(url)}">{html}</a>'
