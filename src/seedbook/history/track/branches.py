"""Tells whether a branch's work on some lines has landed, by a squash or a rebase, which leave no trace of its commits.

It has landed once the revision has changed the very places that the branch changed, or has the other lines that its
commit added, or the files that the branch ended with. A conflicting edit counts too:
a false `changed` gets looked at, and a false `unmerged` does not.
"""

from collections.abc import Iterable, Sequence

from seedbook.base.core.identity import canonical, digest
from seedbook.base.core.verdicts import BranchWork, Patch, Reach, touches
from seedbook.base.git.checkout import Checkout
from seedbook.base.golang.boilerplate import telling_word_count
from seedbook.history.track.forms import Form
from seedbook.history.track.history import Step
from seedbook.history.track.ranges import PinnedLines, track

_MOST_FILES, _LINES_OF_EACH = 5, 4


def branch_work(ranges: Iterable[PinnedLines], checkout: Checkout) -> dict[PinnedLines, BranchWork]:
    """What their branches did to those ranges whose commit this clone has, and the checkout's does not contain."""
    by_base = dict[str, list[PinnedLines]]()
    for each in (each for each in ranges if each.committed_file(checkout)):
        if (base := checkout.base_with(each.commit)) and base != each.commit:
            by_base.setdefault(base, []).append(each)
    return {
        each: BranchWork(base, tuple(map(_replaced, tracker.form.differences)), _added(each, checkout.at(base)))
        for base, some in by_base.items()
        for each, tracker in track(some, checkout.at(base))
    }


def unmerged(
    pinned: PinnedLines, work: BranchWork, form: Form, steps: Sequence[Step] | None, at: Checkout
) -> list[Reach]:
    """The places where the branch's work has not landed: all or none. Without `steps`, only the form now can tell."""
    reaches = [reach for reach, _ in work.replaced]
    own = [each for each in work.replaced if touches([each[0]], pinned.lines)] or work.replaced
    if steps is None:
        has_landed = not set(own) <= set(map(_replaced, form.differences))
    else:
        has_landed = any(_patches_to([reach for reach, _ in own], step.patches) for step in steps)
    arrived = [2 * len(_digests(at, path).intersection(lines)) > len(lines) for path, lines in work.added]
    has_landed = has_landed or 2 * sum(arrived) >= max(len(arrived), 1)
    return [] if has_landed or (steps is not None and _was_squashed(pinned.commit, work.base, at)) else reaches


def since_landing(work: BranchWork, steps: Sequence[Step]) -> list[Step]:
    """The steps without the branch's own work. The commit that landed it keeps only what differs from the branch."""
    reaches = [reach for reach, _ in work.replaced]

    def lines_missing(step: Step) -> int:
        return sum(line[0] == "-" for patch in _patches_to(reaches, step.differences) for line in patch.lines)

    landing = min((step for step in steps if _patches_to(reaches, step.patches)), key=lines_missing, default=None)
    if landing is None:
        return list(steps)
    *before, _ = steps[: steps.index(landing) + 1]
    kept = [step._replace(patches=_patches_to(reaches, step.patches, beside=True)) for step in (*before, landing)]
    kept[-1] = landing._replace(patches=sorted({*kept[-1].patches, *_patches_to(reaches, landing.differences)}))
    return [step for step in (*kept, *steps[len(kept) :]) if step.patches]


def _was_squashed(commit: str, base: str, checkout: Checkout) -> bool:
    """Whether the clone still has the commit on a branch, and the main line has had every file as that left it."""
    repository = checkout.repository
    for tip in repository.branches_with(commit):
        [changes] = repository.changes([(tip, repository.merge_base(tip, checkout.commit) or base)])
        landings = repository.commits_to(changes[0].path, base, checkout.commit) if changes else ()
        if any(all(checkout.at(each).blob(path) == new for path, _, new in changes) for each in landings):
            return True
    return False


def _patches_to(reaches: Sequence[Reach], patches: Iterable[Patch], *, beside: bool = False) -> list[Patch]:
    return [patch for patch in patches if touches(reaches, patch.reach) != beside]


def _replaced(patch: Patch) -> tuple[Reach, str]:
    return patch.reach, digest("\n".join(canonical(line[1:]) for line in patch.lines if line[0] == "+"))


def _added(pinned: PinnedLines, base: Checkout) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A few of the files that the range's commit added lines to, each with digests of the longest."""
    repository, commit = base.repository, base.at(pinned.commit)
    parent = repository.commit_at(f"{pinned.commit}^")
    if not parent or repository.commit_at(f"{pinned.commit}^2"):  # a merge adds the lines of others
        return ()
    added = []
    for change in repository.changes([(pinned.commit, parent)])[0][:_MOST_FILES]:
        known = _digests(base.at(parent), change.path) | _digests(base, change.path)
        file = commit.file(change.path)
        lines = (line for line in (file.stripped if file else ()) if digest(line) not in known)
        telling = sorted(
            {line for line in lines if telling_word_count([line]) > 1}, key=lambda line: (-len(line), line)
        )
        added += [(change.path, tuple(map(digest, telling[:_LINES_OF_EACH])))] if telling else []
    return tuple(added)


def _digests(checkout: Checkout, path: str) -> set[str]:
    return set(map(digest, file.stripped)) if (file := checkout.file(path)) else set()
