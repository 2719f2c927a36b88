"""seedbook.lock: every excerpt that was ever published. docs/manual/reference.md describes the format."""

import json
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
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

    @property
    def old_end(self) -> int:
        """The number of the first line below the run in the former excerpt."""
        return self.old + self.length

    @property
    def shift(self) -> int:
        """How much higher its lines' numbers are in the successor."""
        return self.new - self.old


class Extent(NamedTuple):
    """The lines of an excerpt that one function or type takes up."""

    first: Positive
    last: Positive
    name: str
    """A digest of its name, with a method's receiver."""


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
    """Where it is from if it has marks; otherwise the permalink that its notes give."""
    layout: str = ""
    """A letter for each line, which tells its indentation. Releases before 1.1 did not store it."""
    declares: tuple[Extent, ...] = ()
    """The functions and types that start in it. Releases before 1.1 did not store them."""
    tied: bool = False
    """Whether `pair_lines` made its runs. Releases before 1.1 made them with a plain diff."""

    @property
    def permalink(self) -> Origin | None:
        """Its origin, if that is a permalink which its notes give."""
        return self.origin if self.origin and self.origin.url and self.origin.commit else None

    @property
    def path(self) -> str | None:
        """The path of its file, if its variant is one."""
        return self.variant if self.variant and not self.variant.startswith(":") else None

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
        if entry.origin or entry.marks:
            return entry.origin
        for record in self.located.get(entry.id, ()):
            if record.origin and entry.variant in ("", record.path):
                return record.origin
        return None


class _Place(msgspec.Struct, omit_defaults=True):
    """The JSON on an `excerpt` or `former` line."""

    seed: str
    became: tuple[Run, ...] = ()
    variant: str = ""
    at: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]*\Z")] = ""
    marks: tuple[str, ...] = ()
    origin: Origin | None = None
    layout: Annotated[str, msgspec.Meta(pattern=r"^[a-zA-Z]*\Z")] = ""
    declares: tuple[Extent, ...] = ()
    tied: bool = False


def line_hash(line: str) -> str:
    """A line's digest with single spaces, then its exact one if that differs: gofmt pads lines that nobody edited."""
    line = canonical(line)
    spaced = " ".join(line.split())
    return digest(line) if spaced == line else f"{digest(spaced)}.{digest(line)}"


def unpadded(hashes: Iterable[str]) -> list[str]:
    """The part of each line's hash that stays the same when only the spacing inside the line changes."""
    return [each[:DIGEST_LENGTH] for each in hashes]


def read_lock(path: Path) -> Lock:
    """Reads the lock, or gives an empty one if there is no file. Refuses one that cannot be trusted."""
    if not os.path.lexists(path):
        return Lock()
    lines = [(number, line) for number, line in enumerate(_lines_of(path), 1) if line and line[0] != "#"]
    _refuse_unusable(path, lines)
    records = _Records()
    for number, line in lines[1:-1]:
        try:
            records.add(number, line)
        except (ValueError, RecursionError):
            raise _damaged(path, "this line cannot be read", number) from None
    return records.as_lock(path)


class _Records:
    """Collects what the lines of a lock say. After a merge, it may have a line twice."""

    def __init__(self) -> None:
        self._places: list[tuple[int, Entry]] = []
        """Each entry, still without its hashes, and the number of its line."""
        self._hashes: dict[str, tuple[str, ...]] = {}
        self._located: dict[str, list[Located]] = defaultdict(list)
        self._resolved: dict[str, list[ResolvedLink]] = defaultdict(list)

    def add(self, number: int, line: str) -> None:
        """Takes in one line of the file. Raises ValueError if it is damaged."""
        if line in (_HEADER[-1], _END):
            return  # two branches each began the lock, and both sides were kept
        record = _RECORD.fullmatch(line)
        if not record:
            raise ValueError(line)
        kind, id_, value = record.groups()
        if kind == "lines":
            if not _HASHES.fullmatch(value):
                raise ValueError(line)
            self._hashes[id_] = tuple(value.split())
        elif kind == "located" and value.startswith('{"link"'):
            self._resolved[id_].append(msgspec.json.decode(value, type=ResolvedLink))
        elif kind == "located":
            self._located[id_].append(Located.from_record(json.loads(value)))
        else:
            place = msgspec.convert(json.loads(value), _Place)
            self._places.append((number, Entry(id_, hashes=(), former=kind == "former", **asdict(place))))

    def as_lock(self, path: Path) -> Lock:
        """The lock that the lines make. Refuses it, as the file at `path`, if a record lacks a part."""
        if unplaced := self._hashes.keys() - {entry.id for _, entry in self._places}:
            raise _damaged(path, f"the record of {min(unplaced)} is incomplete")
        entries = []
        for number, entry in self._places:
            hashes = self._hashes.get(entry.id, ())
            if not _fits(entry, len(hashes)):
                raise _damaged(path, f"the record of {entry.id} is incomplete", number)
            entries.append(entry._replace(hashes=hashes))
        return Lock(
            tuple(entries),
            located={id_: tuple(dict.fromkeys(records)) for id_, records in self._located.items()},
            resolved={id_: tuple(dict.fromkeys(links)) for id_, links in self._resolved.items()},
        )


def _fits(entry: Entry, length: int) -> bool:
    """Whether all that an entry says of its lines can be true of an excerpt of this length."""
    last_lines = [*(run.old_end - 1 for run in entry.became), *(extent.last for extent in entry.declares)]
    return max(last_lines, default=1) <= length and len(entry.layout) in (0, length)


def is_outdated_lock(path: Path, stored: Lock, lock: Lock) -> bool:
    """Whether the file, which holds `stored`, lacks something of `lock` that links need."""
    return not path.exists() or _what_links_need(stored) != _what_links_need(lock)


def _what_links_need(lock: Lock) -> object:
    """A lock's excerpts, successors and located places, for comparing. Marks, origins and the order can wait."""
    entries = sorted((entry.id, entry.seed, entry.hashes, entry.former, entry.became) for entry in lock.entries)
    located = {id_: set(records) for id_, records in lock.located.items()}
    resolved = {id_: set(links) for id_, links in lock.resolved.items()}
    return entries, located, resolved


def should_write(path: Path, stored: Lock, lock: Lock) -> bool:
    """Whether a build should write `lock` over the file, which holds `stored`.

    A lock from before occurrences had variants and marks stays as it is, until the book changes.
    """
    has_variants = any(entry.variant or entry.marks for entry in stored.entries)
    if has_variants or is_outdated_lock(path, stored, lock):
        return would_change(path, lock)
    lacks_a_permalink = not _permalinks_in(stored) >= _permalinks_in(lock)
    return lacks_a_permalink or would_change(path, stored)


def _permalinks_in(lock: Lock) -> set[tuple[str, Origin]]:
    """Each excerpt's ID with the permalink that its notes give."""
    return {(entry.id, entry.permalink) for entry in lock.entries if entry.permalink}


def write_lock(path: Path, lock: Lock) -> None:
    """Writes the lock, unless the file says the same already."""
    if would_change(path, lock):
        write_atomically(path, "".join(f"{line}\n" for line in _format(lock)).encode())


def would_change(path: Path, lock: Lock) -> bool:
    """Whether the file says anything else than a lock, however it was saved.

    A file that only lacks every entry's layout and declarations, as an earlier release wrote it, counts as the same.
    """
    if not path.exists():
        return True
    lines = [line for line in _lines_of(path) if line]
    if lines == list(_format(lock)):
        return False
    as_released = tuple(entry._replace(layout="", declares=()) for entry in lock.entries)
    return lines != list(_format(replace(lock, entries=as_released)))


def in_file_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries in the order of the file: by the bucket that their seed's name falls in, then by that name."""
    return tuple(sorted(entries, key=lambda entry: (_bucket(entry.seed), entry.seed)))


def _bucket(seed: str) -> int:
    """The number of the lock's section that holds a seed's entries."""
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
            place = _Place(**{name: getattr(entry, name) for name in _Place.__struct_fields__})
            yield f"{'former' if entry.former else 'excerpt'} {entry.id} {json.dumps(msgspec.to_builtins(place))}"
            if not (entry.former and entry.id in present):
                records = [json.dumps(each.to_record(), sort_keys=True) for each in located.pop(entry.id, ())]
                records += (json.dumps(msgspec.to_builtins(each)) for each in resolved.pop(entry.id, ()))
                yield from (f"located {entry.id} {record}" for record in records)
            yield f"lines {entry.id} {' '.join(entry.hashes)}"
    yield _END


def _lines_of(path: Path) -> list[str]:
    """The lines of a lock that exists, stripped. Raises SeedbookError if it is not text."""
    decoded = decode(path.read_bytes())
    if decoded is None:
        raise _damaged(path, "it is not text")
    return [line.strip() for line in decoded[0].splitlines()]


def _refuse_unusable(path: Path, lines: list[tuple[int, str]]) -> None:
    """Raises if a lock's numbered lines have a merge conflict, lack their first or last, or are of a newer version."""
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
    """The error that says why a lock is damaged, and how to restore it."""
    return SeedbookError(describe(path, f"is damaged ({cause}): {_RESTORE}", line))
