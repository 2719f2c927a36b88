"""seedbook.upstream/: what `sync` learned. docs/manual/upstream.md describes the format.

Each excerpt has a file, which says nothing of when it was made. A *stamp* names a commit and lists digests of what is
true as of it. Stamps are named after their content and never edited, so a sync that finds nothing new replaces one
small file.

An excerpt's file holds two JSON documents, and each line starts with its document's digest. So where two branches
changed the file, git can keep both sides, and the documents can still be told apart.
"""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from seedbook.core.files import drafts_in, write_atomically
from seedbook.core.origin import LineRange
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.upstream import Commit, Context, Name, Trail

VERSION = 1

_VERSION_FILE = "version"
_ATTRIBUTES = ".gitattributes", "# Where two branches changed a file, both sides are right.\n*.txt merge=union"
_EXCERPT_FILE = re.compile(r"[0-9a-f]{12}-[0-9a-f]{8}\.txt")
_STAMP_FILE = re.compile(r"as-of-[0-9a-f]{12}-[0-9a-f]{8}\.txt")
_STAMP = re.compile(r"([0-9a-f]{40,64}) (\S+) (\".*\")((?: [0-9a-f]{8})+)")


class Key(NamedTuple):
    """An excerpt's ID, and its place at its origin."""

    id: str
    commit: str
    path: str
    lines: LineRange


@dataclass(frozen=True, slots=True)
class AtOrigin:
    """What the origin's commit tells about an excerpt, which never changes."""

    key: Key
    context: Context
    names: tuple[Name, ...] | None


class Tracked(NamedTuple):
    """All that pages show of one excerpt from one place."""

    at_origin: AtOrigin
    trail: Trail
    as_of: Commit


Upstream = Mapping[Key, Tracked]
Searched = Collection[tuple[str, Commit]]
"""Excerpts with no origin, each with a commit whose history was searched for it in vain."""


def read_upstream(folder: Path) -> Upstream:
    """All that the folder holds: nothing if it is not there. Refuses one that is damaged or newer."""
    texts = _texts(folder)
    if not texts:
        return {}
    version = re.fullmatch(r"[1-9][0-9]{0,8}", texts.get(_VERSION_FILE, ""))
    if not version:
        raise _damaged(folder / _VERSION_FILE)
    if int(version[0]) > VERSION:
        raise SeedbookError(describe(folder, f"is from a newer seedbook (version {version[0]}): upgrade seedbook"))
    vouchers = _vouchers(folder, texts)
    found = (_tracked(folder / name, texts[name], vouchers) for name in filter(_EXCERPT_FILE.fullmatch, texts))
    return {each.at_origin.key: each for each in found}


def read_searched(folder: Path, excerpts: Iterable[str]) -> Searched:
    """How far these excerpts have been searched for."""
    vouchers = _vouchers(folder, _texts(folder, _STAMP_FILE.fullmatch)).items()
    return {(each, commit) for each in excerpts for commit, digests in vouchers if _voucher(commit, each) in digests}


def write_upstream(folder: Path, upstream: Upstream, searched: Searched) -> bool:
    """Makes the folder hold just this, and says whether that changed it. It can be read after every single step."""
    before, files = _texts(folder), {}
    unstamped: dict[Commit, set[str]] = defaultdict(set)
    for key, (at_origin, trail, as_of) in upstream.items():
        name, documents = f"{key.id}-{_digest(json.dumps(key))}.txt", [_as_text(at_origin), _as_text(trail)]
        tagged = zip(map(_digest, documents), documents, strict=True)
        files[name] = "\n".join(f"{tag} {line}" for tag, text in tagged for line in text.split("\n"))
        unstamped[as_of].add(_voucher(as_of, name + documents[1]))
    for excerpt, commit in searched:
        unstamped[commit].add(_voucher(commit, excerpt))
    stamps = {}
    for name, (commit, digests) in _stamps(folder, before).items():
        if digests <= unstamped[commit]:
            unstamped[commit] -= digests
            stamps[name] = before[name]
    stamps |= dict(_stamp(commit, digests) for commit, digests in unstamped.items() if digests)

    after = {_VERSION_FILE: str(VERSION)} | stamps | files if stamps else {}
    for name, text in after.items():
        if before.get(name) != text:
            folder.mkdir(exist_ok=True)
            write_atomically(folder / name, f"{text}\n".encode())
    if after and not (folder / _ATTRIBUTES[0]).exists():
        write_atomically(folder / _ATTRIBUTES[0], f"{_ATTRIBUTES[1]}\n".encode())
    for name in sorted(before.keys() - after.keys(), key=lambda name: (not _EXCERPT_FILE.fullmatch(name), name)):
        (folder / name).unlink()  # an excerpt before its stamp, and the version last
    for draft in (draft for draft, name in drafts_in(folder).items() if _is_ours(name)):
        draft.unlink()
    return after != before


def _is_ours(name: str) -> bool:
    return name == _VERSION_FILE or bool(_EXCERPT_FILE.fullmatch(name) or _STAMP_FILE.fullmatch(name))


def _texts(folder: Path, is_wanted: Callable[[str], object] = _is_ours) -> dict[str, str]:
    paths = sorted(path for path in folder.iterdir() if is_wanted(path.name)) if os.path.lexists(folder) else []
    return {path.name: path.read_text("utf-8-sig", "replace").strip() for path in paths}


def _tracked(path: Path, text: str, vouchers: Mapping[Commit, set[str]]) -> Tracked:
    """Of several documents of a kind, the trail with the newest stamp counts, and the fullest of the others."""
    lines = defaultdict(list)
    for line in text.split("\n"):
        lines[line[:8]].append(line[9:])
    documents = {tag: "\n".join(some) for tag, some in lines.items()}
    origins = [each for each in documents.values() if each.startswith('{\n "key"')]
    trails = [
        (commit.date, commit.hash, commit, each)
        for commit, digests in vouchers.items()
        for each in documents.values()
        if each not in origins and _voucher(commit, path.name + each) in digests
    ]
    if not (origins and trails) or any(tag != _digest(each) for tag, each in documents.items()):
        raise _damaged(path)
    *_, as_of, trail = max(trails, key=lambda each: each[:2])
    return Tracked(
        msgspec.json.decode(max(origins, key=len), type=AtOrigin), msgspec.json.decode(trail, type=Trail), as_of
    )


def _vouchers(folder: Path, texts: Mapping[str, str]) -> dict[Commit, set[str]]:
    """The digests of all stamps by commit, of which each `add` leaves another."""
    vouchers: dict[Commit, set[str]] = defaultdict(set)
    for commit, digests in _stamps(folder, texts).values():
        vouchers[commit] |= digests
    return vouchers


def _stamps(folder: Path, texts: Mapping[str, str]) -> dict[str, tuple[Commit, set[str]]]:
    stamps = {}
    for name in filter(_STAMP_FILE.fullmatch, texts):
        match = _STAMP.fullmatch(texts[name])
        if not (match and name.endswith(f"-{_digest(texts[name])}.txt")):
            raise _damaged(folder / name)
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


def _as_text(document: AtOrigin | Trail) -> str:
    return "\n".join(_lines(msgspec.to_builtins(document), ""))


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


def _damaged(path: Path) -> SeedbookError:
    remedy = f"restore it from git, or delete {path.parent.name}/ and run `seedbook sync`"
    return SeedbookError(describe(path, f"is damaged (it is not as any sync left it): {remedy}"))
