"""Finds near-duplicates in time that grows with the book, not with its square."""

import re
from array import array
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import pairwise
from zlib import crc32

from seedbook.base.golang.boilerplate import own_lines

_WORD = re.compile(rb"[\w\x80-\xff]+")
_FEWEST_PAIRS = 6  # shorter texts are alike by chance
_LEAST_SHARE = 0.75
_KEYS = 4  # how many of its lowest hashes a text is filed under
_RECENT = 6  # how many texts under each it is compared with
_MOST_SHOWN = 2


def fingerprint(lines: Sequence[str]) -> bytes:
    """The sorted hashes of all pairs of adjacent words, less those of licences and imports, which any files share."""
    text = "\n".join(own_lines(lines))
    return array("I", sorted(set(map(crc32, map(b" ".join, pairwise(_WORD.findall(text.encode()))))))).tobytes()


def merely_overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two texts are windows on the same lines: where they meet, nothing differs."""
    sides = [[line.strip() for line in lines] for lines in (one, other)]
    return any(
        upper[start : start + len(lower)] == lower[: len(upper) - start]
        for upper, lower in (sides, sides[::-1])
        for start in range(len(upper) - min(len(upper), len(lower)) // 2)
        if upper[start] == lower[0]
    )


def near_duplicates(fingerprints: Mapping[str, bytes]) -> dict[str, list[str]]:
    """The IDs most like each ID. Texts that share most pairs nearly always share one of their lowest hashes."""
    hashes = {key: memoryview(packed).cast("I") for key, packed in fingerprints.items()}
    recent: dict[int, deque[str]] = defaultdict(lambda: deque(maxlen=_RECENT))
    alike: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for key, own in hashes.items():
        if len(own) < _FEWEST_PAIRS:
            continue
        pairs = set(own)
        for other in {other for lowest in own[:_KEYS] for other in recent[lowest]}:
            share = 2 * len(pairs.intersection(hashes[other])) / (len(own) + len(hashes[other]))
            if share >= _LEAST_SHARE:
                alike[key].append((-share, other))
                alike[other].append((-share, key))
        for lowest in own[:_KEYS]:
            recent[lowest].append(key)
    return {key: [other for _, other in sorted(found)[:_MOST_SHOWN]] for key, found in alike.items()}
