"""Follows the links into a dump that is unchanged, and is now read as a diff, a listing or the like.

Each line stands where it stood in the file, so nothing is guessed, even if it has lost a number or a prefix.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from seedbook.base.core.model import Seed
from seedbook.seeds.forward.occurrences import OccurrenceKeys
from seedbook.seeds.store.lock import Entry, Run, line_hash


def follow_reparsed(entries: Sequence[Entry], seeds: Sequence[Seed], keys: OccurrenceKeys) -> list[Entry]:
    """The entries, with successors and today's hashes for those whose unchanged seed is now read as another shape."""
    standing = {excerpt.id for seed in seeds for excerpt in seed.excerpts}
    stood = defaultdict(list)
    for entry in entries:
        if not entry.former:
            stood[entry.seed].append(entry)
    followed: dict[Entry, Entry] = {}
    for seed in seeds:
        if (seed.shape != "dump" or seed.lines != seed.as_saved) and any(
            e.id not in standing for e in stood[seed.name]
        ):
            today = dict(_lines_by_place(seed, keys))
            for entry, start in _tiling(stood[seed.name], seed.as_saved):
                if entry.id not in standing:
                    followed.setdefault(entry, _followed(entry, start, today))
    return [followed.get(entry, entry) for entry in entries]


def _tiling(entries: Sequence[Entry], lines: Sequence[str]) -> list[tuple[Entry, int]]:
    """Each entry with the index at which it starts. Nothing unless they are these lines exactly, blank ones aside."""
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


def _lines_by_place(seed: Seed, keys: OccurrenceKeys) -> Iterator[tuple[int, tuple[str, int, str]]]:
    """By its index in the file, each line's excerpt, number there and text."""
    for excerpt in seed.excerpts:
        places: Sequence[int] = range(excerpt.seed_lines[0] - 1, excerpt.seed_lines[1])
        if excerpt.hunk:
            places = [at for at in places if not seed.as_saved[at].startswith("\\ ")]
        if len(places) == len(excerpt.lines):
            yield from ((at, (keys.of_excerpt(excerpt), n, excerpt.lines[n - 1])) for n, at in enumerate(places, 1))


def _followed(entry: Entry, start: int, today: dict[int, tuple[str, int, str]]) -> Entry:
    kept = [(old, *today[at]) for old, at in enumerate(range(start, start + len(entry.hashes)), 1) if at in today]
    hashes = list(entry.hashes)
    for old, _, _, text in kept:
        hashes[old - 1] = line_hash(text)
    stretches = (list(lines) for _, lines in groupby(kept, lambda line: (line[1], line[2] - line[0])))
    runs = tuple(Run(successor=each[0][1], old=each[0][0], new=each[0][2], length=len(each)) for each in stretches)
    return entry._replace(hashes=tuple(hashes), became=runs)
