"""Tokens for an excerpt in any language."""

from collections.abc import Sequence

from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import PLAIN, SharedTokens, Token, TokenLine, by_line
from seedbook.base.golang.lexer import lex_go

# Some of Pygments' lexers take quadratic time on long input. Ours for Go does not.
_LONGEST_LINE = 2_000
_LONGEST_TEXT = 50_000


def highlight(
    lines: Sequence[str], language: str, opening: Opening = Opening.CODE, shared: SharedTokens | None = None
) -> tuple[TokenLine, ...]:
    """The tokens of each line. They are plain if Pygments does not know the language, or would alter the text."""
    if not lines:
        return ()
    if language == "go":
        return lex_go(lines, opening, shared)
    text = "\n".join(lines) + "\n"
    plain = tuple((Token(PLAIN, line),) if line else () for line in lines)
    if len(text) > _LONGEST_TEXT or max(map(len, lines)) > _LONGEST_LINE:
        return plain
    try:
        lexer = find_lexer_class_by_name(language)()
    except ClassNotFound:
        return plain
    tokens = by_line(lexer.get_tokens_unprocessed(text), {}, SharedTokens())[:-1]
    # Console lexers, among others, drop or reorder text.
    return tokens if ["".join(token.text for token in line) for line in tokens] == list(lines) else plain
