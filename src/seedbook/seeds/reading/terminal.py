"""What a terminal and git add to a program's output: colours, the command above it, and quotes around paths."""

import re
from collections.abc import Sequence

QUOTED_PATH = r'"(?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\]){1,2000}"'

_CODE = r"\x1b\[[0-9;]*[mK]"
_COLOUR = re.compile(_CODE)
_GNU_MATCH = "\x1b[01;31m\x1b[K"
COLOURED_MATCH = re.compile(
    r"\x1b\[01;31m\x1b\[K[^\x1b]*\x1b\[m\x1b\[K|\x1b\[1;31m[^\x1b]*\x1b\[m|\x1b\[0m\x1b\[1m\x1b\[31m[^\x1b]*\x1b\[0m"
)
"""A match as grep, git grep and ripgrep colour it."""
_COLOURED_PREFIX = re.compile(rf"{_CODE}|(?!(?:\S*?[-:])?\d+[-:])[^\s\x1b]+\x1b\[36m[-:]\x1b\[m")
"""A code where a file's text cannot stand: at the start of a line, or on the mark after a path."""
_COLOURED_HEADER = re.compile(rf"[^\x1b]{{0,12}}{_CODE}(?:diff --git |@@ )")
_RESET = r"\x1b\[0?m(?:\x1b\[K)?"
_SET = r"\x1b\[0*[1-9][0-9;]*m"
_TERMINALS_OWN = {
    "search": re.compile(rf"{COLOURED_MATCH.pattern}|^{_RESET}"),
    "diff": re.compile(
        rf"^(?:{_RESET})?(?:(?:{_SET})?\s+(?:{_RESET})?)*(?:{_SET})?|(?:{_RESET})?(?:{_SET}\s*(?:{_RESET}|$))*$"
    ),
    "listing": re.compile(rf"(?:{_SET}|^)[^\x1b]*{_RESET}"),
}
"""The codes that each sort of program puts in the text of a line, after its prefix."""
_COMMAND = re.compile(r"(?:\S*[$%]|PS [^>]*>) (?:git|[ef]?grep|rg|diff|cat|nl|head|tail|sed) ")


def without_colours(line: str) -> str:
    """The line without its escape codes for colour."""
    return _COLOUR.sub("", line) if "\x1b" in line else line


def uncoloured(lines: Sequence[str]) -> Sequence[str]:
    """A program's output without colours, if it printed any. Otherwise each code is part of a file, and stays."""
    coloured = [line for line in lines if "\x1b" in line]
    # A pasted diff may be indented. Below a plain `@@`, though, a coloured header is a file's text.
    is_framed = any(map(_COLOURED_HEADER.match, coloured)) and not any(line.startswith("@@") for line in lines)
    return list(map(without_colours, lines)) if is_framed or any(map(_COLOURED_PREFIX.match, coloured)) else lines


def has_doubtful_colour(printed: str, text: str, program: str) -> bool:
    """Whether `text`, as read from a printed line, may have lost a file's colour code or kept a terminal's."""
    if "\x1b" in text:
        return _GNU_MATCH in text
    prefix = without_colours(printed).rfind(text)
    after = re.sub(rf"^(?:(?:{_CODE})*+.){{{max(prefix, 0)}}}", "", printed)
    return bool(text.strip() and _COLOUR.search(_TERMINALS_OWN[program].sub("", after)))


def is_command(line: str) -> bool:
    """Whether it is a prompt with a command that prints code."""
    return bool(_COMMAND.match(line))


def unquoted(path: str) -> str:
    """The path that git means, which writes an unusual one as a C string."""
    if not re.fullmatch(QUOTED_PATH, path):
        return path
    return path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="backslashreplace")
