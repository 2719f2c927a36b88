"""What a complete Go file tells. Unlike a fragment it parses, so tree-sitter reads it."""

from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_go
from tree_sitter import Language, Node, Parser, Tree

from seedbook.core.model import LineRange, Opening

_GO = Language(tree_sitter_go.language())
_OPENINGS = {
    "comment": Opening.COMMENT,
    "raw_string_literal": Opening.RAW_STRING,
    "raw_string_literal_content": Opening.RAW_STRING,
}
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
    tree: Tree

    def opening_at(self, line: int) -> Opening:
        start = (line - 1, 0)
        node = self.tree.root_node.named_descendant_for_point_range(start, start)
        return _OPENINGS.get(node.type, Opening.CODE) if node and _lines(node)[0] < line else Opening.CODE

    def enclosing(self, line: int) -> str | None:
        """The name of the declaration that starts above this line and holds it."""
        named = (member for declaration in self.declarations for member in declaration.members or [declaration])
        return next((each.name for each in named if each.lines[0] < line <= each.lines[1]), None)


def read_go_file(text: str) -> GoFile:
    # The last line ends any open comment. Otherwise the parser reads to the end anew from every `/*` in it.
    tree = Parser(_GO).parse(text.encode(errors="replace") + b"\n//*/\n")
    nodes = [node for node in tree.root_node.named_children if node.type != "comment"]
    header = [node for node in nodes if node.type in ("package_clause", "import_declaration")]
    declarations = [node for node in nodes if node.type in _KEYWORDS]
    packages = [node for node in header if node.type == "package_clause"]
    return GoFile(
        whole=bool(packages) and packages == nodes[:1] and nodes == header + declarations,
        header_end=_lines(header[-1])[1] if header else 0,
        declarations=tuple(map(_top_level, declarations)),
        imports=tuple(
            (_field(spec, "name") or None, _field(spec, "path")[1:-1]) for node in header for spec in _specs(node)
        ),
        tree=tree,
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
