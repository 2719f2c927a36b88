"""Weighs each gap's evidence against how long the dump's excerpts tend to be.

A code search fills each excerpt up to some size, and a person does not. So several models are tried at several sizes,
and each counts for as much as it explains of this dump. Where lengths vary, they then count for little.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple


class LengthModel(NamedTuple):
    """How the lengths of a dump's excerpts may be spread: around some size, below it, or anywhere."""

    prior: float
    spread: float
    """How much the excerpts' lengths vary, as a share of the size."""
    short: float
    """The share of excerpts that fall short of the size."""
    odd: float
    """The share that have any length at all."""
    sizes: tuple[float, ...]
    """To try, as multiples of the median length that the gaps' own evidence gives."""


class Candidate(NamedTuple):
    """A possible excerpt, from one place where a cut is conceivable to a later one."""

    first: int
    last: int
    chance: float


_MODELS = (
    # Much the same, roughly alike, anything up to a limit, and anything.
    LengthModel(prior=0.3, spread=0.08, short=0.15, odd=0.005, sizes=(0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1)),
    LengthModel(prior=0.1, spread=0.2, short=0.1, odd=0.02, sizes=(0.7, 1.0)),
    LengthModel(prior=0.4, spread=0.08, short=0.9, odd=0.01, sizes=(1.1, 1.4, 1.75, 2.2, 2.8)),
    LengthModel(prior=0.2, spread=0.5, short=0, odd=0.7, sizes=(1.0,)),
)
_ORDINARY_LINES = 20
"""The length of an excerpt that the weights take for granted."""
_LEAST_SCORE = -7
_WITHOUT_TERM = 0.1
"""How often a code search returns an excerpt that lacks the term."""
_MOST_PLACES = 64
_STEPS = 50
_LONGEST = 8 * _STEPS


def rescore(scores: Sequence[float], measures: Sequence[Sequence[int]], hits: Sequence[bool]) -> list[float]:
    """Each gap's log-odds, summed over every way to cut the dump.

    A measure gives each paragraph's size, the first in lines. `hits` says which paragraphs hold the search term.
    """
    offsets_by_measure = [[0, *accumulate(sizes)] for sizes in measures]
    found = [0, *accumulate(hits)]
    result = list(scores)
    for places in _batches(scores):
        chances = [1 / (1 + math.exp(-min(12, scores[place - 1]))) for place in places[1:-1]]
        candidates = [
            candidate._replace(chance=candidate.chance * _WITHOUT_TERM)
            if found[places[candidate.first]] == found[places[candidate.last]]
            else candidate
            for candidate in _candidates(chances)
        ]
        rescored = _cut_chances(
            chances, candidates, [[offsets[place] for place in places] for offsets in offsets_by_measure]
        )
        for place, chance in zip(places[1:-1], rescored, strict=True):
            result[place - 1] = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
    return result


def _batches(scores: Sequence[float]) -> Iterator[list[int]]:
    """The edges of paragraphs where a cut is conceivable, parted at sure cuts so that time stays linear."""
    places = [0, *(place for place, score in enumerate(scores, 1) if score > _LEAST_SCORE), len(scores) + 1]
    start = 0
    while len(places) - start > _MOST_PLACES:
        stop = max(range(start + _MOST_PLACES // 2, start + _MOST_PLACES - 1), key=lambda n: scores[places[n] - 1])
        yield places[start : stop + 1]
        start = stop
    yield places[start:]


def _candidates(chances: Sequence[float]) -> Iterator[Candidate]:
    """Each run of paragraphs that may be one excerpt, and how likely that is by the chances of a cut."""
    for first in range(len(chances) + 1):
        uncut = 1.0
        for last, chance in enumerate([*chances[first:], 1.0], first + 1):
            yield Candidate(first, last, uncut * chance)
            uncut *= 1 - chance
            if uncut < 1e-3:
                break


def _cut_chances(
    chances: Sequence[float], candidates: Sequence[Candidate], offsets_by_measure: Sequence[Sequence[int]]
) -> list[float]:
    """The chance of a cut at each inner place, by the forward-backward algorithm."""
    end = len(chances) + 1
    trials = []
    for prior, weights in _trials(chances, candidates, offsets_by_measure):
        forward = [prior] + [0.0] * end
        for (first, last, _), weight in zip(candidates, weights, strict=True):
            forward[last] += forward[first] * weight
        trials.append((weights, forward))
    best = max(forward[end] for _, forward in trials)
    trials = [(weights, forward) for weights, forward in trials if forward[end] > best / 200]
    total = sum(forward[end] for _, forward in trials)
    result = [0.0] * len(chances)
    for weights, forward in trials:
        backward = [0.0] * end + [1 / total]
        for (first, last, _), weight in zip(candidates[::-1], weights[::-1], strict=True):
            backward[first] += backward[last] * weight
        result = [so_far + forward[place] * backward[place] for place, so_far in enumerate(result, 1)]
    return result


def _trials(
    chances: Sequence[float], candidates: Sequence[Candidate], offsets_by_measure: Sequence[Sequence[int]]
) -> Iterator[tuple[float, list[float]]]:
    """For each measure, model and size: how likely it is beforehand, and each candidate's weight under it."""
    ends = [0, *(place for place, chance in enumerate(chances, 1) if chance > 0.5), len(chances) + 1]
    for offsets in offsets_by_measure:
        ordinary = _ORDINARY_LINES * (offsets[-1] - offsets[0]) / (offsets_by_measure[0][-1] - offsets_by_measure[0][0])
        usual = median(offsets[last] - offsets[first] for first, last in pairwise(ends))
        measured = [(chance, _STEPS * (offsets[last] - offsets[first]) / usual) for first, last, chance in candidates]
        for model in _MODELS:
            densities = _DENSITIES[model]
            for size in model.sizes:
                scale = min(100, max(0.01, ordinary / (usual * size)))  # or a batch's product could overflow
                weights = [
                    chance * scale * densities[step if (step := int(length / size)) < _LONGEST else _LONGEST]
                    for chance, length in measured
                ]
                yield model.prior / len(model.sizes), weights


def _densities(model: LengthModel) -> list[float]:
    """How often an excerpt has each length, in steps that are a fraction of the model's size."""
    densities = []
    for step in range(_LONGEST + 1):
        share = (step + 0.5) / _STEPS
        within = 1 / (1 + math.exp((share - 1) / model.spread))
        filled = (1 - model.short - model.odd) * within * (1 - within) / model.spread
        densities.append(filled + model.short * within + model.odd / (1 + share) ** 2)
    return densities


_DENSITIES = {model: _densities(model) for model in _MODELS}
