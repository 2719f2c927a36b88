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
    """The lines below one line that are indented further than it."""

    indent: int
    holders: Holders = ()
    group: str | None = None
    """The keyword, if it is a `const (`, `var (` or `type (`."""
    may_be_grouped: bool = False
    """Whether it may be one of a group that is out of sight, and so end at a bracket that is indented once."""


_FILE = _Block(-1)


class _OpenBlocks:
    """The blocks that are open while a fragment is read from top to bottom."""

    def __init__(self, outer: _Block | None) -> None:
        self._stack = [_FILE, outer] if outer else [_FILE]

    @property
    def holders(self) -> Holders:
        """The holders of the innermost block."""
        return self._stack[-1].holders

    def holders_at(self, indent: int) -> Holders:
        """The holders that a line with this indentation would have."""
        return next(block.holders for block in reversed(self._stack) if block.indent < indent)

    def read(self, line: str, code: str, number: int, *, starts_in_literal: bool) -> tuple[Holders, Holders]:
        """Takes the next line of code. Returns the holders around it, and those with any that the line itself starts.

        `code` is the stripped line without its comments and strings.
        """
        indent, closes = indent_of(line) or 0, code[0] in ")}]"
        if FUNCTION.match(code):
            del self._stack[1:]
        is_continuation = starts_in_literal or not (indent or closes or _TOP_LEVEL.match(code))
        if is_continuation:
            return self.holders, self.holders
        # A closing bracket still belongs to the block of its own indentation.
        while self._stack[-1].indent >= (indent + 1 if closes else indent):
            self._stack.pop()
        around = self.holders
        if not closes:
            self._stack.append(_block_opened_by(line.strip(), code, number, indent, self._stack[-1]))
            return around, self.holders
        if code[-1] not in "{(.":
            self._close(indent, code)
        return around, around

    def _close(self, indent: int, code: str) -> None:
        """Ends the block that a bracket at this indentation closes."""
        ends_a_spec = indent == TAB and code[-1] != "," and any(block.may_be_grouped for block in self._stack)
        self._stack = [block for block in self._stack if block.indent < (0 if ends_a_spec else indent)]


def holders_by_line(
    lines: Sequence[str], opening: Opening, *, first: int = 1, enclosing: str | None = None, heading: str = ""
) -> dict[int, Holders]:
    """The holders of each line that is not blank, numbered from `first`. A comment goes with the code right below it.

    What the fragment starts in is told by the label `enclosing`, or else by the `heading` of git's `@@` line.
    """
    in_literal = {number + first - 1 for number in openings(lines, opening)}
    codes = [line.strip() for line in blanked(lines, opening)[: len(lines)]]
    top = next((line for line, code in zip(lines, codes, strict=True) if code), "")
    blocks = _OpenBlocks(_block_above(top, opening, first - 1, enclosing, heading))

    found: dict[int, Holders] = {}
    comments: list[int] = []
    for number, (line, code) in enumerate(zip(lines, codes, strict=True), first):
        if code:
            around, found[number] = blocks.read(line, code, number, starts_in_literal=number in in_literal)
            for distance, comment in enumerate(reversed(comments), 1):
                found[comment] = found[number] if comment == number - distance else around
            comments = []
        elif line.strip():
            comments.append(number)
    if comments and comments[0] not in in_literal:
        found |= dict.fromkeys(comments, blocks.holders_at(indent_of(lines[comments[0] - first]) or 0))
    return found


def _block_above(top: str, opening: Opening, number: int, enclosing: str | None, heading: str) -> _Block | None:
    """The block that a fragment starts in, as if the line `number` opened it. `top` is the first line of code."""
    if enclosing:
        may_be_grouped = enclosing.startswith(("var ", "const ", "type "))
        return _Block(0, (Holder(enclosing, number),), may_be_grouped=may_be_grouped)
    # git names the last line above that starts with a letter, also where that declaration has ended.
    starts_inside = top.startswith((" ", "\t", "}", ")")) or opening is Opening.RAW_STRING
    return _block_opened_by(heading, heading, number, 0, _FILE) if starts_inside else None


def _block_opened_by(line: str, code: str, number: int, indent: int, around: _Block) -> _Block:
    """The block that a line starts. `code` is the line without its comments and strings."""
    top = _TOP_LEVEL.match(code) if not indent or FUNCTION.match(code) else None
    keyword = top[1] if top else None
    label = _label_of(line, code, keyword, around.group if indent == TAB else None)
    holders = (*around.holders, Holder(label, number)) if label else around.holders
    opens_group = top and top[2] and keyword in ("const", "var", "type")
    return _Block(indent, holders, keyword if opens_group else None)


def _label_of(line: str, code: str, keyword: str | None, group: str | None) -> str | None:
    """The label of the holder that a line starts, if any.

    `keyword` is the line's own if it is at the top level, and `group` that of the group which it stands directly in.
    """
    if keyword in ("package", "import"):
        return IMPORTS if keyword == "import" else PACKAGE_CLAUSE
    if test := _TEST_BLOCK.match(line):
        return test["hook"] or f"{test['call']} “{test['name']}{'' if test['closed'] else '…'}”"
    if not (group or keyword):
        return None
    declared = parse_spec(group, code, 0) if group else parse_declaration(code)
    return declared[0].label if declared and declared[0].name != "_" else None
