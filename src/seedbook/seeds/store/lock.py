"""seedbook.lock: every excerpt that was ever published. docs/manual/reference.md describes the format."""

import json
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec.structs import asdict

from seedbook.base.core.files import decode, write_atomically
from seedbook.base.core.identity import DIGEST_LENGTH, ID_LENGTH, canonical, digest
from seedbook.base.core.origin import Origin
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.seeds.store.located import Located, Positive, ResolvedLink

VERSION = 1

_BUCKETS = 256
_HEADER = (
    "# Written by seedbook, so that old links keep working. Commit it.",
    "# After a merge conflict, keep both sides, delete the marker lines and build.",
    f"version {VERSION}",
)
_END = "end"
_RECORD = re.compile(rf"(excerpt|former|located|lines) ([0-9a-f]{{{ID_LENGTH}}}) (.+)")
_HASHES = re.compile(rf"[0-9a-f]{{{DIGEST_LENGTH}}}(?:[ .][0-9a-f]{{{DIGEST_LENGTH}}})*")
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_RESTORE = "restore it from git (git checkout HEAD -- seedbook.lock); deleting it would break old links"


class Run(NamedTuple):
    """Lines of a former excerpt that stand, together and in order, in a successor. Lines count from 1.

    In the lock, their spacing may differ.
    """

    successor: str
    """Its key."""
    old: Positive
    new: Positive
    length: Positive


class Entry(NamedTuple):
    """One place where an excerpt stands, or where a former one stood."""

    id: str
    seed: str
    hashes: tuple[str, ...]
    former: bool = False
    became: tuple[Run, ...] = ()
    """Where a former excerpt's lines went. Those successors may have been replaced in turn."""
    variant: str = ""
    """What tells it from the same lines elsewhere: its path, or a colon and a digest of its indentation."""
    at: str = ""
    """Its first mark, unless it is the occurrence that a link with no mark means."""
    marks: tuple[str, ...] = ()
    """Every `?at=` that means it, once its text has stood in several places."""
    origin: Origin | None = None
    """Where it is from in that case, or the permalink that its notes give."""

    @property
    def path(self) -> str | None:
        """Its origin's, where the lock has that."""
        return self.variant if self.variant[:1] not in ("", ":") else None

    @property
    def key(self) -> str:
        """What tells this occurrence from any other, for good."""
        return f"{self.id}-{self.at}" if self.at else self.id


@dataclass(frozen=True)
class Lock:
    """All that the file holds. Origins stay in it when their excerpts leave the book."""

    entries: tuple[Entry, ...] = ()
    located: Mapping[str, tuple[Located, ...]] = field(default_factory=dict)
    """By ID, what checkouts have told."""
    resolved: Mapping[str, tuple[ResolvedLink, ...]] = field(default_factory=dict)
    """By ID, the links to its lines that only a checkout could resolve."""

    def origin_of(self, entry: Entry) -> Origin | None:
        """Where an occurrence came from, as far as the lock alone can tell."""
        located = (each.origin for each in self.located.get(entry.id, ()) if entry.variant in ("", each.path))
        return entry.origin or (None if entry.marks else next(filter(None, located), None))


class _Place(msgspec.Struct, omit_defaults=True):
    """The JSON on an `excerpt` or `former` line."""

    seed: str
    became: tuple[Run, ...] = ()
    variant: str = ""
    at: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]*\Z")] = ""
    marks: tuple[str, ...] = ()
    origin: Origin | None = None


def line_hash(line: str) -> str:
    """A line's digest with single spaces, then its exact one if that differs: gofmt pads lines that nobody edited."""
    line = canonical(line)
    spaced = " ".join(line.split())
    return digest(line) if spaced == line else f"{digest(spaced)}.{digest(line)}"


def unpadded(hashes: Iterable[str]) -> list[str]:
    """The part of each hash that is blind to the spacing inside its line."""
    return [each[:DIGEST_LENGTH] for each in hashes]


def read_lock(path: Path) -> Lock:
    """Reads the lock, or gives an empty one if there is no file. Refuses one that cannot be trusted."""
    if not os.path.lexists(path):
        return Lock()
    lines = [(number, line) for number, line in enumerate(_lines_of(path), 1) if line and line[0] != "#"]
    _refuse_unusable(path, lines)
    places: list[tuple[int, Entry]] = []
    hashes: dict[str, tuple[str, ...]] = {}
    located: dict[str, tuple[Located, ...]] = {}
    resolved: dict[str, tuple[ResolvedLink, ...]] = {}
    for number, line in lines[1:-1]:
        try:
            match _RECORD.fullmatch(line) and line.split(" ", 2):
                case ["lines", id_, value] if _HASHES.fullmatch(value):
                    hashes[id_] = tuple(value.split())
                case ["located", id_, value] if value.startswith('{"link"'):
                    link = msgspec.json.decode(value, type=ResolvedLink)
                    resolved[id_] = tuple(dict.fromkeys([*resolved.get(id_, ()), link]))
                case ["located", id_, value]:
                    located[id_] = tuple(dict.fromkeys([*located.get(id_, ()), Located.from_record(json.loads(value))]))
                case ["excerpt" | "former" as kind, id_, value]:
                    place = msgspec.convert(json.loads(value), _Place)
                    places.append((number, Entry(id_, hashes=(), former=kind == "former", **asdict(place))))
                case None if line in (_HEADER[-1], _END):
                    pass  # two branches each began the lock, and both sides were kept
                case _:
                    raise ValueError(line)
        except (ValueError, RecursionError):
            raise _damaged(path, "this line cannot be read", number) from None
    if unplaced := hashes.keys() - {entry.id for _, entry in places}:
        raise _damaged(path, f"the record of {min(unplaced)} is incomplete")
    for number, entry in places:
        if entry.id not in hashes or any(run.old + run.length - 1 > len(hashes[entry.id]) for run in entry.became):
            raise _damaged(path, f"the record of {entry.id} is incomplete", number)
    return Lock(tuple(entry._replace(hashes=hashes[entry.id]) for _, entry in places), located, resolved)


def is_outdated_lock(path: Path, stored: Lock, lock: Lock) -> bool:
    """Whether the file lacks something of `lock` that links need. Marks, origins and the order can wait."""

    def essence(each: Lock) -> object:
        entries = sorted(entry[: Entry._fields.index("variant")] for entry in each.entries)
        records = ({id_: set(some) for id_, some in kind.items()} for kind in (each.located, each.resolved))
        return entries, *records

    return not path.exists() or essence(stored) != essence(lock)


def should_write(path: Path, stored: Lock, lock: Lock) -> bool:
    """Whether a build should write `lock`. One that an earlier release wrote stays, until the book changes."""
    if is_outdated_lock(path, stored, lock) or any(entry.variant or entry.marks for entry in stored.entries):
        return would_change(path, lock)
    written = [
        {(e.id, e.origin) for e in each.entries if e.origin and e.origin.url and e.origin.commit}
        for each in (stored, lock)
    ]
    return not written[0] >= written[1] or list(filter(None, _lines_of(path))) != list(_format(stored))


def write_lock(path: Path, lock: Lock) -> None:
    """Writes the lock, unless the file says the same already."""
    if would_change(path, lock):
        write_atomically(path, "".join(f"{line}\n" for line in _format(lock)).encode())


def would_change(path: Path, lock: Lock) -> bool:
    """Whether the file says anything else than this lock, however it was saved."""
    return not path.exists() or list(filter(None, _lines_of(path))) != list(_format(lock))


def in_file_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries by their seeds' buckets."""
    return tuple(sorted(entries, key=lambda entry: (_bucket(entry.seed), entry.seed)))


def _bucket(seed: str) -> int:
    return zlib.crc32(seed.encode(errors="surrogatepass")) % _BUCKETS


def _format(lock: Lock) -> Iterator[str]:
    """The lock's lines.

    Git merges two changes only if an unchanged line stands between them.
    So seeds are spread over buckets whose labels are always there, and each record ends in a line that never changes.
    """
    buckets = defaultdict(list)
    for entry in in_file_order(lock.entries):
        buckets[_bucket(entry.seed)].append(entry)
    located, resolved = dict(lock.located), dict(lock.resolved)
    present = {entry.id for entry in lock.entries if not entry.former}
    yield from _HEADER
    for bucket in range(_BUCKETS):
        yield f"# {bucket:02x}"
        for entry in buckets[bucket]:
            place = _Place(entry.seed, entry.became, entry.variant, entry.at, entry.marks, entry.origin)
            yield f"{'former' if entry.former else 'excerpt'} {entry.id} {json.dumps(msgspec.to_builtins(place))}"
            if not (entry.former and entry.id in present):
                records = [json.dumps(each.to_record(), sort_keys=True) for each in located.pop(entry.id, ())]
                records += (json.dumps(msgspec.to_builtins(each)) for each in resolved.pop(entry.id, ()))
                yield from (f"located {entry.id} {record}" for record in records)
            yield f"lines {entry.id} {' '.join(entry.hashes)}"
    yield _END


def _lines_of(path: Path) -> list[str]:
    decoded = decode(path.read_bytes())
    if decoded is None:
        raise _damaged(path, "it is not text")
    return [line.strip() for line in decoded[0].splitlines()]


def _refuse_unusable(path: Path, lines: list[tuple[int, str]]) -> None:
    for number, line in lines:
        if line.startswith(_CONFLICT_MARKERS):
            way_out = "keep both sides, delete only the marker lines, and build again"
            raise SeedbookError(describe(path, f"has a merge conflict: {way_out}", number))
    version = re.fullmatch(r"version ([1-9][0-9]{0,8})", lines[0][1]) if lines else None
    if not version:
        raise _damaged(path, "it does not start with its version")
    if int(version[1]) > VERSION:
        raise SeedbookError(describe(path, f"is from a newer seedbook (lock version {version[1]}): upgrade seedbook"))
    if lines[-1][1] != _END:
        raise _damaged(path, f"its last line is not “{_END}”", lines[-1][0])


def _damaged(path: Path, cause: str, line: int | None = None) -> SeedbookError:
    return SeedbookError(describe(path, f"is damaged ({cause}): {_RESTORE}", line))
