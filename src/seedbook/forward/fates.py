"""Follows each excerpt that was ever published to those of today. The browser and `check` both read the result."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from seedbook.core.origin import LineRange, Origin
from seedbook.forward.runs import equal_parts, followed, widened
from seedbook.store.lock import Entry, Lock, Run

Status = Literal["ok", "moved", "changed", "gone", "unknown"]


@dataclass(frozen=True, slots=True)
class Fate:
    """Where the lines of an excerpt that was published stand today."""

    entry: Entry
    successors: tuple[str, ...] = ()
    """Excerpts in the book today; the one with the most of its lines first."""
    runs: tuple[Run, ...] = ()
    """Its lines that stand in them, longest first. Runs may overlap."""
    origin: Origin | None = None
    """Where a former excerpt came from."""

    @property
    def origin_line(self) -> int | None:
        """Upstream's number for its first line, if its origin runs line for line."""
        lines = self.origin and self.origin.lines
        return lines[0] if lines and lines[1] - lines[0] + 1 == len(self.entry.hashes) else None

    def origin_of(self, lines: LineRange | None) -> Origin | None:
        """Where these of its lines came from, as closely as that is known."""
        if not (self.origin and lines and (start := self.origin_line)):
            return self.origin
        return self.origin.at((lines[0] + start - 1, lines[1] + start - 1))


@dataclass(frozen=True, slots=True)
class Verdict:
    """What became of a link."""

    status: Status
    moved_to: tuple[str, LineRange] | None = None


def judge(fate: Fate | None, lines: LineRange | None) -> Verdict:
    """Judges a link to some lines, or to all. assets/js/links/forward.js does the same."""
    if fate is None:
        return Verdict("unknown")
    first, last = lines or (1, len(fate.entry.hashes))
    if first < 1 or last > len(fate.entry.hashes):
        return Verdict("unknown")
    if not fate.entry.former:
        return Verdict("ok")
    for run in fate.runs:
        if run.old <= first and last < run.old + run.length:
            return Verdict("moved", (run.successor, (first + run.new - run.old, last + run.new - run.old)))
    return Verdict("changed" if fate.successors else "gone")


def survivors(fate: Fate, lines: LineRange) -> tuple[str, tuple[int, ...]]:
    """The successor that holds the most of these lines, and their numbers there. forward.js does the same."""
    parts = [(run, range(max(lines[0], run.old), min(lines[1] + 1, run.old + run.length))) for run in fate.runs]
    held: dict[str, list[int]] = defaultdict(list)
    placed: set[int] = set()
    for run, numbers in sorted(parts, key=lambda part: -len(part[1])):
        held[run.successor] += (number + run.new - run.old for number in numbers if number not in placed)
        placed.update(numbers)
    best = max(held, key=lambda id_: len(held[id_])) if placed else fate.successors[0]
    return best, tuple(sorted(set(held[best])))


def fates_of(lock: Lock) -> dict[str, Fate]:
    """The fate of every ID, from a lock that is up to date."""
    entries = {entry.id: entry for entry in lock.entries}
    entries |= {entry.id: entry for entry in lock.entries if not entry.former}  # one occurrence may outlast another
    predecessors = Counter(id_ for entry in entries.values() for id_ in {run.successor for run in entry.became})
    fates = {
        id_: Fate(entry, (id_,), (Run(id_, 1, 1, len(entry.hashes)),))
        for id_, entry in entries.items()
        if not entry.former
    }
    # Successors first, without recursion: a chain may be long, and after a merge it may be a circle.
    pending = list(entries)
    entered = set()
    while pending:
        entry = entries[pending[-1]]
        if entry.id in fates:
            pending.pop()
        elif entry.id in entered:
            fates[entry.id] = _fate(entry, lock.origin_of(entry.id), fates, predecessors)
        else:
            entered.add(entry.id)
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
    through = filter(None, {followed(step, then) for step, then in pairs})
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
    rewritten = (id_ for step in edits for id_ in fates[step.successor].successors)
    successors = [id_ for id_, _ in held.most_common()] or dict.fromkeys(rewritten)
    return Fate(entry, tuple(successors), tuple(longest_first), origin)


def _buckets(first: int, length: int) -> range:
    """The buckets of 32 lines that a run touches. Only runs that share one need be compared."""
    return range(first // 32, (first + length - 1) // 32 + 1)


def _keeps_all(step: Run, entry: Entry, fates: Mapping[str, Fate]) -> bool:
    parts = equal_parts(step, entry.hashes, fates[step.successor].entry.hashes)
    return sum(part.length for part in parts) == len(entry.hashes)
