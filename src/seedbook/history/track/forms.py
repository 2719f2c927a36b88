"""A form: the parts that some lines and their declarations have become at one commit, with each line's descent."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.core.pairing import pair_lines
from seedbook.history.track.bodies import Body
from seedbook.history.track.outlines import Outline, Part

Descent = LineRange | None
"""The lines of the origin that a line is, or has replaced. None for a line that was added, and for a blank one."""

_LONGEST_GAP = 500
"""Two declarations that now stand further apart than this are not one piece of code any more."""


class Followed(NamedTuple):
    """A part, with what its lines have to do with the origin."""

    part: Part
    descents: Sequence[Descent]
    holds: frozenset[int]
    """The lines of the origin that are in it, or were when they were removed. Empty for a part that came between."""
    written: frozenset[int] = frozenset()
    """The indexes of the lines that the last move added or edited."""


@dataclass(frozen=True, eq=False)
class Form:
    """What the parts at an origin have become."""

    passages: Sequence[Sequence[Followed]]
    """The parts that there are, in runs that stand together in one file."""
    removed: Sequence[Followed] = ()
    """The last form of each part that is no more. It may come back."""

    @classmethod
    def at_origin(cls, parts: Sequence[Part]) -> "Form":
        """The form in which each line is itself."""
        passage = []
        for part in parts:
            numbers = [number if meaning else None for number, meaning in enumerate(part.body.meanings, part.first)]
            descents = [(number, number) if number else None for number in numbers]
            passage.append(Followed(part, descents, frozenset(filter(None, numbers))))
        return cls([passage] if passage else [])

    @cached_property
    def present(self) -> list[Followed]:
        """Its parts, in the order of their passages."""
        return [each for passage in self.passages for each in passage]

    @cached_property
    def paths(self) -> frozenset[str]:
        """The files that its parts are in, or were last in."""
        return frozenset(each.part.path for each in (*self.present, *self.removed))

    def reads_like(self, other: "Form") -> bool:
        """Whether both have the same parts in the same passages, with the same meaning, wherever they stand."""
        if list(map(len, self.passages)) != list(map(len, other.passages)):
            return False
        return all(ours.part.reads_like(theirs.part) for ours, theirs in zip(self.present, other.present, strict=True))

    @cached_property
    def meanings(self) -> Mapping[int, str]:
        """The meaning of each line that is not blank, by its number. Only an origin's form is asked for this."""
        numbered = (pair for each in self.present for pair in enumerate(each.part.body.meanings, each.part.first))
        return {number: meaning for number, meaning in numbered if meaning}


def carried(old: Followed, successors: Sequence[Part]) -> list[Followed]:
    """Passes a part's lines on to the parts that it has become. Those that are lost stay with the first."""
    if len(successors) == 1 and successors[0].body is old.part.body:
        return [Followed(successors[0], old.descents, old.holds)]
    pairing = _paired(old.part.body, tuple(each.body for each in successors))
    known = [*old.descents, None]  # so that the index -1 gives no descent
    descents = list(map(known.__getitem__, pairing.sources))
    for index, (first, last) in pairing.edited.items():
        descents[index] = _hull(old.descents[first : last + 1])

    followed, start = [], 0
    for part in successors:
        stop = start + len(part.body.lines)
        own = descents[start:stop]
        written = frozenset(index - start for index in pairing.written if start <= index < stop)
        followed.append(Followed(part, own, old.holds & _numbers(own) if start else old.holds, written))
        start = stop
    own_form, *others = followed
    taken = frozenset().union(*(each.holds for each in others))
    return [own_form._replace(holds=own_form.holds - taken) if taken else own_form, *others]


def merged(parts: Iterable[Followed]) -> list[Followed]:
    """The parts with one entry each, where several have become the same."""
    by_place: dict[tuple[str, int], Followed] = {}
    for each in parts:
        place = each.part.path, each.part.first
        if earlier := by_place.get(place):
            descents = [ours or theirs for ours, theirs in zip(earlier.descents, each.descents, strict=True)]
            each = Followed(each.part, descents, earlier.holds | each.holds, earlier.written & each.written)
        by_place[place] = each
    return list(by_place.values())


def in_passages(parts: Iterable[Followed], file_at: Callable[[str], Outline | None]) -> list[list[Followed]]:
    """Sorts the parts that hold lines into runs that stand together, each with what has come between its parts."""
    passages: list[list[Followed]] = []
    for each in sorted((each for each in parts if each.holds), key=lambda each: (each.part.path, each.part.first)):
        between = _parts_between(passages[-1][-1], each, file_at) if passages else None
        if between is None:
            passages.append([each])
        else:
            passages[-1] += [*between, each]
    return sorted(passages, key=lambda passage: min(passage[0].holds)) if len(passages) > 1 else passages


class _Pairing(NamedTuple):
    """Where each line of some new bodies comes from, by index."""

    sources: Sequence[int]
    """For each line the old one that it is, or else -1."""
    edited: Mapping[int, LineRange]
    written: Sequence[int]
    """The lines that were added or edited."""


@lru_cache(maxsize=1024)  # each walk through a declaration asks the same, and so does the commit behind a merge
def _paired(old: Body, new: tuple[Body, ...]) -> _Pairing:
    """Pairs a body's lines with those of its new form and of any others, which are counted as one text.

    A line that it had once, and that its new form has once, is that line. The others only have its twins.
    """
    own, *others = new
    lines = [line for body in new for line in body.lines]
    meanings = list(own.meanings)
    for meaning in (meaning for body in others for meaning in body.meanings):
        is_twin = old.counts.get(meaning) == own.counts.get(meaning) == 1
        meanings.append(f"twin of {meaning}" if is_twin else meaning)
    scopes = [scope for body in new for scope in body.scopes]
    lasting = {name for scope in set(old.scopes) for name in scope} & {name for scope in set(scopes) for name in scope}
    kept, edited = pair_lines(
        old.lines, lines, _keys(old.meanings, old.scopes, lasting), _keys(meanings, scopes, lasting)
    )
    sources = list(map(kept.get, range(len(lines)), repeat(-1)))
    written = [index for index in range(len(lines)) - kept.keys() if meanings[index]]
    return _Pairing(sources, edited, written)


def _keys(meanings: Sequence[str], scopes: Sequence[tuple[str, ...]], lasting: set[str]) -> Sequence[Hashable]:
    """What lines are compared by: their meaning, and those names around them that both versions have."""
    if not lasting:
        return meanings
    known = {scope: tuple(name for name in scope if name in lasting) for scope in set(scopes)}
    return [(known[scope], meaning) if meaning else None for meaning, scope in zip(meanings, scopes, strict=True)]


def _parts_between(above: Followed, below: Followed, file_at: Callable[[str], Outline | None]) -> list[Followed] | None:
    """What was put between two parts that followed each other. None if they do not stand together any more."""
    gap = above.part.last + 1, below.part.first - 1
    is_near = above.part.path == below.part.path and gap[1] - gap[0] < _LONGEST_GAP
    if not (is_near and max(above.holds) < min(below.holds) and (file := file_at(above.part.path))):
        return None
    between = file.parts_at(gap) if gap[0] <= gap[1] else []
    if any(part.body.kind == "value" for part in between):  # nobody cited it, so it must not be published
        return None
    return [Followed(part, [None] * len(part.body.lines), frozenset()) for part in between]


def _hull(descents: Iterable[Descent]) -> Descent:
    """The smallest range of the origin's lines that covers these descents. None if none is known."""
    known = [descent for descent in descents if descent]
    return (min(first for first, _ in known), max(last for _, last in known)) if known else None


def _numbers(descents: Iterable[Descent]) -> set[int]:
    """Every line of the origin that these descents cover."""
    return {number for descent in set(descents) if descent for number in range(descent[0], descent[1] + 1)}
