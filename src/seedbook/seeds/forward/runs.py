"""Works with runs: lines of one excerpt that stand, together and in order, in another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from seedbook.seeds.store.lock import Run

Hashes = Sequence[str]


def runs_of(kept: Mapping[int, int], successor: str) -> list[Run]:
    """The runs that some lines make, given each one's index in a successor by its old index."""
    single_lines = (Run(successor, old + 1, new + 1, 1) for old, new in kept.items())
    return sorted(merged(single_lines), key=lambda run: run.old)


def merged(runs: Iterable[Run]) -> list[Run]:
    """The runs, with those made one that touch or overlap and that move their lines alike."""
    result: list[Run] = []
    for run in sorted(runs, key=lambda run: (run.successor, run.shift, run.old)):
        above = result[-1] if result else None
        if above and (above.successor, above.shift) == (run.successor, run.shift) and run.old <= above.old_end:
            result[-1] = above._replace(length=max(above.old_end, run.old_end) - above.old)
        else:
            result.append(run)
    return result


def composed(first: Run, then: Run) -> Run | None:
    """Given a run from one excerpt to a second and one from that to a third, the run from the first to the third."""
    start = max(first.new, then.old)
    length = min(first.new + first.length, then.old_end) - start
    if length <= 0:
        return None
    return Run(then.successor, start - first.shift, start + then.shift, length)


def equal_parts(run: Run, old: Hashes, new: Hashes) -> Iterator[Run]:
    """The parts of a run whose lines are exactly equal in both excerpts, as re-spaced ones are not."""
    ours = old[run.old - 1 : run.old_end - 1]
    theirs = new[run.new - 1 : run.new - 1 + run.length]
    done = 0
    for is_equal, group in groupby(one == other for one, other in zip(ours, theirs, strict=False)):
        length = len(list(group))
        if is_equal:
            yield Run(run.successor, run.old + done, run.new + done, length)
        done += length


def with_reverts(runs: Sequence[Run], old: Hashes, new: Hashes) -> list[Run]:
    """The runs into one successor, joined across each gap that reads wholly as it did: its edits were taken back.

    The gaps above the first run and below the last count too.
    """
    in_order = sorted(runs, key=lambda run: run.old)
    successor = runs[0].successor
    top, bottom = Run(successor, 1, 1, 0), Run(successor, len(old) + 1, len(new) + 1, 0)
    taken = {number for run in runs for number in range(run.new, run.new + run.length)}
    reverted = []
    for above, below in pairwise([top, *in_order, bottom]):
        gap = Run(successor, above.old_end, above.old_end + above.shift, below.old - above.old_end)
        if gap.length <= 0 or above.shift != below.shift:
            continue
        is_free = taken.isdisjoint(range(gap.new, gap.new + gap.length))
        if is_free and list(equal_parts(gap, old, new)) == [gap]:
            reverted.append(gap)
    return merged([*runs, *reverted])


def widened(run: Run, old: Hashes, new: Hashes) -> Run:
    """A run with all the equal lines on both sides of it, which may belong to a neighbouring run too."""
    start, end = run.old - 1, run.old_end - 1
    while min(start, start + run.shift) > 0 and old[start - 1] == new[start + run.shift - 1]:
        start -= 1
    while end < min(len(old), len(new) - run.shift) and old[end] == new[end + run.shift]:
        end += 1
    return Run(run.successor, start + 1, start + run.shift + 1, end - start)
