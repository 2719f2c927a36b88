"""Evidence at a gap inside a declaration."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto

from seedbook.seeds.splitting.layout import Sides, balance, first_code
from seedbook.seeds.splitting.paragraphs import Kind, Line, opens, outdented


class Scope(StrEnum):
    """What sort of brackets some lines stand in."""

    IMPORTS = auto()
    GROUP = auto()
    STRUCT = auto()
    INTERFACE = auto()
    LIST = auto()
    BODY = auto()
    ASSIGNMENTS = auto()
    UNKNOWN = auto()


_BRANCHES = {Kind.IF, Kind.ELSE, Kind.LOOP}
_STATEMENTS = {*_BRANCHES, Kind.RETURN, Kind.SWITCH, Kind.DEFER, Kind.DEFINITION, Kind.CALL, Kind.VARIABLE}

_BRACKETED = re.compile(r"\([^()]*+\)|\{[^{}]*+\}")
_LOCAL = re.compile(r"(?<![\w.])[a-z]\w*+")
_OPERAND = re.compile(r"(?<![\w.])(?:[a-z]\w?(?=[.,)\[])|(?:err|ctx)\b)")
_ARGUMENT = re.compile(r"(?<![\w.])[a-z]\w{2,}+(?=[,)]|\.[a-z])")
_BINDING = re.compile(r"(?<![\w, ])[\w, ]++:=|\bvar [\w, ]++|\bfunc\([^()]*+")
_CHECKS = ("if err != nil", "if !ok", "require.NoError(t, err", "assert.NoError(t, err")
_LOOKALIKES = (
    {Scope.BODY, Scope.ASSIGNMENTS},
    {Scope.GROUP, Scope.ASSIGNMENTS},
    {Scope.GROUP, Scope.STRUCT},
    {Scope.INTERFACE, Scope.STRUCT},
    {Scope.INTERFACE, Scope.BODY},
)


def _scopes(sides: Sides, level: int) -> tuple[Scope, Scope]:
    """What sort of block each side of a gap seems to stand in, at this level of indentation."""
    opener = _opener_of(sides.above, level)
    opened = _scope_opened_by(opener) if opener else None
    return opened or _scope_of(sides.above, level), _scope_of(sides.below, level)


def nesting_conflicts(sides: Sides, level: int) -> Iterator[str]:
    """Clues that two sides at the same level cannot stand in one block."""
    upper, lower = _scopes(sides, level)
    if upper is not lower and Scope.UNKNOWN not in (upper, lower) and {upper, lower} not in _LOOKALIKES:
        yield "different_scopes"
    opener, closer = _opener_of(sides.above, level), _outer(sides.below, level)
    if opener and closer is not None and not _closes(opener, sides.below[closer]):
        yield "wrong_closer"
    if upper is Scope.STRUCT and _fields(sides.above, level) & _fields(sides.below, level):
        yield "repeated_field"
    last, code = first_code(sides.above), first_code(sides.below)
    if last and code and last.kind is Kind.RETURN and last.indent == level and not opens(last) and not outdented(code):
        yield "code_after_return"


def _fields(lines: Sequence[Line], level: int) -> set[str]:
    """The names of the fields at this level, up to the end of their block."""
    inside = lines[: _outer(lines, level)]
    return {line.code.split()[0] for line in inside if line.kind is Kind.FIELD and line.indent == level} - {"_"}


def nesting_evidence(sides: Sides, level: int) -> Iterator[str]:
    """Clues from the lines that meet at the gap, and from the variables and results around it."""
    last, first = sides.above[0], sides.below[0]
    upper, lower = _scopes(sides, level)
    yield f"scopes {upper} {lower}"
    if level > 1:
        yield "two_deep" if level == 2 else "deeper"
    yield f"starts_with {first.kind}"
    if opens(last):
        yield "blank_after_opener"
        yield f"blank_after {last.kind}"
    else:
        yield f"ends_with {last.kind}"
        yield f"comes_after {first.kind} {last.kind}"
    if last.kind is first.kind is Kind.IMPORT_PATH:
        yield from _import_groups(sides)
    if {upper, lower} <= {Scope.BODY, Scope.ASSIGNMENTS, Scope.UNKNOWN}:
        end = _outer(sides.above, 1)
        header = None if end is None else sides.above[end]
        body = Sides(sides.above[:end], sides.below[: _outer(sides.below, 1)])
        yield from _results(header, body)
        yield from _variables(header, body, level, ends=len(body.below) < len(sides.below))


def _import_groups(sides: Sides) -> Iterator[str]:
    """Clues at a gap between two groups of imports: their sorts, and what they have in common."""
    upper, lower = ([line.text.partition('"')[2] for line in lines if line.kind is Kind.IMPORT_PATH] for lines in sides)
    groups = ["outside" if "." in paths[0].partition("/")[0] else "standard" for paths in (upper, lower)]
    yield "import_groups {} {}".format(*groups)
    if upper[0].split("/")[:2] == lower[0].split("/")[:2]:
        yield "imports_of_one_source"
    if set(upper) & set(lower):
        yield "repeated_import"


def _results(header: Line | None, body: Sides) -> Iterator[str]:
    """A clue on whether the two sides of a gap in a function return equally many results."""
    upper, lower = (_returned(lines) for lines in body)
    if header and header.code.startswith("func") and header.code.endswith(" {"):
        signature = header.code.removeprefix("func (").removesuffix(" {")
        _, listed, results = signature.rpartition(") (")
        upper.add(1 if not signature.endswith(")") else results.count(",") + 1 if listed else 0)
    if upper and lower:
        yield "same_results" if upper & lower else "other_results"


def _returned(lines: Sequence[Line]) -> set[int]:
    """How many values the return statements have."""
    returns = [line.code for line in lines if line.code.startswith("return") and not opens(line)]
    flat = [_BRACKETED.sub("", _BRACKETED.sub("", code)) for code in returns]
    return {0 if code == "return" else code.count(",") + 1 for code in flat}


def _variables(header: Line | None, body: Sides, level: int, ends: bool) -> Iterator[str]:
    """Clues on whether the code below a gap in a function uses the variables of the code above it."""
    upper, lower = ("\n".join(line.code for line in lines) for lines in body)
    seen, used = set(_LOCAL.findall(upper + "\n" + (header.code if header else ""))), set(_LOCAL.findall(lower))
    bound = set(_LOCAL.findall(" ".join(_BINDING.findall(lower))))
    free = set(_OPERAND.findall(lower)) - bound
    if free - seen:
        yield "variable_undeclared" if header else "variable_unseen"
    if (free & seen) - {"err", "t", "ctx"}:
        yield "variable_carried"
    arguments = set(_ARGUMENT.findall(lower)) - bound - {"nil", "true", "false", "err", "ctx"}
    if arguments & seen:
        yield "argument_carried"
    if len(arguments - seen) > (0 if header else 1):
        yield "arguments_undeclared" if header else "arguments_unseen"
    yield from _lifetimes(body, level, used, ends)
    if lower.startswith(_CHECKS):
        yield "starts_with_check"


def _lifetimes(body: Sides, level: int, used: set[str], ends: bool) -> Iterator[str]:
    """Clues from Go's rule that each variable is declared once, and then used."""
    declared: set[str] = set()
    unused: set[str] = set()
    for line in reversed(body.above):
        names = _defined(line, level)
        if unused:
            unused.difference_update(_LOCAL.findall(line.code))
        unused |= names
        declared |= names
    if unused & used - {"err"}:
        yield "first_use_below"
    elif unused - used:
        yield "never_used" if ends else "not_used_below"
    if (declared - unused) & used - {"err"}:
        yield "used_again_below"
    if any(names and names <= declared for line in body.below if (names := _defined(line, level))):
        yield "variable_redeclared"
    if "err" in unused:
        yield "unchecked_error"


def _defined(line: Line, level: int) -> set[str]:
    """The variables that a line declares, if it stands at this level."""
    if line.indent == level and line.kind is Kind.DEFINITION:
        return set(_LOCAL.findall(line.code.partition(":=")[0]))
    return set(line.code.split()[1:2]) - {"("} if line.indent == level and line.kind is Kind.VARIABLE else set()


def _outer(lines: Sequence[Line], level: int) -> int | None:
    """The index of the nearest line of code that stands left of this level."""
    for index, line in enumerate(lines):
        if line.indent < level and line.code and not line.carried and line.kind is not Kind.LABEL:
            return index
    return None


def _opener_of(above: Sequence[Line], level: int) -> Line | None:
    """The line that opens the block at this level. The end of a wrapped signature stands as deep as the body."""
    index = _outer(above, level)
    for line in above[:index]:
        if line.indent == level and line.code.endswith(" {") and balance(line) <= 0 and not outdented(line):
            return line._replace(kind=Kind.FUNCTION, indent=level - 1)
    return None if index is None else above[index]


def _scope_opened_by(opener: Line) -> Scope | None:
    """The sort of block that a line opens. None if it opens none, or if that is unclear."""
    if opener.code.endswith("struct {"):
        return Scope.STRUCT
    if opener.code.endswith("interface {"):
        return Scope.INTERFACE
    if opener.code in ("import (", "const (", "var (", "type ("):
        return Scope.IMPORTS if opener.kind is Kind.IMPORT else Scope.GROUP
    if opener.kind is Kind.CASE or opener.code.endswith(" {"):
        return None if opener.kind in (Kind.END_OF_ELEMENT, Kind.KEYED) and "func" not in opener.code else Scope.BODY
    return Scope.LIST if opens(opener) else None


def _scope_of(lines: Sequence[Line], level: int) -> Scope:
    """What may hold these lines, going by those that stand at this level."""
    end = _outer(lines, level)
    peers = [line for line in lines[:end] if line.indent == level and line.code]
    kinds = {line.kind for line in peers}
    if any(line.code.endswith(",") and balance(line) <= 0 for line in peers):
        return Scope.LIST
    if kinds & _STATEMENTS or (end is not None and lines[end].kind in (Kind.CASE, Kind.ELSE)):
        return Scope.BODY
    for kind, scope in (
        (Kind.KEYED, Scope.LIST),
        (Kind.IMPORT_PATH, Scope.IMPORTS),
        (Kind.SIGNATURE, Scope.INTERFACE),
        (Kind.CONSTANT, Scope.GROUP),
    ):
        if kind in kinds:
            return scope
    if kinds and end is not None and lines[end].code == ")":
        return Scope.GROUP
    return Scope.STRUCT if Kind.FIELD in kinds else Scope.ASSIGNMENTS if Kind.ASSIGNMENT in kinds else Scope.UNKNOWN


def _closes(opener: Line, closer: Line) -> bool:
    """Whether one line can end the block that another opened."""
    if Kind.CASE in (opener.kind, closer.kind):
        return opener.kind in (Kind.CASE, Kind.SWITCH) and (closer.kind is Kind.CASE or closer.code == "}")
    if closer.kind is Kind.ELSE:
        return opener.kind in (Kind.IF, Kind.ELSE)
    if not opens(opener):
        return True
    if opener.code.endswith(" {") and (opener.kind in _BRANCHES or opener.indent == 0) and balance(opener) <= 1:
        return closer.code.startswith("}") and (closer.code == "}" or opener.kind is Kind.VARIABLE or opens(closer))
    if opener.kind in (Kind.KEYED, Kind.ELEMENT):
        return closer.kind is Kind.END_OF_ELEMENT or opens(closer)
    return opener.code[-1] + closer.code[0] in ("{}", "()") and (balance(opener) < 2 or len(closer.code) > 1)
