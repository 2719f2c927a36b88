"""The names in Go text that stand for something outside their function: the one analysis of shadowing.

A name counts as local from the `{`, `;` or line after its binding until the braces around that line close. Go's own
scope is never longer, so a doubt loses a link and makes no false one.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from seedbook.base.golang.declarations import FUNCTION
from seedbook.base.golang.masking import KEYWORDS

_PREDECLARED = (
    "any|bool|byte|comparable|complex(?:64|128)?|error|float(?:32|64)|u?int(?:8|16|32|64)?|rune|string|uintptr|true|false"
    "|iota|nil|append|cap|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover"
)
_LIST = rf"(?!(?:{KEYWORDS})\b)\w++(?:, ?\w++)*+"
_BINDING = re.compile(
    rf"""\b(?:var|const|type)\ ({_LIST})
    | (?<![\w.])({_LIST}) (?: \ ?:= | \ ++(?:[*\[\w]|\.\.\.|<-chan)[^\s,()]*+ )   # before := or a type
    """,
    re.VERBOSE,
)
_MAY_BIND = re.compile(r":=| (?<=\w ) *+[*\[\w.<]")
"""A quick test that most lines fail."""
_NAME = re.compile(rf"(?<!\w)(?<![^.]\.)(?!(?:{KEYWORDS}|{_PREDECLARED})\b)([^\W\d]\w*+)(?:\.(\w++))?([:(]?)")
_HEADER = re.compile(r'package |import |\s*(?:\w+ )?"+$')
_CONTROL = re.compile(r"\s*(?:if|for|switch) ")
_SCOPE_START = re.compile("[{;]")
_GENERIC = re.compile(r"func (?:\((?:\w+ )?\*?)?\w+\[|type \w+\[")
"""Up to the bracket of a declaration's type parameters. That of `type A [N]int` has a space before it."""
_BRACKET_OR_ITEM = re.compile(r"(?P<closes>[])}])|(?:(?P<opens>[\[({])|,)\s*(?P<name>\w+)?")
_MOST_LINES_OF_TYPE_PARAMETERS = 20
_TOP_LEVEL = ("func ", "type ", "var ", "const ")


class Reference(NamedTuple):
    """A use of a name that is declared elsewhere."""

    line: int
    start: int
    name: str
    package: str | None = None
    """The import path of its qualifier."""
    owner: str | None = None
    """The type of the receiver that it is selected from."""
    certain: bool = True
    """False if it may be a local of a function whose start is out of sight."""


class _Scope:
    """What is known, line by line, of the names in one top-level declaration."""

    def __init__(self, first_lines: Sequence[str] = ()) -> None:
        """Takes the declaration's first lines, or none if its start is out of sight."""
        function = FUNCTION.match(first_lines[0]) if first_lines else None
        self.receiver, self.owner = function.group("receiver", "owner") if function else ("", "")
        self.sees_start = bool(first_lines)
        self.locals = set(_type_parameters(first_lines))
        self._by_depth: dict[int, set[str]] = defaultdict(set)
        """The locals that end with their braces, by the depth of those."""

    def bind(self, names: Iterable[str], depth: int) -> None:
        """Makes the names local until the braces at this depth close."""
        new = set(names) - self.locals
        self.locals |= new
        self._by_depth[depth] |= new

    def close(self, depth: int) -> None:
        """Ends the locals of the braces at this depth."""
        self.locals.difference_update(self._by_depth.pop(depth, ()))


def references(code: Sequence[str], packages: Mapping[str, str]) -> Iterator[Reference]:
    """Each `Name`, `package.Name` and `receiver.Name` in blanked lines. `packages` has the imports' paths by name."""
    scope, depth = _Scope(), 0
    for number, line in enumerate(code, 1):
        if line.startswith(_TOP_LEVEL):
            scope = _Scope(code[number - 1 : number - 1 + _MOST_LINES_OF_TYPE_PARAMETERS])
        if not line.strip() or _HEADER.match(line):
            continue
        depth_before, depth = depth, depth + line.count("{") - line.count("}")
        depth_of_locals = depth if _CONTROL.match(line) else min(depth_before, depth)
        found, new_locals = _read_line(code, number, scope, packages, depth_of_locals)
        yield from found
        for closed in range(depth + 1, depth_before + 1):
            scope.close(closed)
        if new_locals:
            scope.bind(new_locals, depth_of_locals)


def _read_line(
    code: Sequence[str], number: int, scope: _Scope, packages: Mapping[str, str], depth_of_locals: int
) -> tuple[list[Reference], list[str]]:
    """The references on one line, and the locals that it declares for later lines.

    A local whose scope starts on the line itself, as in `if v := f(); v`, is bound in `scope` at once.
    """
    line = code[number - 1]
    binders = _binders(line)
    found: list[Reference] = []
    pending: list[re.Match[str]] = []
    for match in _names_in(code, number):
        if pending and _SCOPE_START.search(line, pending[0].start(), match.start()):
            scope.bind((each[1] for each in pending), depth_of_locals)
            pending = []
        name, member, after = match.groups()
        hides_a_package = name in packages and not member and after != ":"
        if hides_a_package or match.start() in binders:
            if _makes_a_local(line, match.start(), name):
                pending.append(match)
        elif name not in scope.locals and (reference := _reference(number, match, scope, packages)):
            found.append(reference)
    return found, [each[1] for each in pending]


def _type_parameters(first_lines: Sequence[str]) -> list[str]:
    """The type parameters of the function, method or type that starts with these lines."""
    start = _GENERIC.match(first_lines[0]) if first_lines else None
    if not start:
        return []
    names, depth = [], 0
    for match in _BRACKET_OR_ITEM.finditer("\n".join(first_lines), start.end() - 1):
        if match["opens"]:
            depth += 1
        elif match["closes"]:
            depth -= 1
        if depth == 0:
            break
        if depth == 1 and match["name"]:
            names.append(match["name"])
    return names


def _binders(line: str) -> Container[int]:
    """The columns of the names that a line may bind."""
    if not _MAY_BIND.search(line):
        return ()
    return {column for match in _BINDING.finditer(line) for column in range(*match.span(match.lastindex or 0))}


def _names_in(code: Sequence[str], number: int) -> Iterator[re.Match[str]]:
    """The names on a line, less the first if the line above ends in a dot, which makes that one a member."""
    names = _NAME.finditer(code[number - 1])
    if number > 1 and code[number - 2].rstrip().endswith("."):
        next(names, None)
    return names


def _reference(number: int, match: re.Match[str], scope: _Scope, packages: Mapping[str, str]) -> Reference | None:
    """What a name that is not local refers to. None for a bare receiver, and for a literal's key or a label."""
    name, member, after = match.groups()
    if name == scope.receiver:
        return Reference(number, match.start(2), member, owner=scope.owner) if member else None
    if name in packages:
        return Reference(number, match.start(2), member, packages[name]) if member and member[0].isupper() else None
    if after == ":" and not member and not match.string.lstrip().startswith("case "):
        return None
    is_called = after == "(" and not member
    return Reference(number, match.start(), name, certain=scope.sees_start or name[0].isupper() or is_called)


def _makes_a_local(line: str, start: int, name: str) -> bool:
    """Whether a binding makes a local. A top-level name, the receiver and an exported field are none."""
    before = line[:start]
    return before not in (*_TOP_LEVEL, "func (") and not (name[0].isupper() and before.isspace())
