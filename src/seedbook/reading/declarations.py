"""A whole Go file as a seed: its header, then each declaration with the comments above it."""

from collections.abc import Sequence

from seedbook.core.model import Opening
from seedbook.golang.wholefile import GoFile


def declaration_starts(lines: Sequence[str]) -> list[int] | None:
    """The line at which each excerpt after the header starts. None if the lines are not one Go file."""
    if not any(line.startswith("package ") for line in lines):
        return None
    file = GoFile(lines)
    if not file.whole:
        return None
    starts = []
    end = file.header_end
    for first, last in file.extents:
        # A comment that starts on a declaration's last line is its own.
        while end < first and file.opening_at(end + 1) is Opening.COMMENT:
            end += 1
        if end < first:
            starts.append(next(line for line in range(end + 1, len(lines) + 1) if lines[line - 1].strip()))
        end = last
    return starts
