"""Words and sorts what upstream has done to an excerpt's lines, for the verdict beside the code."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.forges import permalink
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import Edit, Verdict
from seedbook.history.citations.checked import Checked

_HEADLINES = {"changed": "Changed upstream", "gone": "Removed upstream", "unmerged": "From a branch that is not merged"}


class Commits(NamedTuple):
    """A verdict's commits in three lists, each oldest first."""

    unread: Sequence[Edit]
    checked: Sequence[Edit]
    around: Sequence[Edit]
    """Those that are only nearby, where others changed the lines themselves."""


def commits_of(verdict: Verdict, checked: Checked) -> Commits:
    """Sorts a verdict's commits by whether a review has signed them off."""
    edits = sorted((*verdict.edits, *verdict.nearby), key=lambda edit: edit.commit.age)
    signed_off = [edit for edit in edits if checked.entry_for(edit.commit)]
    direct, nearby = ([edit for edit in some if edit not in signed_off] for some in (verdict.edits, verdict.nearby))
    return Commits(direct or nearby, signed_off, nearby if direct else ())


def verdicts_by_range(excerpt: Excerpt, shown: LineRange, forges: Mapping[str, str]) -> Iterator[dict[str, object]]:
    """JSON verdicts on parts of these lines, smallest first. A page shows the first that holds a selection."""
    origin = excerpt.origin_of(shown)
    if not (excerpt.synced and origin and origin.lines):
        return
    (first, last), trail = origin.lines, excerpt.synced.trail
    spans = {origin.lines, *trail.declarations, *(stretch.old for stretch in trail.stretches)}
    cuts = sorted({cut for start, end in spans for cut in (start, end + 1)})
    spans.update((start, stop - 1) for start, stop in pairwise(cuts))
    parts = {(max(start, first), min(end, last)) for start, end in spans if start <= last and end >= first}
    for part in sorted(parts, key=lambda part: (part[1] - part[0], part)):
        if verdict := excerpt.verdict(excerpt.lines_at(part)):
            now = None if verdict.is_stale else verdict.now
            place = now and {"path": now.path, "lines": now.lines, "url": permalink(now, forges)}
            yield {"lines": part, "headline": headline(verdict), "now": place}


def headline(verdict: Verdict) -> str:
    """A verdict in a few words."""
    if verdict.status is None:
        return f"Not judged: {verdict.reason}"
    if verdict.has_changed_nearby:
        return "Changed nearby"
    unchanged = "Unchanged upstream" if verdict.has_all_commits else "The lines themselves stand upstream"
    return _HEADLINES.get(verdict.status, unchanged)
