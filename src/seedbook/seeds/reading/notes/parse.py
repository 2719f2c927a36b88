"""Parses a notes file. What its quotes pick is decided later, when the seed has been split."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import yaml
from markdown_it.rules_block import StateBlock

from seedbook.base.core.front_matter import BrokenFrontMatter, FrontMatter, strict_front_matter
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.lines import encodable
from seedbook.seeds.reading.markdown.document import Element, MarkdownFile
from seedbook.seeds.reading.markdown.hidden import without_hidden
from seedbook.seeds.reading.markdown.syntax import block_parser, line_of, prose_parser
from seedbook.seeds.reading.notes.quotes import Quote

CUT_KEYS = {"cut_before": True, "no_cut_before": False}

_PASTED_HEADING = re.compile(r"^(#+)\xa0")
"""A heading whose space is a no-break one, which Markdown would not take for a heading."""
_UNSPACED_HEADING = re.compile(r" {0,3}##[^#\s]")
_ORIGIN = re.compile(r" {0,3}Origin:\s*(\S.*)")


@dataclass(frozen=True, slots=True)
class CutRule:
    """A cut that is forced or forbidden before a quote."""

    quote: Quote
    cut: bool
    occurrence: int | None = None
    """Which of the quote's matches is meant, from 1, where no quote can tell them apart."""


@dataclass(frozen=True, slots=True)
class LineNote:
    """A quote, and what is written under it."""

    quote: Quote
    markdown: str


@dataclass(frozen=True, slots=True)
class ExcerptNotes:
    """All that stands under one `##` heading."""

    line: int
    last_line: int
    title: str
    quote: Quote
    """Picks the excerpt."""
    markdown: str
    remarks: tuple[LineNote, ...]
    origin: str | None


@dataclass(frozen=True, slots=True)
class Notes:
    """A notes file."""

    path: Path
    by: str | None
    rules: tuple[CutRule, ...]
    title: str | None
    introduction: str
    sections: tuple[ExcerptNotes, ...]
    unheaded_quotes: tuple[Quote, ...]
    """The introduction's quotes that stand as if they were to pick an excerpt."""
    links: tuple[tuple[str, int], ...]
    """The address of each link and image, with its line."""


def _literal_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Replaces Markdown's block quote, which would parse the code in it and swallow a note right under it."""
    stop = start
    while stop < end and line_of(state, stop).startswith(">"):
        stop += 1
    if stop == start or state.is_code_block(start):
        return False
    if not silent:
        state.push("quote", "", 0).map = [start, stop]
        state.line = stop
    return True


_PARSER = block_parser(html=False).disable("lheading")
_PARSER.block.ruler.at("blockquote", _literal_quote, {"alt": ["paragraph", "reference", "list"]})
_INLINE_PARSER = prose_parser()


def parse_notes(path: Path, lines: Sequence[str], problems: Problems) -> Notes | None:
    """The notes in these lines; None if they are broken, which is then among the problems."""
    try:
        front = strict_front_matter(lines)
        by, rules = _settings(path, front, problems)
    except BrokenFrontMatter as error:
        problems.error(path, *error.args)
        return None
    document = MarkdownFile(_PARSER, [_PASTED_HEADING.sub(r"\1 ", line) for line in lines], front.length, html=False)
    blocks = [block for block in document.elements if block.token.level == 0]
    _warn_of_slips(path, blocks, lines, problems)
    opening, *headed = _by_heading(blocks)
    starts = [group[0].start for group in headed] + [len(lines)]
    title = next((block for block in opening if block.token.tag == "h1"), None)
    sections = [_section(path, document, group, stop, problems) for group, stop in zip(headed, starts[1:], strict=True)]
    unheaded = _unheaded_quotes(opening, title, has_sections=bool(sections))
    return Notes(
        path=path,
        by=by,
        rules=rules,
        title=(document.words(title) or None) if title else None,
        introduction=document.prose(0, starts[0], without=[title.start] if title else []),
        sections=tuple(filter(None, sections)),
        unheaded_quotes=tuple(_quote(document, block) for block in unheaded),
        links=tuple(dict.fromkeys(_links(document))),
    )


def _warn_of_slips(path: Path, blocks: Sequence[Element], lines: Sequence[str], problems: Problems) -> None:
    """Warns of Markdown that would put notes in the wrong place: an open fence, or a `##` with no space after it."""
    for block in blocks:
        if block.is_open_fence:
            problems.warn(path, "this fence is never closed, so it takes the rest of the notes", block.start + 1)
        if block.token.type == "paragraph_open":
            for index in range(block.start, block.stop):
                if _UNSPACED_HEADING.match(lines[index]):
                    problems.warn(path, "this is no heading until a space follows its `##`", index + 1)


def _by_heading(blocks: Sequence[Element]) -> list[list[Element]]:
    """The blocks above the first `##` heading, and then each such heading with the blocks under it."""
    groups: list[list[Element]] = [[]]
    for block in blocks:
        if block.token.tag == "h2":
            groups.append([])
        groups[-1].append(block)
    return groups


def _unheaded_quotes(introduction: Sequence[Element], title: Element | None, *, has_sections: bool) -> list[Element]:
    """The introduction's quotes that stand as if they were to pick an excerpt."""
    if not has_sections:
        return [block for block in introduction if block.token.type == "quote"]
    # Where excerpts have headings, a quote in the introduction's prose is meant to stand there.
    return [
        block
        for above, block in pairwise(introduction)
        if block.token.type == "quote" and above.token.type == "heading_open" and above is not title
    ]


def _quote(document: MarkdownFile, block: Element) -> Quote:
    """The lines of a block quote as a quote of code, which knows its line in the notes."""
    lines = [line.partition(">")[2] for line in document.lines[block.start : block.stop]]
    blank_lines_above = next((index for index, line in enumerate(lines) if line.strip()), 0)
    return Quote.of(lines, block.start + blank_lines_above + 1)


def _links(document: MarkdownFile) -> Iterator[tuple[str, int]]:
    """The address and the line of each link and image in a notes file."""
    for block in document.elements:
        if block.token.type == "paragraph_open" and "[" in block.text:
            (inline,) = _INLINE_PARSER.parseInline(without_hidden(block.text, html=False), document.found)
            for token in inline.children or ():
                if address := str(token.attrs.get("href") or token.attrs.get("src") or ""):
                    written = (at for at in range(block.start, block.stop) if address in document.lines[at])
                    yield address, next(written, block.start) + 1


def _section(
    path: Path, document: MarkdownFile, blocks: list[Element], stop: int, problems: Problems
) -> ExcerptNotes | None:
    """The notes under one `##` heading. None, with a warning, if no quote there picks an excerpt."""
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
        LineNote(_quote(document, block), prose(block.stop, end)) for block, end in zip(quotes, ends, strict=True)
    )
    markdown = "\n\n".join(filter(None, [prose(heading.stop, quotes[0].start), first.markdown]))
    origin = next(iter(origins.values()), None)
    return ExcerptNotes(heading.start + 1, stop, document.words(heading), first.quote, markdown, tuple(later), origin)


def _settings(path: Path, front: FrontMatter, problems: Problems) -> tuple[str | None, tuple[CutRule, ...]]:
    """The author and the rules for cuts in a notes file's front matter. Any other key gets a warning."""
    by = None
    rules: list[CutRule] = []
    for key, value in front.nodes():
        name = _text(key, "a setting's name must be text")
        if name == "by":
            by = _text(value, "by must be one piece of text").strip() or None
        elif name in CUT_KEYS:
            items = value.value if isinstance(value, yaml.SequenceNode) else [value] if value.value else []
            rules += (_rule(item, name) for item in items)
        else:
            problems.warn(path, f"{name} is not a setting; there are by, {' and '.join(CUT_KEYS)}", _line(key))
    return by, tuple(rules)


def _rule(item: yaml.Node, name: str) -> CutRule:
    """The rule that one item under `cut_before` or `no_cut_before` states."""
    usage = f'{name} takes a list of quotes, each "TEXT" or {{text: "TEXT", occurrence: NUMBER}}'
    if not isinstance(item, yaml.MappingNode):
        return CutRule(Quote.of(_text(item, usage).split("\n"), _line(item)), CUT_KEYS[name])
    fields = {_text(key, usage): _text(value, usage) for key, value in item.value}
    if fields.keys() != {"text", "occurrence"} or not re.fullmatch(r"[1-9][0-9]{0,8}", fields["occurrence"]):
        raise BrokenFrontMatter(usage, _line(item))
    return CutRule(Quote.of(fields["text"].split("\n"), _line(item)), CUT_KEYS[name], int(fields["occurrence"]))


def _text(node: yaml.Node, otherwise: str) -> str:
    """A YAML value as text. Raises BrokenFrontMatter with the cause `otherwise` if it is a list or a mapping."""
    if not isinstance(node, yaml.ScalarNode):
        raise BrokenFrontMatter(otherwise, _line(node))
    return encodable(node.value)


def _line(node: yaml.Node) -> int:
    """The number of the line on which a YAML node starts."""
    return int(node.start_mark.line) + 1
