"""Parsers for CommonMark and for what GitHub and Material for MkDocs add to its blocks.

These rules decide which lines of a seed are code, and so the IDs of its excerpts. The parser of documents, in
history/citations/gfm.py, cannot stand in: it takes a tab or an admonition for indented code, and misses a fence that
is indented further or stands right under a tag.

Each function that takes a `StateBlock` is a rule of markdown-it. It says whether its block begins at the line `start`,
and reads that block unless `silent` is set.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph

from seedbook.seeds.reading.markdown.hidden import COMMENT, HIDDEN_ELEMENT

_DEEPEST = 60
"""Each list counts twice. The parser recurses, and would drop whatever lies past its own limit."""
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_ASIDE = re.compile(
    r"""(?: !!! | \?\?\?\+? ) \ *+ (?P<kind> [\w-]++ ) (?P<words> [^"]*+ ) (?: "(?P<title>.*)" )? \s*$   # admonition
      | ===[+!]{0,2} \ ++ "(?P<tab>.*)" \s*$
      | \[\^ (?P<footnote> [^\]\s]++ ) \]: [ \t]*
      | :(?:\ {3}|\t) [ \t]*                                                                            # definition
    """,
    re.VERBOSE,
)
_FENCE = re.compile(r"(`{3,}+(?=[^`]*$)|~{3,}+)\s*(.*)")
_COMMENTS = re.compile(rf"(?:</?\w[^<>\n]*+>(?:[^<\n`]*+(?=</)|[ \t]*))*+(?:{COMMENT}[^\n<]*+)++", re.DOTALL)
_RAW_ELEMENT = re.compile(
    rf"""<(pre|style|script|template)(?=[\s>]) .*? </\1> | {HIDDEN_ELEMENT}
      | <table(?=[\s>]) (?:(?!```|~~~).)*? </table>""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OPEN_COMMENT = re.compile(r"<!--(?:.*\S)?", re.DOTALL)
_ENDS_IN_HTML = re.compile(r"</?(?:div|details|figure|center|section|[uo]l|li|t[rdh])(?:\s[^<>]*)?>\s*$")
_LONGEST_ELEMENT = 50_000


def prose_parser() -> MarkdownIt:
    """A parser for which HTML is text. Admonitions, tabs and definitions are block quotes under their title."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST + 10})
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.block.ruler.before("reference", "aside", _aside, {"alt": _INTERRUPTS})
    return parser


def block_parser(*, html: bool) -> MarkdownIt:
    """A parser that finds blocks and leaves their text alone. It knows comments, and with `html` other raw blocks."""
    parser = prose_parser().disable(["inline", "text_join"])
    parser.block.ruler.before("heading", "raw", _raw_html if html else _comments, {"alt": _INTERRUPTS})
    if html:
        parser.block.ruler.before("code", "deep_fence", _deep_fence)
        parser.block.ruler.before("code", "deep_html", _deep_html)
        parser.block.ruler.at("paragraph", _paragraph_before_fence)
    return parser


def line_of(state: StateBlock, line: int) -> str:
    """A line without its indent and the marks of the blocks around it."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads whatever is nested beyond the limit as a paragraph."""
    return state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _aside(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads an admonition, tab, footnote or definition as a block quote. A footnote has its label as `info`."""
    line = line_of(state, start)
    if state.is_code_block(start) or not (match := _ASIDE.match(line)):
        return False
    if silent:
        return True
    opening = state.push("blockquote_open", "blockquote", 1)
    opening.info = match["footnote"] or ""
    if title := re.sub(COMMENT, "", _title(match)).strip():
        state.push("paragraph_open", "p", 1)
        state.push("inline", "", 0).content = f"**{title}**"
        state.push("paragraph_close", "p", -1)
    outer = state.blkIndent, state.bMarks[start], state.tShift[start], state.sCount[start]
    state.blkIndent = state.sCount[start] = state.blkIndent + 4
    state.bMarks[start], state.tShift[start] = state.bMarks[start] + state.tShift[start] + match.end(), 0
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.bMarks[start], state.tShift[start], state.sCount[start] = outer
    opening.map = [start, state.line]
    state.push("blockquote_close", "blockquote", -1)
    return True


def _title(aside: re.Match[str]) -> str:
    """The title of an admonition or a tab, such as `Note: Retries`. It is empty for any other aside."""
    if not aside["kind"]:
        return (aside["tab"] or "").strip()
    words = re.sub(r"\b(?:inline(?: end)?|annotate)\s*$", "", aside["words"])
    return ": ".join(filter(None, [aside["kind"].capitalize(), (aside["title"] or words).strip()]))


def _comments(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads comments that start a line. As in a browser, they run on past the end of a list or a quote."""
    return _raw(state, start, silent, _COMMENTS, len(state.src))


def _raw_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads comments, and elements in which blank lines and indents mean nothing. An open comment takes the rest."""
    return line_of(state, start).startswith("<") and (
        _comments(state, start, end, silent)
        or _raw(state, start, silent, _RAW_ELEMENT, state.bMarks[start] + _LONGEST_ELEMENT)
        or _raw(state, start, silent, _OPEN_COMMENT, len(state.src))
    )


def _raw(state: StateBlock, start: int, silent: bool, pattern: re.Pattern[str], limit: int) -> bool:
    """Reads the lines that a pattern matches, up to the offset `limit`, as one block of HTML."""
    offset = state.bMarks[start] + state.tShift[start]
    if state.is_code_block(start) or not (match := pattern.match(state.src, offset, limit)):
        return False
    if not silent:
        state.line = start + match[0].count("\n") + 1
        token = state.push("html_block", "", 0)
        token.map, token.content = [start, state.line], state.getLines(start, state.line, state.blkIndent, False)
    return True


def _deep_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a fence that is indented so far that CommonMark would show its marks as code, as Material does."""
    if not state.is_code_block(start) or not (opening := _FENCE.match(line_of(state, start))):
        return False
    for stop in range(start + 1, end):
        if closing := _FENCE.match(line_of(state, stop)):
            if not closing[1].startswith(opening[1]):
                continue
            if closing[2] or not (opening[2] or state.is_code_block(stop)):
                return False
            if not silent:
                token = state.push("fence", "code", 0)
                token.markup, token.info = opening.groups()
                token.content = state.getLines(start + 1, stop, state.sCount[start], True)
                token.map, state.line = [start, stop + 1], stop + 1
            return True
    return False


def _deep_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads indented tags that continue the HTML above a blank line, which CommonMark would take for code."""
    if not (state.is_code_block(start) and line_of(state, start).startswith("<") and len(state.tokens) >= 2):
        return False
    above = state.tokens[-1].content or state.tokens[-2].content
    if not _ENDS_IN_HTML.search(above[-200:]):
        return False
    outer, state.blkIndent = state.blkIndent, state.sCount[start]
    found = _raw_html(state, start, end, silent) or _paragraph_before_fence(state, start, end, silent)
    state.blkIndent = outer
    return found


def _paragraph_before_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a paragraph, and ends it at a deeply indented fence as at any other fence."""
    before = len(state.tokens)
    paragraph(state, start, end, silent)
    stop = next((line for line in range(start + 1, state.line) if _deep_fence(state, line, end, True)), None)
    if stop:
        del state.tokens[before:]
        state.lineMax, outer = stop, state.lineMax
        paragraph(state, start, stop, silent)
        state.lineMax = outer
    return True
