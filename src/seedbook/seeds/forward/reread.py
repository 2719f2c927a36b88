"""Follows the links into a dump that is unchanged, and is now read as a diff, a listing or the like.

Each line stands where it stood in the file, so nothing is guessed, even if it has lost a number or a prefix.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seedbook.base.core.model import Seed
from seedbook.seeds.forward.occurrences import OccurrenceKeys
from seedbook.seeds.forward.runs import merged
from seedbook.seeds.store.lock import Entry, Run, line_hash


class _Line(NamedTuple):
    """A line of one of today's excerpts."""

    key: str
    number: int
    text: str


def follow_reparsed(entries: Sequence[Entry], seeds: Sequence[Seed], keys: OccurrenceKeys) -> list[Entry]:
    """The entries, with successors and today's hashes for those whose unchanged seed is now read as another shape."""
    standing = {excerpt.id for seed in seeds for excerpt in seed.excerpts}
    stood = defaultdict(list)
    for entry in entries:
        if not entry.former:
            stood[entry.seed].append(entry)
    followed: dict[Entry, Entry] = {}
    for seed in seeds:
        is_plain_dump = seed.shape == "dump" and seed.lines == seed.as_saved
        if is_plain_dump or all(entry.id in standing for entry in stood[seed.name]):
            continue
        today = dict(_lines_by_place(seed, keys))
        for entry, start in _tiling(stood[seed.name], seed.as_saved):
            if entry.id not in standing:
                followed.setdefault(entry, _followed(entry, start, today))
    return [followed.get(entry, entry) for entry in entries]


def _tiling(entries: Sequence[Entry], lines: Sequence[str]) -> list[tuple[Entry, int]]:
    """Each entry with the index at which it starts in a file, or nothing unless the entries make up all its text."""
    placed = []
    at = 0
    for entry in entries:
        while at < len(lines) and not lines[at].strip():
            at += 1
        if tuple(map(line_hash, lines[at : at + len(entry.hashes)])) != entry.hashes:
            return []
        placed.append((entry, at))
        at += len(entry.hashes)
    return [] if any(map(str.strip, lines[at:])) else placed


def _lines_by_place(seed: Seed, keys: OccurrenceKeys) -> Iterator[tuple[int, _Line]]:
    """Each line of a seed's excerpts, with its index in the seed's file."""
    for excerpt in seed.excerpts:
        places: Sequence[int] = range(excerpt.seed_lines[0] - 1, excerpt.seed_lines[1])
        if excerpt.hunk:
            places = [at for at in places if not seed.as_saved[at].startswith("\\ ")]
        if len(places) != len(excerpt.lines):
            continue
        key = keys.of_excerpt(excerpt)
        for number, (at, text) in enumerate(zip(places, excerpt.lines, strict=True), 1):
            yield at, _Line(key, number, text)


def _followed(entry: Entry, start: int, today: Mapping[int, _Line]) -> Entry:
    """An entry that starts at an index of its seed's file, with the runs and hashes of the lines that are there now."""
    hashes = list(entry.hashes)
    single_lines = []
    for index in range(len(hashes)):
        if line := today.get(start + index):
            hashes[index] = line_hash(line.text)
            single_lines.append(Run(line.key, index + 1, line.number, 1))
    return entry._replace(hashes=tuple(hashes), became=tuple(merged(single_lines)))
