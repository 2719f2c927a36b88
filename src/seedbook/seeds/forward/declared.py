"""Which function or type holds each line of an excerpt, in a form that the lock can keep without the text."""

from collections.abc import Iterator, Sequence

from seedbook.base.core.identity import digest
from seedbook.base.golang.declarations import Declaration, parse_declaration
from seedbook.seeds.store.lock import Extent


def extents_in(lines: Sequence[str]) -> tuple[Extent, ...]:
    """The lines of each function and type that starts in some Go, with a digest of its name."""
    return tuple(extent for extent, _ in declarations_in(lines))


def declarations_in(lines: Sequence[str]) -> Iterator[tuple[Extent, Declaration]]:
    """Each function and type that starts in some Go, with its extent. One that is cut off lasts until the next."""
    starts = []
    for number, line in enumerate(lines, 1):
        code = line.lstrip()
        if code.startswith(("func ", "type ")):
            starts += parse_declaration(code, number)[:1]
    done = 0
    for declaration in starts:
        if declaration.line > done:  # or else it is a type inside a function
            next_function = (each.line for each in starts if each.line > declaration.line and each.keyword != "type")
            done = _last_line(lines, declaration.line, next(next_function, len(lines) + 1) - 1)
            yield Extent(declaration.line, done, digest(declaration.full_name)), declaration


def _last_line(lines: Sequence[str], first: int, limit: int) -> int:
    """The number of the line that ends the declaration which starts on line `first`, or else `limit`."""
    head = lines[first - 1]
    if head.count("{") == head.count("}") and head.count("(") == head.count(")"):
        return first
    closing = head[: len(head) - len(head.lstrip())] + "}"
    return next((number for number in range(first + 1, limit + 1) if lines[number - 1].rstrip() == closing), limit)
