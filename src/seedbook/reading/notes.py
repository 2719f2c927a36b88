"""Parses a notes file. What its quotes pick is decided later, when the seed has been split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markdown_it.rules_block import StateBlock

from seedbook.core.problems import Problems, SeedbookError
from seedbook.reading.front_matter import CutRule, parse_front_matter
from seedbook.reading.prose import Block, Document, block_parser
from seedbook.reading.quotes import Quote

_PASTED_HEADING = re.compile(r"^(#+)\xa0")
"""With a no-break space, Markdown would not take it for one."""
_ORIGIN = re.compile(r" {0,3}Origin:\s*(\S.*)")


@dataclass(frozen=True, slots=True)
class Remark:
    """A quote, and what is written under it."""

    quote: Quote
    markdown: str


@dataclass(frozen=True, slots=True)
class Section:
    """All that stands under one `##` heading."""

    line: int
    title: str
    quote: Quote
    """Picks the excerpt."""
    markdown: str
    remarks: tuple[Remark, ...]
    origin: str | None


@dataclass(frozen=True, slots=True)
class Notes:
    path: Path
    by: str | None
    rules: tuple[CutRule, ...]
    title: str | None
    introduction: str
    sections: tuple[Section, ...]


def _literal_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Replaces Markdown's block quote, which would parse the code in it and swallow a note right under it."""
    stop = start
    while stop < end and state.src.startswith(">", state.bMarks[stop] + state.tShift[stop]):
        stop += 1
    if stop == start or state.is_code_block(start):
        return False
    if not silent:
        state.push("quote", "", 0).map = [start, stop]
        state.line = stop
    return True


_PARSER = block_parser().disable("lheading")
_PARSER.block.ruler.at("blockquote", _literal_quote, {"alt": ["paragraph", "reference", "list"]})


def parse_notes(path: Path, lines: Sequence[str], problems: Problems) -> Notes | None:
    """None if the file is broken, which is then among the problems."""
    try:
        front = parse_front_matter(path, lines, problems)
    except SeedbookError as error:
        problems.errors.extend(error.args)
        return None
    document = Document(_PARSER, [_PASTED_HEADING.sub(r"\1 ", line) for line in lines], front.length)
    groups: list[list[Block]] = [[]]
    for block in document.blocks():
        if block.token.level == 0:
            if block.token.type == "fence" and block.text.count("\n") == block.stop - block.start - 1:
                problems.warn(path, "this fence is never closed, so it takes the rest of the notes", block.start + 1)
            if block.token.tag == "h2":
                groups.append([])
            groups[-1].append(block)
    stops = [group[0].start for group in groups[1:]] + [len(lines)]
    title = next((block for block in groups[0] if block.token.tag == "h1"), None)
    introduction = document.prose(0, stops[0], without=[title.start] if title else [])
    sections = [_section(path, document, *group, problems) for group in zip(groups[1:], stops[1:], strict=True)]
    return Notes(
        path, front.by, front.rules, (title and title.text) or None, introduction, tuple(filter(None, sections))
    )


def _section(path: Path, document: Document, blocks: list[Block], stop: int, problems: Problems) -> Section | None:
    heading, lines = blocks[0], document.lines
    quotes = [block for block in blocks if block.token.type == "quote"]
    if not quotes:
        problems.warn(path, "no quote under this heading says which excerpt it is about", heading.start + 1)
        return None
    origins = {
        index: match[1].rstrip()
        for block in blocks
        if block.token.type == "paragraph_open"
        for index in range(block.start, block.stop)
        if (match := _ORIGIN.fullmatch(lines[index]))
    }
    for index in list(origins)[1:]:
        problems.warn(path, "an excerpt has one origin, and this is its second", index + 1)

    prose = partial(document.prose, without=origins)
    ends = [block.start for block in quotes[1:]] + [stop]
    first, *later = (
        Remark(
            Quote.of((line.partition(">")[2] for line in lines[block.start : block.stop]), block.start + 1),
            prose(block.stop, end),
        )
        for block, end in zip(quotes, ends, strict=True)
    )
    markdown = "\n\n".join(filter(None, [prose(heading.stop, quotes[0].start), first.markdown]))
    origin = next(iter(origins.values()), None)
    return Section(heading.start + 1, heading.text, first.quote, markdown, tuple(later), origin)
