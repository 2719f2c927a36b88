"""The blocks of a Markdown document, and the prose between them as it was written."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from markdown_it.utils import EnvType

_LABEL = re.compile(r"\[([^\[\]]+)\]")


@dataclass(frozen=True, slots=True)
class Element:
    """A block of Markdown, such as a heading or a fence."""

    start: int
    stop: int
    """It takes lines[start:stop]."""
    token: Token
    text: str
    """A heading's words, or a fence's code."""


def block_parser() -> MarkdownIt:
    """A parser that finds blocks and leaves their text alone."""
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])


class Document:
    """A parsed Markdown file."""

    def __init__(self, parser: MarkdownIt, lines: Sequence[str], skip: int) -> None:
        """The first `skip` lines are not Markdown."""
        self.lines = [""] * skip + list(lines[skip:])
        found: EnvType = {}
        self._tokens = parser.parse("\n".join(self.lines) + "\n", found)
        self._definitions = {label: range(*link["map"]) for label, link in found.get("references", {}).items()}
        self._defining = {at for lines in self._definitions.values() for at in lines}

    def blocks(self) -> Iterator[Element]:
        """Every block, in order, nested ones included."""
        for index, token in enumerate(self._tokens):
            if token.map:
                holder = self._tokens[index + 1] if token.type == "heading_open" else token
                yield Element(token.map[0], token.map[1], token, holder.content)

    def prose(self, start: int, stop: int, without: Container[int] = ()) -> str:
        """These lines as Markdown that stands alone: it takes along the definitions of the links that it uses."""
        kept = (self.lines[at] for at in range(start, stop) if at not in without and at not in self._defining)
        text = dedent("\n".join(kept)).strip("\n")
        labels = dict.fromkeys(map(normalizeReference, _LABEL.findall(text)))
        used = "\n".join(self.lines[at] for label in labels for at in self._definitions.get(label, ()))
        return f"{text}\n\n{used}" if used else text
