"""Pygments' Go lexer, taught that a fragment may start or end inside a comment or a raw string."""

import re
from collections.abc import Sequence
from typing import ClassVar

from pygments.lexer import inherit, words
from pygments.lexers.go import GoLexer
from pygments.token import Comment, Name, Number, Operator, Punctuation, String, Whitespace

from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import CALL, DECLARED, NAMED_TYPE, SharedTokens, TokenLine, by_line
from seedbook.base.golang.declarations import FUNCTION
from seedbook.base.golang.masking import KEYWORDS

_PATTERNS = [" ".join(rule[0].words) if isinstance(rule[0], words) else rule[0] for rule in GoLexer.tokens["root"]]
_SPECIAL_WORDS = "|".join(sorted(set(re.findall(r"[a-z]\w+", " ".join(_PATTERNS)))))
"""Every word that a rule of Pygments may treat as more than a name."""


_TYPE = r"(?:\w++\.)?+([^\W\d]\w*+)(?![.(])"
_ROLE = re.compile(
    rf"""
      (?:type\ | ^var\ | ^const\ ) (?!(?:{KEYWORDS})\b)(\w++)
    | (?:chan\ | (?!(?:{KEYWORDS})\b)\w++\ ++) (?:\*|\.\.\.)? (?!(?:{KEYWORDS})\b){_TYPE}   # after a name
    | (?:\]\*?(?<![^\[]\]\*) | \]\*(?=(?:\w++\.)?[A-Z]) | \)\ \*? | \.\(\*? | map\[ | new\() {_TYPE}
    | (\w++)(?={{)                                                                         # a literal's
    | (\w++)(?=\()                                                                         # a call
    | \w++
    """,
    re.VERBOSE | re.MULTILINE,
)
"""gofmt's spacing tells a type from a value: `a *T`, but `a * b`. A match within a comment or string does no harm."""
_ROLES = (DECLARED, NAMED_TYPE, NAMED_TYPE, NAMED_TYPE, CALL)
_RESULTS = re.compile(r"\) \(([^()\n]*+)\)(?: \{|$)", re.MULTILINE)
_RESULT_TYPE = re.compile(r"\w++(?=,|$)")


class FragmentLexer(GoLexer):
    """Has a state for each opening."""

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


def lex_go(lines: Sequence[str], opening: Opening, shared: SharedTokens | None = None) -> tuple[TokenLine, ...]:
    """The tokens of each line, with declared names, calls and types told apart from other names."""
    text = "\n".join(lines)
    stack = ("root",) if opening is Opening.CODE else ("root", opening.value)
    return by_line(
        _LEXER.get_tokens_unprocessed(text, stack), _roles(text), SharedTokens() if shared is None else shared
    )


def _roles(text: str) -> dict[int, str]:
    """By offset, the kind of token for each name that the text shows to be declared there, or to be a type."""
    roles = {match.start(group): _ROLES[group - 1] for match in _ROLE.finditer(text) if (group := match.lastindex)}
    for function in FUNCTION.finditer(text):
        roles |= {function.start("name"): DECLARED, function.start("owner"): NAMED_TYPE}
    for results in _RESULTS.finditer(text):
        roles |= {name.start(): NAMED_TYPE for name in _RESULT_TYPE.finditer(text, *results.span(1))}
    return roles
