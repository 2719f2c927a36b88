"""All that speaks for or against a cut at each gap, as phrases that the table of weights scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.splitting.blocks import Block, Medium
from seedbook.splitting.declarations import (
    declaration_evidence,
    declared_twice,
    repeats_last_declaration,
    tests_something,
)
from seedbook.splitting.kinds import Kind
from seedbook.splitting.layout import Sides, balance, first_code, level_of, runs_on, step
from seedbook.splitting.nesting import nesting_conflicts, nesting_evidence
from seedbook.splitting.prose import (
    comment_evidence,
    header_evidence,
    is_header,
    is_licence,
    starts_file,
    text_evidence,
)
from seedbook.splitting.vocabulary import vocabularies

CONFLICT = "one file could hardly run on here"
_BASE_RATE = "any gap"
_NO_EXAMPLE = "the code looks like no example in a text"
_REPEATED = "a declaration is repeated"
_NESTED = "the gap lies inside a declaration"
_UNKNOWN_LEVEL = "the indentation above is unknown"
BACKGROUND = (
    CONFLICT,
    _NESTED,
    _UNKNOWN_LEVEL,
    _NO_EXAMPLE,
    _BASE_RATE,
    "the lines below start with",
    "the lines above end with",
)
"""The beginnings of phrases that count, but would tell a reader nothing new."""

_BEFORE_IMPORTS = (Kind.PACKAGE, Kind.IMPORT, Kind.END_OF_GROUP)
_NEAR, _FAR = 4, 25
"""How many lines on each side of a gap are compared, rounded up to whole blocks."""


class Evidence(NamedTuple):
    facts: list[str]
    measures: dict[str, float]
    """How much of their vocabulary the two sides share, in several ways."""


def gather(blocks: Sequence[Block]) -> Iterator[Evidence]:
    """The evidence at the gap before each block but the first."""
    conflicts = [[], *(_conflicts(before, after, before is blocks[0]) for before, after in pairwise(blocks))]
    # Evidence is not sought past a conflict, where another file has almost surely begun.
    breaks = [index for index, found in enumerate(conflicts) if found]
    stretches = [range(*ends) for ends in pairwise([0, *breaks, len(blocks)])]
    stretch_of = [stretch for stretch in stretches for _ in stretch]
    words = vocabularies(blocks, stretches)
    spaces = [after.start - before.start - len(before.lines) for before, after in pairwise(blocks)]
    spacious = sum(space > 1 for space in spaces) > max(1, len(breaks) / 2)
    for index, (before, after) in enumerate(pairwise(blocks), 1):
        above = _reach(blocks, range(index - 1, stretch_of[index - 1].start - 1, -1), _FAR)
        below = _reach(blocks, range(index, stretch_of[index].stop), _FAR)
        sides = Sides(
            [line for n in above for line in reversed(blocks[n].lines)],
            [line for n in below for line in blocks[n].lines],
        )
        subject, phrases = (None, [CONFLICT, *conflicts[index]]) if conflicts[index] else _fit(before, after, sides)
        if spaces[index - 1] > 1:
            phrases.append("several blank lines stand here")
        elif spacious:
            phrases.append("one blank line stands here, and several elsewhere")
        evidence = Evidence([_BASE_RATE, *phrases], {})
        for vocabulary in words if subject else ():
            evidence.measures.update(vocabulary.measures(above, below, f"the {subject}"))
            near = _reach(blocks, above, _NEAR), _reach(blocks, below, _NEAR)
            evidence.measures.update(vocabulary.measures(*near, f"the nearest {subject}"))
        yield evidence


def _conflicts(before: Block, after: Block, at_start: bool) -> list[str]:
    if before.closing is not after.opening:
        return list(_change_of_medium(before, after))
    return list(_breaches(Sides(before.lines[::-1], after.lines), at_start)) if after.opening is Medium.CODE else []


def _change_of_medium(before: Block, after: Block) -> Iterator[str]:
    yield f"{before.closing} gives way to {after.opening}"
    if Medium.CODE in (before.closing, after.opening):
        code, text = (before, after) if before.closing is Medium.CODE else (after, before)
        if any(line.text.startswith("```") for line in text.lines):
            yield "a code fence stands nearby"
        elif sum(line.indent > 1 or line.kind is Kind.COMMENT for line in code.lines) > 1:
            yield _NO_EXAMPLE


def _breaches(sides: Sides, at_start: bool) -> Iterator[str]:
    """Of Go's grammar or of gofmt's layout."""
    last, earlier, later = sides.above[0], first_code(sides.above), first_code(sides.below)
    jump, level = step(sides), level_of(sides.below)
    # A dump's first line may have lost its indentation.
    if jump and not (at_start and len(sides.above) == 1):
        yield f"the indentation jumps {'in' if jump > 0 else 'out'}" + (" by one level" if abs(jump) == 1 else "")
    elif level and not jump:
        yield from nesting_conflicts(sides, level)
    if runs_on(last) or (last.code.endswith(",") and balance(last) > 0):
        yield "the last line above is unfinished"
    if declared_twice(sides):
        yield _REPEATED
    if earlier and starts_file(sides.below):
        yield "a file's header follows code"
    if earlier and later and later.kind is Kind.IMPORT and earlier.kind not in _BEFORE_IMPORTS:
        yield "imports follow other code"
    if later and later.kind is not Kind.PACKAGE and not earlier and is_licence(sides.above):
        yield "no package clause follows a licence"


def _fit(before: Block, after: Block, sides: Sides) -> tuple[str | None, list[str]]:
    """How well blocks fit that might follow each other, and what to call them if their words count."""
    if after.opening is not Medium.CODE:
        return "texts", list(text_evidence(before, after, sides))
    facts = list(comment_evidence(before, after))
    if starts_file(after.lines):
        return None, [*facts, *header_evidence(sides)]
    if repeats_last_declaration(sides):
        return None, [CONFLICT, _REPEATED]
    facts += _common_ground(sides)
    if level := level_of(after.lines):
        return "lines", [*facts, _NESTED, *nesting_evidence(sides, level)]
    # Imports share no words with the package clause above them.
    return None if after.lines[0].kind is Kind.IMPORT else "declarations", [*facts, *declaration_evidence(sides)]


def _common_ground(sides: Sides) -> Iterator[str]:
    if tests := sum(map(tests_something, sides)):
        yield "only one side is test code" if tests == 1 else "both sides are test code"
    if step(sides) != 0:
        yield _UNKNOWN_LEVEL
    elif level := level_of(sides.below):
        yield from nesting_conflicts(sides, level)
    if not first_code(sides.above) and is_header(sides.above):
        yield "no package clause follows a file's header"
    if declared_twice(sides):
        yield "a declaration nearby is repeated"
    upper, lower = ({line.text for line in lines if not line.code and len(line.text) > 25} for lines in sides)
    if upper & lower:
        yield "a comment is repeated"


def _reach(blocks: Sequence[Block], indexes: range, lines: int) -> range:
    for count, index in enumerate(indexes, 1):
        lines -= len(blocks[index].lines)
        if lines <= 0:
            return indexes[:count]
    return indexes
