"""What gofmt's indentation tells about the lines on each side of a gap."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import chain, pairwise
from typing import NamedTuple

from seedbook.splitting.blocks import Line, opens, outdented
from seedbook.splitting.kinds import Kind

_RUNS_ON = ("+", "&&", "||", ".", "|", "=", "-", "*")
_BRANCHES = {Kind.IF, Kind.ELSE, Kind.LOOP}
_STATEMENTS = {*_BRANCHES, Kind.RETURN, Kind.SWITCH, Kind.DEFER, Kind.DEFINITION, Kind.CALL, Kind.VARIABLE}


class Sides(NamedTuple):
    """The lines on each side of a gap, nearest first, as far as they may belong together."""

    above: Sequence[Line]
    below: Sequence[Line]


class Scope(StrEnum):
    IMPORTS = "imports"
    GROUP = "a declaration group"
    STRUCT = "a struct"
    INTERFACE = "an interface"
    LIST = "a list"
    BODY = "a function body"
    ASSIGNMENTS = "assignments"
    UNKNOWN = "some block"


def balance(line: Line) -> int:
    return line.code.count("(") + line.code.count("{") - line.code.count(")") - line.code.count("}")


def runs_on(line: Line) -> bool:
    return line.code.endswith(_RUNS_ON) and not line.code.endswith(("++", "--"))


def first_code(lines: Sequence[Line]) -> Line | None:
    return next((line for line in lines if line.code and not line.carried), None)


def step(sides: Sides) -> int | None:
    """How much deeper the lines below stand than those above lead one to expect; None if they do not tell."""
    last, first = sides.above[0], sides.below[0]
    level = _level_after(sides.above)
    if level is None or first.carried:
        return None
    jump = level_of(sides.below) - level
    # A comment beside a case may stand at either level.
    return 0 if jump == 1 and last.kind is Kind.COMMENT and first.kind is Kind.CASE else jump


def level_of(below: Sequence[Line]) -> int:
    """The level of the block that these lines begin in."""
    code = first_code(below)
    return below[0].indent + bool(code and outdented(code) and code.indent == below[0].indent)


def _level_after(above: Sequence[Line]) -> int | None:
    """Goes back to the line on which the last statement began."""
    last = above[0]
    unopened = 0
    for line, earlier in pairwise(chain(above, [None])):
        if line is None or line.carried:
            unopened += balance(line) if line else 0
            continue
        if outdented(line):
            return line.indent + (opens(last) or last.kind is Kind.LABEL)
        unopened += balance(line)
        if unopened >= opens(last) and not (earlier and runs_on(earlier) and earlier.indent <= line.indent):
            return line.indent + opens(last)
    return None


def outer(lines: Sequence[Line], level: int) -> int | None:
    """The index of the nearest line of code that stands left of this level."""
    for index, line in enumerate(lines):
        if line.indent < level and line.code and not line.carried and line.kind is not Kind.LABEL:
            return index
    return None


def opener_of(above: Sequence[Line], level: int) -> Line | None:
    """The line that opens the block at this level. The end of a wrapped signature stands as deep as the body."""
    index = outer(above, level)
    for line in above[:index]:
        if line.indent == level and line.code.endswith(" {") and balance(line) <= 0 and not outdented(line):
            return line._replace(kind=Kind.FUNCTION, indent=level - 1)
    return None if index is None else above[index]


def scope_opened_by(opener: Line) -> Scope | None:
    if opener.code.endswith("struct {"):
        return Scope.STRUCT
    if opener.code.endswith("interface {"):
        return Scope.INTERFACE
    if opener.code in ("import (", "const (", "var (", "type ("):
        return Scope.IMPORTS if opener.kind is Kind.IMPORT else Scope.GROUP
    if opener.kind is Kind.CASE or opener.code.endswith(" {"):
        return None if opener.kind in (Kind.END_OF_ELEMENT, Kind.KEYED) and "func" not in opener.code else Scope.BODY
    return Scope.LIST if opens(opener) else None


def scope_of(lines: Sequence[Line], level: int) -> Scope:
    """What may hold these lines, going by those that stand at this level."""
    end = outer(lines, level)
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


def closes(opener: Line, closer: Line) -> bool:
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
