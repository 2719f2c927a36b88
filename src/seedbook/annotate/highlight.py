"""Tokens for an excerpt in any language."""

from collections.abc import Sequence
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from seedbook.core.model import Opening
from seedbook.core.tokens import PLAIN, Token, TokenLine, by_line
from seedbook.golang.lexer import lex_go

# Some of Pygments' lexers take quadratic time on long input. Ours for Go does not.
_LONGEST_LINE = 2_000
_LONGEST_TEXT = 50_000


def highlight(lines: Sequence[str], language: str, opening: Opening = Opening.CODE) -> tuple[TokenLine, ...]:
    if language == "go":
        return lex_go(lines, opening)
    text = "\n".join(lines) + "\n"
    if (lexer := _lexer(language)) and len(text) <= _LONGEST_TEXT and max(map(len, lines)) <= _LONGEST_LINE:
        tokens = by_line(lexer.get_tokens_unprocessed(text))[:-1]
        # Console lexers, among others, drop or reorder text.
        if ["".join(token.text for token in line) for line in tokens] == list(lines):
            return tokens
    return tuple((Token(PLAIN, line),) if line else () for line in lines)


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return find_lexer_class_by_name(language)()
    except ClassNotFound:
        return None
