"""Evidence at a gap between top-level declarations."""

import re
from collections.abc import Iterable, Iterator, Sequence

from seedbook.base.golang.declarations import FUNCTION, parse_declaration
from seedbook.seeds.splitting.layout import Sides, level_of
from seedbook.seeds.splitting.paragraphs import (
    CLOSERS,
    DECLARATIONS,
    Kind,
    Line,
    Medium,
    Paragraph,
    declared_name,
    opens,
)
from seedbook.seeds.splitting.vocabulary import names_in, parts_in

_TOP_LEVEL = {*DECLARATIONS, Kind.PACKAGE, Kind.IMPORT}
_QUALIFIER = re.compile(r"(?<![\w.])([a-z]\w{2,}+)\.[A-Z]")
_UNQUALIFIED = re.compile(r"(?<![\w.])[a-z]\w*+(?!\.)")
_TESTING = re.compile(
    # Each form starts with one of three characters and looks back from there, which is several times quicker.
    r"\.(?:(?<=\b[tb]\.)(?:Fatal|Errorf|Error\(.[^)]|Run\(|Log|Helper|N\b)|(?<=\b(?:testing|require)\.)|(?<=\bassert\.))"
    r"|\((?:(?<=\b(?:Assert|Expect)\()|t[,)])|T(?<=\bT)est[A-Z]\w*+\("
)
_WORKING = re.compile(r"^return .*\b(?:err|nil|Errorf)\b|^func (?:\([^()]*+\) )?[A-Z]", re.MULTILINE)
_MOST_TORN = 0.04
"""In a dump of whole declarations, this share of the gaps may still be mistaken for a tear."""


def is_all_declarations(paragraphs: Sequence[Paragraph], breaks: Iterable[int]) -> bool:
    """Whether a dump holds only whole declarations, as a person selects them. A search cuts anywhere."""
    if not (starts_declaration(paragraphs[0]) and _ends_declaration(paragraphs[-1])):
        return False
    torn = sum(not (_ends_declaration(paragraphs[gap - 1]) and starts_declaration(paragraphs[gap])) for gap in breaks)
    has_header = any(line.kind is Kind.PACKAGE for paragraph in paragraphs for line in paragraph.lines)
    return torn <= _MOST_TORN * len(paragraphs) and not has_header


def starts_declaration(paragraph: Paragraph) -> bool:
    """Whether it starts with a top-level declaration, or with a comment at the margin."""
    first = paragraph.lines[0]
    return paragraph.opening is Medium.CODE and not first.indent and first.kind in (*DECLARATIONS, Kind.COMMENT)


def _ends_declaration(paragraph: Paragraph) -> bool:
    """Whether a paragraph ends with code at the margin that opens no block."""
    last = paragraph.lines[-1]
    return paragraph.closing is Medium.CODE and not last.indent and bool(last.code) and not opens(last)


def purpose_evidence(sides: Sides) -> Iterator[str]:
    """Clues from which sides are tests, since those stand in files of their own."""
    codes = ["\n".join(line.code for line in lines) for lines in sides]
    tests = [bool(_TESTING.search(code)) for code in codes]
    if all(tests):
        yield "tests_on_both_sides"
    elif any(tests):
        name = ("nested_" if level_of(sides.below) else "") + ("after_test" if tests[0] else "before_test")
        yield f"{name} {'working' if _WORKING.search(codes[tests[0]]) else 'other'}"


def declared_twice(sides: Sides) -> bool:
    """Whether both sides declare one name at the top level."""
    upper, lower = (
        {
            each.label
            for line in lines
            if line.indent == 0
            for each in parse_declaration(line.code)[:1]
            if each.name not in ("_", "init")
        }
        for lines in sides
    )
    return bool(upper & lower)


def repeats_last_declaration(sides: Sides) -> bool:
    """Whether the lines below start by declaring what those above declared last."""
    upper, lower = _nearest(sides.above), _nearest(sides.below)
    if upper is None or lower is None or sides.below[0].indent or any(line.code for line in sides.below[:lower]):
        return False
    return declared_twice(Sides([sides.above[upper]], [sides.below[lower]]))


def declaration_evidence(sides: Sides) -> Iterator[str]:
    """Clues from the nearest declaration on each side."""
    above, below = sides
    upper, lower = _nearest(above), _nearest(below)
    if lower is None:
        yield "no_declaration_in_sight"
        return
    later = below[lower]
    earlier = None if upper is None else above[upper]
    imports = len(above) > 1 and above[0].code == ")" and above[1].kind is Kind.IMPORT_PATH
    kind_above = Kind.IMPORT if imports else earlier.kind if earlier else None
    yield f"follows {later.kind} {kind_above}" if kind_above else f"follows_end {later.kind}"
    if earlier and earlier.kind not in _TOP_LEVEL:
        yield "no_declaration_above"
    if later.kind not in _TOP_LEVEL:
        yield "no_declaration_below"
    if later.kind in DECLARATIONS:
        yield from _receivers(earlier, later, above)
        yield from _imports(sides)
        yield from _names(earlier, later, sides)
    if upper is not None and upper + 1 < len(above) and {above[upper].kind, later.kind} <= DECLARATIONS:
        styles = ["with" if commented else "without" for commented in (lower, not above[upper + 1].code)]
        yield "documented {} {}".format(*styles)


def _names(earlier: Line | None, later: Line, sides: Sides) -> Iterator[str]:
    """Clues on whether the declarations beside a gap mention each other, or have like names."""
    above, below = sides
    name = declared_name(later.code)
    if len(name) > 1 and not later.code.endswith("(") and any(name in line.code for line in above):
        yield "named_above"
    if earlier and earlier.kind in DECLARATIONS:
        earlier_name = declared_name(earlier.code)
        if len(earlier_name) > 3 and any(earlier_name in line.code for line in below):
            yield "named_below"
        if (parts_in(name) & parts_in(earlier_name)) - {"test"}:
            yield "named_alike"


def _nearest(lines: Sequence[Line]) -> int | None:
    """The index of the first line that starts code at the top level, if any does."""
    for index, line in enumerate(lines):
        if line.indent == 0 and line.code and line.kind not in CLOSERS and not line.carried:
            return index
    return None


def _receivers(earlier: Line | None, later: Line, above: Sequence[Line]) -> Iterator[str]:
    """Clues on whether the method below a gap belongs to a type that the code above is about."""
    if not ((method := FUNCTION.match(later.code)) and method["owner"]):
        return
    variable, owner = method.group("receiver", "owner")
    if earlier and (previous := FUNCTION.match(earlier.code)) and previous["owner"]:
        yield "one_owner" if previous["owner"] == owner else "two_owners"
    elif any(owner in line.code for line in above):
        yield "owner_named_above"
    elif earlier:
        yield "owner_not_named_above"
    elif any(f" {variable}." in f" {line.code}".replace("(", " ") for line in above):
        yield "receiver_used_above"


def _imports(sides: Sides) -> Iterator[str]:
    """Clues from whether the code below uses the packages that are imported above."""
    imports = [line for line in sides.above if line.kind in (Kind.IMPORT_PATH, Kind.IMPORT, Kind.PACKAGE)]
    if not imports:
        return
    code = "\n".join(line.code for line in sides.below)
    packages = set(_QUALIFIER.findall(code)).difference(_UNQUALIFIED.findall(code))
    paths = "\n".join(line.text for line in imports if line.kind is not Kind.PACKAGE)
    missing = packages - names_in(paths)
    if missing:
        whole = imports[-1].kind is not Kind.IMPORT_PATH
        yield "not_imported" if whole else "not_in_last_imports"
    if packages - missing:
        yield "import_used"
