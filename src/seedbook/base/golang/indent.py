"""gofmt's indentation, and the repair of a dump's first line, which search tools strip."""

import re
from collections.abc import Sequence

from seedbook.base.golang.declarations import FUNCTION

TAB = 4

_OUTDENTED = re.compile(r"[})]|case\b|\w+:$")


def indent_of(line: str) -> int | None:
    """How many columns a line is indented, or None if it is blank."""
    rest = line.lstrip(" \t")
    return len(line[: len(line) - len(rest)].expandtabs(TAB)) if rest else None


def levels_between(first: str, second: str) -> int:
    """How many levels deeper than the second line gofmt sets the first. Both are stripped, and have no comments."""
    opens = first.endswith(("{", "(", "[")) or (first.endswith(":") and first.startswith(("case", "default")))
    return bool(_OUTDENTED.match(second)) - opens


def lost_indent(lines: Sequence[str], code: Sequence[str]) -> int:
    """The columns that gofmt had put before the first line, judging by the next. `code` is the lines blanked."""
    second = next((place for place, line in enumerate(lines) if place and line.strip()), None)
    if second is None or lines[0].startswith(("package ", "import ")) or FUNCTION.match(lines[0]):
        return 0
    return max(0, (indent_of(lines[second]) or 0) + TAB * levels_between(code[0].strip(), code[second].strip()))
