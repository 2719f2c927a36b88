"""Evidence at a gap between top-level declarations."""

import re
from collections.abc import Iterable, Iterator, Sequence

from seedbook.splitting.blocks import Block, Line, Medium, opens
from seedbook.splitting.kinds import CLOSERS, DECLARATIONS, Kind, declared_name
from seedbook.splitting.layout import Sides, level_of
from seedbook.splitting.vocabulary import names_in, parts_in

_TOP_LEVEL = {*DECLARATIONS, Kind.PACKAGE, Kind.IMPORT}
_RECEIVER = re.compile(r"func \((?:(\w+) )?\*?(\w+)")
_DECLARED = re.compile(r"(?:func(?: \([^()]*+\))?|type|var|const) (?!_\b|init\b)\w+")
_QUALIFIER = re.compile(r"(?<![\w.])([a-z]\w{2,}+)\.[A-Z]")
_UNQUALIFIED = re.compile(r"(?<![\w.])[a-z]\w*+(?!\.)")
_TESTING = re.compile(
    r"\b(?:[tb]\.(?:Fatal|Errorf|Error\(.[^)]|Run\(|Log|Helper|N\b)|testing\.|assert\.|require\.|Assert\(|Expect\("
    r"|Test[A-Z]\w*+\()|\(t[,)]"
)
_WORKING = re.compile(r"^return .*\b(?:err|nil|Errorf)\b|^func (?:\([^()]*+\) )?[A-Z]", re.MULTILINE)
_MOST_TORN = 0.04
"""In a dump of whole declarations, this share of the gaps may still be mistaken for a tear."""


def is_all_declarations(blocks: Sequence[Block], breaks: Iterable[int]) -> bool:
    """A person selects whole declarations, whereas a search cuts anywhere, and whole files have headers."""
    if not (starts_declaration(blocks[0]) and _ends_declaration(blocks[-1])):
        return False
    torn = sum(not (_ends_declaration(blocks[gap - 1]) and starts_declaration(blocks[gap])) for gap in breaks)
    has_header = any(line.kind is Kind.PACKAGE for block in blocks for line in block.lines)
    return torn <= _MOST_TORN * len(blocks) and not has_header


def starts_declaration(block: Block) -> bool:
    first = block.lines[0]
    return block.opening is Medium.CODE and not first.indent and first.kind in (*DECLARATIONS, Kind.COMMENT)


def _ends_declaration(block: Block) -> bool:
    last = block.lines[-1]
    return block.closing is Medium.CODE and not last.indent and bool(last.code) and not opens(last)


def purpose_evidence(sides: Sides) -> Iterator[str]:
    """Tests stand in files of their own."""
    codes = ["\n".join(line.code for line in lines) for lines in sides]
    tests = [bool(_TESTING.search(code)) for code in codes]
    if all(tests):
        yield "test code stands not far above and below"
    elif any(tests):
        order = "follows test code" if tests[0] else "is followed by test code"
        place = "in one function, " if level_of(sides.below) else ""
        yield f"{place}{'working code' if _WORKING.search(codes[tests[0]]) else 'other code'} {order}"


def declared_twice(sides: Sides) -> bool:
    upper, lower = (
        {match[0] for line in lines if line.indent == 0 and (match := _DECLARED.match(line.code))} for lines in sides
    )
    return bool(upper & lower)


def repeats_last_declaration(sides: Sides) -> bool:
    upper, lower = _nearest(sides.above), _nearest(sides.below)
    if upper is None or lower is None or sides.below[0].indent or any(line.code for line in sides.below[:lower]):
        return False
    return declared_twice(Sides([sides.above[upper]], [sides.below[lower]]))


def declaration_evidence(sides: Sides) -> Iterator[str]:
    above, below = sides
    upper, lower = _nearest(above), _nearest(below)
    if lower is None:
        yield "no declaration is in sight below"
        return
    later = below[lower]
    earlier = None if upper is None else above[upper]
    imports = len(above) > 1 and above[0].code == ")" and above[1].kind is Kind.IMPORT_PATH
    yield f"{later.kind} follows {Kind.IMPORT if imports else earlier.kind if earlier else 'the end of a declaration'}"
    if earlier and earlier.kind not in _TOP_LEVEL:
        yield "the lines above are no declaration"
    if later.kind not in _TOP_LEVEL:
        yield "the lines below are no declaration"
    if later.kind in DECLARATIONS:
        yield from _receivers(earlier, later, above)
        yield from _imports(sides)
        yield from _names(earlier, later, sides)
    if upper is not None and upper + 1 < len(above) and {above[upper].kind, later.kind} <= DECLARATIONS:
        styles = ["with" if commented else "without" for commented in (lower, not above[upper + 1].code)]
        yield "a declaration {} a comment follows one {}".format(*styles)


def _names(earlier: Line | None, later: Line, sides: Sides) -> Iterator[str]:
    above, below = sides
    name = declared_name(later.code)
    if len(name) > 1 and not later.code.endswith("(") and any(name in line.code for line in above):
        yield "what is declared below is named above"
    if earlier and earlier.kind in DECLARATIONS:
        earlier_name = declared_name(earlier.code)
        if len(earlier_name) > 3 and any(earlier_name in line.code for line in below):
            yield "what is declared above is named below"
        if (parts_in(name) & parts_in(earlier_name)) - {"test"}:
            yield "the nearest declarations are named alike"


def _nearest(lines: Sequence[Line]) -> int | None:
    for index, line in enumerate(lines):
        if line.indent == 0 and line.code and line.kind not in CLOSERS and not line.carried:
            return index
    return None


def _receivers(earlier: Line | None, later: Line, above: Sequence[Line]) -> Iterator[str]:
    if not (method := _RECEIVER.match(later.code)):
        return
    variable, owner = method.groups()
    if earlier and (previous := _RECEIVER.match(earlier.code)):
        yield f"methods of {'one type' if previous[2] == owner else 'different types'} meet"
    elif any(owner in line.code for line in above):
        yield "a method below belongs to a type named above"
    elif earlier:
        yield "a method below belongs to a type not named above"
    elif any(f" {variable}." in f" {line.code}".replace("(", " ") for line in above):
        yield "the receiver below is used above"


def _imports(sides: Sides) -> Iterator[str]:
    """Code may use only the packages that its file imports."""
    imports = [line for line in sides.above if line.kind in (Kind.IMPORT_PATH, Kind.IMPORT, Kind.PACKAGE)]
    if not imports:
        return
    code = "\n".join(line.code for line in sides.below)
    packages = set(_QUALIFIER.findall(code)).difference(_UNQUALIFIED.findall(code))
    paths = "\n".join(line.text for line in imports if line.kind is not Kind.PACKAGE)
    missing = packages - names_in(paths)
    if missing:
        whole = imports[-1].kind is not Kind.IMPORT_PATH
        yield "a package used below is " + ("not imported above" if whole else "not among the last imports above")
    if packages - missing:
        yield "a package imported above is used below"
