"""Evidence from comments, licences and other text beside a gap."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from seedbook.base.golang.boilerplate import LICENCE
from seedbook.seeds.splitting.layout import Sides, first_code
from seedbook.seeds.splitting.paragraphs import (
    DECLARATIONS,
    Kind,
    Line,
    Medium,
    Paragraph,
    blank_lines_between,
    declared_name,
)

_PREAMBLE = re.compile(r"//go:build|// \+build|// Code generated|(?:// )?(?:Package|Command) \w+ ")
_SENTENCE_ENDS = (".", ":", "!", "?", ")", ".*/")
_DOC_COMMENT = re.compile(r"// (?:An? |The )?[A-Za-z]\w* \w+s\b")
_SUMMARY = re.compile(r"(?:An? |The )?(?:\w+ \w+s|\w*[a-z][A-Z]\w*|TODO|NOTE|Note)\b")


def leading_comments(lines: Sequence[Line]) -> list[Line]:
    """The lines before the first one of code."""
    return list(takewhile(lambda line: not line.code or line.carried, lines))


def is_licence(lines: Sequence[Line]) -> bool:
    """Whether any line has a licence's stock words."""
    return any(LICENCE.search(line.text) for line in lines)


def is_header(lines: Sequence[Line]) -> bool:
    """Whether these comments are of the sort that stands above a package clause."""
    return is_licence(lines) or any(_PREAMBLE.match(line.text) for line in lines)


def starts_file(lines: Sequence[Line]) -> bool:
    """Whether the lines start with a package clause, or are what stands above one."""
    code = first_code(lines)
    return code.kind is Kind.PACKAGE if code else is_header(lines)


def header_evidence(sides: Sides) -> Iterator[str]:
    """Clues at a gap above some part of a file's header."""
    above = "code" if first_code(sides.above) else "header" if is_header(sides.above) else "comments"
    licence = is_licence(leading_comments(sides.below))
    yield f"{'licence_after' if licence else 'header_after'} {above}"
    if licence and is_licence(sides.above):
        yield "two_licences"


def text_evidence(before: Paragraph, after: Paragraph, sides: Sides) -> Iterator[str]:
    """Clues at a gap that seems to lie inside a block comment, a raw string or Markdown."""
    last, first = before.lines[-1], after.lines[0]
    licences = is_licence(before.lines) + is_licence(after.lines)
    medium = "licence" if licences == 2 else before.closing
    yield f"may_run_on {medium}"
    if blank_lines_between(before, after) > 1:
        yield "wide_gap_in_text"
    if licences == 1 and first.text != "*/":
        yield "one_licence"
    yield from _wording_evidence(last.text, first.text, medium)
    if before.closing is Medium.PROSE:
        yield f"markup {_markup(first)} {_markup(last)}"
        yield from _fences(sides)
    yield from _margin_evidence(first.indent - last.indent, medium)
    if _repeats_a_long_line(after.lines, sides.above):
        yield f"repeated_line {medium}"
    if before.closing is not Medium.PROSE and not licences:
        yield f"in_sight {medium} {_sight_of_end(sides.above)} {_sight_of_end(sides.below)}"


def _wording_evidence(last: str, first: str, medium: str) -> Iterator[str]:
    """Clues from how the last line above a gap in text ends, and how the first line below it starts."""
    if last.endswith(_SENTENCE_ENDS):
        yield f"sentence_ends {medium}"
    elif last.count(" ") > 6 and (last[-1].isalpha() or last[-1] == ",") and last[0] not in "#-*":
        yield f"sentence_breaks {medium}"
    if first[0].islower() and not first.startswith("http"):
        yield f"lower_case {medium}"
    if last.endswith(":"):
        yield "ends_in_colon"
    if last.endswith(("{", "(", ",", "[", "\\")):
        yield "ends_in_opener"
    if first.startswith(("}", ")", "]")):
        yield "starts_with_closer"


def _margin_evidence(change: int, medium: str) -> Iterator[str]:
    """Clues from how many levels the indentation changes by, at a gap in text."""
    if change:
        yield f"margin_moves {medium} {'in' if change > 0 else 'out'}"
    else:
        yield f"margin_stays {medium}"
    if abs(change) > 1 and medium != "licence":
        yield "margin_jumps"


def _repeats_a_long_line(below: Sequence[Line], above: Sequence[Line]) -> bool:
    long_lines = {line.text for line in below if len(line.text) > 30}
    return any(line.text in long_lines for line in above)


def _sight_of_end(lines: Sequence[Line]) -> str:
    """Whether one side of a gap shows where the comment or string ends, as a noun for a clue."""
    return "unseen" if all(line.carried for line in lines) else "seen"


def _markup(line: Line) -> str:
    """What sort of Markdown a line is, as a noun for a clue."""
    marks = {"#": "heading", "```": "fence", "|": "table", "- ": "list", "* ": "list", "---": "rule"}
    plain = "sentence" if line.text[0].isupper() or line.text.endswith(_SENTENCE_ENDS) else "other"
    return next((name for mark, name in marks.items() if line.text.startswith(mark)), plain)


def _fences(sides: Sides) -> Iterator[str]:
    """A clue on whether a fence that opens above a gap is closed below it."""
    upper, lower = (next((line.text for line in lines if line.text.startswith("```")), "") for lines in sides)
    if len(upper) > 3:
        yield "fence_closed" if lower == "```" else "fence_open"


def comment_evidence(before: Paragraph, after: Paragraph) -> Iterator[str]:
    """Clues from the comments that touch a gap in code."""
    if comments := leading_comments(before.lines[::-1])[::-1]:
        yield from _comment_above(comments, alone=len(comments) == len(before.lines))
    if comments := leading_comments(after.lines):
        yield from _comment_below(comments, first_code(after.lines))


def _comment_above(comments: Sequence[Line], alone: bool) -> Iterator[str]:
    """Clues from the comment that ends right above a gap. With `alone`, no code stands in its paragraph."""
    last = comments[-1]
    if is_header(comments) and not is_licence(comments):
        yield "directive_above"
        return
    finished = last.text.endswith((*_SENTENCE_ENDS, "*/", "--"))
    sort = "licence" if is_licence(comments) else "alone" if alone else "after_code"
    yield f"comment_above {sort} {'finished' if finished else 'unfinished'}"
    if not last.text.strip("/"):
        yield "empty_comment_above"
    elif not finished and len(last.text) > 60:
        yield "broken_comment_above"
    if _DOC_COMMENT.match(comments[0].text):
        yield "orphaned_doc"
    if last.text.startswith("// +"):
        yield "orphaned_marker"


def _comment_below(comments: Sequence[Line], code: Line | None) -> Iterator[str]:
    """Clues from the comment that starts right below a gap, and the first line of code after it."""
    text = comments[0].text.lstrip("/* \t")
    name = declared_name(code.code).lower() if code else None
    top = code and code.indent == 0 and code.kind in DECLARATIONS and not code.code.endswith("(")
    if not text:
        yield "block_comment_below" if comments[0].text == "/*" else "empty_comment_below"
    elif name in text.lower().split()[:2]:
        yield "whole_doc_below"
    elif _SUMMARY.match(text):
        yield "summary_below"
    elif not text[0].isupper() and any(line.text.endswith(".") or ". " in line.text for line in comments):
        yield "broken_comment_below"
    if top and name and not any(name in line.text.lower() for line in comments):
        yield "nameless_doc_below"
