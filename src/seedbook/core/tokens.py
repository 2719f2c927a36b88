"""Highlighted text as data: each line is a row of tokens that join back into it."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from pygments import token as pygments

# A kind is also the token's CSS class.
KEYWORD, TYPE, BUILTIN, STRING, COMMENT, NUMBER, HEADING = "k", "t", "b", "s", "c", "m", "h"
NAME, SYMBOL, SPACE, PLAIN = "n", "p", "w", "x"
COLOURED = frozenset({KEYWORD, TYPE, BUILTIN, STRING, COMMENT, NUMBER, HEADING})

_KINDS = (
    (pygments.Whitespace, SPACE),
    (pygments.Comment, COMMENT),
    (pygments.String, STRING),
    (pygments.Number, NUMBER),
    (pygments.Keyword.Type, TYPE),
    (pygments.Keyword.Constant, BUILTIN),
    (pygments.Keyword, KEYWORD),
    (pygments.Name.Builtin, BUILTIN),
    (pygments.Name.Tag, TYPE),
    (pygments.Name, NAME),
    (pygments.Operator, SYMBOL),
    (pygments.Punctuation, SYMBOL),
    (pygments.Generic.Heading, HEADING),
    (pygments.Generic.Subheading, HEADING),
)


class Token(NamedTuple):
    kind: str
    text: str


TokenLine = tuple[Token, ...]


@cache
def _kind(token_type: pygments._TokenType) -> str:
    return next((kind for parent, kind in _KINDS if pygments.is_token_subtype(token_type, parent)), PLAIN)


@lru_cache(maxsize=1 << 17)
def _shared_token(token_type: pygments._TokenType, text: str) -> Token:
    """Code repeats itself: sharing equal tokens keeps a large book in little memory."""
    return Token(_kind(token_type), text)


def by_line(stream: Iterable[tuple[int, pygments._TokenType, str]]) -> tuple[TokenLine, ...]:
    lines: list[list[Token]] = [[]]
    for _, token_type, text in stream:
        if "\n" in text:
            first, *rest = text.split("\n")
            if first:
                lines[-1].append(_shared_token(token_type, first))
            lines += [[_shared_token(token_type, part)] if part else [] for part in rest]
        elif text:
            lines[-1].append(_shared_token(token_type, text))
    return tuple(map(tuple, lines))
