"""Works out which block each line of a Go fragment stands in, such as a struct, a function or a const group.

A fragment does not parse, so a line is recognised by its shape. That spells it with one character for each token: `n` a
name, `s` a string, `0` a number, `K` a keyword that only a statement holds, `F` func, `T` struct or interface, and
operators as they are written.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from seedbook.base.core.tokens import (
    BUILTIN,
    COMMENT,
    KEYWORD,
    NAMES,
    NUMBER,
    SPACE,
    STRING,
    SYMBOL,
    TYPE,
    Token,
    TokenLine,
)
from seedbook.base.golang.declarations import FUNCTION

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

_TOP_LEVEL_KEYWORDS = frozenset({"package", "import", "func", "type", "var", "const"})
_DEEPEST = 8
"""No name is declared deeper than this, and an endless run of brackets must not cost its square."""
_CONTROL = frozenset({"if", "for", "switch", "select", "else", "case", "default"})


class Block(StrEnum):
    """What a pair of brackets holds."""

    IMPORTS = "import block"
    CONST = "const block"
    VAR = "var block"
    VALUES = "const or var block"
    TYPES = "type block"
    STRUCT = "struct"
    FIELDS = "struct or var block"
    INTERFACE = "interface"
    FUNCTION = "function"
    LITERAL = "composite literal"
    LIST = "list"
    OTHER = "block"


_GROUPS = {"import": Block.IMPORTS, "const": Block.CONST, "var": Block.VAR, "type": Block.TYPES}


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
        """Whether the line's whole shape matches a pattern."""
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
    """The character that stands for a keyword or an operator in a line's shape."""
    return text if len(text) == 1 else _SPELLINGS.get(text, "K" if kind == KEYWORD else "+")


@dataclass(frozen=True, slots=True)
class OpenBlock:
    """A block, and the line that opened it."""

    block: Block
    line: CodeLine


@dataclass(frozen=True)
class Nesting:
    """Where the lines of a fragment stand."""

    outer: Block | None
    """The block that the fragment starts in; None at the top level of a file."""
    outer_lines: tuple[CodeLine, ...]
    """The lines that stand directly in that block."""
    leaves_outer: bool
    placed: tuple[tuple[CodeLine, tuple[OpenBlock, ...]], ...]
    """Each line at the top level or in a block that the fragment opens, with the blocks around it, outermost first."""
    unclosed: tuple[OpenBlock, ...]


def follow_brackets(lines: list[CodeLine], *, first_is_indented: bool) -> Nesting:
    """Places each line in its block. `first_is_indented` restores an indent that the first line has lost."""
    if first_is_indented and lines and lines[0].number == 1:
        lines = [replace(lines[0], indented=True), *lines[1:]]
    stack: list[OpenBlock] = []
    outer_lines: list[CodeLine] = []
    placed: list[tuple[CodeLine, tuple[OpenBlock, ...]]] = []
    at_top = False
    closer = None
    for line in lines:
        if _starts_declaration(line):
            stack.clear()
            at_top = True
        if stack or at_top:
            placed.append((line, tuple(stack[:_DEEPEST])))
        else:
            outer_lines.append(line)
        for place, bracket in _brackets(line):
            if bracket in "([{":
                stack.append(OpenBlock(_opened_block(line, place), line))
            elif stack:
                stack.pop()
            elif not at_top and not line.indented:
                at_top, closer = True, bracket
    outer = _outer_block(outer_lines, closer) if outer_lines else None
    return Nesting(outer, tuple(outer_lines), at_top, tuple(placed), tuple(stack))


def _starts_declaration(line: CodeLine) -> bool:
    """Whether a line starts a top-level declaration, and so ends every block above it."""
    if line.words[0] == "func":
        return line.shape.startswith("Fn") or FUNCTION.match(line.code) is not None
    return line.words[0] in _TOP_LEVEL_KEYWORDS and (not line.indented or line.words[0] in ("package", "import"))


def _brackets(line: CodeLine) -> Iterator[tuple[int, str]]:
    """The place and the character of each bracket in a line's shape."""
    return ((place, letter) for place, letter in enumerate(line.shape) if letter in "()[]{}")


def _opened_block(line: CodeLine, place: int) -> Block:
    """The block that the bracket at this place in a line opens."""
    before = line.words[place - 1] if place else ""
    if line.shape[place] != "{":
        return _GROUPS.get(before, Block.LIST)
    if before in ("struct", "interface"):
        return Block(before)
    if place < len(line.shape) - 1:
        return Block.LITERAL
    if _CONTROL.intersection(line.words[:2]):
        return Block.OTHER
    return Block.FUNCTION if "F" in line.shape or line.shape[0] == ")" or before == ")" else Block.LITERAL


def _outer_block(lines: list[CodeLine], closer: str | None) -> Block:
    """The block that a fragment starts in, by the lines that stand directly in it and the bracket that closes it."""
    content = [line for line in lines if line.shape.strip(")]},")]
    if not content:
        return Block.OTHER
    return (
        _as_imports(content, closer)
        or _as_values(content, closer)
        or _as_body(content, closer)
        or _as_struct(content, closer)
        or _as_elements(content, closer)
        or Block.OTHER
    )


def _as_imports(lines: list[CodeLine], closer: str | None) -> Block | None:
    """An import block, if every line is an import's path."""
    are_paths = all(line.is_a(IMPORT) and " " not in line.words[-1] for line in lines)
    return Block.IMPORTS if are_paths and closer != "}" else None


def _as_values(lines: list[CodeLine], closer: str | None) -> Block | None:
    """A const or var block, if the lines can only be its specs; an unknown block if they may be assignments too."""
    specs = [line for line in lines if line.is_a(VALUE) and line.shape[-1] != ","]
    if (specs and closer == ")") or any(map(_can_only_be_a_spec, specs)):
        return Block.VALUES
    if closer == "}" or not all(line.shape.startswith("n=") for line in lines):
        return None
    # Assignments and the specs of a block look alike, but code seldom assigns to exported names.
    return Block.VALUES if all(line.words[0][0].isupper() for line in lines) else Block.OTHER


def _as_body(lines: list[CodeLine], closer: str | None) -> Block | None:
    """A function, a literal or an interface, if any line is a statement, a keyed element or a method."""
    if any(STATEMENT.match(line.shape) for line in lines):
        return Block.FUNCTION if closer != ")" else Block.OTHER
    if any(line.is_a(KEYED) or line.shape[0] == "{" for line in lines):
        return Block.LITERAL
    if any(line.is_a(METHOD) and line.shape[-1] not in ",{" for line in lines):
        return Block.INTERFACE
    return None


def _as_struct(lines: list[CodeLine], closer: str | None) -> Block | None:
    """A struct, or what may be one, if every line is a field."""
    fields = [line for line in lines if line.is_a(FIELD)]
    if not fields or not all(line.is_a(FIELD) or line.is_a(EMBEDDED) for line in lines):
        return None
    # A var block's lines look the same, but for tags and the closing bracket.
    has_tags = any(line.shape[-1] == "s" for line in fields)
    return Block.STRUCT if closer == "}" or has_tags else Block.FIELDS


def _as_elements(lines: list[CodeLine], closer: str | None) -> Block | None:
    """A literal or a list, if the lines end in commas or open elements of their own."""
    endings = {line.shape[-1] for line in lines}
    if "," not in endings or not endings <= set(",{("):
        return None
    return Block.LITERAL if closer == "}" else Block.LIST


def _can_only_be_a_spec(line: CodeLine) -> bool:
    """Whether a line must stand in a const or var block, and cannot be an assignment."""
    return line.aligned or line.is_a(TYPED_VALUE) or "iota" in line.words
