"""The plain data that annotation hands to rendering and search."""

from dataclasses import dataclass

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import LineRange
from seedbook.base.core.tokens import TokenLine
from seedbook.base.golang.outline import Outline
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
    lost_indent: int
    """The columns that a search tool stripped from its first line."""
    idioms: tuple[Idiom, ...]
    references: tuple[Reference, ...]
    fingerprint: bytes
    package: str | None = None
    """The name in the package clause of its file, if the seed shows that."""


@dataclass(frozen=True, slots=True)
class AnnotatedSeed:
    """A seed, with its excerpts annotated."""

    seed: Seed
    title: str
    term: str | None
    """The search term that evidently produced the seed."""
    excerpts: tuple[AnnotatedExcerpt, ...]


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
