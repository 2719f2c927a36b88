"""A seed's pages, and those of its excerpts."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from textwrap import shorten

from markupsafe import Markup

from seedbook.base.core.phrases import counted
from seedbook.base.core.urls import Urls, excerpt_folder, seed_folder
from seedbook.base.golang.packages import documentation_url
from seedbook.seeds.annotate.model import AnnotatedSeed
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.render.difference import difference
from seedbook.site.render.forwarding import mark_table_html
from seedbook.site.render.listing import ColouredLines, View, coloured_lines, excerpt_html
from seedbook.site.render.markdown import note_text
from seedbook.site.render.overview import overview_html, what_it_holds
from seedbook.site.render.page import Page, PlannedPage
from seedbook.site.render.reviews import cited_by_html
from seedbook.site.render.templating import render_template

_MOST_EXCERPTS_IN_A_PART = 50
_MOST_CHARACTERS_IN_A_PART = 400_000
_MARKUP_OF_A_LINE = 250
_MOST_LINES_ON_A_SEED_PAGE = 300
_DESCRIPTION_WIDTH = 200


class Chapters:
    """Plans and renders the pages of a book's seeds and excerpts."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._urls = Urls(book.project.directory_urls)
        self._parts = {seed.seed.name: _parts(seed) for seed in book.seeds}
        self._own_seeds = {seed.seed.name for seed in book.own_seeds}
        self._recent: deque[tuple[Occurrence, ColouredLines]] = deque(maxlen=_MOST_EXCERPTS_IN_A_PART)
        """A seed's page comes right after those of its excerpts, and shows the same lines."""

    def plan(self) -> Iterator[PlannedPage]:
        """Every page, in the book's order."""
        for number, seed in enumerate(self._book.seeds):
            for here in self._book.contents[seed.seed.name]:
                yield excerpt_folder(here.excerpt.id, here.copy), partial(self._excerpt_page, number, here)
            for part in range(1, len(self._parts[seed.seed.name]) + 1):
                yield seed_folder(seed.seed.name, part), partial(self._seed_page, number, part)

    def _neighbours(self, number: int) -> tuple[Sequence[Occurrence], Sequence[Occurrence]]:
        """The contents of the seeds before and after this one."""
        seeds, contents = self._book.seeds, self._book.contents
        before, after = (
            contents[seeds[at].seed.name] if 0 <= at < len(seeds) else () for at in (number - 1, number + 1)
        )
        return before, after

    def _part_of(self, here: Occurrence) -> int:
        """Which of its seed's pages shows an excerpt, from 1."""
        return bisect_right(self._parts[here.seed.seed.name], here.place, key=lambda places: places.start)

    def _url_in_seed(self, here: Occurrence) -> str:
        """The URL of an occurrence on its seed's page."""
        return f"{self._urls.seed(here.seed.seed.name, self._part_of(here))}#{_anchor(here)}"

    def _url_of_line(self, here: Occurrence, line: int) -> str:
        """The link from a seed's first page to a line: on that page if it is there, else on its excerpt's."""
        if self._part_of(here) == 1 and line <= _MOST_LINES_ON_A_SEED_PAGE:
            return f"#{_anchor(here)}-L{line}"
        return self._urls.excerpt(here.excerpt.id, (line, line), here.copy)

    def _sections(self, occurrences: Sequence[Occurrence]) -> Iterator[tuple[Occurrence, str, Markup]]:
        """Each excerpt of a seed's page, with its anchor and its code. The page explains an idiom once."""
        explained: set[str] = set()
        known = {id(here): code for here, code in list(self._recent) if len(code.lines) <= _MOST_LINES_ON_A_SEED_PAGE}
        for here in occurrences:
            shown = min(len(here.excerpt.lines), _MOST_LINES_ON_A_SEED_PAGE)
            view = View((1, shown), f"{_anchor(here)}-", explained=explained, in_chapter=True)
            yield here, _anchor(here), excerpt_html(self._book, here, self._urls, view, known.get(id(here)))
            explained.update(idiom.name for idiom in here.annotated.idioms if idiom.lines[0] <= shown)

    def _seed_page(self, number: int, part: int) -> Page:
        """One part of the page of the seed with this index. The first part has the overview."""
        seed, (before, after) = self._book.seeds[number], self._neighbours(number)
        name, parts = seed.seed.name, self._parts[seed.seed.name]
        contents = self._book.contents[name]
        body = render_template(
            "seed.html",
            book=self._book,
            seed=seed,
            is_own=name in self._own_seeds,
            holds=what_it_holds(seed),
            overview=overview_html(seed, contents, self._url_of_line) if part == 1 else None,
            sections=list(self._sections([contents[place] for place in parts[part - 1]])),
            most_lines=_MOST_LINES_ON_A_SEED_PAGE,
            part=part,
            parts=len(parts),
            before=before[0].seed if before else None,
            after=after[0].seed if after else None,
            urls=self._urls,
        )
        title = seed.title if len(parts) == 1 else f"{seed.title}, part {part}"
        return Page(seed_folder(name, part), title, _seed_description(seed), body)

    def _excerpt_page(self, number: int, here: Occurrence) -> Page:
        """The page of one occurrence of an excerpt, which stands in the seed with this index."""
        book, urls, (before, after) = self._book, self._urls, self._neighbours(number)
        annotated, excerpt, siblings = here.annotated, here.excerpt, book.contents[here.excerpt.seed]
        copies = book.occurrences[excerpt.id]
        code = coloured_lines(book, here, urls, (1, len(excerpt.lines)), here.seed.term)
        self._recent.append((here, code))
        body = render_template(
            "excerpt.html",
            book=book,
            here=here,
            url_in_seed=self._url_in_seed(here),
            code=excerpt_html(book, here, urls, View(marked=book.reviews.cited_lines(here.key)), code),
            places=mark_table_html(book, here.key, is_main=here.copy == 1),
            cited_by=cited_by_html(book, here.key, urls),
            imports=[(spec.path, documentation_url(spec.path)) for spec in annotated.outline.imports],
            users=book.names.users(excerpt.id, origin=excerpt.origin),
            alike=[(each, *difference(excerpt.lines, each.excerpt.lines)) for each in book.alike.get(excerpt.id, ())],
            # Only the first lists them all, or the book would grow with the square of their number.
            repeats=copies[1:] if here.copy == 1 else copies[:1],
            earlier=siblings[max(here.place - 1, 0) : here.place] or before[-1:],
            later=siblings[here.place + 1 : here.place + 2] or after[:1],
            urls=urls,
        )
        note = next((note_text(note.markdown) for note in excerpt.notes if not note.lines), None)
        source = excerpt.origin.path if excerpt.origin else here.seed.title
        summary = f"{annotated.kind.capitalize()}, {counted(len(excerpt.lines), 'line')}, from {source}."
        return Page(excerpt_folder(excerpt.id, here.copy), annotated.title, _brief(f"{summary} {note or ''}"), body)


def _anchor(here: Occurrence) -> str:
    """An occurrence's id on its seed's page."""
    return here.excerpt.id if here.copy == 1 else f"{here.excerpt.id}-{here.copy}"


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
    """A seed's description for search engines and chats: its introduction, or its first titles."""
    titles = "; ".join(each.title for each in seed.excerpts[:4])
    return _brief(note_text(seed.seed.introduction) or f"{counted(len(seed.excerpts), 'excerpt')}: {titles}")


def _brief(text: str) -> str:
    """A text, cut at a word if it is too long for a description."""
    return text.strip() if len(text) <= _DESCRIPTION_WIDTH else shorten(text, _DESCRIPTION_WIDTH, placeholder="…")
