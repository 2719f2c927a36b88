"""Reads version 1 of seedbook.upstream/. The next `add` or `sync` writes it as today's.

An excerpt's file held two JSON documents, with each line behind its document's digest, and each stamp had a file.
Only the first commit to change a line was kept, so these trails never count as having all their commits.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

import msgspec

from seedbook.base.core.identity import digest
from seedbook.base.core.trails import Trail
from seedbook.base.core.upstream import OriginFacts, Stamp, UpstreamRecord
from seedbook.base.core.verdicts import Commit
from seedbook.base.golang.names import without_values
from seedbook.seeds.store.upstream_v2 import upgraded_trail

ATTRIBUTES = "# Where two branches changed a file, both sides are right.\n*.txt merge=union"
LINE = re.compile(r"[0-9a-f]{8} ")
STAMP_FILE = re.compile(r"as-of-[0-9a-f]{12}-[0-9a-f]{8}\.txt")

_STAMP = re.compile(r"([0-9a-f]{40,64}) (\S+) (\".*\")((?: [0-9a-f]{8})+)")

Stamps = Sequence[tuple[Commit, set[str]]]


def read_stamp(name: str, text: str) -> tuple[Commit, set[str]]:
    """The commit and the digests in a stamp's file. Raises ValueError if it is damaged."""
    match = _STAMP.fullmatch(text)
    if not (match and name.endswith(f"-{digest(text)}.txt")):
        raise ValueError(name)
    return Commit(match[1], match[2], json.loads(match[3]), _noon_of(match[2])), set(match[4].split())


def read_excerpt(name: str, lines: Iterable[str], stamps: Stamps) -> UpstreamRecord:
    """What an excerpt's file says, with no stamp if none covers it. Raises ValueError if it is damaged."""
    tagged = defaultdict(list)
    for line in lines:
        tagged[line[:8]].append(line[9:])
    documents = ["\n".join(some) for some in tagged.values()]
    if list(map(digest, documents)) != list(tagged):
        raise ValueError(name)
    at_origin = msgspec.json.decode(max((each for each in documents if '\n "key"' in each), key=len), type=OriginFacts)
    names = at_origin.names and tuple(
        replace(each, signature=without_values(each.signature)) for each in at_origin.names
    )
    at_origin = replace(at_origin, names=names)
    found = [
        (commit, each) for commit, covers in stamps for each in documents if digest(commit.hash + name + each) in covers
    ]
    if not found:
        return UpstreamRecord(at_origin, Trail(), None)
    commit, document = max(found, key=lambda each: (each[0].time, each[0].hash))
    fields = json.loads(document)
    for edit in fields["edits"]:
        edit["commit"]["time"] = _noon_of(edit["commit"]["date"])
        edit["patches"] = [(reach,) for reach in edit["lines"]]
    stamp = Stamp(commit, "add" if commit.hash == at_origin.key.commit else "default")
    return UpstreamRecord(at_origin, upgraded_trail(fields), stamp)


def _noon_of(date: str) -> int:
    """The time in seconds of noon, in UTC, on a date."""
    return int(datetime.fromisoformat(f"{date}T12:00Z").timestamp())
