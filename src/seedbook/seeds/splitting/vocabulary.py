"""Evidence from words: pieces of one file share names that the rest of the dump lacks."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from statistics import fmean

from seedbook.seeds.splitting.paragraphs import Paragraph

_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_RARE = 0.002
_SAMPLE = 24
_LEAST_DISTANCE = 4
_TRUST = 8
"""The table of common words counts for as much as this many stretches of the dump."""

COMMON_WORDS: dict[str, float] = json.loads(files(__package__).joinpath("common_words.json").read_bytes())
"""The share of Go excerpts that hold each common word, in lower case."""


def names_in(text: str) -> set[str]:
    """The names in a text. `b.mu.Lock` counts as itself, and as `b`, `mu` and `Lock`."""
    names = set(_NAME.findall(text))
    return names.union(*(name.split(".") for name in names if "." in name))


def parts_in(text: str) -> set[str]:
    """The parts of the words in a text: `retryBudget` has `retry` and `budget`."""
    return set(map(str.lower, _PART.findall(text)))


class Vocabulary:
    """One sort of word in each paragraph, weighed by how seldom the dump's stretches use it."""

    def __init__(self, label: str, words: Sequence[set[str]], stretches: Sequence[range]) -> None:
        self._label = label
        self._words = words
        counts = Counter(word for stretch in stretches for word in self._among(stretch))
        self._weights = {word: _weight(word, count - 1, len(stretches) - 1) for word, count in counts.items()}
        self._background = self._shared_by_distant_paragraphs()

    def _among(self, paragraphs: Iterable[int]) -> set[str]:
        """All words of the paragraphs with these indexes."""
        return set().union(*(self._words[index] for index in paragraphs))

    def _weigh(self, words: set[str]) -> float:
        """The sum of these words' weights."""
        # An exact sum, so that the order of a set changes nothing.
        return math.fsum(map(self._weights.__getitem__, words))

    def _shared_by_distant_paragraphs(self) -> float:
        """How much paragraphs share that stand half the dump apart: a lot, if one search found them all."""
        half = len(self._words) // 2
        if half < _LEAST_DISTANCE:
            return 0
        sample = range(0, half, math.ceil(half / _SAMPLE))
        return fmean(_damped(self._weigh(self._words[index] & self._words[index + half])) for index in sample)

    def measures(self, above: range, below: range, subject: str) -> Iterator[tuple[str, float]]:
        """Clues from the words that two runs of paragraphs share, each with its amount."""
        upper, lower = self._among(above), self._among(below)
        shared, fewer = self._weigh(upper & lower), min(self._weigh(upper), self._weigh(lower))
        if shared:
            yield f"shared {subject} {self._label}", _damped(shared)
            yield f"mostly_shared {subject} {self._label}", math.sqrt(shared / (fewer + 0.5))
            yield f"shared_afar {self._label}", math.sqrt(self._background) * _damped(shared)
        yield f"unshared {subject} {self._label}", math.log1p(max(0, fewer - shared)) / 2


def _weight(word: str, elsewhere: int, other_stretches: int) -> float:
    """About 1 for a rare word, and 0 for one that stands everywhere."""
    share = (elsewhere + _TRUST * COMMON_WORDS.get(word.lower(), _RARE)) / (other_stretches + _TRUST)
    return (max(0, -math.log(share) - 1) / 5) ** 2


def _damped(weight: float) -> float:
    """A weight on a logarithmic scale, so that no one measure drowns the others."""
    return math.log1p(3 * weight)


def vocabularies(paragraphs: Sequence[Paragraph], stretches: Sequence[range]) -> list[Vocabulary]:
    """A dump's two vocabularies: the names in its code, and the parts of all its words."""
    texts = ("\n".join(line.text for line in paragraph.lines) for paragraph in paragraphs)
    codes = (
        "\n".join(line.text if line.carried else line.code for line in paragraph.lines) for paragraph in paragraphs
    )
    return [
        Vocabulary("names", list(map(names_in, codes)), stretches),
        Vocabulary("words", list(map(parts_in, texts)), stretches),
    ]
