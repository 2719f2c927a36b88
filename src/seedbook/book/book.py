"""The Book: the annotated seeds, and what only all of them together tell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.annotate.similar import merely_overlap, near_duplicates
from seedbook.book.citations import Citations
from seedbook.book.names import Names
from seedbook.book.note_links import NoteLinks
from seedbook.book.pages import RenderedPage
from seedbook.book.quotes import UniqueLines
from seedbook.book.reviews import Reviews, read_review
from seedbook.core.identity import canonical
from seedbook.core.model import Excerpt
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import Project
from seedbook.forward.fates import Fate, fates_of
from seedbook.reading.sources import NOTES_SUFFIX
from seedbook.store.lock import Lock


class Occurrence(NamedTuple):
    """One place where an excerpt stands: a seed, and an index among its excerpts."""

    seed: AnnotatedSeed
    place: int
    copy: int = 1
    """Which of its ID's occurrences it is, from 1."""

    @property
    def annotated(self) -> AnnotatedExcerpt:
        """The excerpt there, with its annotations."""
        return self.seed.excerpts[self.place]

    @property
    def excerpt(self) -> Excerpt:
        """The excerpt there, as it was read."""
        return self.annotated.excerpt


@dataclass(frozen=True)
class Book:
    """All that pages may show. Rendering reads nothing else."""

    project: Project
    seeds: Sequence[AnnotatedSeed]
    occurrences: Mapping[str, Sequence[Occurrence]]
    """By ID, in the book's order."""
    contents: Mapping[str, Sequence[Occurrence]]
    """By the name of their seed."""
    in_file: Mapping[str, Sequence[Occurrence]]
    """By the path of their origin."""
    names: Names
    alike: Mapping[str, Sequence[AnnotatedExcerpt]]
    """By ID, its near-duplicates."""
    fates: Mapping[str, Fate]
    """What became of each ID that was ever published."""
    reviews: Reviews = field(default_factory=Reviews)
    """Empty until the site's own pages have been rendered."""
    unpublished: Sequence[str] = ()
    """The IDs that only a preview has shown."""
    warnings: Sequence[str] = ()
    """What the build warned of. Only a preview has them, to show on its pages."""
    unique_lines: UniqueLines = field(default_factory=UniqueLines, compare=False)
    notes_html: dict[str, str] = field(default_factory=dict, compare=False)
    """`note_html` keeps what it has made here, since a glossary's texts stand on nearly every page."""

    def warnings_on(self, seed: str) -> list[str]:
        """The warnings about a seed or its notes."""
        files = (describe(self.project.seeds_dir / name, "").rstrip() for name in (seed, seed + NOTES_SUFFIX))
        return [warning for file in files for warning in self.warnings if warning.startswith(file)]

    @cached_property
    def note_links(self) -> NoteLinks:
        """Where the links in notes lead."""
        return NoteLinks(self.project, {each.seed.name for each in self.seeds}, {*self.occurrences, *self.fates})


def bind_book(seeds: Sequence[AnnotatedSeed], lock: Lock, project: Project) -> Book:
    """Makes the Book. The lock must be up to date with the seeds."""
    occurrences: dict[str, list[Occurrence]] = defaultdict(list)
    contents: dict[str, list[Occurrence]] = {seed.seed.name: [] for seed in seeds}
    in_file: dict[str, list[Occurrence]] = defaultdict(list)
    for seed in seeds:
        for place, excerpt in enumerate(each.excerpt for each in seed.excerpts):
            here = Occurrence(seed, place, len(occurrences[excerpt.id]) + 1)
            occurrences[excerpt.id].append(here)
            contents[seed.seed.name].append(here)
            if excerpt.origin:
                in_file[excerpt.origin.path].append(here)
    first = {id_: _the_one_text(found) for id_, found in occurrences.items()}
    alike = near_duplicates({id_: each.fingerprint for id_, each in first.items()})
    return Book(
        project=project,
        seeds=tuple(seeds),
        occurrences=dict(occurrences),
        names=Names([each for seed in seeds for each in seed.excerpts]),
        alike={
            id_: found
            for id_, others in alike.items()
            if (found := _differing(first[id_], map(first.__getitem__, others)))
        },
        contents=contents,
        in_file=dict(in_file),
        fates=fates_of(lock),
    )


def with_reviews(book: Book, pages: Sequence[RenderedPage]) -> Book:
    """The book with the citations in these pages of its site."""
    excerpts = (each.excerpt for seed in book.seeds for each in seed.excerpts)
    citations = Citations(excerpts, book.fates, book.project.forges)
    return replace(book, reviews=Reviews(read_review(page, citations) for page in pages))


def _differing(annotated: AnnotatedExcerpt, others: Iterable[AnnotatedExcerpt]) -> list[AnnotatedExcerpt]:
    return [other for other in others if not merely_overlap(annotated.excerpt.lines, other.excerpt.lines)]


def _the_one_text(occurrences: Sequence[Occurrence]) -> AnnotatedExcerpt:
    """The first of an ID's occurrences. Two texts with one ID are an error."""
    first = occurrences[0].annotated
    for other in (occurrence.excerpt for occurrence in occurrences[1:]):
        if list(map(canonical, other.lines)) != list(map(canonical, first.excerpt.lines)):
            cause = f"this excerpt has the same ID as a different one in {first.excerpt.seed}; cut either elsewhere"
            raise SeedbookError(describe(other.seed, cause, other.seed_lines[0]))
    return first
