"""Pairs the lines of two versions of some code, where a plain diff would take a repeated line for its twin.

Lines that each version has once are paired first. A repeated one, such as `if err != nil {`, belongs to the code above
it, and stays in its block.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from seedbook.core.alignment import CommonRun, common_blocks
from seedbook.golang.boilerplate import words, words_of
from seedbook.golang.indent import indent_of

_LEAST_LIKENESS = 0.5
_MOST_COMPARED = 20_000
"""Pairs of lines in one gap. A larger gap is taken as replaced whole."""


class Code(NamedTuple):
    """Some lines as they are compared, and as they are written."""

    keys: Sequence[str]
    lines: Sequence[str]

    def block_end(self, within: range, depth: int) -> int | None:
        """The first of these indexes whose line is indented less than so many columns."""
        return next((at for at in within if self.keys[at] and (indent_of(self.lines[at]) or 0) < depth), None)


def paired_runs(old: Code, new: Code) -> list[CommonRun]:
    """The lines that both versions have, in order."""
    runs = []
    gaps = _parts(range(len(old.keys)), range(len(new.keys)), list(_anchors(old, new)))
    while gaps:
        olds, news = gaps.pop()
        differing = (i - olds.start for i, j in zip(olds, news, strict=False) if old.keys[i] != new.keys[j])
        size = next(differing, min(len(olds), len(news)))
        runs.append(CommonRun(olds.start, news.start, size))
        olds, news = olds[size:], news[size:]
        ours, theirs = old.keys[olds.start : olds.stop], new.keys[news.start : news.stop]
        if not (shared := set(ours).intersection(theirs)):
            continue
        if cuts := _end_of_block(old, olds, new, news) or _after_edits(old, olds, new, news, shared):
            gaps += _parts(olds, news, cuts)
        else:
            runs += (CommonRun(olds.start + i, news.start + j, size) for i, j, size in common_blocks(ours, theirs))
    return sorted(run for run in runs if run.size)


def alike_lines(old: Sequence[str], olds: range, new: Sequence[str], news: range) -> Iterator[tuple[int, int]]:
    """The indexes of old and new lines in a gap that share half their words, or that open the block below it."""
    if 0 < len(olds) * len(news) <= _MOST_COMPARED:
        pairs = _alike(tuple(old[olds.start : olds.stop]), tuple(new[news.start : news.stop]))
        yield from ((olds.start + i, news.start + j) for i, j in pairs)


@lru_cache(maxsize=256)  # from one commit to the next, most gaps stay as they are
def _alike(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    ours, theirs = list(enumerate(map(words_of, old))), list(enumerate(map(words_of, new)))
    scored = ((2 * len(a & b) / (len(a) + len(b)), i, j) for i, a in ours for j, b in theirs if not a.isdisjoint(b))
    pairs = [(len(old) - 1, len(new) - 1)] if old[-1].endswith("{") and new[-1].endswith("{") else []
    for _, i, j in sorted((-likeness, i, j) for likeness, i, j in scored if likeness >= _LEAST_LIKENESS):
        if all((i - other_i) * (j - other_j) > 0 for other_i, other_j in pairs):
            pairs.append((i, j))
    return sorted(pairs)


def _anchors(old: Code, new: Code) -> Iterator[tuple[int, int]]:
    """The indexes of lines that each version has once, where the versions agree again after a difference."""
    in_old, in_new = Counter(old.keys), Counter(new.keys)
    once = {key for key, count in in_old.items() if count == 1 == in_new.get(key)}
    olds, news = ([at for at, key in enumerate(code.keys) if key in once] for code in (old, new))
    last = 0, 0
    for run in common_blocks([old.keys[at] for at in olds], [new.keys[at] for at in news]):
        for i, j in zip(olds[run.old : run.old + run.size], news[run.new : run.new + run.size], strict=True):
            if old.keys[last[0] : i] != new.keys[last[1] : j]:
                if not words([old.keys[i]]) or _has_left_its_block(old, range(last[0], i), new, range(last[1], j)):
                    continue
                yield i, j
            last = i, j


def _has_left_its_block(old: Code, olds: range, new: Code, news: range) -> bool:
    """Whether the line after these stood in one block with the first of them, and now stands in a later one."""
    if not (olds and news) or old.lines[olds.start] != new.lines[news.start]:
        return False
    depth = indent_of(old.lines[olds.stop]) or 0
    is_as_deep = indent_of(new.lines[news.stop]) == depth
    return is_as_deep and old.block_end(olds, depth) is None and new.block_end(news, depth) is not None


def _end_of_block(old: Code, olds: range, new: Code, news: range) -> list[tuple[int, int]]:
    """The indexes of the line that closes the block which both ranges start in, if both have it."""
    depth = indent_of(old.lines[olds.start]) or 0
    i, j = old.block_end(olds, depth), new.block_end(news, depth)
    return [(i, j)] if i is not None and j is not None and old.lines[i] == new.lines[j] else []


def _after_edits(old: Code, olds: range, new: Code, news: range, shared: set[str]) -> list[tuple[int, int]]:
    """The indexes right after each line that was edited, but for the last of both ranges."""
    pairs = alike_lines(old.keys, olds, new.keys, news)
    edited = ((i + 1, j + 1) for i, j in pairs if shared.isdisjoint((old.keys[i], new.keys[j])))
    return [cut for cut in edited if cut != (olds.stop, news.stop)]


def _parts(olds: range, news: range, cuts: Sequence[tuple[int, int]]) -> list[tuple[range, range]]:
    ends = pairwise([(olds.start, news.start), *cuts, (olds.stop, news.stop)])
    return [(range(start[0], stop[0]), range(start[1], stop[1])) for start, stop in ends]
