"""Follows a fragment's brackets, and works out which block each line stands in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from seedbook.golang import codelines
from seedbook.golang.codelines import CodeLine
from seedbook.golang.declarations import FUNCTION

FILE_KEYWORDS = frozenset({"package", "import", "func", "type", "var", "const"})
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
class Open:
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
    placed: tuple[tuple[CodeLine, tuple[Open, ...]], ...]
    """Each line at the top level or in a block that the fragment opens, with the blocks around it, outermost first."""
    unclosed: tuple[Open, ...]


def follow_brackets(lines: list[CodeLine], *, first_is_indented: bool) -> Nesting:
    """Places each line in its block. `first_is_indented` restores an indent that the first line has lost."""
    if first_is_indented and lines and lines[0].number == 1:
        lines = [replace(lines[0], indented=True), *lines[1:]]
    stack: list[Open] = []
    outer_lines: list[CodeLine] = []
    placed: list[tuple[CodeLine, tuple[Open, ...]]] = []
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
                stack.append(Open(_opened_block(line, place), line))
            elif stack:
                stack.pop()
            elif not at_top and not line.indented:
                at_top, closer = True, bracket
    outer = _outer_block(outer_lines, closer) if outer_lines else None
    return Nesting(outer, tuple(outer_lines), at_top, tuple(placed), tuple(stack))


def _starts_declaration(line: CodeLine) -> bool:
    if line.words[0] == "func":
        return line.shape.startswith("Fn") or FUNCTION.match(line.code) is not None
    return line.words[0] in FILE_KEYWORDS and (not line.indented or line.words[0] in ("package", "import"))


def _brackets(line: CodeLine) -> Iterator[tuple[int, str]]:
    return ((place, letter) for place, letter in enumerate(line.shape) if letter in "()[]{}")


def _opened_block(line: CodeLine, place: int) -> Block:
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
    content = [line for line in lines if line.shape.strip(")]},")]
    if not content:
        return Block.OTHER
    if all(line.is_a(codelines.IMPORT) and " " not in line.words[-1] for line in content) and closer != "}":
        return Block.IMPORTS
    values = [line for line in content if line.is_a(codelines.VALUE) and line.shape[-1] != ","]
    if (values and closer == ")") or any(map(_can_only_be_a_spec, values)):
        return Block.VALUES
    if all(line.shape.startswith("n=") for line in content) and closer != "}":
        # Assignments and the specs of a block look alike, but code seldom assigns to exported names.
        return Block.VALUES if all(line.words[0][0].isupper() for line in content) else Block.OTHER
    if any(codelines.STATEMENT.match(line.shape) for line in content):
        return Block.FUNCTION if closer != ")" else Block.OTHER
    if any(line.is_a(codelines.KEYED) or line.shape[0] == "{" for line in content):
        return Block.LITERAL
    if any(line.is_a(codelines.METHOD) and line.shape[-1] not in ",{" for line in content):
        return Block.INTERFACE
    fields = [line for line in content if line.is_a(codelines.FIELD)]
    if fields and all(line.is_a(codelines.FIELD) or line.is_a(codelines.EMBEDDED) for line in content):
        # A var block's lines look the same, but for tags and the closing bracket.
        return Block.STRUCT if closer == "}" or any(line.shape[-1] == "s" for line in fields) else Block.FIELDS
    endings = {line.shape[-1] for line in content}
    if "," in endings and endings <= set(",{("):
        return Block.LITERAL if closer == "}" else Block.LIST
    return Block.OTHER


def _can_only_be_a_spec(line: CodeLine) -> bool:
    return line.aligned or line.is_a(codelines.TYPED_VALUE) or "iota" in line.words
