"""Makes Markdown of plain text, such as a commit's message, so that none of its characters is lost as markup."""

from seedbook.seeds.reading.markdown.spans import outside_code, ticks_around
from seedbook.seeds.reading.markdown.syntax import block_parser

_PARSER = block_parser(html=False).disable(["heading", "lheading", "reference", "raw", "aside"])
_MARKUP = r"""
    (?P<bullet> ^[ \t>]* \*\ ) | \* | (?<![^\W_]) _ | ~(?=~) | &(?=\#?\w+;) | !(?=\[) | \](?=[(:])
  | (?<![^\n]) [#=] | (?<![^\n]) -(?=-*$)
"""


def as_prose(text: str) -> str:
    """Plain text as Markdown. Its paragraphs, lists, quotes and code stay such, and any other mark is escaped."""
    lines = text.strip("\n").split("\n")
    for token in _PARSER.parse("\n".join(lines)):
        if token.type == "inline" and token.map:
            paragraph = "\n".join(lines[slice(*token.map)])
            escaped = outside_code(_MARKUP, lambda match: match["bullet"] or f"\\{match[0]}", paragraph)
            lines[slice(*token.map)] = escaped.split("\n")
    return "\n".join(lines).rstrip()


def code_span(text: str) -> str:
    """The text as a Markdown code span, on one line."""
    ticks = ticks_around(text)
    space = " " if "`" in text else ""
    return f"{ticks}{space}{' '.join(text.splitlines())}{space}{ticks}"
