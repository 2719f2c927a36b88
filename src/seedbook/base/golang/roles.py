"""What a line of a Go fragment does with one of its names: declares it, sets it, calls it or reads it.

The line's own syntax mostly tells. Three forms also need the block around them, which gofmt's indentation shows:
`A = 1` is a statement or a constant, `A()` a call or an interface's method, and `A: 1` a field or a map's key.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from seedbook.base.golang.indent import indent_of
from seedbook.base.golang.opening import is_go

_LONGEST_LINE = 2_000
_MOST_LINES_SEARCHED = 100
"""How far above and below a line its block is looked for."""

# In a flattened line, one of these signs stands for a pair of brackets with all that it holds.
_SIGNS = {"(": "¶", "[": "§", "{": "¤"}
_INNERMOST_PAIR = re.compile(r"\([^][(){}]*\)|\[[^][(){}]*\]|\{[^][(){}]*\}")
_CLAUSE = re.compile(r"(.*[(\[{;])?(.*)")

# What stands before a name, in its clause.
_STATEMENT = r"\s*(?:(?:\} )?(?:else )?(?:if|for|switch|case) )?"
_DECLARING_KEYWORD = re.compile(r"\s*(?:package |type |(?:var|const) (?:\w+, ?)*)")
_FUNC_KEYWORD = re.compile(r"\s*func (?:¶ )?")
_ITEM_START = re.compile(r"\s*+(?!case\b)(?:.*, ?)?")
_NAMES_ONLY = re.compile(r"\s*(?:\w+, ?)*")
_TARGET_START = re.compile(rf"{_STATEMENT}(?:[*\w.¶§]+, ?)*(?:[\w.¶§]*\.)?")
_ELEMENT_TYPE_START = re.compile(r"§\**(?:\w+\.)?$")

# What stands after it.
_TYPE = (
    r"(?:\.\.\.|[*§~]|map§)*"
    r"(?:(?:func|chan|<-chan|struct|interface)\b|[^\W\d]\w*(?:\.\w+)?§? *(?:$|[,)\]};=\"|]))"
)
_BEFORE_TYPE = re.compile(rf"(?:, ?\w+)* +{_TYPE}")
_BEFORE_DEFINITION = re.compile(r"(?:, ?\w+)* *:=")
_BEFORE_ASSIGNMENT = re.compile(r"(?:, ?[*\w.¶§]+)* *(?:[-+*/%&|^]|<<|>>|&\^)?=(?!=)|\+\+|--")
_BEFORE_VALUES = re.compile(r"(?:, ?\w+)* *=(?!=)")
_BEFORE_KEYED_VALUE = re.compile(r":(?!=).*(?:\}|[,{(\[+.|&]$)")
"""The literal ends or goes on, which it does not after a label or on a line of YAML."""
_BEFORE_RESULTS = re.compile(r"¶ (?:[\w§¶(]|\*\S|<-chan)")
_BEFORE_TYPE_ARGUMENTS = re.compile(r"\[(?:[*\[]|(?:string|u?int\d*|bool|byte|any|error)\]|[\w.]+,)")

_PARAMETER = re.compile(rf"(?:^|,)\s*\w+ +{_TYPE}")
_MAY_BE_TYPES = re.compile(
    r"(?:\s*[*§.]*(?:(?:\w+\.)?[A-Z]\w*§?|string|u?int\d*|bool|byte|any|error|interface¤),?)*\s*"
)
_GROUP_OPENER = re.compile(r"\b(?:const|var|type) ?\($")
_INTERFACE_OPENER = re.compile(r"\binterface ?\{$")
_COLLECTION_OPENER = re.compile(r"§[\w.*§¤¶ ]*\{$")
_GENERIC_OPENER = re.compile(r"(?<!\bmap)(?<=\w)§\{$")
_ONLY_IN_GROUP = re.compile(r"\w+(?:  +| +[\w.*\[\]]+ +)= |\w+ += .*\biota\b")
"""gofmt aligns `=` only in a group, and only there does a type stand before it."""
_ONLY_IN_BODY = re.compile(
    r"(?:if|for|switch|select|return|defer|go|var|break|continue)\b|[\w, ]+ :=|[*(]|\w+(?:\.\w+)+(?:\(| [-+]?= )"
)
_ONLY_IN_INTERFACE = re.compile(r"(?!func\b)\w+\([^()]*\) (?!\* )[\w*\[(]")
_ONLY_IN_COLLECTION = re.compile(r'(?:"+|\d+|\w+\.\w+):')


class Role(StrEnum):
    """What a line does with a name. The order is that of importance to a reader."""

    DECLARED = "declared"
    GIVEN_A_VALUE = "given a value"
    """It is declared or set, and the fragment does not tell which."""
    SET = "set"
    CALLED = "called"
    READ = "read"
    USED = "used"
    """It stands for a type or a package, or the fragment does not tell more."""
    IMPORTED = "imported"
    MENTIONED = "mentioned"


class _Place(NamedTuple):
    """The flattened text around a name."""

    opener: str
    """The line up to the last bracket that is still open at the name, or up to a `;`. Empty if it has neither."""
    head: str
    """From there to the name."""
    tail: str


class _Block(NamedTuple):
    """As much as a fragment shows of the block that holds a line. All lines are stripped."""

    opener: str = ""
    closer: str = ""
    lines: Sequence[str] = ()
    """The lines that stand directly in the block, and not in one inside it."""

    def has(self, shape: re.Pattern[str]) -> bool:
        """Whether one of its lines starts with this shape."""
        return any(map(shape.match, self.lines))


def role_of(code: Sequence[str], index: int, span: tuple[int, int], keywords: Collection[str] = ()) -> Role:
    """The role of the name at these columns of `code[index]`, where `code` is a fragment's blanked lines.

    `keywords` are those with which the name is declared elsewhere, as `Declaration.keyword` spells them.
    """
    line, (start, end) = code[index].rstrip(), span
    if len(line) > _LONGEST_LINE or not is_go(line.strip()):
        return Role.USED
    place = _place_of(line, start, end, continues_chain=index > 0 and code[index - 1].rstrip().endswith("."))
    if _declares(place):
        return Role.DECLARED
    if _may_be_a_spec(place):
        return _role_of_spec(place, _block_around(code, index, place))
    if _TARGET_START.fullmatch(place.head) and _BEFORE_ASSIGNMENT.match(place.tail):
        return Role.SET
    if _is_key(place):
        return _role_of_key(_block_around(code, index, place), keywords)
    if place.tail.startswith(("¶", "(")):
        return _role_before_parenthesis(code, index, end, place)
    if place.tail.startswith(("§¶", "§(")):
        is_generic = "func" in keywords or _BEFORE_TYPE_ARGUMENTS.match(line, end)
        return Role.CALLED if is_generic and not _ELEMENT_TYPE_START.search(place.head) else Role.USED
    return Role.USED if place.tail.startswith(".") and not place.head.endswith(".") else Role.READ


def _flattened(text: str) -> str:
    """The text with one sign for each closed pair of brackets."""
    pairs = 1
    while pairs:
        text, pairs = _INNERMOST_PAIR.subn(lambda pair: _SIGNS[pair[0][0]], text)
    return text


def _place_of(line: str, start: int, end: int, *, continues_chain: bool) -> _Place:
    """The text around `line[start:end]`. With `continues_chain`, the line above ends in a dot."""
    before = "." + line[:start].lstrip() if continues_chain else line[:start]
    clause = _CLAUSE.match(_flattened(before))
    assert clause, "it matches any line"
    return _Place(clause[1] or "", clause[2], _flattened(line[end:]))


def _declares(place: _Place) -> bool:
    """Whether the name follows a declaration's keyword, or stands before its type or a `:=`."""
    _, head, tail = place
    if _DECLARING_KEYWORD.fullmatch(head) or _BEFORE_DEFINITION.match(tail):
        return True
    if _FUNC_KEYWORD.fullmatch(head):
        return tail.startswith(("¶", "(", "§", "["))
    return bool(_BEFORE_TYPE.match(tail) and _ITEM_START.fullmatch(head))


def _may_be_a_spec(place: _Place) -> bool:
    """Whether the line reads `A = 1` or just `A`, as it could in a group of constants."""
    if place.opener or not _NAMES_ONLY.fullmatch(place.head):
        return False
    return not place.tail or _BEFORE_VALUES.match(place.tail) is not None


def _role_of_spec(place: _Place, block: _Block) -> Role:
    """The role in `A = 1` or `A`: declared in a group, and set or embedded anywhere else."""
    if block.opener:
        is_group = _GROUP_OPENER.search(block.opener) is not None
    elif block.closer == ")" or block.has(_ONLY_IN_GROUP):
        is_group = True
    elif block.closer or block.has(_ONLY_IN_BODY):
        is_group = False
    else:
        return Role.GIVEN_A_VALUE if place.tail else Role.USED
    if is_group:
        return Role.DECLARED
    return Role.SET if place.tail else Role.USED


def _is_key(place: _Place) -> bool:
    """Whether the name is the key of an element in a composite literal."""
    in_braces = not place.opener or place.opener.endswith("{")
    return in_braces and bool(_BEFORE_KEYED_VALUE.match(place.tail) and _ITEM_START.fullmatch(place.head))


def _role_of_key(block: _Block, keywords: Collection[str]) -> Role:
    """The role in `A: 1,`: a struct's field is set, but the key of a map or an array is read."""
    opener = _flattened(block.opener)
    if _COLLECTION_OPENER.search(opener) and not _GENERIC_OPENER.search(opener):
        return Role.READ
    if block.has(_ONLY_IN_COLLECTION):
        return Role.READ
    is_a_value = "field" not in keywords and any(each in keywords for each in ("const", "var", "value"))
    return Role.USED if is_a_value else Role.SET


def _role_before_parenthesis(code: Sequence[str], index: int, end: int, place: _Place) -> Role:
    """The role in `A(…)`: called, unless that declares an interface's method or converts to a slice of A."""
    if _ELEMENT_TYPE_START.search(place.head):
        return Role.USED
    if place.head.strip() or place.tail.startswith(("¶,", "¶.")):
        return Role.CALLED
    block = _block_around(code, index, place)
    if block.opener:
        is_method = _INTERFACE_OPENER.search(block.opener) or _BEFORE_RESULTS.match(place.tail)
        return Role.DECLARED if is_method else Role.CALLED
    arguments = _arguments(code, index, end)
    if _BEFORE_RESULTS.match(place.tail) or _PARAMETER.search(arguments) or block.has(_ONLY_IN_INTERFACE):
        return Role.DECLARED
    is_call = place.tail.startswith("¶ ") or not _MAY_BE_TYPES.fullmatch(arguments)
    return Role.CALLED if is_call or block.has(_ONLY_IN_BODY) else Role.USED


def _arguments(code: Sequence[str], index: int, column: int) -> str:
    """What the parenthesis at this column holds, flattened. Of a list of several lines, only the first two count."""
    text = " ".join([code[index][column + 1 :], *code[index + 1 : index + 2]])
    return _flattened(text[:_LONGEST_LINE]).partition(")")[0]


def _block_around(code: Sequence[str], index: int, place: _Place) -> _Block:
    """The block that holds a name: the one that its own line opens, or else that of the lines indented like it."""
    if place.opener:
        return _Block(place.opener.strip())
    indent = indent_of(code[index]) or 0
    above, opener = _until_outdented(reversed(code[max(0, index - _MOST_LINES_SEARCHED) : index]), indent)
    below, closer = _until_outdented(code[index : index + _MOST_LINES_SEARCHED], indent)
    return _Block(opener, closer, above + below)


def _until_outdented(lines: Iterable[str], indent: int) -> tuple[list[str], str]:
    """The lines with this indentation, up to the first that has less; and that one, or "" if there is none."""
    level: list[str] = []
    for line in lines:
        own = indent_of(line)
        if own is None or line.startswith('"'):  # a raw string's lines are indented as they please
            continue
        if own < indent:
            return level, line.strip()
        if own == indent:
            level.append(line.strip())
    return level, ""
