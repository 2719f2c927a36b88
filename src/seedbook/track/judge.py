"""The one judge: says what became of ranges of lines, from their commits to a checkout's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from seedbook.core.origin import LineRange
from seedbook.core.progress import with_progress
from seedbook.core.verdicts import BranchWork, Commit, Edit, Patch, Reach, Trail, touches
from seedbook.git.checkout import Checkout
from seedbook.track.branches import branch_work, since_landing, unmerged
from seedbook.track.forms import Form
from seedbook.track.history import RangeHistory, Step, follow
from seedbook.track.ranges import MARGIN, PinnedLines, RangeTracker, track

_MOST_LINES_OF_A_PATCH = 60


def judge(ranges: Sequence[PinnedLines], checkout: Checkout, *, with_commits: bool = True) -> dict[PinnedLines, Trail]:
    """The trail of each range, which gives the verdict on any of its lines. The commits take most of the time."""
    trails, forms, histories = {}, {}, {}
    works = {each: each.branch for each in ranges if each.branch and not each.committed_file(checkout)}
    for each, tracker in with_progress(track(ranges, checkout), "Following lines", len(ranges)):
        trails[each] = replace(tracker.trail(), reason=_doubt(each, tracker, checkout), has_all_commits=True)
        if trails[each].differences or len(trails[each].stretches) != 1:
            forms[each] = tracker.form
    works |= branch_work(forms, checkout)
    for each, form in forms.items():
        if (with_commits or each in works) and (since := _start_of_history(each, works.get(each), checkout)):
            histories[each] = RangeHistory(each, since, (path for path, _ in form.pieces))
    if histories:
        follow(list(histories.values()), checkout)
    for each, form in forms.items():
        steps = histories[each].steps if each in histories else None
        trails[each] = _with_history(each, trails[each], form, works.get(each), steps, checkout)
    return {each: trails[each] for each in ranges}


def may_have_changed(ranges: Sequence[PinnedLines], base: Checkout, paths: Collection[str]) -> list[PinnedLines]:
    """The ranges that a change to these files since the base can have touched. This is much quicker than `judge`."""
    others = [each for each in ranges if each.path not in paths]
    found = track(others, base, among=tuple(sorted({*paths, *(each.path for each in others)})))
    untouched = {each for each, tracker in found if not any(path in paths for path, _ in tracker.form.pieces)}
    return [each for each in ranges if each not in untouched]


def text_of(pinned: PinnedLines, checkout: Checkout) -> list[str]:
    """The lines as their file has them, which a seed may have cut short or indented otherwise."""
    return pinned.file(checkout).at(pinned.lines)


def _doubt(pinned: PinnedLines, tracker: RangeTracker, checkout: Checkout) -> str | None:
    """Why lines that were not found may not be gone: the clone lacks what would tell a move, or a branch."""
    if pinned.committed_file(checkout):
        return None
    may_be_unmerged = not (pinned.branch or pinned.time or checkout.repository.is_shallow or tracker.form.lines)
    return checkout.repository.lacking(pinned.commit) if tracker.may_stand_elsewhere or may_be_unmerged else None


def _start_of_history(pinned: PinnedLines, work: BranchWork | None, checkout: Checkout) -> str | None:
    """The commit after which changes count, if the clone has the way from there to the checkout's."""
    start, repository = work.base if work else pinned.commit, checkout.repository
    return repository.merge_base(start, checkout.commit) if repository.commit_at(start) else None


def _with_history(
    pinned: PinnedLines, trail: Trail, form: Form, work: BranchWork | None, steps: Sequence[Step] | None, at: Checkout
) -> Trail:
    pending: Sequence[Reach] = ()
    if steps is None and _is_behind(pinned, at):
        pending = trail.differences
    elif work and not (pending := unmerged(pinned, work, form, steps, at)):
        steps = steps and since_landing(work, steps)
    edits = (Edit(step.commit, tuple(_trimmed(patch, pinned.lines) for patch in step.patches)) for step in steps or ())
    return replace(trail, unmerged=tuple(pending), edits=tuple(edits), has_all_commits=steps is not None)


def _is_behind(pinned: PinnedLines, checkout: Checkout) -> bool:
    """Whether the clone lacks the lines' commit only because it has not been pulled since."""
    repository = checkout.repository
    if not pinned.time or repository.commit_at(pinned.commit):
        return False
    return repository.is_older(checkout.commit, Commit(pinned.commit, "", "", pinned.time))


def _trimmed(patch: Patch, lines: LineRange) -> Patch:
    """The patch with only as much text as a page shows."""
    most = _MOST_LINES_OF_A_PATCH if touches([patch.reach], (lines[0] - MARGIN, lines[1] + MARGIN)) else 0
    return Patch(patch.reach, patch.lines[:most], len(patch.lines[most:]))
