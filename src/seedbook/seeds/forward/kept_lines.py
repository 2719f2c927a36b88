"""Which lines of an excerpt that left are which lines of its successor, by the rule that the judge pairs lines with.

The lock does not have the old text. It has a hash of each line, the layout, and where each declaration stands.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from seedbook.base.core.pairing import pair_lines
from seedbook.base.golang.boilerplate import words
from seedbook.seeds.forward.changes import BLANK, Change
from seedbook.seeds.forward.declared import declarations_in
from seedbook.seeds.forward.layout import laid_out
from seedbook.seeds.store.lock import Extent


class KeptLines:
    """Pairs the lines of departures with those of one build's arrivals."""

    def __init__(self, arrivals: Sequence[Change], texts: Mapping[str, Sequence[str]]) -> None:
        """`texts` has the lines of each arrival, by key."""
        self._arrivals = arrivals
        self._texts = texts

    def between(self, old: Change, new: Change, taken: Container[int]) -> dict[int, int]:
        """By its index in a departure, the index in an arrival of each line that stayed the same.

        The departure's lines that are in a run already take no part, nor do the arrival's that are `taken`.
        """
        old_text, new_text = _readable(old, new, self._texts[new.entry.key])
        pairing = pair_lines(old_text, new_text, _keys(old, old.paired, "old"), _keys(new, taken, "new"))
        old_holders, new_holders = _holders(old.entry.declares), _holders(new.entry.declares)
        kept = {
            old_index: new_index
            for new_index, old_index in pairing.kept.items()
            if self._may_pass(old_holders.get(old_index), new_holders.get(new_index))
        }
        return _with_blank_lines(kept, old.hashes, new.hashes)

    def _may_pass(self, old_name: str | None, new_name: str | None) -> bool:
        """Whether a line is still itself in a declaration, given the digests of its old and new holders' names.

        It is not if it turns up under another name, unless its old declaration now uses that one as a helper.
        """
        if old_name is None or new_name is None or old_name == new_name:
            return True
        own_names, words_used = self._declarations
        return own_names[new_name] in words_used[old_name]

    @cached_property
    def _declarations(self) -> tuple[dict[str, str], dict[str, set[str]]]:
        """By the digest of its full name, the own name of each declaration among the arrivals, and the words in it."""
        own_names: dict[str, str] = defaultdict(str)
        words_used: dict[str, set[str]] = defaultdict(set)
        for new in self._arrivals:
            text = self._texts[new.entry.key]
            for extent, declaration in declarations_in(text):
                own_names[extent.name] = declaration.name
                words_used[extent.name] |= words(text[extent.first - 1 : extent.last]) - {declaration.name}
        return own_names, words_used


def _holders(extents: Iterable[Extent]) -> dict[int, str]:
    """By the index of each line in a declaration, the digest of that one's name."""
    return {index: extent.name for extent in extents for index in range(extent.first - 1, extent.last)}


def _keys(change: Change, taken: Container[int], side: str) -> list[Hashable]:
    """The keys by which `pair_lines` compares a change's lines. A line that is taken equals no other."""
    keys: list[Hashable] = []
    for index, line in enumerate(change.hashes):
        if line == BLANK:
            keys.append("")
        elif index in taken:
            keys.append((side, index))
        else:
            keys.append(line)
    return keys


def _readable(old: Change, new: Change, text: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines of a departure and of an arrival, whose own are `text`. A line that was lost reads as its hash."""
    known = dict(zip(new.hashes, text, strict=True))
    old_text = [known.get(line, line) for line in old.hashes]
    if not old.entry.layout:
        # An earlier release stored none. Indenting only one side would pair the wrong braces.
        return [line.strip() for line in old_text], [line.strip() for line in text]
    return laid_out(old_text, old.entry.layout), laid_out(text, new.entry.layout)


def _with_blank_lines(kept: Mapping[int, int], old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Pairs of indexes, with the blank lines that both texts have right below a pair, or else right above one."""
    pairs = dict(kept)
    for way in (1, -1):
        for old_index, new_index in kept.items():
            ours, theirs = old_index + way, new_index + way
            while 0 <= ours < len(old) and 0 <= theirs < len(new) and old[ours] == new[theirs] == BLANK:
                pairs.setdefault(ours, theirs)
                ours, theirs = ours + way, theirs + way
    return pairs
