"""Weighs each gap's evidence against how long the dump's excerpts tend to be.

A code search fills each excerpt up to some size, and a person does not. So several habits are tried at several sizes,
and each counts for as much as it explains of this dump. Where lengths vary, they then count for little.
"""

import math
from collections.abc import Callable, Iterator, Sequence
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


class Piece(NamedTuple):
    """A possible excerpt, from one place to a later one."""

    first: int
    last: int
    chance: float


HABITS = (
    Habit(0.3, 0.07, 0.12, 0.005, (0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1)),
    Habit(0.1, 0.2, 0.1, 0.02, (0.7, 1.0)),
    Habit(0.4, 0.08, 0.9, 0.01, (1.1, 1.4, 1.75, 2.2, 2.8)),
    Habit(0.2, 0.5, 0, 0.7, (1.0,)),
)
ORDINARY_LINES = 20
"""The length of an excerpt that the weights take for granted."""
_CONCEIVABLE = -7
_WITHOUT_TERM = 0.03
"""How often a code search returns an excerpt that lacks the term."""
_MOST_PLACES = 64


def rescore(scores: Sequence[float], rulers: Sequence[Sequence[int]], hits: Sequence[bool]) -> list[float]:
    """Each gap's log-odds, summed over every way to cut the dump.

    A ruler gives each block's size, the first in lines. `hits` says which blocks hold the search term.
    """
    marks = [[0, *accumulate(sizes)] for sizes in rulers]
    found = [0, *accumulate(hits)]
    result = list(scores)
    for places in _batches(scores):
        chances = [1 / (1 + math.exp(-min(12, scores[place - 1]))) for place in places[1:-1]]
        pieces = [
            piece._replace(chance=piece.chance * _WITHOUT_TERM)
            if found[places[piece.first]] == found[places[piece.last]]
            else piece
            for piece in _pieces(chances)
        ]
        outcomes = _outcomes(chances, pieces, [[ruler[place] for place in places] for ruler in marks])
        for place, chance in zip(places[1:-1], outcomes, strict=True):
            result[place - 1] = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
    return result


def _batches(scores: Sequence[float]) -> Iterator[list[int]]:
    """The edges of blocks where a cut is conceivable, parted at sure cuts so that time stays linear."""
    places = [0, *(place for place, score in enumerate(scores, 1) if score > _CONCEIVABLE), len(scores) + 1]
    start = 0
    while len(places) - start > _MOST_PLACES:
        stop = max(range(start + _MOST_PLACES // 2, start + _MOST_PLACES - 1), key=lambda n: scores[places[n] - 1])
        yield places[start : stop + 1]
        start = stop
    yield places[start:]


def _pieces(chances: Sequence[float]) -> Iterator[Piece]:
    for first in range(len(chances) + 1):
        uncut = 1.0
        for last, chance in enumerate([*chances[first:], 1.0], first + 1):
            yield Piece(first, last, uncut * chance)
            uncut *= 1 - chance
            if uncut < 1e-4:
                break


def _outcomes(chances: Sequence[float], pieces: Sequence[Piece], marks: Sequence[Sequence[int]]) -> list[float]:
    """The chance of a cut at each inner place."""
    ends = [0, *(place for place, chance in enumerate(chances, 1) if chance > 0.5), len(chances) + 1]
    trials = []
    for ruler in marks:
        ordinary = ORDINARY_LINES * (ruler[-1] - ruler[0]) / (marks[0][-1] - marks[0][0])
        usual = median(ruler[last] - ruler[first] for first, last in pairwise(ends))
        for habit in HABITS:
            for multiple in habit.sizes:
                density = _density(habit, usual * multiple)
                weighed = [
                    (first, last, chance * ordinary * density(ruler[last] - ruler[first]))
                    for first, last, chance in pieces
                ]
                forward = [1.0] + [0.0] * ends[-1]
                for first, last, weight in weighed:
                    forward[last] += forward[first] * weight
                trials.append((habit.prior / len(habit.sizes), weighed, forward))
    total = sum(prior * forward[-1] for prior, _, forward in trials)
    result = [0.0] * len(chances)
    for prior, weighed, forward in trials:
        if prior * forward[-1] > 1e-3 * total:
            backward = [0.0] * ends[-1] + [prior / total]
            for first, last, weight in reversed(weighed):
                backward[first] += backward[last] * weight
            result = [so_far + forward[place] * backward[place] for place, so_far in enumerate(result, 1)]
    return result


def _density(habit: Habit, size: float) -> Callable[[int], float]:
    full = (1 - habit.short - habit.odd) / habit.spread

    def density(length: int) -> float:
        share = length / size
        within = 1 / (1 + math.exp(min(50, (share - 1) / habit.spread)))
        return (within * (habit.short + full * (1 - within)) + habit.odd / (1 + share) ** 2) / size

    return density
