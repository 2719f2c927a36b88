"""A seed's pages, and the pages of the excerpts that first occur in it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple

from markupsafe import Markup

from seedbook.annotate.model import AnnotatedSeed
from seedbook.book.book import Book, Occurrence
from seedbook.core.phrases import counted
from seedbook.core.urls import Urls, seed_folder
from seedbook.golang.packages import documentation_url
from seedbook.render.difference import difference
from seedbook.render.listing import View, excerpt_html
from seedbook.render.markdown import note_text
from seedbook.render.page import Page, PlannedPage
from seedbook.render.reviews import cited_by_html
from seedbook.render.templating import filled

_MOST_EXCERPTS_IN_A_PART = 50
_MOST_CHARACTERS_IN_A_PART = 400_000
_MARKUP_OF_A_LINE = 250
_MOST_LINES_ON_A_SEED_PAGE = 300
_MOST_LISTED = 40
_DESCRIPTION_WIDTH = 200


class Section(NamedTuple):
    """An excerpt on its seed's page."""

    here: Occurrence
    anchor: str
    code: Markup


class Chapters:
    """Plans and renders the pages of a book's seeds and excerpts."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._urls = Urls(book.project.directory_urls)
        self._parts = {seed.seed.name: _parts(seed) for seed in book.seeds}

    def plan(self) -> Iterator[PlannedPage]:
        for number, seed in enumerate(self._book.seeds):
            for part, places in enumerate(self._parts[seed.seed.name], 1):
                for place in places:
                    id_ = seed.excerpts[place].excerpt.id
                    first = self._book.occurrences[id_][0]
                    if first.seed is seed and first.place == place:
                        yield f"e/{id_}/", partial(self._excerpt_page, number, first)
                yield seed_folder(seed.seed.name, part), partial(self._seed_page, number, part)

    def _neighbours(self, number: int) -> tuple[AnnotatedSeed | None, AnnotatedSeed | None]:
        seeds = self._book.seeds
        return seeds[number - 1] if number else None, seeds[number + 1] if number + 1 < len(seeds) else None

    def _url_in_seed(self, here: Occurrence) -> str:
        name = here.seed.seed.name
        part = bisect_right(self._parts[name], here.place, key=lambda places: places.start)
        return f"{self._urls.seed(name, part)}#{here.excerpt.id}"

    def _sections(self, seed: AnnotatedSeed, places: range) -> Iterator[Section]:
        explained: set[str] = set()
        repeats: Counter[str] = Counter()
        for here in (Occurrence(seed, place) for place in places):
            id_, shown = here.excerpt.id, min(len(here.excerpt.lines), _MOST_LINES_ON_A_SEED_PAGE)
            repeats[id_] += 1
            anchor = id_ if repeats[id_] == 1 else f"{id_}-{repeats[id_]}"
            view = View((1, shown), f"{anchor}-", explained=explained)
            yield Section(here, anchor, excerpt_html(self._book, here, self._urls, view))
            explained.update(idiom.name for idiom in here.annotated.idioms if idiom.lines[0] <= shown)

    def _seed_page(self, number: int, part: int) -> Page:
        seed, (before, after) = self._book.seeds[number], self._neighbours(number)
        parts = self._parts[seed.seed.name]
        body = filled(
            "seed.html",
            book=self._book,
            seed=seed,
            sections=list(self._sections(seed, parts[part - 1])),
            part=part,
            parts=len(parts),
            before=before,
            after=after,
            urls=self._urls,
        )
        title = seed.title if len(parts) == 1 else f"{seed.title}, part {part}"
        return Page(seed_folder(seed.seed.name, part), title, _seed_description(seed), body)

    def _excerpt_page(self, number: int, here: Occurrence) -> Page:
        book, urls, (before, after) = self._book, self._urls, self._neighbours(number)
        annotated, siblings = here.annotated, here.seed.excerpts
        excerpt, outline = annotated.excerpt, annotated.outline
        declared = [(each, book.names.addresses.get(each.name)) for each in outline.declarations[:_MOST_LISTED]]
        body = filled(
            "excerpt.html",
            book=book,
            here=here,
            url_in_seed=self._url_in_seed(here),
            code=excerpt_html(book, here, urls, View(marked=book.reviews.cited_lines(excerpt.id))),
            cited_by=cited_by_html(book, excerpt.id, urls),
            declarations=[(each, address and urls.book + address) for each, address in declared],
            imports=[(spec, documentation_url(spec.path)) for spec in outline.imports[:_MOST_LISTED]],
            alike=[(each, *difference(excerpt.lines, each.excerpt.lines)) for each in book.alike.get(excerpt.id, ())],
            repeats=[(other, self._url_in_seed(other)) for other in book.occurrences[excerpt.id][1:]],
            earlier=siblings[max(here.place - 1, 0) : here.place] or (before.excerpts[-1:] if before else ()),
            later=siblings[here.place + 1 : here.place + 2] or (after.excerpts[:1] if after else ()),
            urls=urls,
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
