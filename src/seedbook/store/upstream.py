"""seedbook.upstream/: what `sync` learned. docs/manual/upstream.md describes the format.

Each excerpt's record is a file of its own, and says nothing of when it was made. A *stamp* names a commit and lists
digests of the records that are true as of it. Stamps are named after their content and never edited, so a sync that
finds nothing new replaces one small file, and two branches never change the same one.
"""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from seedbook.core.files import drafts_in, write_atomically
from seedbook.core.model import LineRange
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.upstream import Commit, Context, Name, Trail

VERSION = 1

_VERSION_FILE = "version"
_RECORD_FILE = re.compile(r"[0-9a-f]{12}-[0-9a-f]{8}\.json")
_STAMP_FILE = re.compile(r"as-of-[0-9a-f]{12}-[0-9a-f]{8}\.txt")
_STAMP = re.compile(r"([0-9a-f]{40,64}) (\S+) (\".*\")((?: [0-9a-f]{8})+)")


class Key(NamedTuple):
    """An excerpt's ID, and its place at its origin."""

    id: str
    commit: str
    path: str
    lines: LineRange


@dataclass(frozen=True, slots=True)
class Record:
    """What pages show of one excerpt from one place."""

    key: Key
    context: Context
    names: tuple[Name, ...] | None
    trail: Trail


class Entry(NamedTuple):
    """A record, and the commit that it is true as of."""

    record: Record
    as_of: Commit


Upstream = Mapping[Key, Entry]


def read_upstream(folder: Path) -> Upstream:
    """All that the folder holds: nothing if it is not there. Refuses one that is damaged or newer."""
    texts = _texts(folder)
    if not texts:
        return {}
    version = re.fullmatch(r"[1-9][0-9]{0,8}", texts.get(_VERSION_FILE, ""))
    if not version:
        raise _damaged(folder, _VERSION_FILE, "it does not hold a version")
    if int(version[0]) > VERSION:
        raise SeedbookError(describe(folder, f"is from a newer seedbook (version {version[0]}): upgrade seedbook"))
    # After a merge several stamps may vouch for a record.
    stamps = sorted(_stamps(folder, texts).values(), key=lambda stamp: (stamp[0].date, stamp[0].hash), reverse=True)
    upstream = {}
    for name in filter(_RECORD_FILE.fullmatch, texts):
        as_of = next((commit for commit, digests in stamps if _voucher(commit, texts[name]) in digests), None)
        if as_of is None:
            raise _damaged(folder, name, "it is not as any sync left it")
        record = msgspec.json.decode(texts[name], type=Record)
        upstream[record.key] = Entry(record, as_of)
    return upstream


def write_upstream(folder: Path, upstream: Upstream) -> bool:
    """Makes the folder hold just this, and says whether that changed it. It can be read after every single step."""
    before = _texts(folder)
    records = {_file_name(key): _as_text(entry.record) for key, entry in upstream.items()}
    unstamped: dict[Commit, set[str]] = defaultdict(set)
    for key, (_, as_of) in upstream.items():
        unstamped[as_of].add(_voucher(as_of, records[_file_name(key)]))
    stamps = {}
    for name, (commit, digests) in _stamps(folder, before).items():
        if digests <= unstamped[commit]:
            unstamped[commit] -= digests
            stamps[name] = before[name]
    stamps |= dict(_stamp(commit, digests) for commit, digests in unstamped.items() if digests)

    after = {_VERSION_FILE: str(VERSION)} | stamps | records if records else {}
    for name, text in after.items():
        if before.get(name) != text:
            folder.mkdir(exist_ok=True)
            write_atomically(folder / name, f"{text}\n".encode())
    for name in sorted(before.keys() - after.keys(), key=lambda name: (name == _VERSION_FILE, name.endswith(".txt"))):
        (folder / name).unlink()
    for draft, name in drafts_in(folder).items():
        if _is_ours(name):
            draft.unlink()
    return after != before


def _is_ours(name: str) -> bool:
    return name == _VERSION_FILE or bool(_RECORD_FILE.fullmatch(name) or _STAMP_FILE.fullmatch(name))


def _texts(folder: Path) -> dict[str, str]:
    paths = sorted(path for path in folder.iterdir() if _is_ours(path.name)) if os.path.lexists(folder) else []
    return {path.name: path.read_text("utf-8-sig", "replace").strip() for path in paths}


def _stamps(folder: Path, texts: Mapping[str, str]) -> dict[str, tuple[Commit, set[str]]]:
    stamps = {}
    for name in filter(_STAMP_FILE.fullmatch, texts):
        match = _STAMP.fullmatch(texts[name])
        if not (match and name.endswith(f"-{_digest(texts[name])}.txt")):
            raise _damaged(folder, name, "it is not as any sync left it")
        stamps[name] = Commit(match[1], match[2], json.loads(match[3])), set(match[4].split())
    return stamps


def _stamp(commit: Commit, digests: Iterable[str]) -> tuple[str, str]:
    text = " ".join([commit.hash, commit.date, json.dumps(commit.subject), *sorted(digests)])
    return f"as-of-{commit.hash[:12]}-{_digest(text)}.txt", text


def _voucher(commit: Commit, text: str) -> str:
    """Differs from commit to commit, or git would take a new stamp for a renamed one, and two for a conflict."""
    return _digest(commit.hash + text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:8]


def _file_name(key: Key) -> str:
    return f"{key.id}-{_digest(json.dumps(key))}.json"


def _as_text(record: Record) -> str:
    return "\n".join(_lines(msgspec.to_builtins(record), ""))


def _lines(value: object, label: str) -> Iterator[str]:
    """JSON with a line for each line of code, name, stretch and edit."""
    items: list[tuple[str, object]] = []
    if isinstance(value, dict) and not value.keys() & {"name", "commit"}:
        items = [(f'"{key}": ', item) for key, item in value.items()]
    elif isinstance(value, tuple) and set(map(type, value)) in ({str}, {dict}, {tuple}):
        items = [("", item) for item in value]
    if not items:
        yield label + json.dumps(value, ensure_ascii=False)
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    yield label + opening
    for number, (name, item) in enumerate(items, 1):
        *head, tail = _lines(item, name)
        yield from (f" {line}" for line in (*head, tail + "," * (number < len(items))))
    yield closing


def _damaged(folder: Path, name: str, cause: str) -> SeedbookError:
    remedy = f"restore it from git, or delete {folder.name}/ and run `seedbook sync`"
    return SeedbookError(describe(folder / name, f"is damaged ({cause}): {remedy}"))
