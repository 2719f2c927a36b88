"""seedbook.lock: every excerpt that was ever published. docs/manual/links.md describes the format."""

import hashlib
import json
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from seedbook.core.files import decode, write_atomically
from seedbook.core.identity import ID_LENGTH, canonical
from seedbook.core.origin import Origin
from seedbook.core.problems import SeedbookError, describe
from seedbook.store.located import Located, Positive

VERSION = 1

_HASH_LENGTH = 8
_SHELVES = 256
_HEADER = (
    "# Written by seedbook, so that old links keep working. Commit it.",
    "# After a merge conflict, keep both sides, delete the marker lines and build.",
    f"version {VERSION}",
)
_END = "end"
_RECORD = re.compile(rf"(excerpt|former|located|lines) ([0-9a-f]{{{ID_LENGTH}}}) (.+)")
_HASHES = re.compile(rf"[0-9a-f]{{{_HASH_LENGTH}}}(?:[ .][0-9a-f]{{{_HASH_LENGTH}}})*")
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_RESTORE = "restore it from git (git checkout HEAD -- seedbook.lock); deleting it would break old links"


class Run(NamedTuple):
    """Lines of a former excerpt that stand, together and in order, in a successor. Lines count from 1.

    In the lock, their spacing may differ.
    """

    successor: str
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


@dataclass(frozen=True)
class Lock:
    """All that the file holds. Origins stay in it when their excerpts leave the book."""

    entries: tuple[Entry, ...] = ()
    located: Mapping[str, tuple[Located, ...]] = field(default_factory=dict)
    """By ID, what checkouts have told."""
    written: Mapping[str, Origin] = field(default_factory=dict)
    """By ID, the permalink that its notes give."""

    def origin_of(self, id_: str) -> Origin | None:
        """Where an excerpt came from, as far as the lock alone can tell."""
        return self.written.get(id_) or next(filter(None, (each.origin for each in self.located.get(id_, ()))), None)


class _Place(msgspec.Struct):
    """The JSON on an `excerpt` or `former` line."""

    seed: str
    became: tuple[Run, ...] = ()
    origin: Origin | None = None


def digest(text: str) -> str:
    """What the lock keeps in place of any text."""
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_LENGTH]


def line_hash(line: str) -> str:
    """A line's digest with single spaces, then its exact one if that differs: gofmt pads lines that nobody edited."""
    line = canonical(line)
    spaced = " ".join(line.split())
    return digest(line) if spaced == line else f"{digest(spaced)}.{digest(line)}"


def unpadded(hashes: Iterable[str]) -> list[str]:
    """The part of each hash that is blind to the spacing inside its line."""
    return [each[:_HASH_LENGTH] for each in hashes]


def read_lock(path: Path) -> Lock:
    """Reads the lock, or gives an empty one if there is no file. Refuses one that cannot be trusted."""
    if not os.path.lexists(path):
        return Lock()
    lines = [(number, line) for number, line in enumerate(_lines_of(path), 1) if line and line[0] != "#"]
    _refuse_unusable(path, lines)
    places: list[tuple[int, Entry]] = []
    hashes: dict[str, tuple[str, ...]] = {}
    located: dict[str, tuple[Located, ...]] = {}
    written: dict[str, Origin] = {}
    for number, line in lines[1:-1]:
        try:
            match _RECORD.fullmatch(line) and line.split(" ", 2):
                case ["lines", id_, value] if _HASHES.fullmatch(value):
                    hashes[id_] = tuple(value.split())
                case ["located", id_, value]:
                    located[id_] = tuple(dict.fromkeys([*located.get(id_, ()), Located.from_record(json.loads(value))]))
                case ["excerpt" | "former" as kind, id_, value]:
                    place = msgspec.convert(json.loads(value), _Place)
                    places.append((number, Entry(id_, place.seed, (), kind == "former", place.became)))
                    written |= {id_: place.origin} if place.origin else {}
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
    return Lock(tuple(entry._replace(hashes=hashes[entry.id]) for _, entry in places), located, written)


def is_behind(path: Path, stored: Lock, lock: Lock) -> bool:
    """Whether links need `lock` written in place of `stored`. The permalinks of notes can wait for the next change."""
    return would_change(path, replace(lock, written=stored.written))


def would_change(path: Path, lock: Lock) -> bool:
    """Whether the file says anything else than this lock, however it was saved."""
    return not path.exists() or list(filter(None, _lines_of(path))) != list(_format(lock))


def write_lock(path: Path, lock: Lock) -> None:
    """Writes the lock, unless the file says the same already."""
    if would_change(path, lock):
        write_atomically(path, "".join(f"{line}\n" for line in _format(lock)).encode())


def in_file_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries by their seeds' shelves."""
    return tuple(sorted(entries, key=lambda entry: (_shelf(entry.seed), entry.seed)))


def _shelf(seed: str) -> int:
    return zlib.crc32(seed.encode(errors="surrogatepass")) % _SHELVES


def _format(lock: Lock) -> Iterator[str]:
    """Git merges two changes only if an unchanged line stands between them.

    So seeds are spread over shelves whose labels are always there, and each record ends in a line that never changes.
    """
    shelves = defaultdict(list)
    for entry in in_file_order(lock.entries):
        shelves[_shelf(entry.seed)].append(entry)
    located, written = dict(lock.located), dict(lock.written)
    present = {entry.id for entry in lock.entries if not entry.former}
    yield from _HEADER
    for shelf in range(_SHELVES):
        yield f"# {shelf:02x}"
        for entry in shelves[shelf]:
            place: dict[str, object] = {"seed": entry.seed} | ({"became": entry.became} if entry.became else {})
            has_origins = not (entry.former and entry.id in present)
            if has_origins and entry.id in written:
                place["origin"] = msgspec.to_builtins(written.pop(entry.id))
            yield f"{'former' if entry.former else 'excerpt'} {entry.id} {json.dumps(place)}"
            for each in located.pop(entry.id, ()) if has_origins else ():
                yield f"located {entry.id} {json.dumps(each.to_record(), sort_keys=True)}"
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
