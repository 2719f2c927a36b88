"""Checks a link by path or branch that a change has written. A squash dates it anew, so it must still be right then."""

import posixpath
from dataclasses import replace
from urllib.parse import quote

from seedbook.base.core.file_links import with_lines, with_path
from seedbook.base.core.origin import Origin
from seedbook.base.core.verdicts import Verdict
from seedbook.base.git.paths import real_path_at
from seedbook.history.citations.resolver import Target
from seedbook.tasks.check.change import Change
from seedbook.tasks.check.code_links import CodeFinding
from seedbook.tasks.check.judging import judge_places, place_of

_REBASE = "Rebase onto the latest base branch, then write this link in a new commit: {}"


def checked_as_new(finding: CodeFinding, target: Target, document: str, change: Change) -> CodeFinding:
    """The finding, which fails if its lines have moved or changed since it was written.

    `document` is the path of its document in the repository.
    """
    if _follows_another_branch(target, change):
        return _checked_by_its_branch(finding, target, change)
    finding = replace(finding, recent=None)
    verdict = finding.verdict
    if verdict.status in (None, "unmerged"):
        return finding
    if not _is_where_named(verdict, target):
        return _to_be_rewritten(finding, target, document, change)
    if finding.needs_reading and target.by == "path" and not _has_own_edits(verdict, change):
        advice = f"Rebase onto the latest base branch, and see that the link is still right: {finding.link.written}"
        return replace(finding, rewrite=advice, is_excused=True)
    return finding


def _follows_another_branch(target: Target, change: Change) -> bool:
    """Whether a link names a branch with commits that the checkout lacks, such as a release branch."""
    tip = target.branch_tip
    return tip is not None and change.tip.repository.merge_base(tip, change.tip.commit) != tip


def _checked_by_its_branch(finding: CodeFinding, target: Target, change: Change) -> CodeFinding:
    """The finding, which fails if its lines have moved or changed on the branch that it names."""
    verdict = _verdict_at(target.branch_tip, target)
    on_its_branch = replace(finding, verdict=verdict, recent=None)
    if verdict.status not in (None, "unmerged") and not _is_where_named(verdict, target):
        return _to_be_rewritten(on_its_branch, target, "", change)
    return on_its_branch if on_its_branch.needs_reading else finding


def _to_be_rewritten(finding: CodeFinding, target: Target, document: str, change: Change) -> CodeFinding:
    """The finding of a link whose lines are no longer where it says, with the address to write in its place."""
    now = finding.verdict.now
    if target.by == "path":
        if now is None:
            return replace(finding, rewrite="Link to other lines, or remove the link.", is_excused=True)
        address = _relative_address(finding.link.written, now, target, document)
        return replace(finding, rewrite=_REBASE.format(address), is_excused=True)
    on_the_branch = _verdict_at(_branch_without(change, target), target).now
    if now and now.lines and on_the_branch and (now.path, now.lines) == (on_the_branch.path, on_the_branch.lines):
        address = with_lines(with_path(finding.link.written, target.named_path, now.path), now.lines)
        return replace(finding, rewrite=_REBASE.format(address), is_excused=True)
    # No numbers are right both before the change lands on the branch and after.
    return replace(finding, rewrite=f"Write a permalink in its place: {finding.permalink()}", recent=change.commits)


def _branch_without(change: Change, target: Target) -> str | None:
    """The commit of a link's branch before the change lands on it."""
    return change.base.commit if target.branch_tip in change.commits else target.branch_tip


def _is_where_named(verdict: Verdict, target: Target) -> bool:
    """Whether the cited lines, changed or not, are at the path and numbers that the link has."""
    now = verdict.now
    if not (now and verdict.as_of and now.lines == target.lines):
        return False
    return now.path == real_path_at(target.checkout.repository, verdict.as_of.hash, target.named_path)


def _has_own_edits(verdict: Verdict, change: Change) -> bool:
    """Whether the change's own commits, merges aside, edited the lines. A rebase does not undo those."""
    return any(len(change.commits.get(edit.commit.hash, ())) == 1 for edit in verdict.edits)


def _verdict_at(commit: str | None, target: Target) -> Verdict:
    """What had become of a link's lines by a commit."""
    assert commit
    place = place_of(target)
    return judge_places([place], target.checkout.at(commit))[place].verdict


def _relative_address(written: str, now: Origin, target: Target, document: str) -> str:
    """A relative link, made to name another place."""
    assert now.lines
    if now.path == target.named_path:
        return with_lines(written, now.lines)
    path = f"/{now.path}" if written.startswith("/") else posixpath.relpath(f"/{now.path}", f"/{document}/..")
    return with_lines(f"{quote(path)}#L", now.lines)
