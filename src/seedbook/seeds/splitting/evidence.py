"""All that speaks for or against a cut at each gap, as clues.

A clue is a key: a name, then any nouns, with spaces between. weights.json scores it, and phrases.py puts it in words.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.seeds.splitting.comments import (
    comment_evidence,
    header_evidence,
    is_header,
    is_licence,
    starts_file,
    text_evidence,
)
from seedbook.seeds.splitting.layout import Sides, balance, first_code, level_of, runs_on, step
from seedbook.seeds.splitting.nesting import nesting_conflicts, nesting_evidence
from seedbook.seeds.splitting.paragraphs import Kind, Medium, Paragraph, blank_lines_between, opens
from seedbook.seeds.splitting.top_level import (
    declaration_evidence,
    declared_twice,
    is_all_declarations,
    purpose_evidence,
    repeats_last_declaration,
    starts_declaration,
)
from seedbook.seeds.splitting.vocabulary import vocabularies

CONFLICT = "conflict"
"""One file could hardly run on here. Each particular conflict's weight is on top of this one's."""

_BEFORE_IMPORTS = (Kind.PACKAGE, Kind.IMPORT, Kind.END_OF_GROUP)
_FEWEST_LINES = 2
_NEAR, _FAR = 4, 25
"""How many lines on each side of a gap are compared, rounded up to whole paragraphs."""
_LEAST_PADDED = 0.02
"""The share of gaps that must follow an opening bracket for that to be the author's style."""


class Evidence(NamedTuple):
    """The clues at one gap."""

    facts: list[str]
    measures: dict[str, float]
    """How much of their vocabulary the two sides share, in several ways."""


class Reach(NamedTuple):
    """The paragraphs on each side of a gap that evidence is sought in, nearest first."""

    above: range
    below: range


class EvidenceFinder:
    """Finds the evidence at each gap of one dump. A gap is numbered by the index of the paragraph below it."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._conflicts = {
            gap: found
            for gap in range(1, len(paragraphs))
            if (found := _conflicts(paragraphs[gap - 1], paragraphs[gap], gap == 1))
        }
        self._breaks = set(self._conflicts)
        stretches = [range(*ends) for ends in pairwise([0, *self._conflicts, len(paragraphs)])]
        self._vocabularies = vocabularies(paragraphs, stretches)
        wide = sum(blank_lines_between(before, after) > 1 for before, after in pairwise(paragraphs))
        self._has_wide_gaps = wide > max(1, len(self._conflicts) / 2)
        # Some authors, and some generators, start most blocks with a blank line.
        padded = sum(
            opens(paragraph.lines[-1]) and gap not in self._conflicts
            for gap, paragraph in enumerate(paragraphs[:-1], 1)
        )
        self._pads_blocks = padded > max(1, len(paragraphs) * _LEAST_PADDED)
        self._has_only_declarations = is_all_declarations(paragraphs, self._conflicts)

    def assume_cut(self, gap: int) -> None:
        """Stops later calls from looking for evidence past this gap."""
        self._breaks.add(gap)

    def reach(self, gap: int, lines: int = _FAR) -> Reach:
        """The paragraphs that hold so many lines on each side of a gap, or as many as lie before a cut."""
        return Reach(self._walk(range(gap - 1, -1, -1), lines), self._walk(range(gap, len(self._paragraphs)), lines))

    def _walk(self, indexes: range, lines: int) -> range:
        """The first of these paragraphs, until they hold so many lines or reach a cut."""
        for count, index in enumerate(indexes, 1):
            lines -= len(self._paragraphs[index].lines)
            if lines <= 0 or max(index, index + indexes.step) in self._breaks:
                return indexes[:count]
        return indexes

    def evidence(self, gap: int) -> Evidence:
        """The clues at a gap, given the cuts assumed so far."""
        before, after = self._paragraphs[gap - 1 : gap + 1]
        facts = ["any_gap"]
        if self._has_only_declarations:
            between = starts_declaration(after) and not before.lines[-1].indent
            facts.append("only_declarations" if between else "tears_declaration")
        if gap in self._conflicts:
            return Evidence([*facts, CONFLICT, *self._conflicts[gap]], {})
        if blank_lines_between(before, after) == 1 and self._has_wide_gaps:
            facts.append("narrow_gap")
        if opens(before.lines[-1]) and self._pads_blocks:
            facts.append("airy_seed")
        far, near = self.reach(gap), self.reach(gap, _NEAR)
        sides = Sides(
            [line for index in far.above for line in reversed(self._paragraphs[index].lines)],
            [line for index in far.below for line in self._paragraphs[index].lines],
        )
        subject, fit = _fit(before, after, sides)
        if self._has_only_declarations and subject == "declarations":
            subject = "whole_declarations"
        measures: dict[str, float] = {}
        for vocabulary in self._vocabularies if subject else ():
            measures.update(vocabulary.measures(*far, f"far {subject}"))
            measures.update(vocabulary.measures(*near, f"near {subject}"))
        return Evidence([*facts, *fit, *_short_side_evidence(sides)], measures)


def _conflicts(before: Paragraph, after: Paragraph, at_start: bool) -> list[str]:
    """The clues on why two paragraphs could hardly follow each other in one file."""
    if before.closing is not after.opening:
        return list(_change_of_medium(before, after))
    if after.opening is not Medium.CODE:
        return []
    broken = list(_broken_rules(Sides(before.lines[::-1], after.lines), at_start))
    return [*broken, "wide_gap"] if blank_lines_between(before, after) > 1 else broken


def _short_side_evidence(sides: Sides) -> Iterator[str]:
    """A clue for each side of a gap that a cut would leave very short."""
    for lines in sides:
        if len(lines) <= _FEWEST_LINES:
            yield "leaves_scrap"
        elif len(lines) <= _NEAR:
            yield "leaves_little"


def _change_of_medium(before: Paragraph, after: Paragraph) -> Iterator[str]:
    """Clues at a gap between code, a comment, a string or prose, and another of those."""
    yield f"medium_changes {before.closing} {after.opening}"
    if Medium.CODE in (before.closing, after.opening):
        code, text = (before, after) if before.closing is Medium.CODE else (after, before)
        if any(line.text.startswith("```") for line in text.lines):
            yield "fence_nearby"
        elif sum(line.indent > 1 or line.kind is Kind.COMMENT for line in code.lines) > 1:
            yield "no_example"


def _broken_rules(sides: Sides, at_start: bool) -> Iterator[str]:
    """The rules of Go's grammar and gofmt's layout that the two sides would break as one file."""
    yield from _broken_indentation(sides, at_start)
    last = sides.above[0]
    if runs_on(last) or (last.code.endswith(",") and balance(last) > 0):
        yield "unfinished_line"
    if declared_twice(sides):
        yield "redeclared"
    yield from _broken_file_order(sides)


def _broken_indentation(sides: Sides, at_start: bool) -> Iterator[str]:
    """Clues that the side below is not indented or nested as the side above requires."""
    jump, level = step(sides), level_of(sides.below)
    # A dump's first line may have lost its indentation.
    if jump and not (at_start and len(sides.above) == 1):
        yield f"{'indent_steps' if abs(jump) == 1 else 'indent_jumps'} {'in' if jump > 0 else 'out'}"
    elif level and not jump:
        yield from nesting_conflicts(sides, level)


def _broken_file_order(sides: Sides) -> Iterator[str]:
    """Clues that the two sides break the order of a file: licence, package clause, imports, code."""
    earlier, later = first_code(sides.above), first_code(sides.below)
    if earlier:
        if starts_file(sides.below):
            yield "header_after_code"
        if later and later.kind is Kind.IMPORT and earlier.kind not in _BEFORE_IMPORTS:
            yield "late_imports"
    elif later and later.kind is not Kind.PACKAGE and is_licence(sides.above):
        yield "licence_without_package"


def _fit(before: Paragraph, after: Paragraph, sides: Sides) -> tuple[str | None, list[str]]:
    """What the two sides consist of, or None if their vocabulary tells nothing; and the clues on how they fit."""
    if after.opening is not Medium.CODE:
        return "texts", list(text_evidence(before, after, sides))
    facts = list(comment_evidence(before, after))
    if starts_file(after.lines):
        return None, [*facts, *header_evidence(sides)]
    if repeats_last_declaration(sides):
        return None, [CONFLICT, "redeclared"]
    facts += _evidence_at_any_level(sides)
    if level := level_of(after.lines):
        return "lines", [*facts, "nested", *nesting_evidence(sides, level)]
    # Imports share no words with the package clause above them.
    return None if after.lines[0].kind is Kind.IMPORT else "declarations", [*facts, *declaration_evidence(sides)]


def _evidence_at_any_level(sides: Sides) -> Iterator[str]:
    """The clues that hold at a gap both between declarations and inside one."""
    yield from purpose_evidence(sides)
    if step(sides) != 0:
        yield "unknown_level"
    elif level := level_of(sides.below):
        yield from nesting_conflicts(sides, level)
    if not first_code(sides.above) and is_header(sides.above):
        yield "header_without_package"
    if declared_twice(sides):
        yield "redeclared_nearby"
    upper, lower = ({line.text for line in lines if not line.code and len(line.text) > 25} for lines in sides)
    if upper & lower:
        yield "repeated_comment"
