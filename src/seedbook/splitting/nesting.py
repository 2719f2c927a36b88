"""Evidence at a gap inside a declaration."""

import re
from collections.abc import Iterator, Sequence

from seedbook.splitting.blocks import Line, opens, outdented
from seedbook.splitting.kinds import Kind
from seedbook.splitting.layout import Scope, Sides, closes, first_code, opener_of, outer, scope_of, scope_opened_by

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


def scopes(sides: Sides, level: int) -> tuple[Scope, Scope]:
    opener = opener_of(sides.above, level)
    opened = scope_opened_by(opener) if opener else None
    return opened or scope_of(sides.above, level), scope_of(sides.below, level)


def nesting_conflicts(sides: Sides, level: int) -> Iterator[str]:
    upper, lower = scopes(sides, level)
    if upper is not lower and Scope.UNKNOWN not in (upper, lower) and {upper, lower} not in _LOOKALIKES:
        yield "the two sides stand in different sorts of block"
    opener, closer = opener_of(sides.above, level), outer(sides.below, level)
    if opener and closer is not None and not closes(opener, sides.below[closer]):
        yield "the block that is open above is not the one closed below"
    if upper is Scope.STRUCT and _fields(sides.above, level) & _fields(sides.below, level):
        yield "a field is repeated"
    last, code = first_code(sides.above), first_code(sides.below)
    if last and code and last.kind is Kind.RETURN and last.indent == level and not opens(last) and not outdented(code):
        yield "code follows a return"


def _fields(lines: Sequence[Line], level: int) -> set[str]:
    inside = lines[: outer(lines, level)]
    return {line.code.split()[0] for line in inside if line.kind is Kind.FIELD and line.indent == level} - {"_"}


def nesting_evidence(sides: Sides, level: int) -> Iterator[str]:
    last, first = sides.above[0], sides.below[0]
    upper, lower = scopes(sides, level)
    yield f"{upper} above meets {lower} below"
    if level > 1:
        yield "both sides are nested " + ("two levels deep" if level == 2 else "equally deep")
    yield f"the lines below start with {first.kind}"
    if opens(last):
        yield "a block opens with a blank line"
        yield f"a blank line follows the opening of {last.kind}"
    else:
        yield f"the lines above end with {last.kind}"
        yield f"{first.kind} comes after {last.kind}"
    if last.kind is first.kind is Kind.IMPORT_PATH:
        yield from _import_groups(sides)
    if {upper, lower} <= {Scope.BODY, Scope.ASSIGNMENTS, Scope.UNKNOWN}:
        end = outer(sides.above, 1)
        header = None if end is None else sides.above[end]
        body = Sides(sides.above[:end], sides.below[: outer(sides.below, 1)])
        yield from _results(header, body)
        yield from _variables(header, body, level, ends=len(body.below) < len(sides.below))


def _import_groups(sides: Sides) -> Iterator[str]:
    upper, lower = ([line.text.partition('"')[2] for line in lines if line.kind is Kind.IMPORT_PATH] for lines in sides)
    groups = ["outside" if "." in paths[0].partition("/")[0] else "standard" for paths in (upper, lower)]
    yield "{} imports are followed by {} ones".format(*groups)
    if upper[0].split("/")[:2] == lower[0].split("/")[:2]:
        yield "a blank line parts imports from one source"
    if set(upper) & set(lower):
        yield "an import is repeated"


def _results(header: Line | None, body: Sides) -> Iterator[str]:
    upper, lower = (_returned(lines) for lines in body)
    if header and header.code.startswith("func") and header.code.endswith(" {"):
        signature = header.code.removeprefix("func (").removesuffix(" {")
        _, listed, results = signature.rpartition(") (")
        upper.add(1 if not signature.endswith(")") else results.count(",") + 1 if listed else 0)
    if upper and lower:
        yield "the two sides return " + ("as many values" if upper & lower else "different numbers of values")


def _returned(lines: Sequence[Line]) -> set[int]:
    """How many values the return statements have."""
    returns = [line.code for line in lines if line.code.startswith("return") and not opens(line)]
    flat = [_BRACKETED.sub("", _BRACKETED.sub("", code)) for code in returns]
    return {0 if code == "return" else code.count(",") + 1 for code in flat}


def _variables(header: Line | None, body: Sides, level: int, ends: bool) -> Iterator[str]:
    upper, lower = ("\n".join(line.code for line in lines) for lines in body)
    seen, used = set(_LOCAL.findall(upper + "\n" + (header.code if header else ""))), set(_LOCAL.findall(lower))
    bound = set(_LOCAL.findall(" ".join(_BINDING.findall(lower))))
    free = set(_OPERAND.findall(lower)) - bound
    if free - seen:
        yield "a variable below is " + ("not declared in the function above" if header else "not seen above")
    if (free & seen) - {"err", "t", "ctx"}:
        yield "a variable from above is used below"
    arguments = set(_ARGUMENT.findall(lower)) - bound - {"nil", "true", "false", "err", "ctx"}
    if arguments & seen:
        yield "a name from above is passed on below"
    if len(arguments - seen) > (0 if header else 1):
        yield "names passed on below are " + ("not declared in the function above" if header else "not seen above")
    yield from _lifetimes(body, level, used, ends)
    if lower.startswith(_CHECKS):
        yield "the lines below start by checking an error"


def _lifetimes(body: Sides, level: int, used: set[str], ends: bool) -> Iterator[str]:
    """Go wants each variable declared once, and then used."""
    declared: set[str] = set()
    unused: set[str] = set()
    for line in reversed(body.above):
        names = _defined(line, level)
        if unused:
            unused.difference_update(_LOCAL.findall(line.code))
        unused |= names
        declared |= names
    if unused & used - {"err"}:
        yield "a new variable above is first used below"
    elif unused - used:
        yield "a new variable above is " + ("never used" if ends else "not used below")
    if (declared - unused) & used - {"err"}:
        yield "a variable declared above is used again below"
    if any(names and names <= declared for line in body.below if (names := _defined(line, level))):
        yield "a variable is declared on both sides"
    if "err" in unused:
        yield "an error above goes unchecked"


def _defined(line: Line, level: int) -> set[str]:
    if line.indent == level and line.kind is Kind.DEFINITION:
        return set(_LOCAL.findall(line.code.partition(":=")[0]))
    return set(line.code.split()[1:2]) - {"("} if line.indent == level and line.kind is Kind.VARIABLE else set()
