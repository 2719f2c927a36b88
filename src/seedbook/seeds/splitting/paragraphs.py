"""A dump as paragraphs: the stretches between its blank lines, each read as code or as text."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.origin import Opening
from seedbook.base.golang.declarations import parse_declaration
from seedbook.base.golang.indent import levels_between
from seedbook.base.golang.opening import CARRIED, RARITY, read_as
from seedbook.seeds.splitting.language import is_markdown


class Kind(StrEnum):
    """What a line is."""

    COMMENT = auto()
    TEXT = auto()
    PACKAGE = auto()
    IMPORT = auto()
    IMPORT_PATH = auto()
    TEST = auto()
    METHOD = auto()
    FUNCTION = auto()
    TYPE = auto()
    VARIABLE = auto()
    CASE = auto()
    ELSE = auto()
    END_OF_ELEMENT = auto()
    END_OF_BLOCK = auto()
    END_OF_GROUP = auto()
    RETURN = auto()
    IF = auto()
    LOOP = auto()
    SWITCH = auto()
    DEFER = auto()
    DEFINITION = auto()
    KEYED = auto()
    LABEL = auto()
    ELEMENT = auto()
    ASSIGNMENT = auto()
    CONSTANT = auto()
    SIGNATURE = auto()
    CALL = auto()
    FIELD = auto()
    OTHER = auto()


_PATTERNS = {
    Kind.COMMENT: r"$",
    Kind.PACKAGE: r"package \w+$",
    Kind.IMPORT: r"import\b",
    Kind.IMPORT_PATH: r'(?:(?!return)[\w.]++ )?""$',
    Kind.TEST: r"func (?:Test|Benchmark|Example|Fuzz)",
    Kind.METHOD: r"func \(",
    Kind.FUNCTION: r"func \w",
    Kind.TYPE: r"type\b",
    Kind.VARIABLE: r"(?:var|const)\b",
    Kind.CASE: r"case\b|default:$",
    Kind.ELSE: r"\} else\b",
    Kind.END_OF_ELEMENT: r"[})].*,$|\}, \{$",
    Kind.END_OF_BLOCK: r"\}",
    Kind.END_OF_GROUP: r"\)",
    Kind.RETURN: r"(?:return|break|continue|goto|panic|fallthrough)\b",
    Kind.IF: r"if\b",
    Kind.LOOP: r"for\b",
    Kind.SWITCH: r"(?:switch|select)\b",
    Kind.DEFER: r"defer\b",
    Kind.DEFINITION: r"[\w, ]++:=",
    Kind.KEYED: r'[\w."]++:\s',
    Kind.LABEL: r"\w++:$",
    Kind.CONSTANT: r"\w++\s++[\w.]++\s++=|[A-Z]\w*+\s++=",
    Kind.ASSIGNMENT: r"[^=({]++=|.*(?:\+\+|--)$",
    Kind.ELEMENT: r"\{|(?![\w.]++\().*,$",
    Kind.SIGNATURE: r"\w++\((?:[^()]*+\) [\w(*\[]|\w++ [\w*\[.])",
    Kind.CALL: r"go |[\w.]++\(|.*<-",
    Kind.FIELD: r"[\w.*]++(?:, \w++)*+(?:$|\s++[\w*\[\"])",
}
_ANY = re.compile("|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _PATTERNS.items()))

_NOT_A_WORD = re.compile(r"\W")

DECLARATIONS = frozenset({Kind.TEST, Kind.METHOD, Kind.FUNCTION, Kind.TYPE, Kind.VARIABLE})
CLOSERS = frozenset({Kind.ELSE, Kind.END_OF_ELEMENT, Kind.END_OF_BLOCK, Kind.END_OF_GROUP})


def _kind_of(code: str) -> Kind:
    """The kind of a stripped line that is without its comments and the contents of its strings."""
    match = _ANY.match(code)
    return Kind[match.lastgroup] if match and match.lastgroup else Kind.OTHER


def declared_name(code: str) -> str:
    """The name that a declaration or a field begins with."""
    declared = parse_declaration(code)
    return declared[0].name if declared else _NOT_A_WORD.split(code, maxsplit=1)[0]


class Medium(StrEnum):
    """What the edge of a paragraph stands in."""

    CODE = auto()
    COMMENT = auto()
    RAW_STRING = auto()
    PROSE = auto()


class Line(NamedTuple):
    """A line of a dump, as the evidence sees it."""

    text: str
    """Stripped."""
    code: str
    """The stripped line without its comments and the contents of its strings."""
    kind: Kind
    indent: int
    carried: bool
    """It begins inside a comment, a string or prose, so its indentation tells nothing."""


class Paragraph(NamedTuple):
    """The lines between two gaps."""

    start: int
    """The seed's number for its first line."""
    lines: list[Line]
    opening: Medium
    closing: Medium


def blank_lines_between(before: Paragraph, after: Paragraph) -> int:
    """How many blank lines stand between two paragraphs."""
    return after.start - before.start - len(before.lines)


class _Option(NamedTuple):
    """One way to read a paragraph, with the cheapest way to read all before it."""

    cost: float
    opening: Medium
    closing: Medium
    masked: Sequence[str]
    before: "_Option | None"


_CHANGE_COST = 2.5
_RARITY = {Medium.PROSE: 2.0} | {Medium[opening.name]: rarity for opening, rarity in RARITY.items()}


def opens(line: Line) -> bool:
    """Whether gofmt indents what follows."""
    return line.code.endswith(("{", "(", "[")) or (line.kind is Kind.CASE and line.code.endswith(":"))


def outdented(line: Line) -> bool:
    """Whether gofmt sets the line one level left of its neighbours."""
    return line.kind in CLOSERS or line.kind in (Kind.CASE, Kind.LABEL)


def read_paragraphs(lines: Sequence[str], forced: Collection[int] = ()) -> list[Paragraph]:
    """The dump's paragraphs. One also starts at each of the `forced` lines."""
    lines = [line.rstrip() for line in lines]
    spans = list(paragraph_spans(lines, forced))
    width = _indent_width(lines)
    paragraphs = []
    for span, option in zip(spans, _likeliest_readings([lines[span] for span in spans]), strict=True):
        read = [_line(text, masked, width) for text, masked in zip(lines[span], option.masked, strict=True)]
        paragraphs.append(Paragraph(span.start + 1, read, option.opening, option.closing))
    if paragraphs and len(paragraphs[0].lines) > 1 and paragraphs[0].lines[0].indent == 0:
        # A dump is often stripped as a whole, and the second line tells what the first has lost.
        first, second = paragraphs[0].lines[:2]
        paragraphs[0].lines[0] = first._replace(indent=max(0, second.indent + levels_between(first.code, second.code)))
    return paragraphs


def paragraph_spans(lines: Sequence[str], forced: Collection[int] = ()) -> Iterator[slice]:
    """Where each paragraph lies among the lines."""
    start = None
    for index, line in enumerate([*lines, ""]):
        if start is not None and (not line.strip() or index + 1 in forced):
            yield slice(start, index)
            start = None
        if start is None and line.strip():
            start = index


def _indent_width(lines: Sequence[str]) -> int:
    """How many spaces stand for a tab."""
    steps = Counter(
        step
        for above, below in pairwise(lines)
        if above.endswith(("{", "(")) and (step := _spaces(below) - _spaces(above)) > 0
    )
    return steps.most_common(1)[0][0] if steps else min(filter(None, map(_spaces, lines)), default=4)


def _spaces(line: str) -> int:
    """How many spaces a line starts with."""
    return len(line) - len(line.lstrip(" "))


def _line(text: str, masked: str, width: int) -> Line:
    """What the splitter needs of one line. `masked` is the line without its comments and strings."""
    stripped = text.lstrip()
    margin = text[: len(text) - len(stripped)]
    indent = margin.count("\t") or len(margin) // width
    code = masked.removeprefix(CARRIED).replace("//", "").strip()
    carried = masked.startswith(CARRIED)
    return Line(stripped, code, Kind.TEXT if carried else _kind_of(code), indent, carried)


def _likeliest_readings(paragraphs: Sequence[Sequence[str]]) -> list[_Option]:
    """How to read each paragraph. It tends to start in what the last one ended in, since only a cut changes that."""
    options = [_Option(cost, medium, medium, (), None) for medium, cost in _RARITY.items()]
    for lines in paragraphs:
        best = min(options, key=_cost)
        as_code = _read(Medium.CODE, lines)
        extended = []
        for medium, rarity in _RARITY.items():
            changed = best.cost + _CHANGE_COST + rarity
            last = min(
                (last for last in options if last.closing is medium and last.cost < changed), key=_cost, default=None
            )
            # Flawless code gives no reason to change to anything else.
            if last or as_code.cost or medium is Medium.CODE:
                option = as_code if medium is Medium.CODE else _read(medium, lines)
                extended.append(
                    option._replace(cost=option.cost + (last.cost if last else changed), before=last or best)
                )
        options = extended
    chosen = [min(options, key=_cost)]
    while before := chosen[-1].before:
        chosen.append(before)
    return chosen[-2::-1]


def _cost(option: _Option) -> float:
    return option.cost


def _read(medium: Medium, lines: Sequence[str]) -> _Option:
    """A paragraph as read from inside this medium: how unlikely that is, and what it ends in."""
    if medium is Medium.PROSE:
        return _Option(0.2 + sum(map(_cost_as_prose, lines)), medium, medium, [CARRIED] * len(lines), None)
    reading = read_as(Opening[medium.name], lines)
    return _Option(reading.cost, medium, Medium[reading.closing.name], reading.masked, None)


def _cost_as_prose(line: str) -> float:
    """How unlikely it is that a line is prose. A mark of Markdown makes that negative."""
    odd_backtick = line.count("`") % 2 == 1 and "```" not in line
    if line.endswith("*/") or (odd_backtick and line.endswith(("= `", "(`", "`,", "`)"))) or line.strip() == "`":
        return 4
    if is_markdown(line):
        return odd_backtick - 1
    return 0.1 + odd_backtick + 0.7 * (line[0] == "\t" or line[-1] in "{}") + line.lstrip().startswith("//")
