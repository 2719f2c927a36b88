"""Recognises a line of Go by its shape, since a fragment does not parse.

A shape spells a line with one character for each token: `n` a name, `s` a string, `0` a number, `K` a keyword that only
a statement holds, `F` func, `T` struct or interface, and operators as they are written.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seedbook.core.tokens import BUILTIN, COMMENT, KEYWORD, NAMES, NUMBER, SPACE, STRING, SYMBOL, TYPE, Token, TokenLine

_LETTERS = dict.fromkeys((*NAMES, TYPE, BUILTIN), "n") | {STRING: "s", NUMBER: "0"}
_SPELLINGS = {"func": "F", "struct": "T", "interface": "T", ":=": "≔", "...": "…", "<-": "←"}

IMPORT = re.compile(r"[n.]?s")
FIELD = re.compile(r"n(?:,n)*+(?:[nFT*←]|\[[^]]*\][n*\[FT])(?:[^=≔]*[^=≔,:])?")
EMBEDDED = re.compile(r"\*?n(?:\.n)?(?:\[.*\])?s?")
METHOD = re.compile(r"n\([n,.*\[\]…←FT{}()]*\)[n(*\[←FT][^=≔]*")
VALUE = re.compile(r"n(?:,n)*+(?:[^=≔:]*=.*|[n*\[FT←].*)?")
TYPED_VALUE = re.compile(r"nn(?:\.n)?=.+")
KEYED = re.compile(r"(?:[s0]|n(?:\.n)?):.+")
STATEMENT = re.compile(r"\}?K|[^F]*?≔|[*(n][^{:]*?=|n(?:\.n)+\(.*\)$")


@dataclass(frozen=True, slots=True)
class CodeLine:
    """A line's tokens, less comments and white space."""

    number: int
    words: list[str]
    shape: str
    indented: bool
    aligned: bool
    """Whether gofmt padded an `=`, which it does only in a const or var block."""

    @property
    def code(self) -> str:
        """The tokens with a space between each two."""
        return " ".join(self.words)

    def is_a(self, shape: re.Pattern[str]) -> bool:
        return shape.fullmatch(self.shape) is not None


def code_lines(tokens: Sequence[TokenLine]) -> list[CodeLine]:
    """The lines that hold more than comments and white space."""
    lines = []
    for number, line in enumerate(tokens, 1):
        code = [token for token in line if token.kind != SPACE and token.kind != COMMENT]
        if code and code[-1].text.endswith("..."):
            # The search cut this line short, and its closing brackets with it.
            opened = sum((token.text == "(") - (token.text == ")") for token in code)
            code += [Token(SYMBOL, ")")] * opened
        if code:
            shape = "".join([_LETTERS.get(kind) or _letter(kind, text) for kind, text in code])
            aligned = shape.startswith("n=") and any(text[:2] == "  " for _, text in line[1:3])
            lines.append(CodeLine(number, [text for _, text in code], shape, line[0].text[0].isspace(), aligned))
    return lines


def _letter(kind: str, text: str) -> str:
    return text if len(text) == 1 else _SPELLINGS.get(text, "K" if kind == KEYWORD else "+")
