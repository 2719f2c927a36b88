"""What a complete Go file tells. Unlike a fragment it parses, so tree-sitter reads it."""

from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_go
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from seedbook.model import LineRange, Opening

_GO = Language(tree_sitter_go.language())
_SPANNING = Query(_GO, "(comment) @comment (raw_string_literal) @raw")
_KEYWORDS = {
    "function_declaration": "func",
    "method_declaration": "func",
    "type_declaration": "type",
    "var_declaration": "var",
    "const_declaration": "const",
}


@dataclass(frozen=True, slots=True)
class TopLevel:
    name: str | None
    """`func Parse`, `type Budget` or `Budget.Take`; None for a group in brackets."""
    lines: LineRange
    """Without the comment above it."""
    members: tuple["TopLevel", ...] = ()
    """What a group declares."""


@dataclass(frozen=True, slots=True)
class GoFile:
    whole: bool
    """Whether it is one package clause, then imports, then declarations, and nothing else."""
    header_end: int
    """The last line of the package clause and the imports."""
    declarations: tuple[TopLevel, ...]
    imports: tuple[tuple[str | None, str], ...]
    """The name, where one is written, and the path."""
    spans: tuple[tuple[Opening, LineRange], ...]
    """The comments and raw strings that take several lines."""

    def opening_at(self, line: int) -> Opening:
        return next((opening for opening, (first, last) in self.spans if first < line <= last), Opening.CODE)

    def enclosing(self, line: int) -> str | None:
        """The name of the declaration that starts above this line and holds it."""
        named = (member for declaration in self.declarations for member in declaration.members or [declaration])
        return next((each.name for each in named if each.lines[0] < line <= each.lines[1]), None)


def read_go_file(text: str) -> GoFile:
    root = Parser(_GO).parse(text.encode(errors="replace") + b"\n").root_node
    nodes = [node for node in root.named_children if node.type != "comment"]
    header = [node for node in nodes if node.type in ("package_clause", "import_declaration")]
    declarations = [node for node in nodes if node.type in _KEYWORDS]
    packages = [node for node in header if node.type == "package_clause"]
    spans = [
        (Opening(kind), _lines(node))
        for kind, found in QueryCursor(_SPANNING).captures(root).items()
        for node in found
        if node.start_point.row < node.end_point.row
    ]
    return GoFile(
        whole=bool(packages) and packages == nodes[:1] and nodes == header + declarations,
        header_end=_lines(header[-1])[1] if header else 0,
        declarations=tuple(map(_top_level, declarations)),
        imports=tuple(
            (_field(spec, "name") or None, _field(spec, "path")[1:-1]) for node in header for spec in _specs(node)
        ),
        spans=tuple(sorted(spans, key=lambda span: span[1])),
    )


def _top_level(node: Node) -> TopLevel:
    keyword = _KEYWORDS[node.type]
    if keyword == "func":
        receiver, name = _receiver(node), _field(node, "name")
        return TopLevel(f"{receiver}.{name}" if receiver else f"func {name}", _lines(node))
    members = tuple(TopLevel(f"{keyword} {_field(spec, 'name')}", _lines(spec)) for spec in _specs(node))
    return TopLevel(members[0].name if len(members) == 1 else None, _lines(node), members)


def _specs(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type.endswith("_spec_list"):
            yield from _specs(child)
        elif child.type.endswith(("_spec", "_alias")):
            yield child


def _receiver(function: Node) -> str | None:
    receivers = function.child_by_field_name("receiver")
    types = [_field(node, "type") for node in receivers.named_children] if receivers else []
    return next((name.partition("[")[0].strip("(* )") for name in types if name), None)


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return child.text.decode(errors="replace") if child and child.text else ""


def _lines(node: Node) -> LineRange:
    return node.start_point.row + 1, node.end_point.row + 1
