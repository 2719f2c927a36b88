"""Go text without its comments and strings, which is all that most questions about it need."""

import re
from collections.abc import Iterator, Sequence

from seedbook.base.core.origin import Opening

LITERAL = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|`[^`]*`?|"(?:[^"\\\n]|\\.)*+"?|'(?:\\.\w{0,8}|[^'\\\n])'""")
"""A comment, a string or a rune. One that is never closed ends where Go's own scanner ends it."""

DELIMITERS = {Opening.CODE: "", Opening.COMMENT: "/*\n", Opening.RAW_STRING: "`\n"}
"""The line to put above a fragment, so that it reads as in its file."""

KEYWORDS = (
    "break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package"
    "|range|return|select|struct|switch|type|var"
)

_NOT_A_BREAK = re.compile(".")


def blanked(lines: Sequence[str], opening: Opening = Opening.CODE) -> list[str]:
    """The lines with spaces for each comment and quotes for each string, so that every name keeps its column.

    A line on which a string goes on ends in an added `+`.
    """
    return LITERAL.sub(_blank, DELIMITERS[opening] + "\n".join(lines)).split("\n")[opening is not Opening.CODE :]


def _blank(match: re.Match[str]) -> str:
    """Filler of the same length for a literal: spaces for a comment, and quotes for a string."""
    literal = match[0]
    filler = " " if literal[0] == "/" else '"'
    if "\n" not in literal:
        return filler * len(literal)
    return _NOT_A_BREAK.sub(filler, literal).replace("\n", "\n" if filler == " " else "+\n")


def openings(lines: Sequence[str], opening: Opening = Opening.CODE) -> dict[int, Opening]:
    """The lines that start inside a block comment or a raw string. If the text ends in one, so does the next line."""
    return dict(_lines_inside_literals(DELIMITERS[opening] + "\n".join(lines) + "\n", int(opening is Opening.CODE)))


def _lines_inside_literals(text: str, line: int) -> Iterator[tuple[int, Opening]]:
    """The number of each line that starts inside a raw string or a block comment, and which it is."""
    done = 0
    for match in LITERAL.finditer(text):
        if breaks := match[0].count("\n"):
            line, done = line + text.count("\n", done, match.start()), match.start()
            inside = Opening.RAW_STRING if match[0][0] == "`" else Opening.COMMENT
            yield from ((number, inside) for number in range(line + 1, line + breaks + 1))
