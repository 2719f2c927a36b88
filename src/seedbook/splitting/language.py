"""What an excerpt is written in."""

import re
from collections.abc import Sequence

from seedbook.golang.opening import is_go, opening_of, read_as
from seedbook.model import Opening

_MARKDOWN = re.compile(
    r"""^(?:\#{1,6}\ \S | \ *+(?:```|~~~)[\w -]*$ | \|.*\|$ | \[[^][]++\]:\ \S | (?!\ \*)\ *+(?:[-*+]|\d++\.)\ ++\S++\ \S++\ \S
    | (?!\s*+//).*?(?:\w[`*]*+\]\((?:https?:|[./\#]) | (?:^|[a-z]\ )`[^`]++`[,.]?\ [a-z]++\ | \*\*\w[^*]*+\*\*))""",
    re.VERBOSE,
)


def is_markdown(line: str) -> bool:
    return bool(_MARKDOWN.match(line))


def language_of(lines: Sequence[str]) -> str:
    lines = [line.rstrip() for line in lines if line.strip()]
    opening = opening_of(lines)
    reading = read_as(opening, lines)
    foreign = sum(not is_go(line) for line in reading.masked)
    if any(map(is_markdown, lines)) and (foreign or opening is not Opening.CODE):
        return "markdown"
    return "text" if 2 * foreign > len(lines) else "go"
