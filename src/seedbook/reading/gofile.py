"""A whole Go file: its header is one excerpt, and so is each declaration with the comments above it."""

from collections.abc import Sequence
from dataclasses import replace

from seedbook.core.model import Opening, Origin
from seedbook.golang.wholefile import GoFile
from seedbook.reading.pieces import Piece, Reading


def read_go_file(lines: Sequence[str], name: str) -> Reading | None:
    """Reads a seed that is named `.go` and is one whole file."""
    piece = by_declaration(Piece.of(lines)) if name.lower().endswith(".go") else None
    return Reading("go", [replace(piece, origin=Origin(name, (1, len(lines))))]) if piece else None


def by_declaration(piece: Piece) -> Piece | None:
    """The piece with a cut before each declaration. None if it is not one Go file."""
    starts = declaration_starts(piece.lines)
    if starts is None:
        return None
    return replace(piece, language="go", cuts=frozenset(piece.places[line - 1] for line in starts))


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
