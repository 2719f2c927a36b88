"""One line of search output, whatever its form."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seedbook.base.core.forges import COMMIT
from seedbook.base.core.origin import LineRange, Origin
from seedbook.seeds.reading.terminal import QUOTED_PATH, unquoted

Row = tuple[int, str]
"""A line's number in the seed, and its text."""

NUMBER = r"[1-9][0-9]{0,8}"
SEPARATOR = "--"
NUMBERED = re.compile(rf"({NUMBER})([-:=\0])(.*)")
"""A line's number, the mark that tells a match from context, and its text."""

# Real paths may hold more than this, but a line of code seldom holds so little.
_PLAIN_PATH = r'(?![/*]/|\s)(?:(?!// |://)[^\x00-\x1f"`{}<>|*?;]){1,400}'
AT_COMMIT = re.compile("[0-9a-f]{40,64}:")
"""A full hash before a path. Nothing but search output starts so."""
PATH = re.compile(rf'(?:{AT_COMMIT.pattern}|(?:[^\s"]+:)?(?="[^"]*\\)){QUOTED_PATH}|{_PLAIN_PATH}')
"""git quotes only a path that has an escape. After a commit's hash, any quoted one will do."""
AT_REVISION = re.compile(r'([^\s:./\\"][^\s:"]+):(?![0-9]+:)(.+)')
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


def origin_in(label: str, lines: LineRange | None, *, has_revision: bool) -> Origin:
    """The place that `path` or `revision:path` names. A full hash is a revision even where none is expected."""
    revision, _, path = label.partition(":")
    is_commit = bool(path and COMMIT.fullmatch(revision))
    if not (has_revision or (is_commit and AT_COMMIT.match(label))):
        path, is_commit = label, False
    path = unquoted(path) if path.startswith('"') else path.replace("\\", "/")
    return Origin(path.removeprefix("./"), lines, revision if is_commit else None)


def is_separator(line: str) -> bool:
    """Whether it is the `--` between two hunks."""
    return line.rstrip() == SEPARATOR


def has_separator(rows: Sequence[Row]) -> bool:
    """Whether any row is a `--`."""
    return any(is_separator(line) for _, line in rows)


def is_like_path(text: str) -> bool:
    """Whether it has a folder, a file's extension or a commit before it."""
    return "/" in text or bool(AT_COMMIT.match(text)) or is_file_name(text)


def is_file_name(text: str) -> bool:
    """Whether it is a path that ends as files' names do."""
    return bool(FILE_NAME.search(text[-12:]) and PATH.fullmatch(text))


def is_prose(hits: Sequence[Hit]) -> bool:
    """Whether a space follows each colon, as in `1: "one",` and `a.go:3: undefined`. Search output adds none."""
    is_spaced = all(re.match(r"(?:[0-9]+:)* [^\s*]", hit.text) for hit in hits if hit.matched)
    return is_spaced and not AT_COMMIT.match(hits[0].label or "")
