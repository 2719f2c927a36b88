"""The table from which a search of a large index counts and ranks. assets/js/search/table.js reads it.

A row is a field, a piece of text, and the numbers of the entries that have it there. Rows are copied into buckets, so
that any one key of a needle leads to all the rows that hold the needle:

| A needle | Is looked for in | Whose keys are |
|---|---|---|
| With white space inside | Each line | The two characters around each of its gaps |
| Without | Each word, as white space parts them | Each pair of characters in it |
| Of one character | `e` where that stands alone, and `ee` where it stands at all | That character |

A line of a page is a whole paragraph, which would be copied into most buckets. So the pages' table has no lines, and a
phrase is looked for in the pages that have all its words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from operator import sub
from typing import NamedTuple

_MOST_BUCKETS = 255
_SHORT_LINE, _MOST_COPIES, _SPARE_CHARACTERS = 100, 40, 30_000
_WORD = re.compile(r"[^ \t-\r]+")
_LINE_WITH_GAP = re.compile(r"(?<![^ \t-\r])[^ \t-\r]++[ \t\v-\r]++[^\n]*[^ \t-\r]")
_LONE_CHARACTER = re.compile(r"\b\w\b")

Bucket = dict[str, tuple[str, str]]
"""By field, its rows' pieces and their numbers, each with a line for a row. Columns compress better than rows."""


class _Sort(NamedTuple):
    """The part of the table that answers one sort of needle."""

    pieces_of: Callable[[str], Iterable[str]]
    keys_of: Callable[[bytes], Iterable[tuple[int, int]]]
    rows_per_bucket: int


def _gaps(codes: bytes) -> Iterable[tuple[int, int]]:
    """The last byte before each space and the first after it."""
    return [(before[-1], after[0]) for before, after in pairwise(codes.split())]


def _characters(text: str) -> Iterable[str]:
    """The shortest pieces of a text: each of its characters, doubled, and those that stand alone."""
    return [each + each for each in set(text) - {"\n"}] + _LONE_CHARACTER.findall(text)


_SORTS = {
    "lines": _Sort(_LINE_WITH_GAP.findall, _gaps, 400),
    "words": _Sort(_WORD.findall, pairwise, 400),
    "characters": _Sort(_characters, lambda codes: [(0, codes[0])], 8),
}


def is_indexable(texts: Mapping[str, str], *, with_lines: bool = True) -> bool:
    """False for an entry with such long words or lines that the table would repeat it too often. A search reads it."""
    lines = "\n".join(texts.values()).split("\n")
    long = [line for line in lines if len(line) > _SHORT_LINE]
    copied = sum(with_lines * len(line) + len(word) ** 2 for line in long for word in line.split())
    return copied <= _MOST_COPIES * sum(map(len, lines)) + _SPARE_CHARACTERS


def table_of(entries: Sequence[Mapping[str, str]], *, with_lines: bool) -> dict[str, list[Bucket]]:
    """The buckets for each sort of needle, given each entry's texts by field."""
    return {sort: _buckets(entries, sort) for sort in _SORTS if with_lines or sort != "lines"}


def buckets_for(piece: str, sort: str, count: int) -> set[int]:
    """The numbers of the buckets that get this piece's row, where there are `count` buckets."""
    # Python and browsers know different versions of Unicode, so the keys rely on ASCII alone.
    keys = _SORTS[sort].keys_of(piece.lower().encode("ascii", "replace"))
    return {(first << 7 | second) % count for first, second in keys}


def _buckets(entries: Sequence[Mapping[str, str]], sort: str) -> list[Bucket]:
    """The index's table of one sort of piece: for each field and piece its entries, spread over buckets."""
    pieces_of, _, rows_per_bucket = _SORTS[sort]
    postings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, texts in enumerate(entries):
        for field, text in texts.items():
            by_piece = postings[field]
            for piece in set(pieces_of(text)):
                by_piece[piece].append(number)
    count = min(sum(map(len, postings.values())) // rows_per_bucket, _MOST_BUCKETS) | 1
    buckets: list[Bucket] = [{} for _ in range(count)]
    for field, by_piece in sorted(postings.items()):
        rows: dict[int, list[str]] = defaultdict(list)
        for piece in sorted(by_piece):
            numbers = by_piece[piece]
            # The steps between numbers compress better than the numbers.
            row = piece, ",".join(map(str, map(sub, numbers, chain([0], numbers))))
            for bucket in buckets_for(piece, sort, count):
                rows[bucket] += row
        for bucket, cells in rows.items():
            buckets[bucket][field] = "\n".join(cells[::2]), "\n".join(cells[1::2])
    return buckets
