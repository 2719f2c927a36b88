"""A seed's pages, and the pages of the excerpts that first occur in it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.book.crossref import CrossReference, Occurrence
from seedbook.core.forges import permalink
from seedbook.core.phrases import counted
from seedbook.core.project import Project
from seedbook.core.urls import Urls, seed_folder
from seedbook.golang.packages import documentation_url
from seedbook.render.code import CodeRenderer
from seedbook.render.difference import difference
from seedbook.render.listing import Row, line_bodies, numbered, rows_of
from seedbook.render.markdown import note_html, note_text
from seedbook.render.page import Page, PlannedPage, template

_MOST_EXCERPTS_IN_A_PART = 50
_MOST_CHARACTERS_IN_A_PART = 400_000
_MARKUP_OF_A_LINE = 250
_MOST_LINES_ON_A_SEED_PAGE = 300
_MOST_LISTED = 40
_DESCRIPTION_WIDTH = 200


@dataclass(frozen=True, slots=True)
class Shown:
    """An occurrence as the templates show it."""

    annotated: AnnotatedExcerpt
    notes_by: str | None
    origin_url: str | None
    notes: Sequence[Markup]
    """Those on the whole excerpt."""


class Section(NamedTuple):
    """An excerpt on its seed's page."""

    shown: Shown
    anchor: str
    rows: list[Row]
    lines_left_out: int


class Chapters:
    def __init__(
        self, seeds: Sequence[AnnotatedSeed], book: CrossReference, name_urls: dict[str, str], project: Project
    ) -> None:
        self._seeds = seeds
        self._book = book
        self._name_urls = name_urls
        self._forges = project.forges
        self._urls = Urls(project.directory_urls)
        self._code = CodeRenderer(name_urls)
        self._parts = {seed.seed.name: _parts(seed) for seed in seeds}
        # A seed's page follows those of its excerpts, and shows the same lines.
        self._bodies = lru_cache(maxsize=_MOST_EXCERPTS_IN_A_PART)(self._line_bodies)

    def plan(self) -> Iterator[PlannedPage]:
        for number, seed in enumerate(self._seeds):
            for part, places in enumerate(self._parts[seed.seed.name], 1):
                for place in places:
                    key = seed.excerpts[place].excerpt.id
                    first = self._book.occurrences[key][0]
                    if first.seed is seed and first.place == place:
                        yield f"e/{key}/", partial(self._excerpt_page, number, place)
                yield seed_folder(seed.seed.name, part), partial(self._seed_page, number, part)

    def _line_bodies(self, number: int, place: int) -> list[str]:
        seed = self._seeds[number]
        return line_bodies(seed.excerpts[place], self._code.lines(seed.excerpts[place], seed.term))

    def _neighbours(self, number: int) -> tuple[AnnotatedSeed | None, AnnotatedSeed | None]:
        seeds = self._seeds
        return seeds[number - 1] if number else None, seeds[number + 1] if number + 1 < len(seeds) else None

    def _url_in_seed(self, occurrence: Occurrence) -> str:
        name = occurrence.seed.seed.name
        part = bisect_right(self._parts[name], occurrence.place, key=lambda places: places.start)
        return f"{self._urls.seed(name, part)}#{occurrence.annotated.excerpt.id}"

    def _shown(self, occurrence: Occurrence) -> Shown:
        excerpt = occurrence.annotated.excerpt
        return Shown(
            occurrence.annotated,
            occurrence.seed.seed.notes_by,
            permalink(excerpt.origin, self._forges) if excerpt.origin else None,
            [note_html(note.markdown) for note in excerpt.notes if not note.lines],
        )

    def _sections(self, number: int, places: range) -> Iterator[Section]:
        seed = self._seeds[number]
        explained: set[str] = set()
        repeats: Counter[str] = Counter()
        for place in places:
            annotated, bodies = seed.excerpts[place], self._bodies(number, place)
            key = annotated.excerpt.id
            repeats[key] += 1
            anchor = key if repeats[key] == 1 else f"{key}-{repeats[key]}"
            lines = numbered(annotated, bodies[:_MOST_LINES_ON_A_SEED_PAGE], self._urls.excerpt(key), f"{anchor}-")
            # A chapter explains each idiom once.
            idioms = [each for each in annotated.idioms if each.name not in explained and each.lines[0] <= len(lines)]
            explained.update(idiom.name for idiom in idioms)
            rows = rows_of(annotated, lines, idioms)
            yield Section(self._shown(Occurrence(seed, place)), anchor, rows, len(bodies) - len(lines))

    def _seed_page(self, number: int, part: int) -> Page:
        seed, (before, after) = self._seeds[number], self._neighbours(number)
        parts = self._parts[seed.seed.name]
        body = template("seed.html").render(
            seed=seed,
            introduction=note_html(seed.seed.introduction) if part == 1 else "",
            sections=list(self._sections(number, parts[part - 1])),
            first_number=parts[part - 1].start + 1,
            part=part,
            parts=len(parts),
            before=before,
            after=after,
            alike=self._book.alike,
            urls=self._urls,
        )
        title = seed.title if len(parts) == 1 else f"{seed.title}, part {part}"
        return Page(seed_folder(seed.seed.name, part), title, _seed_description(seed), body)

    def _excerpt_page(self, number: int, place: int) -> Page:
        here, (before, after) = Occurrence(self._seeds[number], place), self._neighbours(number)
        annotated, siblings = here.annotated, here.seed.excerpts
        excerpt, outline = annotated.excerpt, annotated.outline
        earlier = siblings[max(here.place - 1, 0) : here.place] or (before.excerpts[-1:] if before else ())
        later = siblings[here.place + 1 : here.place + 2] or (after.excerpts[:1] if after else ())
        alike = self._book.alike.get(excerpt.id, ())
        body = template("excerpt.html").render(
            shown=self._shown(here),
            here=here,
            url_in_seed=self._url_in_seed(here),
            rows=rows_of(annotated, numbered(annotated, self._bodies(number, place)), annotated.idioms),
            declarations=[(each, self._name_urls.get(each.name)) for each in outline.declarations[:_MOST_LISTED]],
            imports=[(spec, documentation_url(spec.path)) for spec in outline.imports[:_MOST_LISTED]],
            alike=[(other, *difference(excerpt.lines, other.excerpt.lines)) for other in alike],
            repeats=[
                (other.seed, self._url_in_seed(other), self._shown(other))
                for other in self._book.occurrences[excerpt.id][1:]
            ],
            note_html=note_html,
            earlier=earlier,
            later=later,
            urls=self._urls,
        )
        note = next((note_text(note.markdown) for note in excerpt.notes if not note.lines), None)
        source = excerpt.origin.path if excerpt.origin else here.seed.title
        summary = f"{annotated.kind.capitalize()}, {counted(len(excerpt.lines), 'line')}, from {source}."
        return Page(f"e/{excerpt.id}/", annotated.title, _brief(f"{summary} {note or ''}"), body)


def _parts(seed: AnnotatedSeed) -> list[range]:
    """The places of the excerpts on each of a seed's pages."""
    starts, characters = [0], 0
    for place, each in enumerate(seed.excerpts):
        if place - starts[-1] == _MOST_EXCERPTS_IN_A_PART or characters > _MOST_CHARACTERS_IN_A_PART:
            starts.append(place)
            characters = 0
        characters += sum(len(line) + _MARKUP_OF_A_LINE for line in each.excerpt.lines[:_MOST_LINES_ON_A_SEED_PAGE])
    return [range(start, stop) for start, stop in pairwise([*starts, len(seed.excerpts)])]


def _seed_description(seed: AnnotatedSeed) -> str:
    titles = "; ".join(each.title for each in seed.excerpts[:4])
    return _brief(note_text(seed.seed.introduction) or f"{counted(len(seed.excerpts), 'excerpt')}: {titles}")


def _brief(text: str) -> str:
    return text.strip() if len(text) <= _DESCRIPTION_WIDTH else shorten(text, _DESCRIPTION_WIDTH, placeholder="…")
