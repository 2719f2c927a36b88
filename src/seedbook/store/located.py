"""What `locate --write` keeps in the lock for one excerpt."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from seedbook.core.model import FileFacts, LineRange, Opening, Origin

Value = TypeVar("Value")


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
    commit: str
    repo: str | None = None
    root: str | None = None
    """The history's first commit, which tells the repository even if it has no remote."""
    path: str | None = None
    """None where the excerpt stands in several places."""
    lines: LineRange | None = None
    one_of_several: bool = False
    """The excerpt stands in several places, and this is the one that its seed or notes name."""
    facts: FileFacts | None = None
    footprint: Footprint | None = None
    """None where the seed states its own pieces."""

    @property
    def origin(self) -> Origin | None:
        return None if self.path is None else Origin(self.path, self.lines, self.commit, self.repo)

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "commit": self.commit,
            "repo": self.repo,
            "root": self.root,
            "path": self.path,
            "lines": self.lines and list(self.lines),
            "one_of_several": self.one_of_several,
        }
        if facts := self.facts:
            record |= {"opening": facts.opening.value, "enclosing": facts.enclosing, "imports": dict(facts.imports)}
        if footprint := self.footprint:
            record |= {
                "anchor": footprint.anchor,
                "anchor_line": footprint.anchor_line,
                "length": footprint.length,
                "surroundings": " ".join(footprint.surroundings),
            }
        return {key: value for key, value in record.items() if value}

    @classmethod
    def from_record(cls, record: object) -> Self:
        """Raises ValueError if the record is damaged."""
        if not isinstance(record, Mapping) or not (commit := _field(record, "commit", str)):
            raise ValueError("an origin has no commit")
        path, lines = _field(record, "path", str), _lines(record)
        if (path is None) != (lines is None):
            raise ValueError("an origin needs both a path and lines")
        repo, root = _field(record, "repo", str), _field(record, "root", str)
        several = bool(_field(record, "one_of_several", bool))
        return cls(commit, repo, root, path, lines, several, _facts(record), _footprint(record))


def _field(record: Mapping[str, object], key: str, kind: type[Value]) -> Value | None:
    value = record.get(key)
    if value is None or isinstance(value, kind):
        return value
    raise ValueError(f"an origin's {key} is damaged")


def _lines(record: Mapping[str, object]) -> LineRange | None:
    match record.get("lines"):
        case None:
            return None
        case [int(first), int(last)] if 1 <= first <= last:
            return first, last
    raise ValueError("an origin's lines are damaged")


def _facts(record: Mapping[str, object]) -> FileFacts | None:
    if (opening := _field(record, "opening", str)) is None:
        return None
    imports = _field(record, "imports", dict) or {}
    if not all(isinstance(path, str) for path in imports.values()):
        raise ValueError("an origin's imports are damaged")
    return FileFacts(Opening(opening), _field(record, "enclosing", str), tuple(sorted(imports.items())))


def _footprint(record: Mapping[str, object]) -> Footprint | None:
    if (anchor := _field(record, "anchor", str)) is None:
        return None
    line, length = _field(record, "anchor_line", int), _field(record, "length", int)
    if line is None or length is None or not 1 <= line <= length:
        raise ValueError("an origin's length is damaged")
    return Footprint(anchor, line, length, tuple((_field(record, "surroundings", str) or "").split()))
