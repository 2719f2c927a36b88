"""Finds the links in notes whose `#L` numbers are not those of the excerpt, which count from its first line."""

import re

from seedbook.base.core.model import Excerpt
from seedbook.base.core.phrases import counted
from seedbook.base.core.urls import line_fragment

_LINES = re.compile(r"#L(\d{1,15})(?:-L?(\d{1,15}))?$")


def mistaken_lines(address: str, excerpt: Excerpt, markdown: str = "") -> str | None:
    """Why a link does not lead to the lines of this excerpt that it means. None if nothing shows that.

    `markdown` holds the link, whose label may repeat the number that stands beside the code.
    """
    fragment = _LINES.search(address)
    if not fragment:
        return None
    first, last = int(fragment[1]), int(fragment[2] or fragment[1])
    exists = min(first, last) >= 1 and max(first, last) <= len(excerpt.lines)
    meant = excerpt.lines_at((first, last))
    repeats_label = re.search(rf"(?<!\d){first}(?!\d)[^][]{{0,40}}\]\({re.escape(address)}\)", markdown)
    if meant and meant != (first, last) and (repeats_label or not exists):
        return f"the link to {address} has upstream's line numbers; write {line_fragment(meant)}"
    if exists:
        return None
    size = counted(len(excerpt.lines), "line")
    return f"the link to {address} leads to no line: its excerpt has {size}, and links count them from 1"
