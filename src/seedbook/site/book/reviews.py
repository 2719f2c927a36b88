"""The site's pages that cite the book, and the way back from each excerpt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.phrases import changed_upstream, counted, not_collected, place_name
from seedbook.base.core.problems import Problems
from seedbook.history.citations.checked import Checked, read_checked, warn_of_unmatched
from seedbook.history.citations.documents import read_document
from seedbook.history.citations.reader import addresses_in
from seedbook.site.book.citations import Citation, Citations
from seedbook.site.book.pages import PageLink, RenderedPage, Section

_POINTER = re.compile(r"(?:(?:this|these|the|see|here|link|code|source|ref|lines?|L?\d+)\b\W*|\W+)*+", re.IGNORECASE)
"""A link's text that only points, such as `here` or `these lines`."""


class PageCitation(NamedTuple):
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
        return "" if addresses_in(self.link.label) else self.link.label

    @property
    def name(self) -> str:
        """What a list calls it: its words if they tell anything, and else its place, as `oven.go:7-9`."""
        excerpt, lines = self.citation.excerpt, self.citation.lines
        origin = excerpt and lines and excerpt.origin_of(lines)
        if origin and _POINTER.fullmatch(self.words):
            return place_name(origin).rpartition("/")[2]
        return self.words or self.anchor.replace("-", " ")


@dataclass(frozen=True, slots=True)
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
        """Its citations, less the permalinks that only repeat one."""
        return [cited for cited in self.links if not cited.repeats]

    @property
    def changed(self) -> list[PageCitation]:
        """Those whose lines have changed upstream or are gone, and that are not checked."""
        return [cited for cited in self.counted if self.checked.needs_reading(cited.citation.verdict)]

    def state_of(self, cited: PageCitation) -> str:
        """How a citation stands, in the one or two words that pages go by.

        That is `changed`, `broken`, `mistyped`, `changed nearby`, `checked`, `unmerged`, `not judged` or
        `unchanged upstream`; or `still standing`, if its lines do but commits nearby may be missing.
        """
        verdict = cited.citation.verdict
        if cited.citation.is_broken:
            return "mistyped" if cited.citation.corrected else "broken"
        state = self.checked.state_of(verdict)
        if state in ("same", "moved"):
            return "unchanged upstream" if verdict.has_all_commits else "still standing"
        return "changed" if state == "gone" else state

    @property
    def by_state(self) -> dict[str, list[PageCitation]]:
        """Its citations, by how they stand."""
        states = defaultdict(list)
        for cited in self.counted:
            states[self.state_of(cited)].append(cited)
        return dict(states)

    @property
    def tally(self) -> str:
        """How its citations stand, less what `concerns` says. Of a review that was never synced, only their number."""
        states = self.by_state
        is_judged = states.keys() - {"not judged", "broken", "mistyped"}
        shown = ("unchanged upstream", "still standing", "changed nearby", "checked", "unmerged", "not judged")
        parts = [f"{len(states[state])} {state}" for state in shown if state in states and is_judged]
        total = counted(len(self.counted), "citation") if self.counted else "No citations"
        lacking = f"; {counted(len(self.uncollected), 'link')} not collected" if self.uncollected else ""
        return (f"{total}: {', '.join(parts)}" if parts else total) + lacking

    def concerns(self) -> Iterator[tuple[str, list[PageCitation]]]:
        """Each way in which some citations are out of date, as a sentence, with those citations."""
        total = counted(len(self.counted), "citation")
        if self.changed:
            yield changed_upstream(len(self.changed), len(self.counted)), self.changed
        if mistyped := self.by_state.get("mistyped"):
            yield f"{len(mistyped)} of {total} with the file’s line numbers", mistyped
        if stale := self.by_state.get("broken"):
            yield f"{len(stale)} of {total} no longer {'matches' if len(stale) == 1 else 'match'} the book", stale


class Backlink(NamedTuple):
    """A section of a review, with its citations of one excerpt."""

    review: Review
    section: Section
    citations: list[Citation]
    anchor: str
    """That of the section's heading, or of its first such citation if it has no heading."""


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
    looked_up = [(link, citations.of(link.url, page.source)) for link in page.links()]
    found = [(link, citation) for link, citation in looked_up if citation]
    addressed = {_place(link, citation) for link, citation in found if citation.link}
    links = [
        PageCitation(link, citation, f"citation-{number}", not citation.link and _place(link, citation) in addressed)
        for number, (link, citation) in enumerate(found, 1)
    ]
    checked = Checked()
    if path and found:
        checked = read_checked(document := read_document(path), problems)
        warn_of_unmatched(document, checked, (citation.verdict for _, citation in found), problems)
        for link, citation in {link.url: (link, citation) for link, citation in found}.values():
            if citation.corrected and citation.better_url:
                cause = f"this link has upstream's line numbers; `seedbook check --fix` writes {citation.better_url}"
                starts = [start for start, url in addresses_in(document.text) if url == link.url]
                for line in dict.fromkeys(map(document.line_at, starts)) or [None]:
                    problems.warn(path, cause, line)
    return Review(page, page.title, links, [link for link, citation in looked_up if not citation], checked)


def _place(link: PageLink, citation: Citation) -> object:
    return link.block, citation.excerpt and citation.excerpt.origin, citation.lines
