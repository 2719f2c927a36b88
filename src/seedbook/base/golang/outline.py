"""What a Go fragment declares and imports, and where it was cut off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import TokenLine
from seedbook.base.golang import blocks
from seedbook.base.golang.blocks import Block, CodeLine, Nesting, OpenBlock, code_lines, follow_brackets
from seedbook.base.golang.declarations import (
    Declaration,
    Import,
    one_line_members,
    parse_declaration,
    parse_member,
    parse_spec,
)

_GROUP_KEYWORDS = {Block.CONST: "const", Block.VAR: "var", Block.TYPES: "type", Block.VALUES: "value"}


@dataclass(frozen=True, slots=True)
class Outline:
    """What a fragment holds, and what it starts and ends in."""

    declarations: tuple[Declaration, ...] = ()
    imports: tuple[Import, ...] = ()
    package: str | None = None
    has_code: bool = False
    opening: Opening = Opening.CODE
    starts_in: Block | None = None
    ends_in: Block | None = None
    """The block that it starts in, if it never leaves it."""
    unclosed: Block | None = None
    """The outermost block that it opens and does not close."""

    @property
    def import_lines(self) -> set[int]:
        return {spec.line for spec in self.imports}


def outline_of(tokens: Sequence[TokenLine], opening: Opening, *, first_is_indented: bool = False) -> Outline:
    """Reads a fragment's tokens. `first_is_indented` restores an indent that its first line has lost."""
    lines = code_lines(tokens)
    if opening is Opening.RAW_STRING:
        lines = [line for line in lines if line.shape != "s"]
    nesting = follow_brackets(lines, first_is_indented=first_is_indented)
    return Outline(
        declarations=tuple(found for found in _declarations(nesting) if found.name != "_"),
        imports=tuple(_imports(nesting)),
        package=next((line.words[1] for line in lines if line.shape == "Kn" and line.words[0] == "package"), None),
        has_code=bool(lines),
        opening=opening,
        starts_in=nesting.outer,
        ends_in=None if nesting.leaves_outer else nesting.outer,
        unclosed=nesting.unclosed[0].block if nesting.unclosed else None,
    )


def _imports(nesting: Nesting) -> Iterator[Import]:
    """Each import of a fragment, with its line and any alias."""
    specs = [(line, 0) for line in nesting.outer_lines if nesting.outer is Block.IMPORTS]
    for line, around in nesting.placed:
        if around and around[-1].block is Block.IMPORTS:
            specs.append((line, 0))
        elif line.words[0] == "import":
            specs.append((line, 1))
    for line, start in specs:
        if blocks.IMPORT.fullmatch(line.shape, start):
            alias = line.words[start] if len(line.words) - start == 2 else None
            yield Import(line.words[-1].strip('"`'), line.number, alias)


def _declarations(nesting: Nesting) -> Iterator[Declaration]:
    """All that a fragment declares: at the top level, in groups, and as members of types."""
    for line in nesting.outer_lines:
        yield from _members(line, nesting.outer, None)
    for line, around in nesting.placed:
        if not around:
            yield from _top_level(line)
        elif len(around) == 1 or all(each.block in (Block.TYPES, Block.STRUCT, Block.INTERFACE) for each in around):
            yield from _members(line, around[-1].block, _type_name(around[-1]))


def _type_name(inside: OpenBlock) -> str | None:
    """The name of the type whose declaration opens this block, if one does."""
    return inside.line.words[1] if inside.line.words[0] == "type" and inside.line.shape[1] == "n" else None


def _top_level(line: CodeLine) -> Iterator[Declaration]:
    """What a line at the top level declares, with the members of a type that fits on it."""
    declared = parse_declaration(line.code, line.number)
    yield from declared
    if declared and declared[0].keyword == "type":
        yield from one_line_members(line.code, line.number, declared[0].name)


def _members(line: CodeLine, block: Block | None, owner: str | None) -> list[Declaration]:
    """What one line declares directly inside a group, a struct or an interface. Nothing in any other block."""
    if block in _GROUP_KEYWORDS and line.is_a(blocks.VALUE) and line.shape[-1] != ",":
        return parse_spec(_GROUP_KEYWORDS[block], line.code, line.number, owner)
    is_field = block in (Block.STRUCT, Block.FIELDS) and line.is_a(blocks.FIELD)
    if is_field or block is Block.INTERFACE or (block is Block.STRUCT and line.is_a(blocks.EMBEDDED)):
        return parse_member("interface" if block is Block.INTERFACE else "struct", line.code, line.number, owner)
    return []
