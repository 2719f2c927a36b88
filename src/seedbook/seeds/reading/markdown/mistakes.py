"""Finds slips in a Markdown seed, at which a viewer too shows something other than what the author meant."""

import re
from collections.abc import Iterator

from seedbook.seeds.reading.languages import language_of_fence
from seedbook.seeds.reading.markdown.document import Element, MarkdownFile
from seedbook.seeds.reading.markdown.spans import outside_code
from seedbook.seeds.reading.pieces import Doubt

_OPEN_FENCE = "this fence is not closed where its code ends, so it takes the text after it"
_OPEN_COMMENT = "this comment is never closed, so it hides the rest of the file"
_LEAKED_COMMENT = "a comment that starts inside this paragraph must end in it, or it is published"


def mistakes_in(document: MarkdownFile) -> Iterator[Doubt]:
    """A warning for each fence or comment that is not closed where it should be."""
    for block in document.elements:
        if block.token.type == "fence" and _takes_later_text(block):
            yield Doubt(_OPEN_FENCE, block.start + 1)
        elif block.token.type == "html_block" and block.text.lstrip().startswith("<!--") and "-->" not in block.text:
            yield Doubt(_OPEN_COMMENT, block.start + 1)
        elif block.token.type == "paragraph_open" and "<!--" in block.text and _leaks_comment(document, block):
            yield Doubt(_LEAKED_COMMENT, block.start + 1)


def _takes_later_text(fence: Element) -> bool:
    """Whether a fence holds the start of another fence, or is never closed and holds a heading."""
    if language_of_fence(fence.token.info) == "markdown":
        return False
    if re.search(rf"(?m)^ {{0,3}}{fence.token.markup} *\w+$", fence.text):
        return True
    return fence.is_open_fence and not fence.parent and "\n\n## " in fence.text


def _leaks_comment(document: MarkdownFile, paragraph: Element) -> bool:
    """Whether a paragraph opens a comment that is closed only further down."""
    text = "\n".join(document.lines[paragraph.start : paragraph.stop])
    below = "\n".join(document.lines[paragraph.stop : paragraph.stop + 200])
    return outside_code("<!--", lambda _: "", text) != text and bool(re.search(r"(?m)-->\s*$|^\s*-->", below))
