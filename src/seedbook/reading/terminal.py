"""What a terminal and git add to a program's output: colours, the command above it, and quotes around paths."""

import re

QUOTED_PATH = r'"(?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\]){1,2000}"'

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_COMMAND = re.compile(r"(?:\S*[$%]|PS [^>]*>) (?:git|[ef]?grep|rg|diff|cat|nl|head|tail|sed) ")


def without_colours(line: str) -> str:
    """The line without its escape codes for colour."""
    return _COLOUR.sub("", line) if "\x1b" in line else line


def is_command(line: str) -> bool:
    """Whether it is a prompt with a command that prints code."""
    return bool(_COMMAND.match(line))


def unquoted(path: str) -> str:
    """The path that git means, which writes an unusual one as a C string."""
    if not re.fullmatch(QUOTED_PATH, path):
        return path
    return path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="backslashreplace")
