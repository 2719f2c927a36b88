"""One line of search output, whatever its form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Row = tuple[int, str]
"""A line's number in the seed, and its text."""

NUMBER = r"[1-9][0-9]{0,8}"
SEPARATOR = "--"
NUMBERED = re.compile(rf"({NUMBER})([-:=\0])(.*)")
"""A line's number, the mark that tells a match from context, and its text."""

# Real paths may hold more than this, but a line of code seldom holds so little.
_PLAIN_PATH = r'(?![/*]/|\s)(?:(?!// |://)[^\x00-\x1f"`{}<>|*?;]){1,400}'
_QUOTED_PATH = r'(?:[^\s"]+:)?"(?=[^"]*\\)(?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\]){1,2000}"'
PATH = re.compile(f"{_QUOTED_PATH}|{_PLAIN_PATH}")
# `release-1.x` is a branch.
FILE_NAME = re.compile(r'(?:(?<!\d)\.x|\.(?!x\b)[a-z][a-z0-9]{0,7}|Makefile|Dockerfile|LICENSE|OWNERS|BUILD)"?\Z')


class Hit(NamedTuple):
    """A line of a file, as a search printed it."""

    place: int
    """Its line in the seed."""
    label: str | None
    """The file as it was printed, perhaps with a revision."""
    number: int | None
    text: str
    matched: bool = False
    """False for a line of context, and where the output does not tell."""


def is_separator(line: str) -> bool:
    """Whether it is the `--` between two hunks."""
    return line.rstrip() == SEPARATOR


def has_separator(rows: Sequence[Row]) -> bool:
    """Whether any row is a `--`."""
    return any(is_separator(line) for _, line in rows)


def is_like_path(text: str) -> bool:
    """Whether it has a folder or a file's extension."""
    return "/" in text or is_file_name(text)


def is_file_name(text: str) -> bool:
    """Whether it is a path that ends as files' names do."""
    return bool(FILE_NAME.search(text[-12:]) and PATH.fullmatch(text))


def is_prose(hits: Sequence[Hit]) -> bool:
    """Whether a space follows each colon, as in `1: "one",` and `a.go:3: undefined`. Search output adds none."""
    return all(re.match(r"(?:[0-9]+:)* [^\s*]", hit.text) for hit in hits if hit.matched)
