"""Pairs the lines of two versions of some code, where a plain diff would take a repeated line for its twin.

A line is known by its text and its block, as `blocks.py` names that. Lines that each version has once are paired first,
and the others from the top of each gap, since Go's checks belong to the code above them.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from seedbook.base.core.alignment import CommonRun, common_blocks
from seedbook.base.golang.boilerplate import words, words_of
from seedbook.history.track.blocks import Code, Key, once_in_both

_LEAST_LIKENESS = 0.5
_MOST_COMPARED = 20_000
"""Pairs of lines in one gap. A larger gap is taken as replaced whole."""


class Pairing:
    """Two versions, set against each other."""

    def __init__(self, old: Code, new: Code) -> None:
        self._old, self._new = old, new
        names = self._names = once_in_both(old.names, new.names)
        (self._ours, self._is_named), (self._theirs, _) = old.keys(names), new.keys(names)
        self._once = once_in_both(self._ours, self._theirs)

    def runs(self) -> list[CommonRun]:
        """The lines that both have, in order."""
        runs = []
        gaps = _parts(range(len(self._ours)), range(len(self._theirs)), list(self._anchors()))
        while gaps:
            olds, news = gaps.pop()
            ours, theirs = self._ours[olds.start : olds.stop], self._theirs[news.start : news.stop]
            differing = (at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other)
            size = next(differing, min(len(olds), len(news)))
            runs.append(CommonRun(olds.start, news.start, size))
            olds, news, ours, theirs = olds[size:], news[size:], ours[size:], theirs[size:]
            if not (shared := set(ours).intersection(theirs)):
                continue
            if cuts := self._after_edits(olds, news, shared):
                gaps += _parts(olds, news, cuts)
            else:
                runs += (CommonRun(olds.start + i, news.start + j, size) for i, j, size in common_blocks(ours, theirs))
        return sorted(run for run in runs if run.size)

    def moved(self, olds: Sequence[int], news: Sequence[int]) -> dict[int, int]:
        """For each of these new lines that is plainly one of these old ones, the index of that."""
        by_key = {self._ours[at]: at for at in olds if self._ours[at] in self._once and self._is_telling(at)}
        unique = (at for at in olds if self._old.names[at] in self._names)
        by_text = {text: at for at in unique if len(words([text := self._old.texts[at]])) > 1}
        found = ((at, by_key.get(self._theirs[at], by_text.get(self._new.texts[at]))) for at in news)
        return {at: old for at, old in found if old is not None}

    def _anchors(self) -> Iterator[tuple[int, int]]:
        """The indexes of lines that each version has once, where the versions agree again after a difference."""
        olds = [at for at, key in enumerate(self._ours) if key in self._once and self._is_telling(at)]
        keys = [self._ours[at] for at in olds]
        news = [at for at, key in enumerate(self._theirs) if key in self._once]
        last = 0, 0
        for run in common_blocks(keys, [self._theirs[at] for at in news]):
            for i, j in zip(olds[run.old : run.old + run.size], news[run.new : run.new + run.size], strict=True):
                if self._ours[last[0] : i] != self._theirs[last[1] : j]:
                    yield i, j
                last = i, j

    def _is_telling(self, at: int) -> bool:
        """Whether an old line's own block has a name, or it has words enough to go without."""
        text = self._old.texts[at]
        return bool(text) and (self._is_named[at] or len(words([text])) > 1)

    def _after_edits(self, olds: range, news: range, shared: set[Key]) -> list[tuple[int, int]]:
        """The indexes right after each line that was edited, but for the last of both ranges."""
        pairs = alike_lines(self._old.texts, olds, self._new.texts, news)
        edited = ((i + 1, j + 1) for i, j in pairs if shared.isdisjoint((self._ours[i], self._theirs[j])))
        return [cut for cut in edited if cut != (olds.stop, news.stop)]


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
        # Equal lines that were left in a gap are twins from two blocks, and neither is an edit of the other.
        if old[i] != new[j] and all((i - other_i) * (j - other_j) > 0 for other_i, other_j in pairs):
            pairs.append((i, j))
    return sorted(pairs)


def _parts(olds: range, news: range, cuts: Sequence[tuple[int, int]]) -> list[tuple[range, range]]:
    ends = pairwise([(olds.start, news.start), *cuts, (olds.stop, news.stop)])
    return [(range(start[0], stop[0]), range(start[1], stop[1])) for start, stop in ends]
