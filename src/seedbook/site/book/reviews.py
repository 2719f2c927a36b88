"""The site's pages that cite the book, and the way back from each excerpt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.phrases import not_collected
from seedbook.base.core.problems import Problems
from seedbook.history.citations.checked import Checked, read_checked, warn_of_unmatched
from seedbook.history.citations.documents import Document, read_document
from seedbook.history.citations.reader import addresses_in
from seedbook.site.book.citations import Citation, Citations
from seedbook.site.book.pages import PageLink, RenderedPage, Section

_POINTER = re.compile(r"(?:(?:this|these|the|see|here|link|code|source|ref|lines?|L?\d+)\b\W*|\W+)*+", re.IGNORECASE)
"""A link's text that only points, such as `here` or `these lines`."""


class State(StrEnum):
    """How a citation stands, in the words that pages use."""

    CHANGED = "changed"
    """Its lines were edited or removed upstream, and nobody has signed that off."""
    BROKEN = "broken"
    """The book no longer holds its lines."""
    MISTYPED = "mistyped"
    """It is a link to the book that was typed from upstream's line numbers."""
    COMMENTS_ONLY = "changed in comments only"
    SIGNED_OFF = "signed off"
    NEARBY = "changed nearby"
    UNMERGED = "unmerged"
    STANDING = "still standing"
    """Its lines stand, but commits nearby may be missing."""
    UNCHANGED = "unchanged"
    NOT_JUDGED = "not judged"


OUT_OF_DATE = (State.CHANGED, State.BROKEN, State.MISTYPED)
"""The states that a reader should look into."""


class PageCitation(NamedTuple):
    """One link of a page, and what it cites."""

    link: PageLink
    citation: Citation
    anchor: str
    """Its id there."""
    repeats: bool
    """Whether it is a permalink to what its paragraph cites anyway, as in a copied citation."""

    @property
    def words(self) -> str:
        """The link's text, unless that is only its address."""
        return "" if self.link.is_bare else self.link.label


class DistinctCitation(NamedTuple):
    """Some lines that a page cites, with every link to them."""

    links: Sequence[PageCitation]
    state: State

    @property
    def citation(self) -> Citation:
        """What each of its links cites."""
        return self.links[0].citation

    @property
    def anchor(self) -> str:
        """Its id in the page's history."""
        return f"sb-{self.links[0].anchor}"

    @property
    def words(self) -> str:
        """The first of its links' texts that tells something, as `here` does not. Empty if none does."""
        return next((each.words for each in self.links if not _POINTER.fullmatch(each.words)), "")


@dataclass(frozen=True)
class Review:
    """A page of the site and its citations, in order."""

    page: RenderedPage
    title: str
    links: Sequence[PageCitation]
    uncollected: Sequence[PageLink] = ()
    """Its links to lines of files that the book lacks."""
    checked: Checked = field(default_factory=Checked)

    @property
    def counted(self) -> list[PageCitation]:
        """Its links that are citations, less the permalinks that only repeat one."""
        return [cited for cited in self.links if not cited.repeats]

    @property
    def distinct(self) -> list[DistinctCitation]:
        """Each of its citations once, in the order of their first links."""
        return list(self._by_identity.values())

    def distinct_of(self, cited: PageCitation) -> DistinctCitation:
        """The citation that one of its links leads to."""
        # A permalink may repeat a link that the book can no longer answer, and is then a citation that is not counted.
        return self._by_identity.get(_identity(cited)) or DistinctCitation([cited], self._state_of(cited.citation))

    @cached_property
    def _by_identity(self) -> dict[object, DistinctCitation]:
        """The page's citations, with one for all links to the same lines."""
        links: dict[object, list[PageCitation]] = defaultdict(list)
        for cited in self.counted:
            links[_identity(cited)].append(cited)
        return {key: DistinctCitation(some, self._state_of(some[0].citation)) for key, some in links.items()}

    @cached_property
    def distinct_uncollected(self) -> list[PageLink]:
        """The first link to each address whose lines the book lacks."""
        first: dict[str, PageLink] = {}
        for link in self.uncollected:
            first.setdefault(link.url, link)
        return list(first.values())

    @property
    def is_synced(self) -> bool:
        """Whether any code that it cites has been compared with upstream."""
        return any(cited.citation.excerpt and cited.citation.excerpt.synced for cited in self.links)

    def having(self, *states: State) -> list[DistinctCitation]:
        """Its distinct citations that are in any of these states."""
        return [each for each in self.distinct if each.state in states]

    def _state_of(self, citation: Citation) -> State:
        """How one of its citations stands."""
        if citation.is_broken:
            return State.MISTYPED if citation.corrected else State.BROKEN
        verdict = citation.verdict
        if verdict.status is None:
            return State.NOT_JUDGED
        if verdict.status == "unmerged":
            return State.UNMERGED
        if self.checked.state_of(verdict) == "checked":
            return State.SIGNED_OFF
        if verdict.is_stale:
            return State.CHANGED if self.checked.needs_reading(verdict) else State.COMMENTS_ONLY
        if verdict.has_changed_nearby:
            return State.NEARBY
        return State.UNCHANGED if verdict.has_all_commits else State.STANDING


def _identity(cited: PageCitation) -> object:
    """What is equal for two links to the same lines, however they are spelt."""
    citation = cited.citation
    if citation.is_broken or not (citation.excerpt and citation.lines):
        return cited.link.url
    origin = citation.excerpt.origin_of(citation.lines)
    if origin and origin.commit and origin.lines and not citation.excerpt.is_diff:
        return origin.commit, origin.path, origin.lines
    return citation.key, citation.numbers


class Backlink(NamedTuple):
    """A section of a review, with its citations of one excerpt."""

    review: Review
    section: Section
    citations: list[Citation]
    anchor: str
    """The anchor of the section's heading, or of its first such citation if it has no heading."""


class Reviews:
    """The site's own pages, read for their citations. A draft has its embeds, but nothing leads to it."""

    def __init__(self, pages: Iterable[Review] = (), problems: Problems | None = None) -> None:
        self.problems = problems or Problems()
        self.pages = sorted(pages, key=lambda review: review.page.source)
        self.listed = [
            review for review in self.pages if not review.page.is_draft and (review.counted or review.page.is_review)
        ]
        self.backlinks: dict[str, list[Backlink]] = {}
        """By the key of each occurrence that is cited."""
        if uncollected := sum(len(review.uncollected) for review in self.pages):
            self.problems.notices.append(not_collected(uncollected))
        for review in self.listed:
            sections: dict[tuple[str, Section], list[PageCitation]] = defaultdict(list)
            for cited in review.counted:
                if cited.citation.key:
                    sections[cited.citation.key, cited.link.section].append(cited)
            for (key, section), found in sections.items():
                citations, anchor = [cited.citation for cited in found], section.anchor or found[0].anchor
                self.backlinks.setdefault(key, []).append(Backlink(review, section, citations, anchor))

    def cited_lines(self, key: str) -> set[int]:
        """The lines of an occurrence that any review cites."""
        return {line for each in self.backlinks.get(key, ()) for cited in each.citations for line in cited.numbers}


def read_review(page: RenderedPage, path: Path | None, citations: Citations, problems: Problems) -> Review:
    """Finds what a page cites, and warns of its mistakes. `path` is its file, unless a plugin made it."""
    found, uncollected = [], []
    for link in page.links():
        if citation := citations.of(link.url, page.source):
            found.append((link, citation))
        else:
            uncollected.append(link)

    linked_in_the_book = {_place(link, citation) for link, citation in found if citation.link}
    links = []
    for number, (link, citation) in enumerate(found, 1):
        repeats = not citation.link and _place(link, citation) in linked_in_the_book
        links.append(PageCitation(link, citation, f"citation-{number}", repeats))

    checked = Checked()
    if path and links:
        document = read_document(path)
        checked = read_checked(document, problems)
        warn_of_unmatched(document, checked, (cited.citation.verdict for cited in links), problems)
        _warn_of_mistyped(document, links, problems)
    return Review(page, page.title, links, uncollected, checked)


def _place(link: PageLink, citation: Citation) -> object:
    """What is equal for two links of one paragraph to the same lines."""
    origin = citation.excerpt.origin if citation.excerpt else None
    return link.block, origin, citation.lines


def _warn_of_mistyped(document: Document, links: Iterable[PageCitation], problems: Problems) -> None:
    """Warns of each line with a link to the book that was typed from upstream's line numbers."""
    mistyped = {cited.link.url: cited.citation.better_url for cited in links if cited.citation.corrected}
    for written, better in mistyped.items():
        if not better:
            continue
        cause = f"this link has upstream's line numbers; `seedbook check --fix` writes {better}"
        starts = [start for start, url in addresses_in(document.text) if url == written]
        for line in dict.fromkeys(map(document.line_at, starts)) or [None]:
            problems.warn(document.path, cause, line)
