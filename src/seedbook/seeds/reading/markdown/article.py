"""A Markdown seed: each block of code is an excerpt, and the prose around it is kept as notes.

A heading titles the blocks under it, with a number from the second on. Prose goes above the next block, unless a
heading, or the end of a tab or a list item, comes between them: then it goes below the block before.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.files import MARKDOWN_SUFFIXES
from seedbook.base.core.front_matter import hidden_front_matter
from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin
from seedbook.base.golang.masking import openings
from seedbook.seeds.reading.diff.reader import read_diff
from seedbook.seeds.reading.grep.reader import located_hunks, read_grep
from seedbook.seeds.reading.languages import is_go_code, language_of_block, language_of_fence
from seedbook.seeds.reading.listing import numbered_runs
from seedbook.seeds.reading.markdown.contents import tables_of_contents
from seedbook.seeds.reading.markdown.document import Element, MarkdownFile
from seedbook.seeds.reading.markdown.hidden import without_jsx
from seedbook.seeds.reading.markdown.mistakes import mistakes_in
from seedbook.seeds.reading.markdown.plain import as_prose
from seedbook.seeds.reading.markdown.syntax import block_parser, prose_parser
from seedbook.seeds.reading.pieces import Contents, Doubt, Piece, as_dump
from seedbook.seeds.reading.spaces import with_plain_spaces

_LANGUAGES_OF_OUTPUT = (None, "text", "console", "go", "diff")
_PARSER = block_parser(html=True)
_INLINE_PARSER = prose_parser().enable("strikethrough")
_OUTPUT = re.compile(r"@@ -\d|diff --git |commit [0-9a-f]{7,64}(?:$| \()")
_MISNAMED = "this looks like Markdown, but is read as a dump, comments and all; give it a name that ends in .md"


class _PlacedBlock(NamedTuple):
    """A block of code, and its place among a document's headings and prose."""

    block: Element
    prose_start: int
    """The index of the first line of the prose that goes above it."""
    heading: Element | None
    number: int
    """Which of the blocks under that heading it is, from 1."""


def is_named_markdown(name: str) -> bool:
    """Whether a file's extension is Markdown's."""
    return name.lower().endswith((*MARKDOWN_SUFFIXES, ".mdx"))


def read_article(lines: Sequence[str], name: str) -> Contents | None:
    """Reads a seed that is named as Markdown. Returns None if the other readers can take its lines as they are.

    A document that has no block of code is cut before its headings. With no heading either, it is a dump.
    """
    first_line = next((line for line in lines if line.strip()), "")
    if not is_named_markdown(name) or _OUTPUT.match(first_line):
        return None
    shown = without_jsx(lines) if name.lower().endswith(".mdx") else lines
    document = MarkdownFile(_PARSER, shown, hidden_front_matter(lines), html=True)
    if not _is_document(document):
        return _read_pasted_code(lines, document, name)
    doubts = list(mistakes_in(document))
    if any(map(_is_code, document.elements)):
        return _by_block(document, doubts)
    if any(map(_is_heading, document.elements)):
        return Contents("markdown", [_by_section(document)], doubts=doubts)
    if doubts or document.lines != list(lines):
        return as_dump(document.lines, *doubts)
    return None


def _read_pasted_code(lines: Sequence[str], document: MarkdownFile, name: str) -> Contents | None:
    """Reads code or a program's output that was saved as Markdown, less its HTML comments. None if it has none."""
    visible = _without_html_comments(lines, document)
    if visible == list(lines):
        return None
    return read_diff(visible, name) or read_grep(visible, name) or as_dump(visible)


def _by_block(document: MarkdownFile, doubts: list[Doubt]) -> Contents:
    """A document's blocks of code as pieces, with the headings as their titles and the prose as their notes."""
    landmarks = [block for block in document.elements if _is_heading(block) or _is_code(block)]
    title = _title_among(landmarks)
    # The seed's page has contents of its own, and the links of these would lead nowhere.
    left_out = [block for block in tables_of_contents(document) if block is not title]
    for block in left_out:
        document.leave_out(block.start, block.stop)
    not_titling = {block.start for block in (title, *left_out) if block}
    landmarks = [block for block in landmarks if _is_code(block) or block.start not in not_titling]
    prose = partial(document.prose, without=range(title.start, title.stop) if title else ())

    introduction = ""
    pieces: list[Piece] = []
    done = 0
    for block, prose_start, heading, number in _placed_blocks(landmarks):
        if pieces:
            pieces[-1] = pieces[-1].with_note(prose(done, prose_start), below=True)
        else:
            introduction = prose(done, prose_start)
        first, *rest = _pieces(block, doubts)
        if heading:
            first = _titled(first, _plain(document, heading), number)
        if heading and number == 1:
            above = prose(prose_start, block.start, without=range(heading.start, heading.stop))
        else:
            above = prose(prose_start, block.start)
        pieces += _under(above, first), *rest
        done = block.stop
    pieces[-1] = pieces[-1].with_note(prose(done, len(document.lines)), below=True)
    return Contents("markdown", pieces, _plain(document, title) if title else None, introduction, doubts)


def _title_among(landmarks: Sequence[Element]) -> Element | None:
    """The heading that titles the whole seed: its only `#` heading, if no other heading or code comes before it."""
    tops = [block for block in landmarks if block.token.tag == "h1"]
    return tops[0] if len(tops) == 1 and tops[0] is landmarks[0] else None


def _placed_blocks(landmarks: Sequence[Element]) -> Iterator[_PlacedBlock]:
    """Each block of code among these headings and blocks, with its heading and the start of its prose."""
    new_headings: list[Element] = []
    previous: _PlacedBlock | None = None
    for block in landmarks:
        if _is_heading(block):
            new_headings.append(block)
            continue
        if new_headings:
            previous = _PlacedBlock(block, _outermost_parent(new_headings).start, new_headings[-1], 1)
        elif previous:
            previous = _PlacedBlock(block, _parting(previous.block, block), previous.heading, previous.number + 1)
        else:
            previous = _PlacedBlock(block, 0, None, 1)
        yield previous
        new_headings = []


def misnamed_document(lines: Sequence[str]) -> list[Doubt]:
    """A notice if a dump looks like Markdown: it starts with a title, and has a fence of Go."""
    is_titled = bool(lines) and lines[0].startswith("# ")
    return [Doubt(_MISNAMED, 1, is_mistake=False)] if is_titled and "```go" in lines else []


def _by_section(document: MarkdownFile) -> Piece:
    """The whole document, with a cut before each heading that has text above it."""
    blocks = [block for block in document.elements if block.token.level == 0]
    cuts = (block.start + 1 for above, block in pairwise(blocks) if _is_heading(block) and not _is_heading(above))
    return replace(Piece.of(document.lines), language="markdown", cuts=frozenset(cuts))


def _is_document(document: MarkdownFile) -> bool:
    """Whether a file is Markdown at all, and not Go or `git log`, whose indents mark no blocks of code."""
    if any(block.token.type == "fence" for block in document.elements):
        return True
    outer = [line for line in document.lines if line[:1].strip() and not line.startswith("#")]
    return not outer or (not any(map(_OUTPUT.match, outer)) and not is_go_code(outer))


def _without_html_comments(lines: Sequence[str], document: MarkdownFile) -> list[str]:
    """The lines of pasted code, less each HTML comment that starts a line outside a raw string."""
    visible, inside = list(lines), openings(lines)
    for block in document.elements:
        if block.token.type == "html_block" and lines[block.start].startswith("<!--") and block.start + 1 not in inside:
            visible[block.start : block.stop] = document.lines[block.start : block.stop]
    return visible


def _outermost_parent(headings: Sequence[Element]) -> Element:
    """Of the last headings in the list, each of which is a level below the one before, the first."""
    index = len(headings) - 1
    while index and headings[index - 1].token.tag < headings[index].token.tag:
        index -= 1
    return headings[index]


def _parting(previous: Element, block: Element) -> int:
    """The line after `previous`; or after its tab, admonition or list item, if `block` stands outside that."""
    return max(each.stop for each in (previous, *previous.ancestors()) if each.stop <= block.start)


def _is_heading(block: Element) -> bool:
    return block.token.type == "heading_open" and block.token.level == 0


def _is_code(block: Element) -> bool:
    return block.token.type in ("fence", "code_block") and bool(block.text.strip())


def _pieces(block: Element, doubts: list[Doubt]) -> list[Piece]:
    """A block of code as one piece, or as several if it is a diff, search output or a listing. Adds to `doubts`."""
    code = with_plain_spaces(block.text.split("\n"))
    language = language_of_fence(block.token.info)
    pieces, found = _output(code, language) if language in _LANGUAGES_OF_OUTPUT else ((), ())
    if not pieces:
        language = "text" if language == "diff" else language or language_of_block(code)
        pieces = [replace(Piece.of(code), language=language)]
    lines_above = block.start + 1 if block.token.type == "fence" else block.start
    doubts += (doubt._replace(line=lines_above + doubt.line) for doubt in found)
    return [piece.below_line(lines_above) for piece in pieces]


def _output(code: Sequence[str], language: str | None) -> tuple[Sequence[Piece], Sequence[Doubt]]:
    """The pieces and doubts of a block that is a diff, search output or a listing. Any other block has none."""
    diff = read_diff(code, ".diff" if language == "diff" else "")
    if diff and diff.shape == "diff" and diff.pieces:
        message = "\n\n".join(filter(None, [diff.title and f"### {as_prose(diff.title)}", diff.introduction]))
        return [_under(message, diff.pieces[0]), *diff.pieces[1:]], diff.doubts
    return located_hunks(code) or [run for _, run in numbered_runs(Piece.of(code), any_mark=False)], ()


def _titled(piece: Piece, heading: str | None, number: int) -> Piece:
    """The piece, titled as the block with this number under a heading. repomix's `File: a.go` also gives an origin."""
    if heading and number > 1:
        return replace(piece, title=f"{heading} ({number})")
    path = re.fullmatch(r"File: (\S+)", heading or "")
    return replace(piece, title=heading, origin=piece.origin or (Origin(path[1]) if path else None))


def _under(prose: str, piece: Piece) -> Piece:
    """The piece with this prose, if there is any, as its first note."""
    return replace(piece, notes=(Note(prose), *piece.notes)) if prose else piece


def _plain(document: MarkdownFile, heading: Element) -> str | None:
    """A heading's words without any markup. None if it has no words."""
    (inline,) = _INLINE_PARSER.parseInline(document.words(heading), document.found)
    words = (" " if token.type.endswith("break") else token.content for token in inline.children or [])
    return " ".join("".join(words).split()) or None
