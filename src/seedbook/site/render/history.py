"""What follows a review's text: each changed citation with its difference and its commits, and the others folded."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.origin import Origin
from seedbook.base.core.urls import Urls
from seedbook.base.core.verdicts import Commit, Edit
from seedbook.site.book.book import Book
from seedbook.site.book.reviews import OUT_OF_DATE, DistinctCitation, Review, State
from seedbook.site.render.difference import Difference, difference_from_cited, patch_html
from seedbook.site.render.labels import name_of, short_address
from seedbook.site.render.packed import Packed
from seedbook.site.render.summary import commits_judged_by
from seedbook.site.render.templating import render_template
from seedbook.site.render.verdicts import Commits, commits_of

HISTORY_ANCHOR = "sb-history"
HISTORY_TITLE = "Since this was written"

_MOST_UNPACKED_COMMITS = 50
"""In a longer history, what each commit did needs a script to show."""
_FOLDED = {
    State.NEARBY: "changed nearby",
    State.COMMENTS_ONLY: "changed in comments only",
    State.SIGNED_OFF: "signed off",
    State.UNMERGED: "from a branch that is not merged",
    State.NOT_JUDGED: "not judged",
}


class _Entry(NamedTuple):
    """One citation in the history."""

    cited: DistinctCitation
    name: str
    origin: Origin | None
    """Where its lines were when they were cited."""
    sections: list[tuple[str, list[str]]]
    """The heading of each section that cites it, with the anchors of its links there."""
    difference: Difference | None
    commits: Commits


def history_html(review: Review, book: Book, urls: Urls, packed: Packed) -> Markup:
    """The history, for the page that `urls` start from. A review has none unless it cites code that has been synced."""
    if not review.is_synced:
        return Markup()

    def entries(*states: State) -> list[_Entry]:
        return [_entry(cited, review, book) for cited in review.having(*states)]

    is_long = sum(len(each.citation.verdict.history) for each in review.distinct) > _MOST_UNPACKED_COMMITS

    def patches_html(edit: Edit, language: str) -> Markup:
        html = Markup().join(patch_html(patch, language) for patch in edit.patches)
        return packed.placeholder_for(html) if html and is_long else html

    return render_template(
        "history.html",
        anchor=HISTORY_ANCHOR,
        title=HISTORY_TITLE,
        as_of=commits_judged_by(review),
        changed=entries(*OUT_OF_DATE),
        folded=[(words, found) for state, words in _FOLDED.items() if (found := entries(state))],
        unchanged=len(review.having(State.UNCHANGED)),
        standing=len(review.having(State.STANDING)),
        uncollected=[(link, short_address(link.url, book)) for link in review.distinct_uncollected],
        anchor_of=_commit_anchors(),
        patches_html=patches_html,
        book=book,
        urls=urls,
    )


def _entry(cited: DistinctCitation, review: Review, book: Book) -> _Entry:
    """All that a review's history shows of one citation: its sections, its difference and its commits."""
    citation = cited.citation
    origin, difference = None, None
    if citation.key and citation.lines:
        here = book.by_key[citation.key]
        origin = here.excerpt.origin_of(citation.lines)
        if citation.verdict.is_stale:
            difference = difference_from_cited(here.annotated, citation.lines, citation.verdict)
    sections = [
        (section.heading.rstrip(":."), [each.anchor for each in links])
        for section, links in groupby(cited.links, lambda each: each.link.section)
    ]
    commits = commits_of(citation.verdict, review.checked)
    return _Entry(cited, name_of(cited, book), origin, sections, difference, commits)


def _commit_anchors() -> Callable[[Commit], str]:
    """A function that gives a commit its id the first time that it is asked, since a commit may repeat in a page."""
    seen: set[str] = set()

    def anchor_of(commit: Commit) -> str:
        if commit.hash in seen:
            return ""
        seen.add(commit.hash)
        return f"sb-commit-{commit.hash[:12]}"

    return anchor_of
