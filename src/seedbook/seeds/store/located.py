"""What the lock keeps of one place where an excerpt was found."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import msgspec

from seedbook.base.core.model import FileFacts
from seedbook.base.core.origin import LineRange, Opening, Origin

Positive = Annotated[int, msgspec.Meta(gt=0)]
Stated = Literal["place", "commit"]


@dataclass(frozen=True, slots=True)
class Footprint:
    """Enough to find an excerpt in a seed again, given its ID, without keeping its text."""

    anchor: str
    """A digest of its longest line."""
    anchor_line: int
    length: int
    surroundings: tuple[str, ...] = ()
    """Digests of its seed's name and of the lines around it, by which its place is recognised."""


@dataclass(frozen=True, slots=True)
class Located:
    """A place in a repository. An ID has one for each place that its occurrences come from."""

    commit: str
    repo: str | None = None
    root: str | None = None
    """The history's first commit, which tells the repository even if it has no remote."""
    path: str | None = None
    """None where the excerpt stands in several places, and nothing says which is meant."""
    lines: LineRange | None = None
    one_of_several: bool = False
    """The text may stand elsewhere too, so only an occurrence that states this place gets it."""
    facts: FileFacts | None = None
    footprint: Footprint | None = None
    """Only on an ID's first record, and not where the seed marks its own pieces."""
    stated: Stated | None = None
    """How much of it a seed or its notes state. The record then stays, even while that seed is away."""

    @property
    def origin(self) -> Origin | None:
        """The place as a page shows it."""
        return None if self.path is None else Origin(self.path, self.lines, self.commit, self.repo)

    def to_record(self) -> dict[str, Any]:
        """The JSON object that the lock holds."""
        record = {key: getattr(self, key) for key in _PLAIN_KEYS}
        if facts := self.facts:
            record |= {"opening": facts.opening.value, "enclosing": facts.enclosing, "imports": dict(facts.imports)}
        if footprint := self.footprint:
            record |= msgspec.to_builtins(footprint) | {"surroundings": " ".join(footprint.surroundings)}
        return {key: value for key, value in record.items() if value}

    @classmethod
    def from_record(cls, value: object) -> Self:
        """Reads that object. Raises ValueError if it is damaged."""
        record = msgspec.convert(value, _Record)
        imports = tuple(sorted(record.imports.items()))
        facts = FileFacts(record.opening, record.enclosing, imports) if record.opening else None
        footprint = Footprint(record.anchor, record.anchor_line, record.length, tuple(record.surroundings.split()))
        plain = {key: getattr(record, key) for key in _PLAIN_KEYS}
        return cls(**plain, facts=facts, footprint=footprint if record.anchor else None)


class ResolvedLink(msgspec.Struct, frozen=True, omit_defaults=True):
    """What `add` worked out for a link on a page, such as one to a branch. The lock keeps it, so that it stays."""

    link: str
    page: str
    context: str
    """A digest of the words around the link, by which its page is known if it is renamed."""
    commit: str
    path: str
    lines: tuple[Positive, Positive]
    inferred: bool = False
    """Whether the commit is the one that the branch was at when the link was committed."""


_PLAIN_KEYS = ("commit", "repo", "root", "path", "lines", "one_of_several", "stated")


class _Record(msgspec.Struct):
    commit: Annotated[str, msgspec.Meta(min_length=1)]
    repo: str | None = None
    root: str | None = None
    path: str | None = None
    lines: tuple[Positive, Positive] | None = None
    one_of_several: bool = False
    stated: Stated | None = None
    opening: Opening | None = None
    enclosing: str | None = None
    imports: dict[str, str] = {}
    anchor: str = ""
    anchor_line: Positive = 1
    length: Positive = 1
    surroundings: str = ""

    def __post_init__(self) -> None:
        first, last = self.lines or (1, 1)
        if (self.path is None) != (self.lines is None) or first > last or self.anchor_line > self.length:
            raise ValueError("its path, lines and length do not fit together")
