"""The site's pages that cite the book, and the way back from each excerpt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from seedbook.book.citations import Citation, Citations, links_in
from seedbook.book.pages import PageLink, RenderedPage, Section
from seedbook.core.phrases import changed_upstream, counted
from seedbook.forward.fates import Status


class Cited(NamedTuple):
    """A citation, and where it stands in its page."""

    link: PageLink
    citation: Citation
    anchor: str
    """Its id there."""
    repeats: bool
    """Whether it is a permalink to what its paragraph cites anyway, as in a copied citation."""

    @property
    def words(self) -> str:
        """The link's text, unless that is only its address."""
        return "" if links_in(self.link.label) else self.link.label


@dataclass(frozen=True, slots=True)
class Review:
    """A page of the site and its citations, in order."""

    page: RenderedPage
    title: str
    links: Sequence[Cited]

    @property
    def counted(self) -> list[Cited]:
        """Its citations, less the permalinks that only repeat one."""
        return [cited for cited in self.links if not cited.repeats]

    @property
    def tally(self) -> str:
        """How its citations stand, in a few words."""
        citations = [cited.citation for cited in self.counted]
        statuses = Counter(citation.status for citation in citations)
        synced = [citation for citation in citations if citation.standing]
        if has_changed := any(citation.has_changed_upstream for citation in synced):
            del statuses["ok"]  # which would read as a denial of that
        parts = [f"{statuses[status]} {status}" for status in get_args(Status) if statuses[status]]
        if synced and not has_changed:
            parts.append(f"{len(synced)} unchanged upstream")
        total = counted(len(citations), "citation") if citations else "No citations"
        return f"{total}: {', '.join(parts)}" if parts else total

    def concerns(self) -> Iterator[tuple[str, list[Cited]]]:
        """Each way in which some citations are out of date, as a sentence, with those citations."""
        total = counted(len(self.counted), "citation")
        if changed := [cited for cited in self.counted if cited.citation.has_changed_upstream]:
            yield changed_upstream(len(changed), len(self.counted)), changed
        if stale := [cited for cited in self.counted if cited.citation.is_stale]:
            yield f"{len(stale)} of {total} no longer {'matches' if len(stale) == 1 else 'match'} the book", stale


class Backlink(NamedTuple):
    """A section of a review, with its citations of one excerpt."""

    review: Review
    section: Section
    citations: list[Citation]


class Reviews:
    """The site's own pages, read for their citations. A draft has its embeds, but nothing leads to it."""

    def __init__(self, pages: Iterable[Review] = ()) -> None:
        self.pages = sorted(pages, key=lambda review: review.page.source)
        self.listed = [
            review for review in self.pages if not review.page.is_draft and (review.counted or review.page.is_review)
        ]
        self.backlinks: dict[str, list[Backlink]] = {}
        """By the ID of each excerpt that is cited."""
        for review in self.listed:
            sections: dict[tuple[str, Section], list[Citation]] = defaultdict(list)
            for link, citation, *_ in review.counted:
                if citation.excerpt:
                    sections[citation.excerpt.id, link.section].append(citation)
            for (id_, section), citations in sections.items():
                self.backlinks.setdefault(id_, []).append(Backlink(review, section, citations))

    def cited_lines(self, id_: str) -> set[int]:
        """The lines of an excerpt that any review cites."""
        return {line for each in self.backlinks.get(id_, ()) for cited in each.citations for line in cited.numbers}


def read_review(page: RenderedPage, citations: Citations) -> Review:
    """Finds what a page cites."""
    found = [(link, citation) for link in page.links() if (citation := citations.of(link.url))]
    addressed = {_place(link, citation) for link, citation in found if citation.link}
    links = [
        Cited(link, citation, f"citation-{number}", not citation.link and _place(link, citation) in addressed)
        for number, (link, citation) in enumerate(found, 1)
    ]
    return Review(page, page.title, links)


def _place(link: PageLink, citation: Citation) -> object:
    return link.block, citation.excerpt and citation.excerpt.origin, citation.lines
