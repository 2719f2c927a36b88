"""A Markdown seed: each block of code is an excerpt, and the prose around it is kept as notes.

A heading titles the first block under it. Prose goes above the next block, unless a heading, or the end of a tab or a
list item, comes between them: then it goes below the block before.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from seedbook.base.core.files import MARKDOWN_SUFFIXES
from seedbook.base.core.front_matter import hidden_front_matter
from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin
from seedbook.base.golang.masking import openings
from seedbook.seeds.reading.diff.reader import read_diff
from seedbook.seeds.reading.grep.reader import located_hunks, read_grep
from seedbook.seeds.reading.languages import is_go_code, language_of_block, language_of_fence
from seedbook.seeds.reading.listing import numbered_runs
from seedbook.seeds.reading.markdown.document import Element, MarkdownFile
from seedbook.seeds.reading.markdown.html import outside_code, without_jsx
from seedbook.seeds.reading.markdown.plain import as_prose
from seedbook.seeds.reading.markdown.syntax import block_parser, prose_parser
from seedbook.seeds.reading.pieces import Contents, Doubt, Piece, as_dump
from seedbook.seeds.reading.spaces import with_plain_spaces

_LANGUAGES_OF_OUTPUT = (None, "text", "console", "go", "diff")
_PARSER = block_parser(html=True)
_INLINE_PARSER = prose_parser().enable("strikethrough")
_OUTPUT = re.compile(r"@@ -\d|diff --git |commit [0-9a-f]{7,64}(?:$| \()")
_MISNAMED = "this looks like Markdown, but is read as a dump, comments and all; give it a name that ends in .md"


def is_named_markdown(name: str) -> bool:
    """Whether a file's extension is Markdown's."""
    return name.lower().endswith((*MARKDOWN_SUFFIXES, ".mdx"))


def read_article(lines: Sequence[str], name: str) -> Contents | None:
    """Reads a seed that is named as Markdown, unless it is code or a program's output.

    One that has no block of code is cut before its headings, or with none is a dump of what a viewer shows.
    """
    if not is_named_markdown(name) or _OUTPUT.match(next((line for line in lines if line.strip()), "")):
        return None
    shown = without_jsx(lines) if name.lower().endswith(".mdx") else lines
    document = MarkdownFile(_PARSER, shown, hidden_front_matter(lines), html=True)
    if not _is_document(document):
        visible = _without_remarks(lines, document)
        return (
            None if visible == list(lines) else read_diff(visible, name) or read_grep(visible, name) or as_dump(visible)
        )
    doubts = list(_mistakes(document))
    if not any(map(_is_code, document.elements)):
        if any(map(_is_heading, document.elements)):
            return Contents("markdown", [_by_section(document)], doubts=doubts)
        return as_dump(document.lines, *doubts) if doubts or document.lines != list(lines) else None
    marks = [block for block in document.elements if _is_heading(block) or _is_code(block)]
    tops = [block for block in marks if block.token.tag == "h1"]
    title = marks.pop(0) if len(tops) == 1 and tops[0] is marks[0] else None
    prose = partial(document.prose, without=range(title.start, title.stop) if title else ())

    introduction = ""
    pieces: list[Piece] = []
    headings: list[Element] = []
    previous: Element | None = None
    for block in marks:
        if _is_heading(block):
            headings.append(block)
            continue
        start = previous.stop if previous else 0
        turn = _outermost_parent(headings).start if headings else _parting(previous, block) if previous else 0
        if pieces:
            pieces[-1] = pieces[-1].with_note(prose(start, turn), below=True)
        else:
            introduction = prose(start, turn)
        first, *rest = _pieces(block, doubts)
        if headings:
            own = headings[-1]
            above = prose(turn, block.start, without=range(own.start, own.stop))
            first = _titled(first, _plain(document, own))
        else:
            above = prose(turn, block.start)
        pieces += _under(above, first), *rest
        headings, previous = [], block
    if previous:
        pieces[-1] = pieces[-1].with_note(prose(previous.stop, len(lines)), below=True)
    return Contents("markdown", pieces, _plain(document, title) if title else None, introduction, doubts)


def misnamed_document(lines: Sequence[str]) -> list[Doubt]:
    """A notice if a dump starts with a title, and has a fence of Go."""
    is_titled = bool(lines) and lines[0].startswith("# ")
    return [Doubt(_MISNAMED, 1, is_mistake=False)] if is_titled and "```go" in lines else []


def _by_section(document: MarkdownFile) -> Piece:
    """The whole document, with a cut before each heading that has text above it."""
    blocks = [block for block in document.elements if block.token.level == 0]
    cuts = (block.start + 1 for above, block in pairwise(blocks) if _is_heading(block) and not _is_heading(above))
    return replace(Piece.of(document.lines), language="markdown", cuts=frozenset(cuts))


def _is_document(document: MarkdownFile) -> bool:
    """Whether it is Markdown at all. In Go or in `git log`, an indent after a blank line marks no block of code."""
    if any(block.token.type == "fence" for block in document.elements):
        return True
    outer = [line for line in document.lines if line[:1].strip() and not line.startswith("#")]
    return not outer or (not any(map(_OUTPUT.match, outer)) and not is_go_code(outer))


def _without_remarks(lines: Sequence[str], document: MarkdownFile) -> list[str]:
    """Code or output without the comments that start a line outside its raw strings, which can be no part of it."""
    visible, inside = list(lines), openings(lines)
    for block in document.elements:
        if block.token.type == "html_block" and lines[block.start].startswith("<!--") and block.start + 1 not in inside:
            visible[block.start : block.stop] = document.lines[block.start : block.stop]
    return visible


def _outermost_parent(headings: Sequence[Element]) -> Element:
    """The outermost heading of the nested run that ends the list."""
    index = len(headings) - 1
    while index and headings[index - 1].token.tag < headings[index].token.tag:
        index -= 1
    return headings[index]


def _parting(previous: Element, block: Element) -> int:
    """The line at which a block's own tab, admonition or list item ends, if the next block is outside it."""
    return max(each.stop for each in (previous, *previous.ancestors()) if each.stop <= block.start)


def _is_heading(block: Element) -> bool:
    return block.token.type == "heading_open" and block.token.level == 0


def _is_code(block: Element) -> bool:
    return block.token.type in ("fence", "code_block") and bool(block.text.strip())


def _pieces(block: Element, doubts: list[Doubt]) -> list[Piece]:
    """One, unless the block holds a diff, search output or a listing. A diff's doubts join the others."""
    code = with_plain_spaces(block.text.split("\n"))
    language = language_of_fence(block.token.info)
    pieces, found = _output(code, language) if language in _LANGUAGES_OF_OUTPUT else ((), ())
    language = "text" if language == "diff" else language or language_of_block(code)
    pieces = pieces or [replace(Piece.of(code), language=language)]
    above = block.start + (block.token.type == "fence")
    doubts += (doubt._replace(line=above + doubt.line) for doubt in found)
    return [piece.below_line(above) for piece in pieces]


def _output(code: Sequence[str], language: str | None) -> tuple[Sequence[Piece], Sequence[Doubt]]:
    diff = read_diff(code, ".diff" if language == "diff" else "")
    if diff and diff.shape == "diff" and diff.pieces:
        message = "\n\n".join(filter(None, [diff.title and f"### {as_prose(diff.title)}", diff.introduction]))
        return [_under(message, diff.pieces[0]), *diff.pieces[1:]], diff.doubts
    return located_hunks(code) or [run for _, run in numbered_runs(Piece.of(code), any_mark=False)], ()


def _titled(piece: Piece, heading: str | None) -> Piece:
    """The piece under its heading. That of repomix, `File: a.go`, also says where it is from."""
    path = re.fullmatch(r"File: (\S+)", heading or "")
    return replace(piece, title=heading, origin=piece.origin or (Origin(path[1]) if path else None))


def _under(prose: str, piece: Piece) -> Piece:
    return replace(piece, notes=(Note(prose), *piece.notes)) if prose else piece


def _plain(document: MarkdownFile, heading: Element) -> str | None:
    (inline,) = _INLINE_PARSER.parseInline(document.words(heading), document.found)
    words = (" " if token.type.endswith("break") else token.content for token in inline.children or [])
    return " ".join("".join(words).split()) or None


def _mistakes(document: MarkdownFile) -> Iterator[Doubt]:
    """Places where a viewer, too, shows something other than what the author evidently meant."""
    for block in document.elements:
        token = block.token
        if token.type == "fence" and language_of_fence(token.info) != "markdown":
            is_open = block.is_open_fence and not block.parent
            if re.search(rf"(?m)^ {{0,3}}{token.markup} *\w+$", block.text) or (is_open and "\n\n## " in block.text):
                yield Doubt(
                    "this fence is not closed where its code ends, so it takes the text after it", block.start + 1
                )
        elif token.type == "html_block" and block.text.lstrip().startswith("<!--") and "-->" not in block.text:
            yield Doubt("this comment is never closed, so it hides the rest of the file", block.start + 1)
        elif token.type == "paragraph_open" and "<!--" in block.text and _leaks(document, block):
            yield Doubt(
                "a comment that starts inside this paragraph must end in it, or it is published", block.start + 1
            )


def _leaks(document: MarkdownFile, paragraph: Element) -> bool:
    """Whether it opens a comment that is closed only further down."""
    text = "\n".join(document.lines[paragraph.start : paragraph.stop])
    below = "\n".join(document.lines[paragraph.stop : paragraph.stop + 200])
    return outside_code("<!--", lambda _: "", text) != text and bool(re.search(r"(?m)-->\s*$|^\s*-->", below))
