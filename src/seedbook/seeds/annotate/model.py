"""The plain data that annotation hands to rendering and search."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import LineRange
from seedbook.base.core.tokens import TokenLine
from seedbook.base.golang.holders import Holders
from seedbook.base.golang.outline import Outline
from seedbook.base.golang.roles import Role
from seedbook.base.golang.scope import Reference


@dataclass(frozen=True, slots=True)
class Idiom:
    """A glossary entry, at the first lines of an excerpt that use it."""

    name: str
    markdown: str
    lines: LineRange
    kind: str | None
    basic: bool = False
    """Whether it explains basic Go, which a page shows only on demand."""


class Search(NamedTuple):
    """What was evidently looked for, to make a seed."""

    term: str
    ignores_case: bool = False

    @property
    def pattern(self) -> re.Pattern[str]:
        """What finds the term in a line."""
        return re.compile(re.escape(self.term), re.IGNORECASE if self.ignores_case else 0)


class Use(NamedTuple):
    """What one matching line of an excerpt does with the search's term."""

    line: int
    start: int
    """The column at which `name` starts."""
    name: str
    """The term, or the longer name that it is part of."""
    role: Role
    holders: Holders = ()
    """The declaration and the test blocks that hold the line, as far as they are known."""


@dataclass(frozen=True, slots=True)
class AnnotatedExcerpt:
    """An occurrence, with all that its own seed tells about it."""

    excerpt: Excerpt
    title: str
    """The person's title, else a derived one. Plain text."""
    kind: str
    tokens: tuple[TokenLine, ...]
    outline: Outline
    cut_offs: tuple[str, ...]
    fingerprint: bytes
    lost_indent: int = 0
    """The columns that a search tool stripped from its first line."""
    idioms: tuple[Idiom, ...] = ()
    references: tuple[Reference, ...] = ()
    package: str | None = None
    """The name in the package clause of its file, if the seed shows that."""
    uses: tuple[Use, ...] = ()
    """One for each matching line, if the seed is a search."""
    main_line: int = 1
    """The match that a derived title speaks of, or else the first line."""

    def number_of(self, line: int) -> int | None:
        """The number that one of its lines has in its file, if that is known."""
        numbers = self.excerpt.numbers()
        return numbers[line - 1] if numbers else None


@dataclass(frozen=True, slots=True)
class AnnotatedSeed:
    """A seed, with its excerpts annotated."""

    seed: Seed
    title: str
    search: Search | None
    excerpts: tuple[AnnotatedExcerpt, ...]

    @property
    def term(self) -> str | None:
        """The term of the search that evidently made the seed."""
        return self.search.term if self.search else None


def as_json(annotated: AnnotatedExcerpt) -> dict[str, object]:
    """An excerpt as `split --json` and excerpts.json give it."""
    excerpt, origin = annotated.excerpt, annotated.excerpt.origin
    known = origin and {"path": origin.path, "lines": origin.lines, "commit": origin.commit, "repo": origin.repo}
    return {
        "id": excerpt.id,
        "seed": excerpt.seed,
        "seed_lines": excerpt.seed_lines,
        "language": excerpt.language,
        "title": annotated.title,
        "kind": annotated.kind,
        "text": excerpt.text,
        "origin": known and {key: value for key, value in known.items() if value is not None},
    }
