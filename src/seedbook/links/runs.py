"""Which lines of one excerpt stand where in another."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from seedbook.store.lock import Run

Lines = Sequence[Hashable]


def align(old: Lines, new: Lines, successor: str) -> list[Run]:
    """The runs of equal lines, in order.

    Among repeated lines, difflib's longest match can mislead it, so matching both ends first is tried as well.
    """
    head = _equal_start(old, new)
    tail = _equal_start(old[head:][::-1], new[head:][::-1])
    runs = _diff(old, new, successor, 0)
    if head or tail:
        ends_first = [
            Run(successor, 1, 1, head),
            *_diff(old[head : len(old) - tail], new[head : len(new) - tail], successor, head),
            Run(successor, len(old) - tail + 1, len(new) - tail + 1, tail),
        ]
        runs = max(runs, ends_first, key=lambda runs: sum(run.length for run in runs))
    return [run for run in runs if run.length]


def _equal_start(old: Lines, new: Lines) -> int:
    differences = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differences, min(len(old), len(new)))


def _diff(old: Lines, new: Lines, successor: str, skipped: int) -> list[Run]:
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return [Run(successor, skipped + a + 1, skipped + b + 1, size) for a, b, size in blocks]


def followed(first: Run, then: Run) -> Run | None:
    """The lines that went through both runs."""
    start = max(first.new, then.old)
    length = min(first.new + first.length, then.old + then.length) - start
    return (
        Run(then.successor, first.old + start - first.new, then.new + start - then.old, length) if length > 0 else None
    )


def equal_parts(run: Run, old: Lines, new: Lines) -> Iterator[Run]:
    """The run without the lines that differ, as re-spaced ones do."""
    pairs = zip(_slice(old, run.old, run.length), _slice(new, run.new, run.length), strict=False)
    done = 0
    for is_equal, group in groupby(one == other for one, other in pairs):
        length = len(list(group))
        if is_equal:
            yield Run(run.successor, run.old + done, run.new + done, length)
        done += length


def _slice(lines: Lines, first: int, length: int) -> Lines:
    return lines[first - 1 : first - 1 + length]


def widened(run: Run, old: Lines, new: Lines) -> Run:
    """The run with all the equal lines on both sides of it.

    That takes back edits that were reverted, and lets neighbouring runs share a `}` that could belong to either.
    """
    start, shift = run.old - 1, run.new - run.old
    end = start + run.length
    while min(start, start + shift) > 0 and old[start - 1] == new[start + shift - 1]:
        start -= 1
    while end < min(len(old), len(new) - shift) and old[end] == new[end + shift]:
        end += 1
    return Run(run.successor, start + 1, start + shift + 1, end - start)
