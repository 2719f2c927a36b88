"""What a line of Go means once its spacing is put aside: its code, and apart from that its comments."""

import re
from collections.abc import Sequence
from functools import lru_cache

from seedbook.base.core.origin import Opening
from seedbook.base.golang.masking import DELIMITERS, LITERAL, openings

COMMENT_MARK = "\n"
"""What stands between a line's code and its comments, if it has any."""

_TOKEN = re.compile(rf"{LITERAL.pattern}|\w+|<-|&&|\+\+|--|\S")
_DIRECTIVE = re.compile(r"//go:|//\s*\+\w")


def meanings_of(lines: Sequence[str]) -> list[str]:
    """Each line without its spacing outside strings: its code, then its comments. A blank line gives the empty string.

    A `//go:` directive and a `// +` marker count as code.
    """
    meanings, text = list(map(_meaning, lines)), "\n".join(lines)
    if "`" in text or "/*" in text:
        for number, opening in openings(lines).items():
            if number <= len(lines):
                meanings[number - 1] = _meaning(lines[number - 1], opening)
    return meanings


def code_of(meaning: str) -> str:
    """A line's meaning without its comments."""
    return meaning.partition(COMMENT_MARK)[0]


@lru_cache(maxsize=65536)
def _meaning(line: str, opening: Opening = Opening.CODE) -> str:
    """A line of Go without its spacing: the tokens of its code, then `COMMENT_MARK` and any comments."""
    if opening is Opening.COMMENT and not line.strip():
        return ""
    code, comments = [], []
    for token in _TOKEN.findall(DELIMITERS[opening].rstrip() + line):
        if _DIRECTIVE.match(token):
            code.append(" ".join(["//", *token[2:].split()]))
        elif token.startswith(("//", "/*")):
            comments.append("".join(token.split()))
        else:
            code.append(token)
    return " ".join(code) + (COMMENT_MARK + "".join(comments) if comments else "")
