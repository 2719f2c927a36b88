"""Whole Go files: the header of each is one excerpt, and so is each declaration with the comments above it."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from seedbook.base.core.origin import Opening, Origin
from seedbook.base.golang.boilerplate import LICENCE
from seedbook.base.golang.masking import blanked, openings
from seedbook.base.golang.wholefile import GoFile
from seedbook.seeds.reading.pieces import Contents, Piece

_ABOVE_PACKAGE = re.compile(r"//go:build |// \+build |// Code generated |// SPDX-")


def read_go_file(lines: Sequence[str], name: str) -> Contents | None:
    """Reads a seed that is named `.go` and is one whole file."""
    piece = by_declaration(Piece.of(lines)) if name.lower().endswith(".go") else None
    return Contents("go", [replace(piece, origin=Origin(name, (1, len(lines))))]) if piece else None


def read_concatenation(lines: Sequence[str], name: str) -> Contents | None:
    """Reads the output of `cat *.go`."""
    files = concatenated(Piece.of(lines))
    return Contents("files", files) if files else None


def concatenated(piece: Piece) -> list[Piece]:
    """Each of the Go files that it holds, by declaration. Nothing unless there are several, and all are whole.

    Hits from the tops of files look the same, but for the blank lines between them. So one of the files must start
    right below the last line of another.
    """
    lines = piece.lines
    starts = list(_later_files(lines)) if sum(line.startswith("package ") for line in lines) > 1 else []
    if not any(lines[start - 1].strip() for start in starts):
        return []
    files = [by_declaration(piece.part(*span)) for span in pairwise([0, *starts, len(lines)])]
    whole = [file for file in files if file and len(file.lines) > 1]  # a package clause alone is a scrap
    return whole if len(whole) == len(files) else []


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


def _later_files(lines: Sequence[str]) -> Iterator[int]:
    """The index at which each Go file but the first starts: the licence or comments above its package clause."""
    code, inside = blanked(lines), openings(lines)
    for clause in [at for at, line in enumerate(code) if line.startswith("package ")][1:]:
        top = clause
        while not code[top - 1].strip():
            top -= 1
        while top + 1 in inside and top < clause:
            top += 1
        yield _start_of_header(lines, top, clause, inside)


def _start_of_header(lines: Sequence[str], top: int, clause: int, inside: Container[int]) -> int:
    """The index at which a file starts, among the comments from the index `top` down to its package clause.

    `inside` has the numbers of the lines that start inside a block comment or a raw string.
    """
    # Comments that end the file above are parted from its last code by a blank line, and the next file's are not.
    starts = [at for at in range(top, clause + 1) if lines[at].strip() and at + 1 not in inside]
    paragraphs = [at for at in starts if at == top or not lines[at - 1].strip() or lines[at].startswith("/*")]
    headers = (at for at, end in pairwise([*paragraphs, clause]) if at == top or _is_header(lines[at:end]))
    return next(headers, paragraphs[-1] if paragraphs else clause)


def _is_header(comments: Sequence[str]) -> bool:
    """Whether these comments hold a licence, or anything else that stands above a package clause."""
    return any(LICENCE.search(line) or _ABOVE_PACKAGE.match(line) for line in comments)
