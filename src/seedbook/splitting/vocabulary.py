"""Evidence from words: pieces of one file share names that the rest of the dump lacks."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

from seedbook.splitting.blocks import Block

_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_RARE = 0.002
_TRUST = 8
"""The table of common words counts for as much as this many stretches of the dump."""


@cache
def common_words() -> dict[str, float]:
    """The share of Go excerpts that hold each common word, in lower case."""
    table: dict[str, float] = json.loads(files(__package__).joinpath("common_words.json").read_bytes())
    return table


def names_in(text: str) -> set[str]:
    """`b.mu.Lock` counts as itself, and as `b`, `mu` and `Lock`."""
    names = set(_NAME.findall(text))
    return names.union(*(name.split(".") for name in names if "." in name))


def parts_in(text: str) -> set[str]:
    """`retryBudget` has the parts `retry` and `budget`."""
    return set(map(str.lower, _PART.findall(text)))


class Vocabulary:
    """One sort of word in each block, weighed by how seldom the dump's stretches use it."""

    def __init__(self, label: str, words: Sequence[set[str]], stretches: Sequence[range]) -> None:
        self._label = label
        self._words = words
        counts = Counter(word for stretch in stretches for word in self._among(stretch))
        common, others = common_words(), len(stretches) - 1
        self._surprise = {
            word: max(0, -math.log((count - 1 + _TRUST * common.get(word.lower(), _RARE)) / (others + _TRUST)) - 1) ** 2
            / 25
            for word, count in counts.items()
        }
        step = max(1, len(words) // 24)
        pairs = [(n, (n + len(words) // 2) % len(words)) for n in range(0, len(words), step)]
        self._echo = (
            sum(math.log1p(3 * self._weigh(words[a] & words[b])) for a, b in pairs) / len(pairs)
            if len(words) > 7
            else 0
        )

    def _among(self, blocks: Iterable[int]) -> set[str]:
        return set().union(*(self._words[index] for index in blocks))

    def _weigh(self, words: set[str]) -> float:
        return math.fsum(map(self._surprise.__getitem__, words))

    def evidence(self, above: range, below: range, reach: str) -> Iterator[tuple[str, float]]:
        upper, lower = self._among(above), self._among(below)
        shared, fewer = self._weigh(upper & lower), min(self._weigh(upper), self._weigh(lower))
        if shared:
            yield f"distant parts of the dump share {self._label} too", math.sqrt(self._echo) * math.log1p(3 * shared)
            yield f"{reach} share {self._label}", math.log1p(3 * shared)
            yield f"{reach} share much of their {self._label}", math.sqrt(shared / (fewer + 0.5))
        yield f"{reach} have {self._label} of their own", math.log1p(max(0, fewer - shared)) / 2


def vocabularies(blocks: Sequence[Block], stretches: Sequence[range]) -> list[Vocabulary]:
    texts = ["\n".join(line.text for line in block.lines) for block in blocks]
    codes = ["\n".join(line.text if line.carried else line.code for line in block.lines) for block in blocks]
    return [
        Vocabulary("names", [names_in(code) for code in codes], stretches),
        Vocabulary("words", [parts_in(text) for text in texts], stretches),
    ]
