"""The summary at the top of a review: how its citations stand, and each commit that has touched them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from markupsafe import Markup

from seedbook.base.core.origin import Origin
from seedbook.base.core.verdicts import Commit, Patch
from seedbook.site.book.book import Book
from seedbook.site.book.reviews import PageCitation, Review
from seedbook.site.render.difference import patch_html
from seedbook.site.render.templating import render_template

_LONGEST_RUN = 6


@dataclass(slots=True)
class _ShownPatch:
    """One place where a commit changed the code."""

    html: Markup
    changed: list[PageCitation] = field(default_factory=list)
    nearby: list[PageCitation] = field(default_factory=list)
    """The citations whose own lines it changed, and those that it is near."""


@dataclass(slots=True)
class _Entry:
    """A commit, and what it did to the review's citations."""

    commit: Commit
    origin: Origin
    """That of any of them, which tells its repository."""
    rank: tuple[int, int] = (0, 0)
    """Sorts the entries by date, except that none comes before one that a citation's history has before it."""
    changed: list[PageCitation] = field(default_factory=list)
    nearby: list[PageCitation] = field(default_factory=list)
    patches: dict[tuple[str, tuple[str, ...]], _ShownPatch] = field(default_factory=dict)
    """By path and lines, since citations of one declaration share them."""

    def add(self, patch: Patch, path: str, language: str) -> _ShownPatch:
        """Adds a patch, unless it has that already."""
        if (path, patch.lines) not in self.patches:
            self.patches[path, patch.lines] = _ShownPatch(patch_html(patch, language))
        return self.patches[path, patch.lines]


def summary_html(review: Review, book: Book) -> Markup:
    """The summary. A page has none if it cites nothing, unless it is a review with links that are not collected."""
    if not (review.links or (review.uncollected and review.page.is_review)):
        return Markup()
    states = review.by_state
    judged = [cited for cited in review.counted if cited.citation.verdict.status]
    synced_at = dict.fromkeys(commit for cited in judged if (commit := cited.citation.verdict.as_of))
    entries = _entries(review)
    runs = groupby(entries, lambda entry: bool(review.checked.entry_for(entry.commit)))
    return render_template(
        "summary.html",
        review=review,
        states=states,
        reasons=Counter(cited.citation.verdict.reason for cited in states.get("not judged", ())),
        as_of=sorted(synced_at, key=lambda commit: commit.age),
        incomplete=[cited for cited in judged if not cited.citation.verdict.has_all_commits],
        unread=[entry for entry in entries if not review.checked.entry_for(entry.commit)],
        runs=[(is_checked, list(run)) for is_checked, run in runs],
        with_long_runs_apart=_with_long_runs_apart,
        forges=book.project.forges,
    )


def _with_long_runs_apart(entries: Sequence[_Entry]) -> Iterator[tuple[bool, list[_Entry]]]:
    """The entries in runs, each with whether it is a long one of commits nearby, which gets a box that scrolls."""
    for is_nearby, run in groupby(entries, lambda entry: not entry.changed):
        some = list(run)
        yield is_nearby and len(some) > _LONGEST_RUN, some


def _entries(review: Review) -> list[_Entry]:
    """Each commit that changed a citation or lines nearby, once, oldest first."""
    entries: dict[str, _Entry] = {}
    for cited in review.counted:
        excerpt, verdict = cited.citation.excerpt, cited.citation.verdict
        latest = 0, 0
        for edit in cited.citation.history:
            assert excerpt and excerpt.origin
            entry = entries.setdefault(edit.commit.hash, _Entry(edit.commit, excerpt.origin))
            entry.rank = latest = max(entry.rank, edit.commit.age, (latest[0], latest[1] + 1))
            is_direct = edit in verdict.edits
            (entry.changed if is_direct else entry.nearby).append(cited)
            for patch in (patch for patch in edit.patches if patch.lines):
                shown = entry.add(patch, excerpt.origin.path, excerpt.side_language)
                (shown.changed if is_direct else shown.nearby).append(cited)
    return sorted(entries.values(), key=lambda entry: entry.rank)
