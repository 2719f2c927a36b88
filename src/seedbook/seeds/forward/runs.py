"""Which lines of one excerpt stand where in another."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from seedbook.base.core.alignment import common_blocks
from seedbook.seeds.store.lock import Run

Lines = Sequence[Hashable]


def align(old: Lines, new: Lines, successor: str) -> list[Run]:
    """The runs of equal lines, in order."""
    return [Run(successor, block.old + 1, block.new + 1, block.size) for block in common_blocks(old, new)]


def composed(first: Run, then: Run) -> Run | None:
    """Given a run from one excerpt to a second and one from that to a third, the run from the first to the third."""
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
