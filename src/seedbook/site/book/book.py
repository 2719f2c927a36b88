"""The Book: the annotated seeds, and what only all of them together tell."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from seedbook.base.core.identity import canonical
from seedbook.base.core.model import Excerpt
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import Project
from seedbook.seeds.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.seeds.annotate.similar import merely_overlap, near_duplicates
from seedbook.seeds.forward.fates import Fate
from seedbook.seeds.forward.occurrences import mark_of
from seedbook.seeds.reading.sources import NOTES_SUFFIX
from seedbook.seeds.store.lock import Lock
from seedbook.site.book.citations import Citations
from seedbook.site.book.collected import documents_by_seed, with_titles_of_documents
from seedbook.site.book.names import Names
from seedbook.site.book.note_links import NoteLinks
from seedbook.site.book.pages import RenderedPage
from seedbook.site.book.quotes import UniqueLines
from seedbook.site.book.reviews import Reviews, read_review


class Occurrence(NamedTuple):
    """One place where an excerpt stands: a seed, and an index among its excerpts."""

    seed: AnnotatedSeed
    place: int
    key: str
    """What links know it by. Two that nothing tells apart, in origin or in text, share one."""
    copy: int = 1
    """Numbers its page among its ID's. 1 is the page of a link with no `?at=`."""
    mark: str = ""
    """What a link to it needs after `?at=`, if anything."""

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
    """By ID, in the order of their pages."""
    by_key: Mapping[str, Occurrence]
    contents: Mapping[str, Sequence[Occurrence]]
    """By the name of their seed."""
    in_file: Mapping[str, Sequence[Occurrence]]
    """By the path of their origin."""
    names: Names
    alike: Mapping[str, Sequence[AnnotatedExcerpt]]
    """By ID, its near-duplicates."""
    citations: Citations
    reviews: Reviews = field(default_factory=Reviews)
    """Empty until the site's own pages have been rendered."""
    is_preview: bool = False
    """Whether its pages are for their author alone, who can run commands."""
    unpublished: Sequence[str] = ()
    """The IDs that only a preview has shown."""
    transient: Sequence[str] = ()
    """The keys of the occurrences that only `repos` collected. No lock knows them, so their addresses may not last."""
    warnings: Sequence[str] = ()
    """What the build warned of. Only a preview has them, to show on its pages."""
    unique_lines: UniqueLines = field(default_factory=UniqueLines, compare=False)
    notes_html: dict[str, str] = field(default_factory=dict, compare=False)
    """`note_html` keeps what it has made here, since a glossary's texts stand on nearly every page."""

    @property
    def fates(self) -> Mapping[str, Fate]:
        """By its key, what became of each occurrence that was ever published."""
        return self.citations.fates

    @cached_property
    def own_seeds(self) -> list[AnnotatedSeed]:
        """The seeds that were not collected for a document of a listed folder."""
        documents = documents_by_seed(self.project)
        collected = {name for name, page in documents.items() if page.is_gfm}
        return [each for each in self.seeds if each.seed.name not in collected]

    @property
    def seeds_heading(self) -> str:
        """What pages call the list of seeds. A site of documents has no use for that word."""
        return "Code" if self.project.review_folders and not self.own_seeds else "Seeds"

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
    seeds = with_titles_of_documents(seeds, project)
    citations = Citations((each.seed for each in seeds), lock, project)
    in_order = _numbered_occurrences(seeds, citations)

    occurrences: dict[str, list[Occurrence]] = defaultdict(list)
    contents: dict[str, list[Occurrence]] = {seed.seed.name: [] for seed in seeds}
    in_file: dict[str, list[Occurrence]] = defaultdict(list)
    for here in in_order:
        occurrences[here.excerpt.id].append(here)
        contents[here.excerpt.seed].append(here)
        if here.excerpt.origin:
            in_file[here.excerpt.origin.path].append(here)
    for copies in occurrences.values():
        copies.sort(key=lambda here: here.copy)

    return Book(
        project=project,
        seeds=tuple(seeds),
        occurrences=dict(occurrences),
        names=Names([(here.annotated, here.copy) for here in in_order]),
        alike=_near_duplicates(occurrences),
        contents=contents,
        in_file=dict(in_file),
        by_key={here.key: here for copies in occurrences.values() for here in reversed(copies)},
        citations=citations,
    )


def _numbered_occurrences(seeds: Sequence[AnnotatedSeed], citations: Citations) -> list[Occurrence]:
    """Every occurrence in the book's order, with its key, the number of its page, and its mark."""
    found = []
    with_main_page: set[str] = set()
    repeats: Counter[str] = Counter()
    for seed in seeds:
        for place, each in enumerate(seed.excerpts):
            id_, key = each.excerpt.id, citations.keys.of_excerpt(each.excerpt)
            if key == id_ and id_ not in with_main_page:
                with_main_page.add(id_)
                copy = 1
            else:
                repeats[id_] += 1
                copy = repeats[id_] + 1
            mark = key.partition("-")[2]
            if not mark and not citations.keys.of_link(id_, None):
                mark = mark_of(each.excerpt)
            found.append(Occurrence(seed, place, key, copy, mark))
    return found


def _near_duplicates(occurrences: Mapping[str, Sequence[Occurrence]]) -> dict[str, list[AnnotatedExcerpt]]:
    """By ID, the excerpts that are nearly the same as that one, and do not merely overlap it."""
    texts = {id_: _the_one_text(copies) for id_, copies in occurrences.items()}
    alike = {}
    for id_, others in near_duplicates({id_: each.fingerprint for id_, each in texts.items()}).items():
        lines = texts[id_].excerpt.lines
        if differing := [texts[other] for other in others if not merely_overlap(lines, texts[other].excerpt.lines)]:
            alike[id_] = differing
    return alike


def with_reviews(book: Book, pages: Sequence[RenderedPage]) -> Book:
    """The book with the citations in these pages of its site."""
    problems, paths = Problems(), {page.source: page.path for page in book.project.pages}
    reviews = [read_review(page, paths.get(page.source), book.citations, problems) for page in pages]
    return replace(book, reviews=Reviews(reviews, problems))


def _the_one_text(occurrences: Sequence[Occurrence]) -> AnnotatedExcerpt:
    """The first of an ID's occurrences. Two texts with one ID are an error."""
    first = occurrences[0].annotated
    for other in (occurrence.excerpt for occurrence in occurrences[1:]):
        if list(map(canonical, other.lines)) != list(map(canonical, first.excerpt.lines)):
            cause = f"this excerpt has the same ID as a different one in {first.excerpt.seed}; cut either elsewhere"
            raise SeedbookError(describe(other.seed, cause, other.seed_lines[0]))
    return first
