"""Pygments' Go lexer, taught that a fragment may start or end inside a comment or a raw string."""

import re
from collections.abc import Sequence
from typing import ClassVar

from pygments.lexer import inherit, words
from pygments.lexers.go import GoLexer
from pygments.token import Comment, Name, Number, Operator, Punctuation, String, Whitespace

from seedbook.core.model import Opening
from seedbook.core.tokens import TokenLine, by_line

_PATTERNS = [" ".join(rule[0].words) if isinstance(rule[0], words) else rule[0] for rule in GoLexer.tokens["root"]]
_SPECIAL_WORDS = "|".join(sorted(set(re.findall(r"[a-z]\w+", " ".join(_PATTERNS)))))
"""Every word that a rule of Pygments may treat as more than a name."""


class FragmentLexer(GoLexer):
    tokens: ClassVar = {
        "root": [
            # Pygments tries rules in turn, so the commonest tokens come first.
            (r"\s+", Whitespace),
            (r"[(){}\[\],;]|\.(?![.\d])", Punctuation),
            (r"(?:[a-z]*[A-Z_]|[a-z]{12})\w*|(?<=[\w)\]]\.)[^\W\d]\w*", Name.Other),
            (rf"(?!(?:{_SPECIAL_WORDS})\b)[a-z]\w*", Name.Other),
            (r":=|[=!]=?|[*:](?!=)", Operator),
            # As in Go's own scanner: these run to the end of the input, and a quoted string to the end of its line.
            (r"/\*[\s\S]*?(?:\*/|\Z)", Comment.Multiline),
            (r"`[^`]*`?", String.Backtick),
            (r'"(?:[^"\\\n]|\\.)*+"?', String),
            (r"0[xX][\w.]*(?:(?<=[pP])[-+]\w+)?|\.?\d[\w.]*(?:(?<=[eE])[-+]\w+)?", Number),
            inherit,
        ],
        Opening.COMMENT.value: [(r"[\s\S]*?(?:\*/|\Z)", Comment.Multiline, "#pop")],
        Opening.RAW_STRING.value: [(r"[^`]*`?", String.Backtick, "#pop")],
    }


_LEXER = FragmentLexer()


def lex_go(lines: Sequence[str], opening: Opening) -> tuple[TokenLine, ...]:
    stack = ("root",) if opening is Opening.CODE else ("root", opening.value)
    return by_line(_LEXER.get_tokens_unprocessed("\n".join(lines), stack))
