"""A complete Go file as its top-level declarations.

It is divided by brackets and line ends alone, and nothing inside a declaration is parsed. So syntax that Go has yet
to gain spoils nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from seedbook.base.core.origin import LineRange, Opening
from seedbook.base.golang.declarations import (
    FUNCTION,
    Declaration,
    Import,
    one_line_members,
    parse_declaration,
    parse_member,
    parse_spec,
)
from seedbook.base.golang.masking import KEYWORDS, blanked, openings

_KEYWORD = re.compile(r"\s*(package|import|func|type|var|const)\b\s*")
_NEW_KEYWORD = re.compile(rf"(?!(?:{KEYWORDS})\b)([a-z]+) (?=\($|\w+(?:[(\[]| [={{(]))")
"""A word at the margin that stands where those do, as in `enum Color {`."""
_BODY = re.compile(r"\b(struct|interface)\s*\{$")
_IMPORT = re.compile(r'(?:(?!import\b)\b(\w+)\s*|(\.)\s*)?("+)')
_FINISHED = re.compile(r'[\w")\]};]|\+\+|--')
"""The endings of a line after which Go puts a semicolon."""


class GoFile:
    """The declarations and imports of a file's lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self.code = [line.rstrip() for line in blanked(lines)]
        """The lines without comments and strings."""
        self._bracket_balances = [_balance(line) if line else 0 for line in self.code]
        self._statements = list(self._statements_in(0, len(lines)))
        self._keywords = [self._keyword_at(first) for first, _ in self._statements]

    @property
    def whole(self) -> bool:
        """Whether it is one package clause, then imports, then declarations. Only the last may be cut short."""
        order = "".join(
            "?" if word is None else word[0] if word in ("package", "import") else "d" for word in self._keywords
        )
        if not re.fullmatch("pi*d*", order):
            return False
        *others, unclosed = (sum(self._bracket_balances[first - 1 : last]) for first, last in self._statements)
        first, last = self._statements[-1]
        is_cut_short = unclosed > 0 and all(line[:1] in " \t" for line in self.code[first:last])
        return not any(others) and (not unclosed or is_cut_short)

    @property
    def header_end(self) -> int:
        """The last line of the package clause and the imports."""
        return max(
            (last for (_, last), word in self._top_level_statements() if word in ("package", "import")), default=0
        )

    @cached_property
    def package(self) -> str | None:
        """The name in its package clause."""
        clauses = (
            self.code[first - 1].replace(";", " ").split()
            for (first, _), word in self._top_level_statements()
            if word == "package"
        )
        return next((words[1] for words in clauses if words[1:]), None)

    @cached_property
    def extents(self) -> list[LineRange]:
        """The lines of each top-level declaration, with its doc comment. A group in brackets is one."""
        return [
            self._with_comment(lines)
            for lines, word in self._top_level_statements()
            if word not in ("package", "import")
        ]

    @property
    def statements(self) -> list[tuple[LineRange, str | None]]:
        """The lines of each top-level statement with its doc comment, and its keyword, if it starts with one."""
        return list(zip(map(self._with_comment, self._statements), self._keywords, strict=True))

    @cached_property
    def declarations(self) -> list[Declaration]:
        """Each name that it declares at the top level, in order. A group's members each have their own extent."""
        return [
            each
            for lines, word in self._top_level_statements()
            if word not in ("package", "import")
            for each in self._declared_in(lines, word)
        ]

    @cached_property
    def members(self) -> list[Declaration]:
        """The fields of its structs and the methods of its interfaces, each with its owner and its own extent."""
        return [each for owner in self.declarations if owner.keyword == "type" for each in self._members_of(owner)]

    @cached_property
    def imports(self) -> list[Import]:
        """Each imported package, in order."""
        return [
            Import(self._lines[line - 1][match.start(3) + 1 : match.end(3) - 1], line, match[1] or match[2])
            for (first, last), word in self._top_level_statements()
            if word == "import"
            for line in range(first, last + 1)
            for match in _IMPORT.finditer(self.code[line - 1])
        ]

    def opening_at(self, line: int) -> Opening:
        """What the line starts in."""
        return self._openings.get(line, Opening.CODE)

    def extent_at(self, line: int) -> LineRange | None:
        """The one of `extents` that holds the line."""
        place = bisect_right(self.extents, line, key=lambda extent: extent[0]) - 1
        return self.extents[place] if place >= 0 and line <= self.extents[place][1] else None

    def declaration_at(self, line: int) -> Declaration | None:
        """The declaration whose extent holds the line. Of `var a, b`, the first."""
        place = bisect_right(self.declarations, line, key=lambda each: (each.extent or (0, 0))[0]) - 1
        while place > 0 and self.declarations[place - 1].extent == self.declarations[place].extent:
            place -= 1
        found = self.declarations[place] if place >= 0 else None
        return found if found and found.extent and line <= found.extent[1] else None

    @cached_property
    def _openings(self) -> dict[int, Opening]:
        return openings(self._lines)

    def _top_level_statements(self) -> Iterator[tuple[LineRange, str]]:
        """The lines and the keyword of each statement that starts with a keyword."""
        return ((lines, word) for lines, word in zip(self._statements, self._keywords, strict=True) if word)

    def _keyword_at(self, line: int) -> str | None:
        """The keyword that starts a top-level statement on the line with this number, if any."""
        match = _KEYWORD.match(self.code[line - 1]) or _NEW_KEYWORD.match(self.code[line - 1])
        return match[1] if match else None

    def _statements_in(self, start: int, stop: int) -> Iterator[LineRange]:
        """The statements among these indexes. A function at the margin starts one even if a bracket was left open."""
        first = last = depth = 0
        for number, line in enumerate(self.code[start:stop], start + 1):
            if not line:
                continue
            if depth and line.startswith("func ") and line.endswith("{") and FUNCTION.match(line):
                yield first, last
                first = depth = 0
            first, last = first or number, number
            depth += self._bracket_balances[number - 1]
            if depth <= 0 and (_FINISHED.fullmatch(line[-1]) or _FINISHED.fullmatch(line[-2:])):
                yield first, last
                first = depth = 0
        if first:
            yield first, last

    def _declared_in(self, lines: LineRange, keyword: str) -> list[Declaration]:
        """The declarations that the top-level statement on these lines makes: one, or each of a group."""
        first, last = lines
        head = " ".join(self.code[first - 1 : min(last, first + 3)]).lstrip()
        if keyword == "func":
            return self._with_extent(parse_declaration(head, first), lines)
        head = head.removeprefix(keyword).lstrip()
        specs = [(lines, head.removeprefix("("))]
        if self.code[first - 1].endswith("(") and head.startswith("("):
            specs = [(spec, self.code[spec[0] - 1]) for spec in self._statements_in(first, last - 1)]
        return [each for spec, code in specs for each in self._with_extent(parse_spec(keyword, code, spec[0]), spec)]

    def _members_of(self, owner: Declaration) -> Iterator[Declaration]:
        """The fields or methods that a struct or an interface lists."""
        assert owner.extent
        first, last = owner.line, owner.extent[1]
        yield from self._with_extent(one_line_members(self.code[first - 1], first, owner.name), (first, last))
        # Type parameters may put the brace on a later line.
        top = next((line for line in range(first, last) if self.code[line - 1].endswith("{")), first)
        if body := _BODY.search(self.code[top - 1]):
            for spec in self._statements_in(top, last - 1):
                yield from self._with_extent(parse_member(body[1], self.code[spec[0] - 1], spec[0], owner.name), spec)

    def _with_extent(self, declarations: list[Declaration], lines: LineRange) -> list[Declaration]:
        """The declarations, each taking up these lines and the comment right above them."""
        return [replace(each, extent=self._with_comment(lines)) for each in declarations]

    def _with_comment(self, lines: LineRange) -> LineRange:
        """The lines and the comments that touch them from above, less one that began beside the code before."""
        first, last = lines
        while first > 1 and not self.code[first - 2] and self._is_comment(first - 1):
            first -= 1
        while first < lines[0] and self.opening_at(first) is Opening.COMMENT:
            first += 1
        return first, last

    def _is_comment(self, line: int) -> bool:
        """Whether a line that holds no code is part of a comment, and not blank."""
        return bool(self._lines[line - 1].strip()) or self.opening_at(line) is Opening.COMMENT


@lru_cache(maxsize=8192)
def _balance(line: str) -> int:
    """How many more brackets a line opens than it closes."""
    return line.count("(") + line.count("{") + line.count("[") - line.count(")") - line.count("}") - line.count("]")
