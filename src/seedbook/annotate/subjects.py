"""Which of an excerpt's declarations it is about. A search's window often ends a line or two into the next one."""

from seedbook.golang.blocks import Block
from seedbook.golang.outline import Declaration, Outline

_GLIMPSE = 2
"""Lines: a declaration of which no more is shown names an excerpt only if nothing else does."""


def subjects(outline: Outline, length: int) -> list[Declaration]:
    declared = [each for each in outline.declarations if each.keyword != "field"]
    found = [each for each in declared if each.keyword in ("func", "method", "type")] or declared
    return found[:1] + [each for each in found[1:] if each.line <= length - _GLIMPSE or not outline.unclosed]


def is_mostly_a_tail(outline: Outline, length: int) -> bool:
    """Whether two thirds of it are the end of a body that began above it."""
    first = subjects(outline, length)[:1]
    in_body = outline.starts_in not in (None, Block.IMPORTS, Block.VALUES)
    return in_body and bool(first) and 3 * (first[0].line - 1) > 2 * length
