"""Finds what a viewer does not show of a document: comments, styles, hidden elements and the imports of MDX."""

import re
from collections.abc import Sequence

from seedbook.seeds.reading.markdown.spans import PATTERN_FLAGS, outside_code

COMMENT = r"<!--(?:-?>|.*?--!?>)"
ATTRIBUTE = r"""\s++ [\w:-]++ (?: \s*=\s* (?: "[^"]*+" | '[^']*+' | [^\s"'<>]++ ) )?"""
_HIDING = r"""\s++ (?: hidden (?![\w-]) | style \s*=\s* ["'] [^"'<>]*? display \s*:\s* none )"""


def _content(depth: int) -> str:
    """A verbose pattern for the content of the element `marked`, with others of its name nested to this depth."""
    nested = rf"| <(?P=marked)\b {_content(depth - 1)} </(?P=marked)>" if depth else ""
    return rf"(?: [^<]++ | (?!</?(?P=marked)\b) < {nested} )*+"


HIDDEN_ELEMENT = rf"<(?P<marked> \w++ ) (?= (?:{ATTRIBUTE})*? {_HIDING} ) {_content(4)} </(?P=marked)>"
_HIDDEN = rf"""{COMMENT}
    | ^[ \t]*+ <(?P<unseen> style | script | template ) (?=[\s>]) .*? </(?P=unseen)>
    | {HIDDEN_ELEMENT}"""
_JSX = re.compile(
    r"""^[ \t]*+ (?P<fence> `{3,}+ | ~{3,}+ ) .*? (?: ^[ \t]*+ (?P=fence) | \Z )
      | ^\{/\* (?P<comment> .{0,20000}? ) \*/ [ ]*+ \}
      | ^import \ [^\n]*? \ from \ ['"] [^\n]*+""",
    PATTERN_FLAGS,
)


def without_hidden(text: str, *, html: bool) -> str:
    """A paragraph without its comments. With `html`, its styles, scripts and hidden elements go too."""
    return outside_code(_HIDDEN if html else COMMENT, lambda _: "", text) if "<" in text else text


def without_jsx(lines: Sequence[str]) -> list[str]:
    """An MDX file's lines with HTML comments in place of its imports and of the JSX comments that start a line."""

    def hidden(match: re.Match[str]) -> str:
        return match[0] if match["fence"] else f"<!--{match['comment'] or ''}-->"

    return _JSX.sub(hidden, "\n".join(lines)).split("\n")
