"""Weighs each gap's evidence against how long the dump's excerpts tend to be.

A code search fills each excerpt up to some size, and a person does not. So several habits are tried at several sizes,
and each counts for as much as it explains of this dump. Where lengths vary, they then count for little.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple


class Habit(NamedTuple):
    """Excerpts are about some size, or fall short of it, or have any length at all."""

    prior: float
    spread: float
    """As a share of the size."""
    short: float
    odd: float
    sizes: tuple[float, ...]
    """To try, as multiples of the median length that the gaps' own evidence gives."""


class Candidate(NamedTuple):
    """A possible excerpt, from one place to a later one."""

    first: int
    last: int
    chance: float


_HABITS = (
    Habit(prior=0.3, spread=0.08, short=0.15, odd=0.005, sizes=(0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1)),  # much the same
    Habit(prior=0.1, spread=0.2, short=0.1, odd=0.02, sizes=(0.7, 1.0)),  # roughly alike
    Habit(prior=0.4, spread=0.08, short=0.9, odd=0.01, sizes=(1.1, 1.4, 1.75, 2.2, 2.8)),  # anything up to a limit
    Habit(prior=0.2, spread=0.5, short=0, odd=0.7, sizes=(1.0,)),  # anything
)
_ORDINARY_LINES = 20
"""The length of an excerpt that the weights take for granted."""
_CONCEIVABLE = -7
_WITHOUT_TERM = 0.1
"""How often a code search returns an excerpt that lacks the term."""
_MOST_PLACES = 64
_STEPS = 50
_LONGEST = 8 * _STEPS


def rescore(scores: Sequence[float], rulers: Sequence[Sequence[int]], hits: Sequence[bool]) -> list[float]:
    """Each gap's log-odds, summed over every way to cut the dump.

    A ruler gives each paragraph's size, the first in lines. `hits` says which paragraphs hold the search term.
    """
    marks = [[0, *accumulate(sizes)] for sizes in rulers]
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
        outcomes = _outcomes(chances, candidates, [[ruler[place] for place in places] for ruler in marks])
        for place, chance in zip(places[1:-1], outcomes, strict=True):
            result[place - 1] = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
    return result


def _batches(scores: Sequence[float]) -> Iterator[list[int]]:
    """The edges of paragraphs where a cut is conceivable, parted at sure cuts so that time stays linear."""
    places = [0, *(place for place, score in enumerate(scores, 1) if score > _CONCEIVABLE), len(scores) + 1]
    start = 0
    while len(places) - start > _MOST_PLACES:
        stop = max(range(start + _MOST_PLACES // 2, start + _MOST_PLACES - 1), key=lambda n: scores[places[n] - 1])
        yield places[start : stop + 1]
        start = stop
    yield places[start:]


def _candidates(chances: Sequence[float]) -> Iterator[Candidate]:
    for first in range(len(chances) + 1):
        uncut = 1.0
        for last, chance in enumerate([*chances[first:], 1.0], first + 1):
            yield Candidate(first, last, uncut * chance)
            uncut *= 1 - chance
            if uncut < 1e-3:
                break


def _outcomes(chances: Sequence[float], candidates: Sequence[Candidate], marks: Sequence[Sequence[int]]) -> list[float]:
    """The chance of a cut at each inner place, by the forward-backward algorithm."""
    end = len(chances) + 1
    trials = []
    for prior, weights in _trials(chances, candidates, marks):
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
    chances: Sequence[float], candidates: Sequence[Candidate], marks: Sequence[Sequence[int]]
) -> Iterator[tuple[float, list[float]]]:
    """For each ruler, habit and size: how likely it is beforehand, and each candidate's weight under it."""
    ends = [0, *(place for place, chance in enumerate(chances, 1) if chance > 0.5), len(chances) + 1]
    for ruler in marks:
        ordinary = _ORDINARY_LINES * (ruler[-1] - ruler[0]) / (marks[0][-1] - marks[0][0])
        usual = median(ruler[last] - ruler[first] for first, last in pairwise(ends))
        measured = [(chance, _STEPS * (ruler[last] - ruler[first]) / usual) for first, last, chance in candidates]
        for habit in _HABITS:
            densities = _DENSITIES[habit]
            for size in habit.sizes:
                scale = min(100, max(0.01, ordinary / (usual * size)))  # or a batch's product could overflow
                weights = [
                    chance * scale * densities[step if (step := int(length / size)) < _LONGEST else _LONGEST]
                    for chance, length in measured
                ]
                yield habit.prior / len(habit.sizes), weights


def _densities(habit: Habit) -> list[float]:
    """How often an excerpt has each length, in steps that are a fraction of the habit's size."""
    densities = []
    for step in range(_LONGEST + 1):
        share = (step + 0.5) / _STEPS
        within = 1 / (1 + math.exp((share - 1) / habit.spread))
        filled = (1 - habit.short - habit.odd) * within * (1 - within) / habit.spread
        densities.append(filled + habit.short * within + habit.odd / (1 + share) ** 2)
    return densities


_DENSITIES = {habit: _densities(habit) for habit in _HABITS}
