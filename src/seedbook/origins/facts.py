"""What the whole file tells about a located excerpt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from seedbook.core.model import FileFacts, LineRange
from seedbook.core.progress import with_progress
from seedbook.golang.outline import Import
from seedbook.golang.packages import packages_by_name
from seedbook.golang.wholefile import GoFile, read_go_file
from seedbook.origins.checkout import Checkout
from seedbook.origins.index import Match

_QUALIFIER = re.compile(r"(?<![\w.])(\w+)\.\w|\.\.\.(\w+)\.\w")
_NAMERS = ("parameter_declaration", "variadic_parameter_declaration", "var_spec", "const_spec", "expression_list")
"""A bare name directly inside one of these is no package."""
_SCOPES = ("block", "literal_value", "func_literal", "function_type", "if_statement", "for_statement")


def facts_of(matches: Iterable[Match], checkout: Checkout) -> dict[Match, FileFacts]:
    """For those of the matches that are in Go files."""
    by_path = defaultdict(list)
    for match in matches:
        if match.path.endswith(".go"):
            by_path[match.path].append(match)
    facts: dict[Match, FileFacts] = {}
    files = zip(by_path.values(), checkout.texts(by_path), strict=True)
    for held, text in with_progress(files, "Reading declarations", len(by_path)):
        file, lines = read_go_file(text), text.split("\n")
        facts |= {match: _facts(file, lines, match.lines) for match in held}
    return facts


def _facts(file: GoFile, lines: Sequence[str], place: LineRange) -> FileFacts:
    first, last = place
    packages = packages_by_name(Import(path, 0, alias) for alias, path in file.imports)
    used = {plain or variadic for plain, variadic in _QUALIFIER.findall("\n".join(lines[first - 1 : last]))}
    if used := used & packages.keys():
        used -= set(_variables_above(file, first))
    imports = tuple((name, packages[name]) for name in sorted(used))
    return FileFacts(file.opening_at(first), file.enclosing(first), imports)


def _variables_above(file: GoFile, line: int) -> Iterator[str]:
    """The names that the enclosing declaration has bound by that line. Such a `url` hides the package."""
    row = line - 1
    pending = [node for node in file.tree.root_node.named_children if node.end_point.row >= row]
    while pending:
        node = pending.pop()
        if node.start_point.row < row and (node.end_point.row >= row or node.type not in _SCOPES):
            children = node.named_children
            pending += children
            if node.type in _NAMERS:
                yield from (child.text.decode() for child in children if child.type == "identifier" and child.text)
