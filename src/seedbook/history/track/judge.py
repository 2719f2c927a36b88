"""The one judge: says what became of ranges of lines, from their commits to a checkout's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from seedbook.base.core.origin import LineRange
from seedbook.base.core.progress import with_progress
from seedbook.base.core.verdicts import BranchWork, Commit, Edit, Patch, Reach, Trail, touches
from seedbook.base.git.checkout import Checkout, TooLarge
from seedbook.base.git.command import GitError
from seedbook.history.track.branches import branch_work, since_landing, unmerged
from seedbook.history.track.forms import Form
from seedbook.history.track.history import RangeHistory, follow
from seedbook.history.track.ranges import MARGIN, PinnedLines, RangeTracker, track

_MOST_LINES_OF_A_PATCH = 60


def judge(ranges: Sequence[PinnedLines], checkout: Checkout, *, with_commits: bool = True) -> dict[PinnedLines, Trail]:
    """The trail of each range, which gives the verdict on any of its lines. The commits take most of the time."""
    try:
        return _trails(ranges, checkout, with_commits=with_commits)
    except (GitError, TooLarge) as error:  # a file that cannot be read costs only the ranges that need it
        if len(ranges) <= 1:
            return {each: Trail(reason=str(error)) for each in ranges}
    halves = ranges[: len(ranges) // 2], ranges[len(ranges) // 2 :]
    return {each: trail for half in halves for each, trail in judge(half, checkout, with_commits=with_commits).items()}


def touched_by(
    ranges: Sequence[PinnedLines], base: Checkout, tip: Checkout, paths: Collection[str]
) -> list[PinnedLines]:
    """Those ranges that a change to these files, from the base to the tip, can have touched. It reads no history."""
    older = [each for each in ranges if base.base_with(each.commit) == each.commit]
    among = tuple(sorted({*paths, *(each.path for each in older)}))
    before = {each: tracker.form for each, tracker in track(older, base, among)}
    near = [each for each in older if each.path in paths or any(path in paths for path, _ in before[each].pieces)]
    touched = {each for each, tracker in track(near, tip, among) if tracker.form.comparable != before[each].comparable}
    return [each for each in ranges if each in touched or each not in before]


def _trails(ranges: Sequence[PinnedLines], checkout: Checkout, *, with_commits: bool) -> dict[PinnedLines, Trail]:
    trails, forms, histories = {}, {}, {}
    works = {each: each.branch for each in ranges if each.branch and not each.committed_file(checkout)}
    for each, tracker in with_progress(track(ranges, checkout), "Following lines", len(ranges)):
        trails[each] = replace(tracker.trail(), reason=_doubt(each, tracker, checkout), has_all_commits=True)
        if trails[each].differences or len(trails[each].stretches) != 1:
            forms[each] = tracker.form
    works |= branch_work(forms, checkout)
    for each, form in forms.items():
        if (with_commits or each in works) and (since := _start_of_history(each, works.get(each), checkout)):
            histories[each] = RangeHistory(each, since, form)
    if histories:
        follow(list(histories.values()), checkout)
    for each, form in forms.items():
        trails[each] = _with_history(each, trails[each], form, works.get(each), histories.get(each), checkout)
    return {each: trails[each] for each in ranges}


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
    start = work.base if work else pinned.commit
    return checkout.base_with(start) if checkout.repository.commit_at(start) else None


def _with_history(
    pinned: PinnedLines, trail: Trail, form: Form, work: BranchWork | None, history: RangeHistory | None, at: Checkout
) -> Trail:
    pending: Sequence[Reach] = ()
    steps = history.steps if history else None
    if not history and not (work and at.repository.is_shallow) and _is_behind(pinned, at):
        pending = trail.differences
    elif work and not (pending := unmerged(pinned, work, form, steps, at)):
        steps = steps and since_landing(work, steps)
    edits = (Edit(step.commit, tuple(_trimmed(patch, pinned.lines) for patch in step.patches)) for step in steps or ())
    return replace(
        trail, unmerged=tuple(pending), edits=tuple(edits), has_all_commits=bool(history and history.is_complete)
    )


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
