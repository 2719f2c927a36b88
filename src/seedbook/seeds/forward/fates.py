"""Follows each excerpt that was ever published to those of today. The browser and `check` both read the result."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seedbook.base.core.origin import LineRange, Origin
from seedbook.seeds.forward.runs import composed, equal_parts, widened
from seedbook.seeds.store.lock import Entry, Lock, Run

LinkStatus = Literal["ok", "moved", "changed", "gone", "unknown"]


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
        lines = self.origin and self.origin.lines
        return lines[0] if lines and lines[1] - lines[0] + 1 == len(self.entry.hashes) else None

    def lines_at(self, upstream: LineRange) -> LineRange | None:
        """Its own numbers for these lines of its origin's file, if it held them all."""
        first, last = (number - (self.origin_line or 1) + 1 for number in upstream)
        return (first, last) if first >= 1 and last <= len(self.entry.hashes) else None

    def origin_of(self, lines: LineRange | None) -> Origin | None:
        """Where these of its lines came from, as closely as that is known."""
        if not (self.origin and lines and (start := self.origin_line)):
            return self.origin
        return self.origin.at((lines[0] + start - 1, lines[1] + start - 1))


class Forwarded(NamedTuple):
    """What became of a link."""

    status: LinkStatus
    key: str | None = None
    """The occurrence that has its lines, or the most of those that survive."""
    numbers: tuple[int, ...] = ()
    """Those lines there."""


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
        if run.old <= first and last < run.old + run.length:
            numbers = range(first + run.new - run.old, last + run.new - run.old + 1)
            return Forwarded("moved" if fate.entry.former else "ok", run.successor, tuple(numbers))
    parts = [(run, range(max(first, run.old), min(last + 1, run.old + run.length))) for run in fate.runs]
    held: dict[str, list[int]] = defaultdict(list)
    placed: set[int] = set()
    for run, numbers in sorted(parts, key=lambda part: -len(part[1])):
        held[run.successor] += (number + run.new - run.old for number in numbers if number not in placed)
        placed.update(numbers)
    best = max(held, key=lambda key: len(held[key])) if placed else _nearest(fate, first)
    return Forwarded("changed", best, tuple(sorted(set(held[best]))))


def _nearest(fate: Fate, line: int) -> str:
    """The successor that holds the closest neighbour of a line."""
    run = min(fate.runs, key=lambda run: max(run.old - line, line - (run.old + run.length - 1)), default=None)
    return run.successor if run else fate.successors[0]


def fates_of(lock: Lock) -> dict[str, Fate]:
    """The fate of every occurrence by its key, from a lock that is up to date."""
    entries = {entry.key: entry for entry in lock.entries}
    entries |= {entry.key: entry for entry in lock.entries if not entry.former}  # one occurrence may outlast another
    predecessors = Counter(key for entry in entries.values() for key in {run.successor for run in entry.became})
    fates = {
        key: Fate(entry, (key,), (Run(key, 1, 1, len(entry.hashes)),))
        for key, entry in entries.items()
        if not entry.former
    }
    # Successors first, without recursion: a chain may be long, and after a merge it may be a circle.
    pending = list(entries)
    entered = set()
    while pending:
        entry = entries[pending[-1]]
        if entry.key in fates:
            pending.pop()
        elif entry.key in entered:
            fates[entry.key] = _fate(entry, lock.origin_of(entry), fates, predecessors)
        else:
            entered.add(entry.key)
            pending += (
                run.successor for run in entry.became if run.successor in entries and run.successor not in entered
            )
    return fates


def _fate(entry: Entry, origin: Origin | None, fates: Mapping[str, Fate], predecessors: Mapping[str, int]) -> Fate:
    steps = [step for step in entry.became if step.successor in fates]
    onward: dict[tuple[str, int], list[Run]] = defaultdict(list)
    for successor in {step.successor for step in steps}:
        for then in fates[successor].runs:
            for bucket in _buckets(then.old, then.length):
                onward[successor, bucket].append(then)
    pairs = (
        (step, then) for step in steps for at in _buckets(step.new, step.length) for then in onward[step.successor, at]
    )
    through = filter(None, {composed(step, then) for step, then in pairs})
    runs: set[Run] = set()
    for run in through:
        sides = entry.hashes, fates[run.successor].entry.hashes
        runs.update(widened(part, *sides) for part in equal_parts(run, *sides))
    longest_first = sorted(runs, key=lambda run: (-run.length, run))
    held: Counter[str] = Counter()
    for run in longest_first:
        held[run.successor] += run.length
    # An excerpt that was rewritten bit by bit has a successor but no line in it. A part of a merged one has neither.
    edits = (step for step in steps if predecessors[step.successor] == 1 and not _keeps_all(step, entry, fates))
    rewritten = (key for step in edits for key in fates[step.successor].successors)
    successors = [key for key, _ in held.most_common()] or dict.fromkeys(rewritten)
    return Fate(entry, tuple(successors), tuple(longest_first), origin)


def _buckets(first: int, length: int) -> range:
    """The buckets of 32 lines that a run touches. Only runs that share one need be compared."""
    return range(first // 32, (first + length - 1) // 32 + 1)


def _keeps_all(step: Run, entry: Entry, fates: Mapping[str, Fate]) -> bool:
    parts = equal_parts(step, entry.hashes, fates[step.successor].entry.hashes)
    return sum(part.length for part in parts) == len(entry.hashes)
