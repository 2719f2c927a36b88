"""Which declarations and test blocks hold each line of a Go fragment.

It goes by gofmt's indentation, since a fragment's brackets do not balance: a line is held by the nearest line above it
that is indented less.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seedbook.base.core.origin import Opening
from seedbook.base.golang.declarations import FUNCTION, parse_declaration, parse_spec
from seedbook.base.golang.indent import TAB, indent_of
from seedbook.base.golang.masking import blanked, openings

IMPORTS, PACKAGE_CLAUSE = "imports", "the package clause"

_TOP_LEVEL = re.compile(r"(package|import|func|type|var|const)\b *(\($)?")
_TEST_BLOCK = re.compile(
    r"""(?:var\ _\ =\ )? (?:ginkgo\.)? (?:
      (?P<call>[FPX]?(?:Describe\w*|Context|When|It|Specify|Entry) | [tb]\.Run)
      \( (?P<quote>["`]) (?P<name>(?:\\.|(?!(?P=quote)).)+) (?P<closed>(?P=quote)[,)])?
    | (?P<hook>\w*(?:Before|After)Suite)\(
    )""",
    re.VERBOSE,
)


class Holder(NamedTuple):
    """A top-level declaration, or a named block of a test."""

    label: str
    """Such as `func Parse`, `Budget.Take` or `It “retries”`."""
    line: int
    """Its first line of code. It is below 1 if that stands above the fragment."""


Holders = tuple[Holder, ...]
"""All that hold one line, outermost first."""


class _Block(NamedTuple):
    indent: int
    holders: Holders = ()
    group: str | None = None
    """The keyword, if it is a `const (`, `var (` or `type (`."""
    may_be_grouped: bool = False
    """Whether it may be one of a group that is out of sight, and so end at a bracket that is indented once."""


def holders_by_line(
    lines: Sequence[str], opening: Opening, *, first: int = 1, enclosing: str | None = None, heading: str = ""
) -> dict[int, Holders]:
    """The holders of each line that is not blank, numbered from `first`. A comment goes with the code right below it.

    What the fragment starts in is told by the label `enclosing`, or else by the `heading` of git's `@@` line.
    """
    inside = openings(lines, opening)
    code = [line.strip() for line in blanked(lines, opening)[: len(lines)]]
    top = next((line for line, text in zip(lines, code, strict=True) if text), "")
    stack = [_Block(-1)]
    if enclosing:
        stack.append(
            _Block(0, (Holder(enclosing, first - 1),), may_be_grouped=enclosing.startswith(("var ", "const ", "type ")))
        )
    elif top.startswith((" ", "\t", "}", ")")) or opening is Opening.RAW_STRING:
        # git names the last line above that starts with a letter, also where that declaration has ended.
        stack.append(_block_opened_by(heading, heading, first - 1, 0, stack[0]))
    found: dict[int, Holders] = {}
    comments: list[int] = []
    for number, (line, text) in enumerate(zip(lines, code, strict=True), first):
        if not text:
            comments += [number] if line.strip() else []
            continue
        indent, closes = indent_of(line) or 0, text[0] in ")}]"
        is_continuation = number - first + 1 in inside or not (indent or closes or _TOP_LEVEL.match(text))
        if FUNCTION.match(text):
            del stack[1:]
        while not is_continuation and stack[-1].indent >= indent + closes:
            stack.pop()
        around = stack[-1]
        if not (is_continuation or closes):
            stack.append(_block_opened_by(line.strip(), text, number, indent, around))
        found[number] = stack[-1].holders
        for distance, comment in enumerate(reversed(comments), 1):
            found[comment] = found[number] if comment == number - distance else around.holders
        comments = []
        if closes and not is_continuation and text[-1] not in "{(.":
            is_last = indent == TAB and text[-1] != "," and any(block.may_be_grouped for block in stack)
            stack = [block for block in stack if block.indent < (0 if is_last else indent)]
    if comments and comments[0] - first + 1 not in inside:
        indent = indent_of(lines[comments[0] - first]) or 0
        found |= dict.fromkeys(comments, next(block.holders for block in reversed(stack) if block.indent < indent))
    return found


def _block_opened_by(line: str, code: str, number: int, indent: int, around: _Block) -> _Block:
    """The block that a line starts. `code` is the line without its comments and strings."""
    top = _TOP_LEVEL.match(code) if not indent or FUNCTION.match(code) else None
    if top and top[1] in ("package", "import"):
        labels = [IMPORTS if top[1] == "import" else PACKAGE_CLAUSE]
    elif test := _TEST_BLOCK.match(line):
        labels = [test["hook"] or f"{test['call']} “{test['name']}{'' if test['closed'] else '…'}”"]
    else:
        group = around.group if indent == TAB else None
        declared = parse_spec(group, code, number) if group else parse_declaration(code) if top else []
        labels = [each.label for each in declared[:1] if each.name != "_"]
    group = top[1] if top and top[2] and top[1] in ("const", "var", "type") else None
    return _Block(indent, (*around.holders, *(Holder(label, number) for label in labels)), group)
