"""The table from which a search counts and ranks without the text. assets/js/search/table.js reads it.

A row is a field, a piece of text, and the numbers of the entries that have it there. The rows are filed in drawers, so
that any one key of a needle leads to all the rows that hold the needle:

| A needle | Is looked for in | Which is filed under |
|---|---|---|
| With white space inside | Each line | The two characters around each of its gaps |
| Without | Each word, as white space parts them | Each pair of characters in it |
| Of one character | `e` where that stands alone, and `ee` where it stands at all | That character |
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from json.encoder import encode_basestring_ascii
from operator import sub

_ROWS_PER_DRAWER = 400
_MOST_DRAWERS = 255
_SHORT_LINE, _MOST_COPIES, _SPARE_CHARACTERS = 100, 40, 30_000
_WORD = re.compile(r"[^ \t-\r]+")
_LINE_WITH_GAP = re.compile(r"(?<![^ \t-\r])[^ \t-\r]++[ \t\v-\r]++[^\n]*[^ \t-\r]")
_LONE_CHARACTER = re.compile(r"\b\w\b")

Texts = Sequence[Mapping[str, str]]
"""Each entry's texts, by field."""
Drawers = list[list[str]]
"""The rows in each drawer, as JSON."""


def is_worth_filing(texts: Mapping[str, str]) -> bool:
    """False for an entry with such long words or lines that the table would repeat it too often. A search reads it."""
    lines = "\n".join(texts.values()).split("\n")
    long = [line for line in lines if len(line) > _SHORT_LINE]
    copied = sum(len(line) + len(word) ** 2 for line in long for word in line.split())
    return copied <= _MOST_COPIES * sum(map(len, lines)) + _SPARE_CHARACTERS


def table_of(entries: Texts) -> dict[str, Drawers]:
    """The drawers for each sort of needle."""
    return {
        "lines": _filed(entries, _LINE_WITH_GAP.findall, _gaps),
        "words": _filed(entries, _WORD.findall, pairwise),
        "characters": _filed(entries, _characters, lambda codes: [(0, codes[0])], rows_per_drawer=8),
    }


def _gaps(codes: bytes) -> Iterable[tuple[int, int]]:
    return [(before[-1], after[0]) for before, after in pairwise(codes.split())]


def _characters(text: str) -> Iterable[str]:
    return [each + each for each in set(text)] + _LONE_CHARACTER.findall(text)


def _filed(
    entries: Texts,
    pieces_of: Callable[[str], Iterable[str]],
    keys_of: Callable[[bytes], Iterable[tuple[int, int]]],
    rows_per_drawer: int = _ROWS_PER_DRAWER,
) -> Drawers:
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, texts in enumerate(entries):
        for field, text in texts.items():
            holders = found[field]
            for piece in set(pieces_of(text)):
                holders[piece].append(number)
    count = min(sum(map(len, found.values())) // rows_per_drawer, len(entries) // 8, _MOST_DRAWERS) | 1
    drawers: Drawers = [[] for _ in range(count)]
    for field, holders in sorted(found.items()):
        for piece, numbers in sorted(holders.items()):
            # Steps compress better than numbers.
            steps = ",".join(map(str, map(sub, numbers, chain([0], numbers))))
            row = f'["{field}",{encode_basestring_ascii(piece)},{steps}]'
            # Python and browsers know different versions of Unicode, so the keys rely on ASCII alone.
            keys = keys_of(piece.lower().encode("ascii", "replace"))
            for drawer in {(first << 7 | second) % count for first, second in keys}:
                drawers[drawer].append(row)
    return drawers
