"""What only the whole book tells: repeats, near-duplicates, and who declares, uses or imports what."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.annotate.similar import near_duplicates
from seedbook.core.identity import canonical
from seedbook.core.problems import SeedbookError, describe
from seedbook.golang.outline import Declaration


class Occurrence(NamedTuple):
    seed: AnnotatedSeed
    place: int

    @property
    def annotated(self) -> AnnotatedExcerpt:
        return self.seed.excerpts[self.place]


@dataclass(frozen=True)
class CrossReference:
    occurrences: Mapping[str, Sequence[Occurrence]]
    """By ID, in the book's order."""
    declared: Mapping[str, Sequence[tuple[AnnotatedExcerpt, Declaration]]]
    used: Mapping[str, Sequence[AnnotatedExcerpt]]
    packages: Mapping[str, Sequence[tuple[AnnotatedExcerpt, int]]]
    """By import path, the excerpts that import or use it, each with its first such line."""
    alike: Mapping[str, Sequence[AnnotatedExcerpt]]


def cross_reference(seeds: Sequence[AnnotatedSeed]) -> CrossReference:
    occurrences: dict[str, list[Occurrence]] = defaultdict(list)
    for seed in seeds:
        for place, each in enumerate(seed.excerpts):
            occurrences[each.excerpt.id].append(Occurrence(seed, place))
    first = {key: _the_one_text(found) for key, found in occurrences.items()}

    declared: dict[str, list[tuple[AnnotatedExcerpt, Declaration]]] = defaultdict(list)
    used: dict[str, list[AnnotatedExcerpt]] = defaultdict(list)
    packages: dict[str, list[tuple[AnnotatedExcerpt, int]]] = defaultdict(list)
    for each in first.values():
        for declaration in each.outline.declarations:
            declared[declaration.name].append((each, declaration))
        for name in each.names:
            used[name].append(each)
        lines = {name.package: name.line for name in reversed(each.qualified)}
        for path, line in (lines | {spec.path: spec.line for spec in each.outline.imports}).items():
            packages[path].append((each, line))

    alike = near_duplicates({key: each.fingerprint for key, each in first.items()})
    return CrossReference(
        dict(occurrences),
        dict(declared),
        dict(used),
        dict(packages),
        {key: [first[other] for other in others] for key, others in alike.items()},
    )


def _the_one_text(occurrences: Sequence[Occurrence]) -> AnnotatedExcerpt:
    first = occurrences[0].annotated
    for other in (occurrence.annotated.excerpt for occurrence in occurrences[1:]):
        if list(map(canonical, other.lines)) != list(map(canonical, first.excerpt.lines)):
            cause = f"this excerpt has the same ID as a different one in {first.excerpt.seed}; cut either elsewhere"
            raise SeedbookError(describe(other.seed, cause, other.seed_lines[0]))
    return first
