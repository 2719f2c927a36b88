"""Words and sorts what upstream has done to an excerpt's lines, for the verdict beside the code."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seedbook.base.core.forges import permalink
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import LineRange
from seedbook.base.core.phrases import counted
from seedbook.base.core.verdicts import Edit, Verdict
from seedbook.history.citations.checked import Checked

_HEADLINES = {"changed": "Changed upstream", "gone": "Removed upstream", "unmerged": "From a branch that is not merged"}


class Commits(NamedTuple):
    """A verdict's commits by kind, each kind oldest first."""

    unread: Sequence[Edit]
    """The commits that changed the code of the lines themselves, and are not signed off."""
    comments_only: Sequence[Edit]
    nearby: Sequence[Edit]
    signed_off: Sequence[Edit]
    remarks: Sequence[str]
    """What was said of those that are signed off, each remark once."""

    def kinds(self) -> list[tuple[str, Sequence[Edit]]]:
        """Each kind that has commits, with the words that its fold shows."""
        worded = [
            (_in_pull_requests(self.unread), self.unread),
            (f"{counted(len(self.comments_only), 'commit')} to comments only", self.comments_only),
            (f"{counted(len(self.nearby), 'commit')} nearby", self.nearby),
            (f"{counted(len(self.signed_off), 'commit')} signed off", self.signed_off),
        ]
        return [(words, edits) for words, edits in worded if edits]


def _in_pull_requests(edits: Sequence[Edit]) -> str:
    """`2 pull requests`, `3 commits in 2 pull requests`, or `3 commits` if some came in no pull request."""
    commits = counted(len(edits), "commit")
    numbers = {edit.commit.pull_request for edit in edits}
    if None in numbers:
        return commits
    pull_requests = counted(len(numbers), "pull request")
    return pull_requests if len(numbers) == len(edits) else f"{commits} in {pull_requests}"


def commits_of(verdict: Verdict, checked: Checked) -> Commits:
    """Sorts a verdict's commits by what they did, and by whether a review has signed them off."""
    unread, comments_only, nearby, signed_off, entries = [], [], [], [], []
    for edit in (*verdict.edits, *verdict.nearby):
        if entry := checked.entry_of(edit, verdict):
            signed_off.append(edit)
            entries.append(entry)
        elif edit not in verdict.edits:
            nearby.append(edit)
        elif edit.comments_only:
            comments_only.append(edit)
        else:
            unread.append(edit)
    if entry := checked.entry_of_state(verdict):  # which holds even where the commits are not known
        entries.append(entry)
    remarks = list(dict.fromkeys(entry.remark for entry in entries if entry.remark))
    return Commits(unread, comments_only, nearby, signed_off, remarks)


def verdicts_by_range(excerpt: Excerpt, shown: LineRange, forges: Mapping[str, str]) -> Iterator[dict[str, object]]:
    """JSON verdicts on parts of these lines, smallest first. A page shows the first that holds a selection."""
    origin = excerpt.origin_of(shown)
    if not (excerpt.synced and origin and origin.lines):
        return
    (first, last), trail = origin.lines, excerpt.synced.trail
    spans = {origin.lines, *trail.parts()}
    parts = {(max(start, first), min(end, last)) for start, end in spans if start <= last and end >= first}
    for part in sorted(parts, key=lambda part: (part[1] - part[0], part)):
        verdict = excerpt.verdict(excerpt.lines_at(part))
        if verdict is None:
            continue
        place = None
        if verdict.now and not verdict.is_stale:
            place = {"path": verdict.now.path, "lines": verdict.now.lines, "url": permalink(verdict.now, forges)}
        yield {"lines": part, "headline": headline(verdict), "now": place}


def headline(verdict: Verdict) -> str:
    """A verdict in a few words. A reason loses the remedy after its semicolon, which a reader cannot act on."""
    if verdict.status is None:
        cause = (verdict.reason or "").partition(";")[0]
        return f"Not judged: {cause}"
    if verdict.has_changed_nearby:
        return "Changed nearby"
    if verdict.comments_only:
        return "Comments changed upstream"
    if verdict.status in _HEADLINES:
        return _HEADLINES[verdict.status]
    return "Unchanged upstream" if verdict.has_all_commits else "The lines themselves stand upstream"
