"""seedbook.upstream/: what `sync` learned. docs/manual/reference.md describes the format.

Each excerpt has a file, which does not say when it was last judged. A *stamp* says that: it names a commit, and lists
digests of the verdicts that are true as of it. So a sync that finds nothing new rewrites one line, in `synced.txt`.

Every line stands alone, and a verdict names its other lines by their digests. So where two branches changed a file, git
can keep both sides, and the verdict with the later stamp counts.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from seedbook.base.core.files import temporary_files_in, write_atomically
from seedbook.base.core.identity import digest
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.trails import Trail
from seedbook.base.core.upstream import OriginFacts, OriginKey, Stamp, UpstreamRecord
from seedbook.base.core.verdicts import Commit
from seedbook.seeds.store import upstream_v1
from seedbook.seeds.store.upstream_v2 import upgraded_trail

VERSION = 3

_VERSION_FILE, _STAMPS_FILE, _ATTRIBUTES_FILE = "version", "synced.txt", ".gitattributes"
_ATTRIBUTES = f"{upstream_v1.ATTRIBUTES}\n* linguist-generated"
_STAMPS_HEADER = "# Each line is a commit, and digests of what is true as of it."
_EXCERPT_FILE = re.compile(r"[0-9a-f]{12}-[0-9a-f]{8}\.txt")
_UNSTAMPED = Trail(reason="its stored verdict is from no complete sync; run `seedbook sync`")

Upstream = Mapping[OriginKey, UpstreamRecord]
Searched = Collection[tuple[str, Commit]]
"""Excerpts with no origin, each with a commit whose history was searched for it in vain."""
_Stamps = Mapping[str, set[Stamp]]
"""By the digest of what they cover."""


class _StampLine(NamedTuple):
    stamp: Stamp
    covers: str


def read_upstream(folder: Path) -> Upstream:
    """All that the folder holds: nothing if it is not there. Refuses one that is damaged or newer."""
    texts = _texts(folder)
    stamps, old_stamps = _shared_stamps(folder, texts)
    found = {}
    for name in filter(_EXCERPT_FILE.fullmatch, texts):
        try:
            tracked = _tracked(name, texts[name], stamps, old_stamps)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise _damaged(folder / name) from None
        if not tracked.stamp and _STAMPS_FILE not in texts:
            missing = "as-of-….txt" if texts[_VERSION_FILE] == "1" else _STAMPS_FILE
            remedy = f"whoever synced last must `git add {folder.name}`; or delete that and run `seedbook sync`"
            raise SeedbookError(describe(folder / missing, f"is missing: {remedy}"))
        found[tracked.at_origin.key] = tracked
    return found


def read_searched(folder: Path, excerpts: Iterable[str]) -> Searched:
    """How far these excerpts have been searched for."""
    stamps, _ = _shared_stamps(folder, _texts(folder, with_excerpts=False))
    return {(each, stamp.commit) for each in excerpts for stamp in stamps.get(digest(each), ())}


def write_upstream(folder: Path, upstream: Upstream, searched: Searched) -> bool:
    """Makes the folder hold just this, and says whether that changed it. It can be read after every single step."""
    before, files = _texts(folder), {}
    covered: dict[Stamp, set[str]] = defaultdict(set)
    for key, tracked in upstream.items():
        name = f"{key.id}-{digest(json.dumps(key))}.txt"
        files[name] = _file_text(name, tracked, before.get(name, ""), covered)
    for excerpt, commit in searched:
        covered[Stamp(commit, "other")].add(digest(excerpt))
    stamps = sorted(_stamp_line(stamp, digests) for stamp, digests in covered.items())
    after = {_VERSION_FILE: str(VERSION), _STAMPS_FILE: "\n".join([_STAMPS_HEADER, *stamps]), **files}
    if not (files or stamps):
        after = {}
    steps = list(after.items())
    if any(before.get(name) != text for name, text in files.items()):
        # Until each file is written, its earlier verdict needs its earlier stamp.
        both = dict.fromkeys(f"{after[_STAMPS_FILE]}\n{before.get(_STAMPS_FILE, '')}".strip().split("\n"))
        steps = [steps[0], (_STAMPS_FILE, "\n".join(both)), *files.items(), steps[1]]
    if after and _text_of(folder / _ATTRIBUTES_FILE) in (None, upstream_v1.ATTRIBUTES):
        steps.append((_ATTRIBUTES_FILE, _ATTRIBUTES))
    written = dict(before)
    for name, text in steps:
        if written.get(name) != text:
            folder.mkdir(exist_ok=True)
            write_atomically(folder / name, f"{text}\n".encode())
            written[name] = text
    for name in sorted(before.keys() - after.keys(), key=lambda name: (not _EXCERPT_FILE.fullmatch(name), name)):
        (folder / name).unlink()  # an excerpt before its stamp, and the version last
    for temporary, name in temporary_files_in(folder).items():
        if _is_ours(name) or name == _ATTRIBUTES_FILE:
            temporary.unlink()
    return after != before


def _is_ours(name: str, *, with_excerpts: bool = True) -> bool:
    """Whether seedbook writes a file of this name in the folder."""
    is_excerpt = with_excerpts and _EXCERPT_FILE.fullmatch(name)
    return name in (_VERSION_FILE, _STAMPS_FILE) or bool(is_excerpt or upstream_v1.STAMP_FILE.fullmatch(name))


def _texts(folder: Path, *, with_excerpts: bool = True) -> dict[str, str]:
    """The text of each of seedbook's files in the folder, by its name."""
    paths = sorted(folder.iterdir()) if os.path.lexists(folder) else []
    return {path.name: _text_of(path) or "" for path in paths if _is_ours(path.name, with_excerpts=with_excerpts)}


def _text_of(path: Path) -> str | None:
    """A file's stripped text, or None if there is no such file."""
    return path.read_text("utf-8-sig", "replace").strip() if os.path.lexists(path) else None


def _shared_stamps(folder: Path, texts: Mapping[str, str]) -> tuple[_Stamps, upstream_v1.Stamps]:
    """The stamps in `synced.txt`, and any of version 1. Refuses a folder of a version that it does not know."""
    version = re.fullmatch(r"[1-9][0-9]{0,8}", texts.get(_VERSION_FILE, ""))
    if texts and not version:
        raise _damaged(folder / _VERSION_FILE)
    if version and int(version[0]) > VERSION:
        raise SeedbookError(describe(folder, f"is from a newer seedbook (version {version[0]}): upgrade seedbook"))
    name, old = _STAMPS_FILE, []
    try:
        stamps = _stamps(_records(texts.get(name, "").split("\n"))["stamp"])
        for name in filter(upstream_v1.STAMP_FILE.fullmatch, texts):
            old.append(upstream_v1.read_stamp(name, texts[name]))
    except ValueError:
        raise _damaged(folder / name) from None
    return stamps, old


def _records(lines: Iterable[str]) -> dict[str, list[str]]:
    """The JSON on each line, by the word before it."""
    records: dict[str, list[str]] = {kind: [] for kind in ("origin", "names", "edit", "code", "verdict", "stamp")}
    for kind, _, value in (line.partition(" ") for line in lines if line and not line.startswith("#")):
        if kind not in records:
            raise ValueError(kind)
        records[kind].append(value)
    return records


def _stamps(lines: Iterable[str]) -> _Stamps:
    """The stamps on these lines, by the digest of each verdict that they cover."""
    stamps = defaultdict(set)
    for stamp, covers in (msgspec.json.decode(line, type=_StampLine) for line in lines):
        for each in covers.split():
            stamps[each].add(stamp)
    return dict(stamps)


def _tracked(name: str, text: str, shared: _Stamps, old_stamps: upstream_v1.Stamps) -> UpstreamRecord:
    """What a file says. Of several verdicts the latest counts, and of several of the other lines the fullest."""
    old_lines = list(filter(upstream_v1.LINE.match, text.split("\n")))
    old = upstream_v1.read_excerpt(name, old_lines, old_stamps) if old_lines else None
    records = _records(line for line in text.split("\n") if not upstream_v1.LINE.match(line))
    if old and not records["origin"]:
        return old if old.stamp else old._replace(trail=_UNSTAMPED)
    fields = json.loads(max(records["origin"], key=len)) | {"names": json.loads(max(records["names"], key=len))}
    at_origin, own = msgspec.convert(fields, OriginFacts), _stamps(records["stamp"])
    found = [
        (stamp, trail)
        for verdict, trail in _trails(records)
        for stamps in (shared, own)
        for stamp in stamps.get(digest(name + verdict), ())
    ]
    stamp, trail = max(found, key=lambda each: each[0].rank, default=(None, _UNSTAMPED))
    return UpstreamRecord(at_origin, trail, stamp)


def _trails(records: Mapping[str, list[str]]) -> Iterator[tuple[str, Trail]]:
    """Each verdict's line with its trail, unless a merge has dropped a line that it needs."""
    parts = {digest(line): json.loads(line) for line in (*records["edit"], *records["code"])}
    for line in records["verdict"]:
        fields = json.loads(line)
        listed = "steps" if "steps" in fields else "edits"  # the latter in version 2
        if all(each in parts for each in (*fields[listed], *(passage["text"] for passage in fields["passages"]))):
            fields[listed] = [parts[each] for each in fields[listed]]
            fields["passages"] = [passage | {"text": parts[passage["text"]]} for passage in fields["passages"]]
            yield line, msgspec.convert(fields, Trail) if listed == "steps" else upgraded_trail(fields)


def _file_text(name: str, tracked: UpstreamRecord, earlier: str, covered: dict[Stamp, set[str]]) -> str:
    """An excerpt's file. A sync's stamp goes into `covered`; that of `add` stays here, where no other branch writes."""
    at_origin, trail, stamp = tracked
    fields: dict[str, Any] = msgspec.to_builtins(trail)
    steps, code = list(map(_json, trail.steps)), [_json(passage.text) for passage in trail.passages]
    fields["steps"] = list(map(digest, steps))
    fields["passages"] = [each | {"text": digest(text)} for each, text in zip(fields["passages"], code, strict=True)]
    lines = [f"origin {_json(replace(at_origin, names=None))}", f"names {_json(at_origin.names)}"]
    lines += [*(f"edit {each}" for each in steps), *(f"code {each}" for each in code), f"verdict {_json(fields)}"]
    text, covers = "\n".join(lines), digest(name + _json(fields))
    if stamp is None:
        return text
    if stamp.made_by == "add":
        return f"{text}\n{_stamp_line(stamp, [covers])}"
    covered[stamp].add(covers)
    # The stamp of `add` does no harm, and taking it out would change every file.
    rest, _, added = earlier.partition("\nstamp ")
    is_harmless = rest == text and all(
        each.rank <= stamp.rank for each in _stamps(added.split("\nstamp ") if added else ()).get(covers, ())
    )
    return earlier if is_harmless else text


def _stamp_line(stamp: Stamp, digests: Iterable[str]) -> str:
    """The line that stores a stamp, with the digests of the verdicts that it covers."""
    return f"stamp {_json(_StampLine(stamp, ' '.join(sorted(digests))))}"


def _json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)


def _damaged(path: Path) -> SeedbookError:
    """The error that names a damaged file of the folder, and says how to restore it."""
    remedy = f"restore it from git, or delete {path.parent.name}/ and run `seedbook sync`"
    return SeedbookError(describe(path, f"is damaged (it is not as any sync left it): {remedy}"))
