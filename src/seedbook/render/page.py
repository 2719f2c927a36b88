"""A page of the book, and the templates that fill it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from jinja2.ext import Extension

from seedbook.core.phrases import counted, line_span
from seedbook.core.urls import line_fragment


@dataclass(frozen=True, slots=True)
class Page:
    folder: str
    """Under book/, with its closing slash: `e/ID/`."""
    title: str
    description: str
    """Plain text, like the title."""
    body: str
    """HTML, with an `<h1 id="content">`."""


PlannedPage = tuple[str, Callable[[], Page]]
"""A page's folder, and how to render it. A preview renders only the pages that are asked for."""


class _WithoutLayout(Extension):
    """Drops the line breaks and indentation that are only there for a template's reader."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n\s*", " ", re.sub(r"(?:(?<=>)|(?<=[%#]\}))\n\s*(?=<|\{[%#])", "", source.strip()))


_TEMPLATES = Environment(
    loader=PackageLoader("seedbook.render"),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[_WithoutLayout],
    auto_reload=False,
)
_TEMPLATES.filters.update(counted=counted, line_span=line_span, line_fragment=line_fragment)


def template(name: str) -> Template:
    return _TEMPLATES.get_template(name)
