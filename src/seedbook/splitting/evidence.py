"""All that speaks for or against a cut at each gap, as phrases that the table of weights scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.splitting.blocks import Block, Medium, opens
from seedbook.splitting.declarations import (
    declaration_evidence,
    declared_twice,
    is_all_declarations,
    purpose_evidence,
    repeats_last_declaration,
    starts_declaration,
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
_SCRAP = 2
_NEAR, _FAR = 4, 25
"""How many lines on each side of a gap are compared, rounded up to whole blocks."""
_LEAST_AIRY = 0.02
"""The share of gaps that must follow an opening bracket for that to be a habit."""


class Evidence(NamedTuple):
    facts: list[str]
    measures: dict[str, float]
    """How much of their vocabulary the two sides share, in several ways."""


class Reach(NamedTuple):
    """The blocks on each side of a gap that evidence is sought in, nearest first."""

    above: range
    below: range


class Survey:
    """The evidence in one dump. A gap goes by the index of the block below it."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._conflicts = {
            gap: found for gap in range(1, len(blocks)) if (found := _conflicts(blocks[gap - 1], blocks[gap], gap == 1))
        }
        self._breaks = set(self._conflicts)
        stretches = [range(*ends) for ends in pairwise([0, *self._conflicts, len(blocks)])]
        self._vocabularies = vocabularies(blocks, stretches)
        wide = sum(_space(before, after) > 1 for before, after in pairwise(blocks))
        self._spacious = wide > max(1, len(self._conflicts) / 2)
        # Some authors, and some generators, start most blocks with a blank line.
        airy = sum(opens(block.lines[-1]) and gap not in self._conflicts for gap, block in enumerate(blocks[:-1], 1))
        self._airy = airy > max(1, len(blocks) * _LEAST_AIRY)
        self._tidy = is_all_declarations(blocks, self._conflicts)

    def assume_cut(self, gap: int) -> None:
        """From now on no evidence is sought past this gap, as none is past a conflict."""
        self._breaks.add(gap)

    def reach(self, gap: int, lines: int = _FAR) -> Reach:
        return Reach(self._walk(range(gap - 1, -1, -1), lines), self._walk(range(gap, len(self._blocks)), lines))

    def _walk(self, indexes: range, lines: int) -> range:
        for count, index in enumerate(indexes, 1):
            lines -= len(self._blocks[index].lines)
            if lines <= 0 or max(index, index + indexes.step) in self._breaks:
                return indexes[:count]
        return indexes

    def evidence(self, gap: int) -> Evidence:
        before, after = self._blocks[gap - 1 : gap + 1]
        facts = [_BASE_RATE]
        if self._tidy:
            between = starts_declaration(after) and not before.lines[-1].indent
            facts.append("the seed is made of whole declarations" if between else "a cut would tear a declaration")
        if gap in self._conflicts:
            return Evidence([*facts, CONFLICT, *self._conflicts[gap]], {})
        if _space(before, after) == 1 and self._spacious:
            facts.append("one blank line stands here, and several elsewhere")
        if opens(before.lines[-1]) and self._airy:
            facts.append("other blocks in the seed open with a blank line too")
        far, near = self.reach(gap), self.reach(gap, _NEAR)
        sides = Sides(
            [line for index in far.above for line in reversed(self._blocks[index].lines)],
            [line for index in far.below for line in self._blocks[index].lines],
        )
        subject, fit = _fit(before, after, sides)
        if self._tidy and subject == "declarations":
            subject = "whole declarations"
        measures: dict[str, float] = {}
        for vocabulary in self._vocabularies if subject else ():
            measures.update(vocabulary.measures(*far, f"the {subject}"))
            measures.update(vocabulary.measures(*near, f"the nearest {subject}"))
        return Evidence([*facts, *fit, *_scraps(sides)], measures)


def _conflicts(before: Block, after: Block, at_start: bool) -> list[str]:
    if before.closing is not after.opening:
        return list(_change_of_medium(before, after))
    if after.opening is not Medium.CODE:
        return []
    breaches = list(_breaches(Sides(before.lines[::-1], after.lines), at_start))
    return [*breaches, "several blank lines stand here"] if _space(before, after) > 1 else breaches


def _space(before: Block, after: Block) -> int:
    return after.start - before.start - len(before.lines)


def _scraps(sides: Sides) -> Iterator[str]:
    for lines in sides:
        if len(lines) <= _SCRAP:
            yield "a cut would leave a mere scrap"
        elif len(lines) <= _NEAR:
            yield "a cut would leave only a few lines"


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
    yield from purpose_evidence(sides)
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
