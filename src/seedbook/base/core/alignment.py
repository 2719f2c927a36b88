"""The one aligner: which lines, or words, of an old text stand where in a new one."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

Pair = tuple[int | None, int | None]
"""The index of a line in the old text and in the new, or None in the one that lacks it."""

_MOST_PAIRS = 10_000**2
"""Indel takes a bit of memory for each pair of items, so longer texts are parted first."""


class CommonRun(NamedTuple):
    """Items that both texts have in a row: the index of the first in each, and how many they are."""

    old: int
    new: int
    size: int


def common_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[CommonRun]:
    """The most items that both texts have in the same order."""
    ours, theirs = list(old), list(new)
    blocks: list[CommonRun] = []
    for block in _blocks(ours, theirs):
        joined = blocks and _joined(blocks[-1], block, ours, theirs)
        blocks[len(blocks) - bool(joined) :] = [joined or block]
    return blocks


def replacements(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """Each place where the texts differ, as the indexes of what was removed there and of what was added."""
    return gaps_between(common_blocks(old, new), len(old), len(new))


def gaps_between(runs: Sequence[CommonRun], old_length: int, new_length: int) -> Iterator[tuple[range, range]]:
    """The stretches of an old and a new text that lie between the runs which they have in common."""
    old_done = new_done = 0
    for block in (*runs, CommonRun(old_length, new_length, 0)):
        if block[:2] != (old_done, new_done):
            yield range(old_done, block.old), range(new_done, block.new)
        old_done, new_done = block.old + block.size, block.new + block.size


def diff_rows(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """All lines of both texts, in a diff's order. Indentation counts only if nothing else differs."""
    stripped = [line.strip() for line in old], [line.strip() for line in new]
    old_done = new_done = 0
    for removed, added in replacements(*((old, new) if stripped[0] == stripped[1] else stripped)):
        yield from zip(range(old_done, removed.start), range(new_done, added.start), strict=True)
        yield from ((index, None) for index in removed)
        yield from ((None, index) for index in added)
        old_done, new_done = removed.stop, added.stop
    yield from zip(range(old_done, len(old)), range(new_done, len(new)), strict=True)


def _blocks(old: list[Hashable], new: list[Hashable]) -> Iterator[CommonRun]:
    """The runs that two sequences have in common. Very long ones are halved first, to bound the memory."""
    if len(old) * len(new) <= _MOST_PAIRS:
        yield from (CommonRun(*block) for block in Indel.opcodes(old, new).as_matching_blocks() if block.size)
        return
    old_cut, new_cut = _middle(old, new)
    yield from _blocks(old[:old_cut], new[:new_cut])
    yield from (CommonRun(a + old_cut, b + new_cut, size) for a, b, size in _blocks(old[old_cut:], new[new_cut:]))


def _joined(above: CommonRun, below: CommonRun, old: list[Hashable], new: list[Hashable]) -> CommonRun | None:
    """Two blocks as one, if either also fits right beside the other. A closing brace fits in many places."""
    size = above.size + below.size
    if below.old != above.old + above.size and below.new != above.new + above.size:
        return None
    for a, b in (above[:2], (below.old - above.size, below.new - above.size)):
        if old[a : a + size] == new[b : b + size]:
            return CommonRun(a, b, size)
    return None


def _middle(old: list[Hashable], new: list[Hashable]) -> tuple[int, int]:
    """Where to part two long texts: at the middle one of the items that each has once, or else in half."""
    in_old, in_new = Counter(old), Counter(new)
    unique = [index for index, item in enumerate(old) if index and in_old[item] == in_new[item] == 1]
    if len(unique) < 2:
        return len(old) // 2, len(new) // 2
    return unique[len(unique) // 2], new.index(old[unique[len(unique) // 2]])
