"""Which lines of one excerpt stand where in another."""

from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from operator import itemgetter

from seedbook.store.lock import Run

Lines = Sequence[Hashable]
_Block = tuple[int, int, int]
"""Equal lines: an index in the old text, one in the new, and how many."""

_MOST_PAIRS = 60 * 60


def align(old: Lines, new: Lines, successor: str) -> list[Run]:
    """The runs of equal lines, in order, in a time that is about proportional to their number."""
    runs: list[Run] = []
    for a, b, size in _blocks(old, new):
        if size and runs and (runs[-1].old + runs[-1].length, runs[-1].new + runs[-1].length) == (a + 1, b + 1):
            runs[-1] = runs[-1]._replace(length=runs[-1].length + size)
        elif size:
            runs.append(Run(successor, a + 1, b + 1, size))
    return runs


def _blocks(old: Lines, new: Lines) -> list[_Block]:
    head = _equal_start(old, new)
    tail = _equal_start(old[head:][::-1], new[head:][::-1])
    middle = _shifted(_diff(old[head : len(old) - tail], new[head : len(new) - tail]), head, head)
    ends_first = [(0, 0, head), *middle, (len(old) - tail, len(new) - tail, tail)]
    if not (head or tail) or len(old) * len(new) > _MOST_PAIRS:
        return ends_first
    # Among repeated lines either way can mislead, so both are tried.
    return max(_diff(old, new), ends_first, key=lambda blocks: sum(size for *_, size in blocks))


def _diff(old: Lines, new: Lines) -> list[_Block]:
    """difflib's time grows with the square, so long texts are first parted at their landmarks, or else in half."""
    if len(old) * len(new) <= _MOST_PAIRS:
        return list(SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    if set(old).isdisjoint(new):
        return []
    cuts = [(0, 0), *(_landmarks(old, new) or [(len(old) // 2, len(new) // 2)]), (len(old), len(new))]
    return [
        block
        for (a, b), (end_a, end_b) in pairwise(cuts)
        for block in _shifted(_blocks(old[a:end_a], new[b:end_b]), a, b)
    ]


def _landmarks(old: Lines, new: Lines) -> list[tuple[int, int]]:
    """The most places, in the same order in both, of lines that each holds once."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: b for b, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((a, places[line]) for a, line in enumerate(old) if line in places):
        length = bisect(ends, pair[1], key=itemgetter(1))
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (earlier := before[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def _shifted(blocks: Iterable[_Block], old: int, new: int) -> list[_Block]:
    return [(a + old, b + new, size) for a, b, size in blocks]


def _equal_start(old: Lines, new: Lines) -> int:
    differences = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differences, min(len(old), len(new)))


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
