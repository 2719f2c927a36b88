"""The names in Go text that stand for something outside their function: the one analysis of shadowing.

A name counts as local from the `{`, `;` or line after its binding until the braces around that line close. Go's own
scope is never longer, so a doubt loses a link and makes no false one.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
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


def references(code: Sequence[str], packages: Mapping[str, str]) -> Iterator[Reference]:
    """Each `Name`, `package.Name` and `receiver.Name` in blanked lines. `packages` has the imports' paths by name."""
    bound: set[str] = set()
    ending: dict[int, set[str]] = defaultdict(set)
    """The same locals, by the depth in braces that each lasts for."""

    def bind(names: Iterable[tuple[int, str]], lasts: int) -> None:
        new = {name for _, name in names} - bound
        bound.update(new)
        ending[lasts] |= new

    depth = 0
    receiver, owner, sees_start = "", "", False
    for number, line in enumerate(code, 1):
        if line.startswith(_TOP_LEVEL):
            bound.clear()
            ending.clear()
            sees_start = True
            receiver, owner = match.group("receiver", "owner") if (match := FUNCTION.match(line)) else ("", "")
        if not line.strip() or _HEADER.match(line):
            continue
        before, depth = depth, depth + line.count("{") - line.count("}")
        lasts = depth if _CONTROL.match(line) else min(before, depth)
        bindings = _BINDING.finditer(line) if _MAY_BIND.search(line) else ()
        binders = [range(*match.span(match.lastindex or 0)) for match in bindings]
        pending: list[tuple[int, str]] = []
        continues_a_chain = number > 1 and code[number - 2].rstrip().endswith(".")
        for match in islice(_NAME.finditer(line), continues_a_chain, None):
            start, (name, member, after) = match.start(), match.groups()
            if pending and _SCOPE_START.search(line, pending[0][0], start):
                bind(pending, lasts)
                pending = []
            if (binders and any(start in names for names in binders)) or (
                name in packages and not member and after != ":"
            ):
                if _makes_a_local(line, start, name):
                    pending.append((start, name))
            elif name in bound:
                continue
            elif name == receiver:
                if member:
                    yield Reference(number, match.start(2), member, owner=owner)
            elif name in packages:
                if member and member[0].isupper():
                    yield Reference(number, match.start(2), member, packages[name])
            elif member or after != ":" or line.lstrip().startswith("case "):
                yield Reference(
                    number, start, name, certain=sees_start or name[0].isupper() or (after == "(" and not member)
                )
        for level in range(depth + 1, before + 1):
            bound.difference_update(ending.pop(level, ()))
        bind(pending, lasts)


def _makes_a_local(line: str, start: int, name: str) -> bool:
    """Whether a binding makes a local. A top-level name, the receiver and an exported field are none."""
    before = line[:start]
    return before not in (*_TOP_LEVEL, "func (") and not (name[0].isupper() and before.isspace())
