"""The table of words, from which a search counts and ranks without the text. assets/js/search/table.js reads it.

A word is whatever stands between white space, so a term without spaces is always a part of one word. A row is a field,
a word, and the numbers of the entries that have it there. Each row is filed under every pair of characters in its word:
the one drawer of any pair in a term therefore has all the rows that hold the term. The last drawer is for terms of one
character, which nearly every word would hold; it has `e` where that stands alone, and `ee` where it stands at all.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from operator import sub

_ROWS_PER_DRAWER = 400
_MOST_DRAWERS = 509
_WORD = re.compile(r"[^ \t-\r]+")
_LONE_CHARACTER = re.compile(r"\b\w\b")

Postings = dict[str, dict[str, list[int]]]
"""By field, then word."""


def drawers_of(entries: Iterable[Mapping[str, str]]) -> list[list[str]]:
    """The rows in each drawer, as JSON, for entries that are given as their texts by field."""
    words: Postings = defaultdict(lambda: defaultdict(list))
    characters: Postings = defaultdict(lambda: defaultdict(list))
    for number, texts in enumerate(entries):
        for field, text in texts.items():
            if text:
                _post(words[field], set(_WORD.findall(text)), number)
                _post(characters[field], {*(each * 2 for each in set(text)), *_LONE_CHARACTER.findall(text)}, number)
    rows = _rows(words)
    count = min(len(rows) // _ROWS_PER_DRAWER, _MOST_DRAWERS) | 1
    drawers: list[list[str]] = [[] for _ in range(count)]
    for word, row in rows:
        # Python and browsers know different versions of Unicode, so the filing relies on ASCII alone.
        codes = word.lower().encode("ascii", "replace")
        for drawer in {(first << 7 | second) % count for first, second in zip(codes, codes[1:], strict=False)}:  # noqa: RUF007
            drawers[drawer].append(row)
    return [*drawers, [row for _, row in _rows(characters)]]


def _post(postings: dict[str, list[int]], words: Iterable[str], number: int) -> None:
    for word in words:
        postings[word].append(number)


def _rows(postings: Postings) -> list[tuple[str, str]]:
    """Each word with its row. The numbers are written as steps, which compress better."""
    return [
        (word, f'["{field}",{json.dumps(word)},{",".join(map(str, map(sub, numbers, chain([0], numbers))))}]')
        for field, by_word in sorted(postings.items())
        for word, numbers in sorted(by_word.items())
    ]
