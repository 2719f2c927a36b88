"""Evidence from comments, licences and other text beside a gap."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from seedbook.golang.stock import LICENCE
from seedbook.splitting.blocks import Block, Line, Medium
from seedbook.splitting.kinds import DECLARATIONS, Kind, declared_name
from seedbook.splitting.layout import Sides, first_code

_PREAMBLE = re.compile(r"//go:build|// \+build|// Code generated|(?:// )?(?:Package|Command) \w+ ")
_SENTENCE_ENDS = (".", ":", "!", "?", ")", ".*/")
_DOC_COMMENT = re.compile(r"// (?:An? |The )?[A-Za-z]\w* \w+s\b")
_SUMMARY = re.compile(r"(?:An? |The )?(?:\w+ \w+s|\w*[a-z][A-Z]\w*|TODO|NOTE|Note)\b")


def leading_comments(lines: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: not line.code or line.carried, lines))


def is_licence(lines: Sequence[Line]) -> bool:
    return any(LICENCE.search(line.text) for line in lines)


def is_header(lines: Sequence[Line]) -> bool:
    """Whether these comments are of the sort that stands above a package clause."""
    return is_licence(lines) or any(_PREAMBLE.match(line.text) for line in lines)


def starts_file(lines: Sequence[Line]) -> bool:
    code = first_code(lines)
    return code.kind is Kind.PACKAGE if code else is_header(lines)


def header_evidence(sides: Sides) -> Iterator[str]:
    """For a gap above some part of a file's header."""
    above = "code" if first_code(sides.above) else "a header" if is_header(sides.above) else "other comments"
    licence = is_licence(leading_comments(sides.below))
    yield ("a licence" if licence else "a file's header") + f" comes after {above}"
    if licence and is_licence(sides.above):
        yield "both sides hold a licence"


def text_evidence(before: Block, after: Block, sides: Sides) -> Iterator[str]:
    """For a gap that seems to lie inside a block comment, a raw string or Markdown."""
    last, first = before.lines[-1], after.lines[0]
    licences = is_licence(before.lines) + is_licence(after.lines)
    text = "a licence" if licences == 2 else before.closing
    yield f"{text} may run on"
    if after.start - before.start > len(before.lines) + 1:
        yield "several blank lines stand in the text"
    if licences == 1 and first.text != "*/":
        yield "only one side is a licence"
    if last.text.endswith(_SENTENCE_ENDS):
        yield f"{text} above ends a sentence"
    elif last.text.count(" ") > 6 and (last.text[-1].isalpha() or last.text[-1] == ",") and last.text[0] not in "#-*":
        yield f"{text} above stops in mid-sentence"
    if first.text[0].islower() and not first.text.startswith("http"):
        yield f"{text} below starts in lower case"
    if last.text.endswith(":"):
        yield "the text above ends with a colon"
    if last.text.endswith(("{", "(", ",", "[", "\\")):
        yield "the text above stops in a list or a block"
    if first.text.startswith(("}", ")", "]")):
        yield "the text below starts with a closing bracket"
    if before.closing is Medium.PROSE:
        yield f"in prose, {_markup(first)} follows {_markup(last)}"
        yield from _fences(sides)
    change = first.indent - last.indent
    yield f"{text} " + ("keeps its margin" if not change else "moves in" if change > 0 else "moves out")
    if abs(change) > 1 and licences < 2:
        yield "the margin of the text jumps"
    if {line.text for line in after.lines if len(line.text) > 30}.intersection(line.text for line in sides.above):
        yield f"{text} repeats a line"
    if before.closing is not Medium.PROSE and not licences:
        starts, ends = (not all(line.carried for line in lines) for lines in sides)
        yield f"the start of {text} is {'in' if starts else 'out of'} sight, its end {'in' if ends else 'out of'} sight"


def _markup(line: Line) -> str:
    marks = {"#": "a heading", "```": "a fence", "|": "a table", "- ": "a list", "* ": "a list", "---": "a rule"}
    plain = "a sentence" if line.text[0].isupper() or line.text.endswith(_SENTENCE_ENDS) else "other text"
    return next((name for mark, name in marks.items() if line.text.startswith(mark)), plain)


def _fences(sides: Sides) -> Iterator[str]:
    upper, lower = (next((line.text for line in lines if line.text.startswith("```")), "") for lines in sides)
    if len(upper) > 3:
        yield "a fence above is " + ("closed below" if lower == "```" else "left open")


def comment_evidence(before: Block, after: Block) -> Iterator[str]:
    """For a gap in code."""
    if comments := leading_comments(before.lines[::-1])[::-1]:
        yield from _comment_above(comments, alone=len(comments) == len(before.lines))
    if comments := leading_comments(after.lines):
        yield from _comment_below(comments, first_code(after.lines))


def _comment_above(comments: Sequence[Line], alone: bool) -> Iterator[str]:
    last = comments[-1]
    if is_header(comments) and not is_licence(comments):
        yield "a directive or a package comment ends the lines above"
        return
    finished = last.text.endswith((*_SENTENCE_ENDS, "*/", "--"))
    sort = "a licence" if is_licence(comments) else "a comment on its own" if alone else "a comment after code"
    yield f"{sort} ends the lines above, {'finished' if finished else 'with no full stop'}"
    if not last.text.strip("/"):
        yield "an empty comment line ends the lines above"
    elif not finished and len(last.text) > 60:
        yield "a comment above stops in mid-sentence"
    if _DOC_COMMENT.match(comments[0].text):
        yield "a doc comment above lacks its declaration"
    if last.text.startswith("// +"):
        yield "a marker above lacks its declaration"


def _comment_below(comments: Sequence[Line], code: Line | None) -> Iterator[str]:
    text = comments[0].text.lstrip("/* \t")
    name = declared_name(code.code).lower() if code else None
    top = code and code.indent == 0 and code.kind in DECLARATIONS and not code.code.endswith("(")
    if not text:
        yield "a block comment starts below" if comments[0].text == "/*" else "an empty comment line starts below"
    elif name in text.lower().split()[:2]:
        yield "a whole doc comment starts below"
    elif _SUMMARY.match(text):
        yield "a comment below starts with a summary"
    elif not text[0].isupper() and any(line.text.endswith(".") or ". " in line.text for line in comments):
        yield "a comment below starts in mid-sentence"
    if top and name and not any(name in line.text.lower() for line in comments):
        yield "a doc comment below never names its declaration"
