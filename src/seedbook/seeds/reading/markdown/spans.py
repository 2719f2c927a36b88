"""Code spans in a paragraph of Markdown, inside which nothing is markup."""

import re
from collections.abc import Callable

PATTERN_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE | re.MULTILINE
LITERAL = r"\\[^\w\s] | (?<!`)(?P<ticks>`++) .{1,2000}? (?<!`)(?P=ticks)(?!`)"
"""A verbose pattern for an escaped character or a code span."""


def outside_code(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """A paragraph with each match of a verbose pattern replaced, but for those in code spans or after a backslash."""
    matches = rf"(?P<literal>{LITERAL}) | {pattern}"
    return re.sub(matches, lambda match: match["literal"] or replace(match), text, flags=PATTERN_FLAGS)


def ticks_around(code: str) -> str:
    """A run of backticks that is longer than any in the code, and so can enclose it."""
    return "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
