"""A seed's pages, and the pages of the excerpts that first occur in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from markupsafe import Markup

from seedbook.annotate.crossref import CrossReference, Occurrence
from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.golang.packages import documentation_url
from seedbook.origins.forges import permalink
from seedbook.project import Project
from seedbook.render.code import CodeRenderer
from seedbook.render.difference import difference
from seedbook.render.listing import Row, line_bodies, numbered, rows_of
from seedbook.render.markdown import note_html, note_text
from seedbook.render.page import Page, Urls, counted, seed_folder, template

_MOST_EXCERPTS_IN_A_PART = 50
_MOST_CHARACTERS_IN_A_PART = 150_000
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


class Chapters:
    def __init__(self, project: Project, book: CrossReference, name_urls: dict[str, str]) -> None:
        self._forges = project.forges
        self._book = book
        self._urls = Urls(project.directory_urls)
        self._code = CodeRenderer(name_urls)
        self._name_urls = name_urls
        self._parts: dict[str, list[int]] = {}

    def pages(self, seed: AnnotatedSeed, before: AnnotatedSeed | None, after: AnnotatedSeed | None) -> Iterator[Page]:
        part_of = self._part_of(seed)
        explained: set[str] = set()
        repeats: Counter[str] = Counter()
        sections: list[tuple[Shown, str, list[Row], int]] = []
        for place, annotated in enumerate(seed.excerpts):
            key, shown = annotated.excerpt.id, self._shown(Occurrence(seed, place))
            bodies = line_bodies(annotated, self._code.lines(annotated, seed.term))
            first = self._book.occurrences[key][0]
            if first.seed is seed and first.place == place:
                yield self._excerpt_page(first, shown, bodies, before, after)

            repeats[key] += 1
            anchor = key if repeats[key] == 1 else f"{key}-{repeats[key]}"
            lines = numbered(annotated, bodies[:_MOST_LINES_ON_A_SEED_PAGE], self._urls.excerpt(key), f"{anchor}-")
            # A chapter explains each idiom once.
            idioms = [idiom for idiom in annotated.idioms if idiom.name not in explained]
            explained.update(idiom.name for idiom in idioms)
            sections.append((shown, anchor, rows_of(annotated, lines, idioms), len(bodies) - len(lines)))
            if part_of[place + 1 : place + 2] != [part_of[place]]:
                yield self._seed_page(seed, sections, place + 2 - len(sections), part_of[place], before, after)
                sections, explained, repeats = [], set(), Counter()
        if not seed.excerpts:
            yield self._seed_page(seed, [], 1, 1, before, after)

    def _part_of(self, seed: AnnotatedSeed) -> list[int]:
        """For each excerpt, the part of the seed's chapter that shows it."""
        if seed.seed.name not in self._parts:
            parts = self._parts[seed.seed.name] = []
            part, excerpts, characters = 1, 0, 0
            for each in seed.excerpts:
                if excerpts == _MOST_EXCERPTS_IN_A_PART or characters > _MOST_CHARACTERS_IN_A_PART:
                    part, excerpts, characters = part + 1, 0, 0
                parts.append(part)
                excerpts += 1
                characters += sum(len(line) + 30 for line in each.excerpt.lines[:_MOST_LINES_ON_A_SEED_PAGE])
        return self._parts[seed.seed.name]

    def _url_in_seed(self, occurrence: Occurrence) -> str:
        part = self._part_of(occurrence.seed)[occurrence.place]
        return f"{self._urls.seed(occurrence.seed.seed.name, part)}#{occurrence.annotated.excerpt.id}"

    def _shown(self, occurrence: Occurrence) -> Shown:
        excerpt = occurrence.annotated.excerpt
        return Shown(
            occurrence.annotated,
            occurrence.seed.seed.notes_by,
            excerpt.origin and permalink(excerpt.origin, self._forges),
            [note_html(note.markdown) for note in excerpt.notes if not note.lines],
        )

    def _seed_page(
        self,
        seed: AnnotatedSeed,
        sections: Sequence[tuple[Shown, str, list[Row], int]],
        first_number: int,
        part: int,
        before: AnnotatedSeed | None,
        after: AnnotatedSeed | None,
    ) -> Page:
        parts = max(self._part_of(seed)[-1:], default=1)
        body = template("seed.html").render(
            seed=seed,
            introduction=note_html(seed.seed.introduction) if part == 1 else "",
            sections=sections,
            first_number=first_number,
            part=part,
            parts=parts,
            before=before,
            after=after,
            alike=self._book.alike,
            urls=self._urls,
        )
        title = seed.title if parts == 1 else f"{seed.title}, part {part}"
        return Page(seed_folder(seed.seed.name, part), title, seed_description(seed), body)

    def _excerpt_page(
        self,
        here: Occurrence,
        shown: Shown,
        bodies: list[str],
        before: AnnotatedSeed | None,
        after: AnnotatedSeed | None,
    ) -> Page:
        annotated, siblings = here.annotated, here.seed.excerpts
        excerpt, outline = annotated.excerpt, annotated.outline
        earlier = siblings[max(here.place - 1, 0) : here.place] or (before.excerpts[-1:] if before else ())
        later = siblings[here.place + 1 : here.place + 2] or (after.excerpts[:1] if after else ())
        alike = self._book.alike.get(excerpt.id, ())
        body = template("excerpt.html").render(
            shown=shown,
            here=here,
            url_in_seed=self._url_in_seed(here),
            rows=rows_of(annotated, numbered(annotated, bodies), annotated.idioms),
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


def seed_description(seed: AnnotatedSeed) -> str:
    titles = "; ".join(each.title for each in seed.excerpts[:4])
    return _brief(note_text(seed.seed.introduction) or f"{counted(len(seed.excerpts), 'excerpt')}: {titles}")


def _brief(text: str) -> str:
    return text.strip() if len(text) <= _DESCRIPTION_WIDTH else shorten(text, _DESCRIPTION_WIDTH, placeholder="…")
