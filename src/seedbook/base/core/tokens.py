"""Highlighted text as data: each line is a row of tokens that join back into it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pygments import token as pygments

# A kind is also the token's CSS class.
KEYWORD, TYPE, BUILTIN, STRING, COMMENT, NUMBER, HEADING = "k", "t", "b", "s", "c", "m", "h"
NAME, SYMBOL, SPACE, PLAIN = "n", "p", "w", "x"
DECLARED, CALL, NAMED_TYPE = "d", "f", "y"
NAMES = frozenset({NAME, DECLARED, CALL, NAMED_TYPE})
COLOURED = frozenset({KEYWORD, TYPE, BUILTIN, STRING, COMMENT, NUMBER, HEADING, DECLARED, CALL, NAMED_TYPE})

_KINDS = {
    pygments.Token: PLAIN,
    pygments.Whitespace: SPACE,
    pygments.Comment: COMMENT,
    pygments.String: STRING,
    pygments.Number: NUMBER,
    pygments.Keyword.Type: TYPE,
    pygments.Keyword.Constant: BUILTIN,
    pygments.Keyword: KEYWORD,
    pygments.Name.Builtin: BUILTIN,
    pygments.Name.Tag: TYPE,
    pygments.Name: NAME,
    pygments.Operator: SYMBOL,
    pygments.Punctuation: SYMBOL,
    pygments.Generic.Heading: HEADING,
    pygments.Generic.Subheading: HEADING,
}


class Token(NamedTuple):
    """Characters of one colour."""

    kind: str
    text: str


TokenLine = tuple[Token, ...]


class SharedTokens(dict[tuple[pygments._TokenType, str, str | None], Token]):
    """Makes each distinct token once. Code repeats itself, so this keeps a large book in little memory."""

    def __missing__(self, key: tuple[pygments._TokenType, str, str | None]) -> Token:
        token_type, text, role = key
        while token_type not in _KINDS:
            token_type = token_type.parent or pygments.Token
        kind = _KINDS[token_type]
        token = self[key] = Token(role if role and kind == NAME else kind, text)
        return token


def by_line(
    stream: Iterable[tuple[int, pygments._TokenType, str]], roles: Mapping[int, str], shared: SharedTokens
) -> tuple[TokenLine, ...]:
    """Pygments' tokens as ours, in lines. `roles` has a more exact kind for the names at some offsets."""
    lines: list[list[Token]] = [[]]
    for offset, token_type, text in stream:
        if "\n" in text:
            first, *rest = text.split("\n")
            if first:
                lines[-1].append(shared[token_type, first, None])
            lines += [[shared[token_type, part, None]] if part else [] for part in rest]
        elif text:
            lines[-1].append(shared[token_type, text, roles.get(offset)])
    return tuple(map(tuple, lines))
