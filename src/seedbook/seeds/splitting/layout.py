"""What gofmt's indentation tells about the lines on each side of a gap."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from seedbook.seeds.splitting.paragraphs import Kind, Line, opens, outdented

_RUNS_ON = ("+", "&&", "||", ".", "|", "=", "-", "*")


class Sides(NamedTuple):
    """The lines on each side of a gap, nearest first, as far as they may belong together."""

    above: Sequence[Line]
    below: Sequence[Line]


def balance(line: Line) -> int:
    """How many more brackets it opens than it closes."""
    return line.code.count("(") + line.code.count("{") - line.code.count(")") - line.code.count("}")


def runs_on(line: Line) -> bool:
    """Whether it ends in an operator, so that its statement goes on."""
    return line.code.endswith(_RUNS_ON) and not line.code.endswith(("++", "--"))


def first_code(lines: Sequence[Line]) -> Line | None:
    """The first line that is more than a comment or the inside of a string."""
    return next((line for line in lines if line.code and not line.carried), None)


def step(sides: Sides) -> int | None:
    """How much deeper the lines below stand than those above lead one to expect; None if they do not tell."""
    last, first = sides.above[0], sides.below[0]
    level = _level_after(sides.above)
    if level is None or first.carried:
        return None
    jump = level_of(sides.below) - level
    # A comment beside a case may stand at either level.
    return 0 if jump == 1 and last.kind is Kind.COMMENT and first.kind is Kind.CASE else jump


def level_of(below: Sequence[Line]) -> int:
    """The level of the block that these lines begin in."""
    code = first_code(below)
    return below[0].indent + bool(code and outdented(code) and code.indent == below[0].indent)


def _level_after(above: Sequence[Line]) -> int | None:
    """The level that the next line should have, going by the line on which the last statement began."""
    last = above[0]
    unopened = 0
    for line, earlier in pairwise(chain(above, [None])):
        if line is None or line.carried:
            unopened += balance(line) if line else 0
            continue
        if outdented(line):
            return line.indent + (opens(last) or last.kind is Kind.LABEL)
        unopened += balance(line)
        if unopened >= opens(last) and not (earlier and runs_on(earlier) and earlier.indent <= line.indent):
            return line.indent + opens(last)
    return None
