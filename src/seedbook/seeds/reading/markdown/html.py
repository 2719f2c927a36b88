"""Turns the HTML in a document's prose into Markdown, so that no tag of a user's ever reaches a page.

Only what is evidently markup is converted. `<name>`, `List<T>` and a `<table>` that nothing closes stay text.
"""

import re
from collections.abc import Container
from html import escape

from seedbook.seeds.reading.markdown.hidden import ATTRIBUTE
from seedbook.seeds.reading.markdown.spans import LITERAL, PATTERN_FLAGS

_TAG = rf"</?(?P<tag>\w++) (?P<attributes> (?:{ATTRIBUTE})*+ ) \s*+ /?>"
_TAG_OR_SPECIAL = re.compile(rf"{LITERAL} | {_TAG} | [<&]", PATTERN_FLAGS)
_NEEDS_NO_END = re.compile("br|hr|p|li")
_KNOWN_BY_ATTRIBUTES = re.compile("a|img|source")
_BLOCK = re.compile("details|summary|div|center|section|figure|figcaption|picture|blockquote|[uod]l|dd|a|font")
_INLINE = re.compile(
    "[bisu]|strong|em|dfn|cite|var|del|ins|mark|small|abbr|span|su[bp]|code|tt|kbd|samp|pre|caption|dt|h[1-6]"
)
_OF_A_TABLE = re.compile("table|thead|tbody|t[rhd]")


def closed_tags(text: str) -> set[str]:
    """The names of the elements that have an end tag in the text."""
    return {name.lower() for name in re.findall(r"</(\w+)>", text)}


def as_markdown(paragraph: str, closed_in_document: Container[str]) -> str:
    """A paragraph with its HTML as Markdown, which may be several blocks. The second argument is from `closed_tags`."""
    whole = closed_tags(paragraph) & {name.lower() for name in re.findall(r"<(\w+)", paragraph)}

    def as_html(match: re.Match[str]) -> str:
        tag = (match["tag"] or "").lower()
        if _OF_A_TABLE.fullmatch(tag) and tag in closed_in_document:
            # A table with blocks of code in its cells comes in fragments, of which no table can be made.
            return match[0] if "table" in whole else "<p></p>"
        is_markup = (
            _NEEDS_NO_END.fullmatch(tag)
            or (_KNOWN_BY_ATTRIBUTES.fullmatch(tag) and "=" in match["attributes"])
            or (_BLOCK.fullmatch(tag) and tag in closed_in_document)
            or (_INLINE.fullmatch(tag) and tag in whole)
        )
        return match[0] if is_markup else escape(match[0])

    html = _TAG_OR_SPECIAL.sub(as_html, paragraph)
    if "<" not in html:
        return paragraph
    # Imported late: most books have no HTML, and Beautiful Soup is slow to load.
    from seedbook.seeds.reading.markdown.converter import converted

    return converted(html)
