"""A Markdown seed: each fenced block is an excerpt, and the prose around it is kept as notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from markdown_it import MarkdownIt

from seedbook.core.front_matter import front_matter
from seedbook.reading.document import Document, Element, block_parser
from seedbook.reading.grep.reader import read_grep
from seedbook.reading.languages import language_of_fence
from seedbook.reading.pieces import Piece

_LANGUAGES_OF_OUTPUT = (None, "text", "console", "go")
_PARSER = block_parser()
_INLINE_PARSER = MarkdownIt("commonmark", {"html": False})


@dataclass(frozen=True, slots=True)
class Article:
    """What a Markdown seed holds."""

    title: str | None
    introduction: str
    pieces: list[Piece]


def read_fences(lines: Sequence[str]) -> Article:
    """The document's code, with its prose. It has no pieces if it has no code."""
    document = Document(_PARSER, lines, front_matter(lines).length)
    marks = [block for block in document.blocks() if _is_heading(block) or _is_code(block)]
    tops = [block for block in marks if block.token.tag == "h1"]
    title = marks.pop(0) if len(tops) == 1 and tops[0] is marks[0] else None
    prose = partial(document.prose, without=range(title.start, title.stop) if title else ())

    introduction = ""
    pieces: list[Piece] = []
    headings: list[Element] = []
    start = 0
    for block in marks:
        if _is_heading(block):
            headings.append(block)
            continue
        notes = [prose(start, block.start)]
        if headings:
            # Whatever stands above this block's own headings follows the block before.
            own = _outermost_parent(headings)
            above = prose(start, own.start)
            if pieces:
                pieces[-1] = _with_note(pieces[-1], above)
            else:
                introduction = above
            notes = [prose(own.start, headings[-1].start), prose(headings[-1].stop, block.start)]
        first, *rest = _pieces(block)
        first = replace(first, title=_plain(headings[-1]) if headings else None)
        pieces += _with_note(first, "\n\n".join(filter(None, notes))), *rest
        headings, start = [], block.stop
    if pieces:
        pieces[-1] = _with_note(pieces[-1], prose(start, len(lines)))
    return Article(_plain(title) if title else None, introduction, pieces)


def _outermost_parent(headings: Sequence[Element]) -> Element:
    """The first of those headings at the end of which each is a part of the one before."""
    index = len(headings) - 1
    while index and headings[index - 1].token.tag < headings[index].token.tag:
        index -= 1
    return headings[index]


def _is_heading(block: Element) -> bool:
    return block.token.type == "heading_open" and block.token.level == 0


def _is_code(block: Element) -> bool:
    return block.token.type == "fence" and bool(block.text.strip())


def _pieces(fence: Element) -> list[Piece]:
    """One, unless the fence holds search output."""
    code = fence.text.split("\n")
    first = fence.start + 2
    language = language_of_fence(fence.token.info)
    hunks = read_grep(code) if language in _LANGUAGES_OF_OUTPUT else []
    # Other output may look like a search, and only a path with a line number shows that it is one.
    if any(hunk.origin and hunk.origin.lines for hunk in hunks):
        return [replace(hunk, places=[first + place - 1 for place in hunk.places]) for hunk in hunks]
    return list(Piece(code, range(first, first + len(code)), language).cut_before([]))


def _with_note(piece: Piece, markdown: str) -> Piece:
    return replace(piece, notes=(*piece.notes, markdown)) if markdown else piece


def _plain(heading: Element) -> str | None:
    (inline,) = _INLINE_PARSER.parseInline(" ".join(heading.text.split()))
    return "".join(token.content for token in inline.children or []) or None
