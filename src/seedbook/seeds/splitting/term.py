"""The search term that evidently produced a seed."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from seedbook.seeds.splitting.vocabulary import COMMON_WORDS

_WORD = re.compile(r"[A-Za-z]+")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LENGTHS = range(4, 41)
_SAMPLE = 40
_CANDIDATE_SOURCES = 6
"""How many excerpts are searched for candidates."""
_MOST_CANDIDATES = 300
_LEAST_SHARE = 0.75
_LEAST_CHANCE = 0.2
"""Any word may be a favourite of one project, and stand in this share of its excerpts."""
_COINCIDENCE = 2e-3


def search_term(excerpts: Sequence[Sequence[str]]) -> str | None:
    """The word that the excerpts are least likely to share by chance, spelt as it most often stands."""
    texts = list(dict.fromkeys("\n".join(lines) for lines in excerpts))
    texts = texts[:: max(1, len(texts) // _SAMPLE)]
    folded = [text.lower() for text in texts]
    words = [set(_WORD.findall(text)) for text in texts[:: math.ceil(len(texts) / _CANDIDATE_SOURCES) or 1]]
    whole = {word.lower() for found in words for word in found}
    counts = Counter(term for found in words for term in sorted(set().union(*map(_terms_in, found))))
    ranked = []
    for term in (term for term, count in counts.most_common(_MOST_CANDIDATES) if count > 1):
        hits = sum(term in text for text in folded)
        if hits >= _LEAST_SHARE * len(texts) and (chance := chance_of_sharing(term, hits, len(texts))) < _COINCIDENCE:
            ranked.append((chance, term not in whole, -len(term), term))
    if not ranked:
        return None
    spellings: Counter[str] = Counter(re.findall(min(ranked)[-1], "\n".join(texts), re.IGNORECASE))
    return spellings.most_common(1)[0][0]


@lru_cache(maxsize=20_000)
def _terms_in(word: str) -> list[str]:
    """The terms that may have found a word: for `newPodLister`, `newpod`, `podlister`, `lister` and so on."""
    if word[1:].islower() and len(word) in _LENGTHS:  # most words have one part
        return [word.lower()]
    parts = [part.lower() for part in _PART.findall(word[: 2 * _LENGTHS.stop])]
    runs = ("".join(parts[first:last]) for last in range(len(parts) + 1) for first in range(max(0, last - 8), last))
    return [run for run in runs if len(run) in _LENGTHS]


def chance_of_sharing(term: str, hits: int, excerpts: int) -> float:
    """How often at least `hits` of so many unrelated excerpts would hold a term, which is given in lower case."""
    return chance_of_at_least(hits, excerpts, min(0.95, _LEAST_CHANCE + 3 * COMMON_WORDS.get(term, 0)))


@lru_cache(maxsize=4_096)
def chance_of_at_least(hits: int, trials: int, share: float) -> float:
    """The chance of so many hits or more, if each trial has the chance `share`."""
    return sum(math.comb(trials, n) * share**n * (1 - share) ** (trials - n) for n in range(hits, trials + 1))
