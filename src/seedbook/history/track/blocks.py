"""Finds the blocks of some lines by their indentation, and names each by a line that two versions both have once.

That line is its first, as `case Write:` or `- name: web`. For a bare `{` it is one inside, and for a check such as
`if err != nil {` it is the assignment above. A block with no such line goes by the name of the one around it.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

from seedbook.base.core.files import is_markdown
from seedbook.base.core.origin import LineRange
from seedbook.base.git.checkout import SourceFile
from seedbook.base.golang.boilerplate import words, words_of
from seedbook.base.golang.indent import indent_of

Key = tuple[str, str]
"""A line's text, and the name of its block."""
Item = TypeVar("Item", bound=Hashable)

_MOST_LINES_TO_A_CHECK = 5
_ASSIGNMENT = re.compile(r"(?:var )?([\w., ]+?) :?= ")
_ASIDE_IN_GO = re.compile(r"`|/[*/]|(?!default)\w+:$")
_HEADING, _BELOW_HEADINGS = re.compile(r"(#{1,6}) "), 7


class _Block(NamedTuple):
    parent: int
    first: int
    """The index of its first line."""
    children: list[int]
    """Those of the lines right inside it."""


class Code:
    """Some lines as they are compared, with how far each is indented."""

    def __init__(self, texts: Sequence[str], depths: Sequence[int | None]) -> None:
        self.texts, self._depths = texts, depths
        self.names = list(map(_as_name, texts))
        """What each line would name a block."""

    def keys(self, unique: Container[str]) -> tuple[list[Key], list[bool]]:
        """Each line's key, given the texts that may be names, and whether its own block has one."""
        block_of, candidates = self._structure
        own, names = [], list[str]()
        for parent, texts in candidates:
            own.append(name := next((text for text in texts if text in unique), ""))
            names.append(name or (names[parent] if names else ""))
        return list(zip(self.texts, map(names.__getitem__, block_of), strict=True)), [bool(own[at]) for at in block_of]

    @cached_property
    def _structure(self) -> tuple[list[int], list[tuple[int, list[str]]]]:
        """Each line's block; and each block's parent, with the lines that could name it."""
        blocks, block_of, stack = [_Block(0, -1, [])], [0] * len(self.texts), [(-1, 0)]
        last, last_depth = -1, -1
        for at, depth in enumerate(self._depths):
            block_of[at] = stack[-1][1]
            if depth is None:
                continue
            if depth > last_depth >= 0:
                blocks.append(_Block(stack[-1][1], last, []))
                block_of[last:at] = [len(blocks) - 1] * (at - last)
                stack.append((last_depth, len(blocks) - 1))
            closed = None
            while stack[-1][0] >= depth:
                closed = stack.pop()[1]
            closes = closed and self.texts[at][0] in "})]" and not self.texts[blocks[closed].first].endswith(":")
            block_of[at] = closed if closed and closes else stack[-1][1]
            blocks[stack[-1][1]].children.append(at)
            last, last_depth = at, depth
        return block_of, [(0, []), *((block.parent, self._names_for(block, blocks)) for block in blocks[1:])]

    def _names_for(self, block: _Block, blocks: Sequence[_Block]) -> list[str]:
        first = self.texts[block.first]
        if first == "{":
            fields = [text for text in map(self.names.__getitem__, block.children) if len(words([text])) > 1]
            return [text for text in fields if '"' in text] or fields
        if words([first]):
            return [self.names[block.first]]
        siblings, checked = blocks[block.parent].children, words_of(first) - {"if", "nil"}
        place = bisect_left(siblings, block.first)
        above = (self.texts[at] for at in reversed(siblings[max(0, place - _MOST_LINES_TO_A_CHECK) : place]))
        assigning = (text for text in above if (sides := _ASSIGNMENT.match(text)) and checked & words_of(sides[1]))
        return list(map(_as_name, islice(assigning, 1)))


def depths_at(file: SourceFile, lines: LineRange) -> list[int | None]:
    """How far these lines are indented. None for one that tells nothing: a blank, a comment, a label or a string."""
    language = "go" if file.path.endswith(".go") else "markdown" if is_markdown(file.path) else ""
    return [_depth(*pair, language) for pair in zip(file.at(lines), file.comparable_at(lines), strict=True)]


def once_in_both(old: Sequence[Item], new: Sequence[Item]) -> set[Item]:
    """The items that each has exactly once."""
    in_new = Counter(new)
    return {item for item, count in Counter(old).items() if count == 1 == in_new.get(item)}


@lru_cache(maxsize=8192)
def _as_name(text: str) -> str:
    """The line without what it assigns to, so that a call is known even once its error is ignored."""
    return text[assignment.end() :] if (assignment := _ASSIGNMENT.match(text)) else text


@lru_cache(maxsize=8192)
def _depth(line: str, comparable: str, language: str) -> int | None:
    if language == "markdown" and comparable:  # a heading holds its section
        return len(heading[1]) if (heading := _HEADING.match(line)) else _BELOW_HEADINGS + (indent_of(line) or 0)
    is_aside = _ASIDE_IN_GO.match(comparable) if language == "go" else comparable.lstrip().startswith("#")
    return None if is_aside or not comparable else indent_of(line)
