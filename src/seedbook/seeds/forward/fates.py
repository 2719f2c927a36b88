"""Follows each excerpt that was ever published to those of today. The browser and `check` both read the result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seedbook.base.core.origin import LineRange, Origin
from seedbook.seeds.forward.runs import composed, equal_parts, widened, with_reverts
from seedbook.seeds.store.lock import Entry, Lock, Run

LinkStatus = Literal["ok", "moved", "changed", "gone", "unknown"]

_BUCKET_LINES = 32


@dataclass(frozen=True, slots=True)
class Fate:
    """Where the lines of an excerpt that was published stand today."""

    entry: Entry
    successors: tuple[str, ...] = ()
    """The keys of occurrences in the book today; the one with the most of its lines first."""
    runs: tuple[Run, ...] = ()
    """Its lines that stand in them, longest first. Runs may overlap."""
    origin: Origin | None = None
    """Where a former excerpt came from."""

    @property
    def origin_line(self) -> int | None:
        """Upstream's number for its first line, if its origin runs line for line."""
        lines = self.origin.lines if self.origin else None
        if lines and lines[1] - lines[0] + 1 == len(self.entry.hashes):
            return lines[0]
        return None

    def lines_at(self, upstream: LineRange) -> LineRange | None:
        """The excerpt's own numbers for some lines of its origin's file, or None unless it held them all."""
        first, last = (number - (self.origin_line or 1) + 1 for number in upstream)
        return (first, last) if first >= 1 and last <= len(self.entry.hashes) else None

    def origin_of(self, lines: LineRange | None) -> Origin | None:
        """Where some of the excerpt's lines came from, as closely as that is known."""
        if not (self.origin and lines and (start := self.origin_line)):
            return self.origin
        return self.origin.at((lines[0] + start - 1, lines[1] + start - 1))


class Forwarded(NamedTuple):
    """What became of a link."""

    status: LinkStatus
    key: str | None = None
    """The occurrence that has its lines, or the most of those that survive."""
    numbers: tuple[int, ...] = ()
    """The numbers that the link's surviving lines have in that occurrence."""


def forwarded(fate: Fate | None, lines: LineRange | None) -> Forwarded:
    """Follows a link to some lines, or to all. assets/js/links/fates.js does the same, and one table tests both."""
    if fate is None:
        return Forwarded("unknown")
    first, last = lines or (1, len(fate.entry.hashes))
    if first < 1 or last > len(fate.entry.hashes):
        return Forwarded("unknown")
    if not fate.successors:
        return Forwarded("gone")
    for run in fate.runs:
        if run.old <= first and last < run.old_end:
            numbers = range(first + run.shift, last + run.shift + 1)
            return Forwarded("moved" if fate.entry.former else "ok", run.successor, tuple(numbers))
    survivors = _survivors(fate.runs, first, last)
    if not survivors:
        return Forwarded("changed", _nearest(fate, first))
    best = max(survivors, key=lambda key: len(survivors[key]))
    return Forwarded("changed", best, tuple(sorted(set(survivors[best]))))


def _survivors(runs: Iterable[Run], first: int, last: int) -> dict[str, list[int]]:
    """By successor, the numbers there of the cited lines that it kept. A line in two runs goes with the larger part."""
    parts = [(run, range(max(first, run.old), min(last + 1, run.old_end))) for run in runs]
    survivors: dict[str, list[int]] = defaultdict(list)
    placed: set[int] = set()
    for run, numbers in sorted(parts, key=lambda part: -len(part[1])):
        if numbers:
            survivors[run.successor] += (number + run.shift for number in numbers if number not in placed)
            placed.update(numbers)
    return survivors


def _nearest(fate: Fate, line: int) -> str:
    """The successor that holds the closest neighbour of a line."""
    run = min(fate.runs, key=lambda run: max(run.old - line, line - (run.old_end - 1)), default=None)
    return run.successor if run else fate.successors[0]


def fates_of(lock: Lock) -> dict[str, Fate]:
    """The fate of every occurrence by its key, from a lock that is up to date."""
    entries = {entry.key: entry for entry in lock.entries}
    entries |= {entry.key: entry for entry in lock.entries if not entry.former}  # one occurrence may outlast another
    predecessors = Counter(key for entry in entries.values() for key in _successors_of(entry))
    fates: dict[str, Fate] = {}
    for entry in _successors_first(entries):
        if entry.former:
            fates[entry.key] = _fate(entry, lock.origin_of(entry), fates, predecessors)
        else:
            fates[entry.key] = Fate(entry, (entry.key,), (Run(entry.key, 1, 1, len(entry.hashes)),))
    return fates


def _successors_of(entry: Entry) -> list[str]:
    """The distinct keys of the excerpts that a former one's lines went to."""
    return list(dict.fromkeys(run.successor for run in entry.became))


def _successors_first(entries: Mapping[str, Entry]) -> Iterator[Entry]:
    """Each entry once, after those that it became, unless a merge has made a circle of them."""
    # Without recursion, since a chain may be long.
    yield from (entry for entry in entries.values() if not entry.former)
    pending = [key for key, entry in entries.items() if entry.former]
    unentered, unfinished = set(pending), set(pending)
    while pending:
        key = pending[-1]
        if key in unentered:
            unentered.remove(key)
            pending += (successor for successor in _successors_of(entries[key]) if successor in unentered)
            continue
        pending.pop()
        if key in unfinished:
            unfinished.remove(key)
            yield entries[key]


def _fate(entry: Entry, origin: Origin | None, fates: Mapping[str, Fate], predecessors: Mapping[str, int]) -> Fate:
    """The fate of a former entry, from those of its successors. `predecessors` counts the entries that became each."""
    steps = [step for step in entry.became if step.successor in fates]
    by_successor: dict[str, list[Run]] = defaultdict(list)
    for run in _onward(steps if entry.tied else _widened_steps(steps, entry, fates), fates):
        by_successor[run.successor] += equal_parts(run, entry.hashes, fates[run.successor].entry.hashes)
    runs: list[Run] = []
    for key, parts in by_successor.items():
        if parts:
            runs += with_reverts(parts, entry.hashes, fates[key].entry.hashes)
    runs.sort(key=lambda run: (-run.length, run))
    successors = _by_lines_held(runs) or _rewritten_forms(steps, entry, fates, predecessors)
    return Fate(entry, tuple(successors), tuple(runs), origin)


def _widened_steps(steps: Iterable[Run], entry: Entry, fates: Mapping[str, Fate]) -> Iterator[Run]:
    """Runs that a plain diff made, and the same widened: such a diff gives a brace to either of two neighbours."""
    for step in steps:
        yield step
        new = fates[step.successor].entry.hashes
        for part in equal_parts(step, entry.hashes, new):
            yield widened(part, entry.hashes, new)


def _onward(steps: Iterable[Run], fates: Mapping[str, Fate]) -> set[Run]:
    """The runs into today's excerpts that some runs into direct successors lead to."""
    steps = set(steps)
    later: dict[tuple[str, int], list[Run]] = defaultdict(list)
    for successor in {step.successor for step in steps}:
        for then in fates[successor].runs:
            for bucket in _buckets(then.old, then.length):
                later[successor, bucket].append(then)
    runs: set[Run] = set()
    for step in steps:
        for bucket in _buckets(step.new, step.length):
            runs.update(filter(None, (composed(step, then) for then in later[step.successor, bucket])))
    return runs


def _buckets(first: int, length: int) -> range:
    """The numbers of the buckets of lines that a run touches. Only runs that share a bucket need be compared."""
    return range(first // _BUCKET_LINES, (first + length - 1) // _BUCKET_LINES + 1)


def _by_lines_held(runs: Iterable[Run]) -> list[str]:
    """The successors in some runs, the one with the most lines first."""
    held: Counter[str] = Counter()
    for run in runs:
        held[run.successor] += run.length
    return [key for key, _ in held.most_common()]


def _rewritten_forms(
    steps: Sequence[Run], entry: Entry, fates: Mapping[str, Fate], predecessors: Mapping[str, int]
) -> list[str]:
    """Today's forms of an excerpt that was edited until no line was left. One that was merged into another has none."""
    forms: list[str] = []
    for step in steps:
        successor = fates[step.successor]
        kept = sum(part.length for part in equal_parts(step, entry.hashes, successor.entry.hashes))
        if predecessors[step.successor] == 1 and kept != len(entry.hashes):
            forms += successor.successors
    return list(dict.fromkeys(forms))
