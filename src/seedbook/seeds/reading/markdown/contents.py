"""Finds the table of contents that a document has of itself."""

import re
from collections.abc import Iterator

from markdown_it.common.utils import normalizeReference

from seedbook.seeds.reading.markdown.document import Element, MarkdownFile

_ENTRY = re.compile(r"\s*(?:[-+*]|\d+[.)])\s+(?:[\d.]+\s+)?[*_]*\[(?:(?!\]\().)+\](?:\(#\S*\)|\[(.+)\])[*_]*\s*")
_LABEL = re.compile(r"[*_]*(?:(?:table of )?contents?|toc)[*_:]*", re.IGNORECASE)


def tables_of_contents(document: MarkdownFile) -> Iterator[Element]:
    """Each list that holds nothing but links to the document's own headings, and any “Contents” right above it."""
    above: Element | None = None
    for block in document.elements:
        lines = [line for line in document.lines[block.start : block.stop] if line.strip()] if not block.parent else []
        if not lines:
            continue
        if block.token.tag in ("ul", "ol") and len(lines) > 1 and all(_is_entry(line, document) for line in lines):
            if above and above.token.tag != "code" and _LABEL.fullmatch(above.text.strip()):
                yield above
            yield block
        above = block


def _is_entry(line: str, document: MarkdownFile) -> bool:
    """Whether a line is a list item with just one link, which leads to a place in the same document."""
    entry = _ENTRY.fullmatch(line)
    if not entry:
        return False
    if not (label := entry[1]):
        return True
    definition = document.found.get("references", {}).get(normalizeReference(label))
    return definition is not None and definition["href"].startswith("#")
