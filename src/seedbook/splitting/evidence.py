"""All that speaks for or against a cut at each gap, as phrases that the table of weights scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.splitting.blocks import Block, Medium, opens
from seedbook.splitting.declarations import declaration_evidence, declared_twice, tests_something
from seedbook.splitting.kinds import DECLARATIONS, Kind
from seedbook.splitting.layout import Sides, balance, first_code, level_of, runs_on, step
from seedbook.splitting.nesting import nesting_conflicts, nesting_evidence
from seedbook.splitting.prose import comment_evidence, is_header, is_licence, leading_comments, text_evidence
from seedbook.splitting.vocabulary import vocabularies

CONFLICT = "one file could hardly run on here"
_BASE_RATE = "a blank line"
_TESTS = ("neither side is test code", "only one side is test code", "both sides are test code")
BACKGROUND = frozenset({CONFLICT, _BASE_RATE, _TESTS[0]})
"""Phrases that count, but would tell a reader nothing."""

_NEAR, _FAR = 4, 25
"""How many lines on each side of a gap are compared, rounded up to whole blocks."""


class Evidence(NamedTuple):
    facts: list[str]
    measures: dict[str, float]
    """How much of their vocabulary the two sides share, in several ways."""


def gather(blocks: Sequence[Block]) -> Iterator[Evidence]:
    """The evidence at the gap before each block but the first."""
    conflicts = [[], *(list(_conflicts(before, after, before is blocks[0])) for before, after in pairwise(blocks))]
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
            evidence.measures.update(vocabulary.evidence(above, below, f"the {subject}"))
            near = _reach(blocks, above, _NEAR), _reach(blocks, below, _NEAR)
            evidence.measures.update(vocabulary.evidence(*near, f"the nearest {subject}"))
        yield evidence


def _conflicts(before: Block, after: Block, at_start: bool) -> Iterator[str]:
    """What keeps one block from following the other in a file."""
    if before.closing is not after.opening:
        yield f"{before.closing} gives way to {after.opening}"
    elif after.opening is Medium.CODE:
        sides = Sides(before.lines[::-1], after.lines)
        last, earlier, later = before.lines[-1], first_code(sides.above), first_code(after.lines)
        jump = step(sides)
        if jump and not (at_start and len(before.lines) == 1):
            yield f"the indentation jumps {'in' if jump > 0 else 'out'}" + (" by one level" if abs(jump) == 1 else "")
        elif not jump and level_of(after.lines):
            yield from nesting_conflicts(sides, level_of(after.lines))
        if declared_twice(sides):
            yield "a declaration is repeated"
        if earlier and _starts_file(after):
            yield "a file's header follows code"
        if (
            earlier
            and later
            and later.kind is Kind.IMPORT
            and earlier.kind not in (Kind.PACKAGE, Kind.IMPORT)
            and earlier.code != ")"
        ):
            yield "imports follow other code"
        if runs_on(last) or (last.code.endswith(",") and balance(last) > 0):
            yield "the last line above is unfinished"
        if later and later.kind is not Kind.PACKAGE and not earlier and is_licence(before.lines):
            yield "no package clause follows a licence"


def _starts_file(block: Block) -> bool:
    code = first_code(block.lines)
    return code.kind is Kind.PACKAGE if code else is_header(block.lines)


def _fit(before: Block, after: Block, sides: Sides) -> tuple[str | None, list[str]]:
    """How well blocks fit that might follow each other, and what to call them if their words count."""
    if after.opening is not Medium.CODE:
        return "texts", list(text_evidence(before, after, sides))
    phrases = list(comment_evidence(before, after))
    earlier, later = first_code(sides.above), first_code(after.lines)
    if _starts_file(after):
        header = "code" if earlier else "a header" if is_header(sides.above) else "other comments"
        part = "a licence" if is_licence(leading_comments(after.lines)) else "a file's header"
        phrases.append(f"{part} comes after {header}")
        if is_licence(sides.above) and is_licence(after.lines):
            phrases.append("both sides hold a licence")
        return None, phrases
    if not earlier and is_header(sides.above):
        phrases.append("no package clause follows a file's header")
    if declared_twice(sides):
        phrases.append("a declaration nearby is repeated")
    upper, lower = (
        {line.text for line in lines if len(line.text) > 25 and (not line.code or line.kind is Kind.FIELD)}
        for lines in sides
    )
    if upper & lower:
        phrases.append("a comment or a field is repeated")
    phrases.append(_TESTS[sum(map(tests_something, sides))])
    level = level_of(after.lines)
    if step(sides) != 0:
        phrases.append("the indentation above is unknown")
    elif level:
        phrases += nesting_conflicts(sides, level)
    if level:
        last = sides.above[0]
        phrases += ["the indentation fits", *nesting_evidence(sides, level)]
        phrases += [f"the lines below start with {after.lines[0].kind}"]
        phrases += ["a block opens with a blank line" if opens(last) else f"the lines above end with {last.kind}"]
        return "lines", phrases
    phrases += declaration_evidence(sides)
    if later and later.kind is Kind.IMPORT:
        return None, phrases
    if later and later.kind not in DECLARATIONS:
        phrases.append("the lines below are no declaration")
    if (
        earlier
        and earlier.indent == 0
        and earlier.kind not in (*DECLARATIONS, Kind.END_OF_BLOCK, Kind.END_OF_GROUP, Kind.PACKAGE, Kind.IMPORT)
    ):
        phrases.append("the lines above are no declaration")
    return "declarations", phrases


def _reach(blocks: Sequence[Block], indexes: range, lines: int) -> range:
    for count, index in enumerate(indexes, 1):
        lines -= len(blocks[index].lines)
        if lines <= 0:
            return indexes[:count]
    return indexes
