"""markdownify, adjusted for HTML whose text is Markdown already, and is to be shown as a note."""

import re
from html import unescape
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from seedbook.seeds.reading.markdown.spans import ticks_around

_LINE_BREAK = "&#10;"
"""Unlike Markdown's own, it can stand in a table's cell. render/markdown.py shows it."""
_DEEPEST = 100
"""markdownify recurses, so HTML that is nested deeper gives only its text."""
_KNOWN_AS = {"tt": "code", "dfn": "i", "cite": "i", "var": "i", "summary": "h6", "caption": "h6", "dt": "h6"}
_KNOWN_AS |= dict.fromkeys(("details", "center", "figure", "picture", "dd", "hr"), "div")


class _Converter(MarkdownConverter):
    """markdownify calls `convert_NAME` for each element, with the Markdown of its content."""

    def convert_br(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n" if "pre" in parent_tags else _LINE_BREAK

    def convert_pre(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        code = unescape(text).strip("\n")
        ticks = ticks_around(code)
        if "_inline" in parent_tags:
            return _LINE_BREAK.join(f"{ticks} {line} {ticks}" for line in code.split("\n"))
        return f"\n\n``{ticks}\n{code}\n``{ticks}\n\n"

    def convert_td(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        one_line = re.sub(r"\n\s*\n|\n(?=- )", _LINE_BREAK, text.strip())
        escaped = re.sub(r"(?<!\\)\|", r"\\|", one_line)
        return str(MarkdownConverter.convert_td(self, element, escaped, parent_tags))  # type: ignore[attr-defined]

    convert_th = convert_td

    def convert_sup(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        mark = "^" if element.name == "sup" else "\\_"
        return mark + (text if text.isalnum() else f"({text})") if text else ""

    convert_sub = convert_sup


_CONVERTER = _Converter(
    autolinks=False,
    bullets="-",
    escape_asterisks=False,
    escape_underscores=False,
    heading_style="atx",
    keep_inline_images_in=["a", "p", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"],
    table_infer_header=True,
)


def converted(html: str) -> str:
    """HTML as Markdown. Its text is taken for Markdown, of which each `<` and `&` has been escaped."""
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.find_all():
        if len(element.find_parents(limit=_DEEPEST)) == _DEEPEST:
            return soup.get_text().strip()
        _prepare(element)
    return str(_CONVERTER.convert_soup(soup)).strip()


def _prepare(element: Tag) -> None:
    """Gives an element a name that markdownify knows, addresses that Markdown can hold, and code without entities."""
    element.name = _KNOWN_AS.get(element.name, element.name)
    for attribute in element.attrs.keys() & {"href", "src"}:
        element[attribute] = quote(str(element[attribute]), safe=":/?#&=%+@,;")
    for attribute in element.attrs.keys() & {"start", "colspan"}:
        if not re.fullmatch("[0-9]{1,3}", str(element[attribute])):
            del element[attribute]
    if element.name in ("code", "kbd", "samp") and not element.find_parent("pre"):
        element.string = unescape(element.get_text())
