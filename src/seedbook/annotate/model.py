"""The plain data that annotation hands to rendering and search."""

from dataclasses import dataclass

from seedbook.golang.outline import Outline
from seedbook.model import Excerpt, LineRange, Seed
from seedbook.tokens import TokenLine


@dataclass(frozen=True, slots=True)
class Idiom:
    """A glossary entry, at the first lines of an excerpt that use it."""

    name: str
    markdown: str
    lines: LineRange


@dataclass(frozen=True, slots=True)
class AnnotatedExcerpt:
    excerpt: Excerpt
    title: str
    """The person's title, else a derived one. Plain text."""
    kind: str
    tokens: tuple[TokenLine, ...]
    outline: Outline
    idioms: tuple[Idiom, ...]


@dataclass(frozen=True, slots=True)
class AnnotatedSeed:
    seed: Seed
    title: str
    term: str | None
    """The search term that evidently produced the seed."""
    excerpts: tuple[AnnotatedExcerpt, ...]
