"""Chooses the commit that a site is judged by. Its code gets published, so it is one that was pushed."""

import posixpath

from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import LOCK
from seedbook.base.git.checkout import Checkout


def pushed_part(checkout: Checkout, problems: Problems) -> Checkout:
    """The newest commit up to the checkout's that a remote-tracking branch has. Says what that leaves out."""
    repository = checkout.repository
    if not (unpushed := repository.unpushed(checkout.commit)):
        return checkout
    pushed = {parent for parents in unpushed.values() for parent in parents} - unpushed.keys()
    if not pushed:
        raise SeedbookError(describe(repository.folder, "has no commit of HEAD that was pushed; push, or give --rev"))
    newest = max(repository.commits(pushed, before=checkout.commit).values(), key=lambda commit: commit.age)
    left_out = f"left out {counted(len(unpushed), 'commit')} that no remote has; push, or give --rev HEAD"
    problems.notice(repository.folder, left_out)
    return checkout.at(newest.hash)


def default_part(checkout: Checkout) -> Checkout:
    """The checkout if the default branch has its commit, and else that branch."""
    default = checkout.repository.default_branch()
    return checkout.at(default) if default and not is_on_default_branch(checkout) else checkout


def is_on_default_branch(checkout: Checkout) -> bool:
    """Whether the default branch has this commit. With no such branch, every commit counts."""
    default = checkout.repository.default_branch()
    return default is None or checkout.repository.merge_base(checkout.commit, default) == checkout.commit


def before_own_commits(checkout: Checkout) -> Checkout:
    """The checkout, less any last commits that only store a sync. Else each sync would give the next one work."""
    repository, locks = checkout.repository, {posixpath.normpath(f"./{root}/{LOCK}") for root in checkout.site_roots}
    commit = checkout.commit
    while locks and (parent := repository.commit_at(f"{commit}^")):
        [changes] = repository.changes([(commit, parent)])
        if not (changes and all(each.path in locks or checkout.is_in_a_site(each.path) for each in changes)):
            break
        commit = parent
    return checkout.at(commit)
