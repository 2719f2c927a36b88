"""A place in a file: its lines, its commit and its repository."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

LineRange = tuple[int, int]
"""First and last line, from 1, inclusive."""

_LINE_FRAGMENT = re.compile(r"#(LL?|lines-|[^#]+\.\w+-|)\d+(?:C\d+)?(?:(-L|-|:)\d+(?:C\d+)?)?$")


class Opening(StrEnum):
    """What the first character of a Go fragment stands in."""

    CODE = "code"
    COMMENT = "comment"
    RAW_STRING = "raw"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where some lines come from, as far as that is known."""

    path: str
    lines: LineRange | None = None
    commit: str | None = None
    repo: str | None = None
    url: str | None = None
    """The link as a person wrote it, which may name a tag or a forge that we do not know."""

    def at(self, lines: LineRange | None) -> "Origin":
        """Other lines of the same file. A written link keeps its spelling, and follows them."""
        return replace(self, lines=lines, url=self.url and _LINE_FRAGMENT.sub(partial(_respelt, lines), self.url))


def _respelt(lines: LineRange | None, fragment: re.Match[str]) -> str:
    """A fragment for these lines, spelt like the one that was matched. It is empty if there are no lines."""
    if lines is None:
        return ""
    return f"#{fragment[1]}{lines[0]}" + (f"{fragment[2]}{lines[1]}" if fragment[2] and lines[1] > lines[0] else "")
