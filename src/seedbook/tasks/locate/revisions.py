"""Chooses the commits whose code a site may publish: those that were pushed to a public remote."""

import posixpath
from collections.abc import Mapping

from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import LOCK
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.tasks.locate.clones import permalink_remote


class NothingPushed(SeedbookError):
    """No public remote has any commit of a checkout."""


class PublicHistory:
    """What a clone has pushed to `upstream`, or to the remote that permalinks use. Any other remote may be private."""

    def __init__(self, repository: Repository, forges: Mapping[str, str]) -> None:
        self._repository = repository
        public = ("upstream", permalink_remote(repository, forges))
        self._remotes = [name for name in repository.remotes if name in public]
        self._default_tip = repository.default_branch(*self._remotes)
        self._unpushed: dict[str, dict[str, list[str]]] = {}

    def upstream(self, head: Checkout, problems: Problems) -> Checkout:
        """The commit to judge by: the newest of `head` that the default branch has, as it was pushed.

        Adds a notice if that leaves commits out. Raises NothingPushed if there is no such commit.
        """
        if not self._repository.has_tracking_branches:
            return head
        if self.is_on_default_branch(head.commit):
            return self.pushed_part(head, problems)
        assert self._default_tip
        # A shallow clone, or a branch with a root of its own, shares no commit with the default branch.
        shared = self._repository.merge_base(head.commit, self._default_tip) or self._default_tip
        upstream = self.pushed_part(head.at(shared), Problems())
        if self.last_pushed(head.commit) == upstream.commit:
            self._note_unpushed(head.commit, problems)
        else:
            cause = f"is on a branch that has not landed, so verdicts are by the default one at {upstream.commit[:12]}"
            problems.notice(self._repository.folder, cause)
        return upstream

    def pushed_part(self, checkout: Checkout, problems: Problems) -> Checkout:
        """The checkout at its last pushed commit, with a notice if that is an earlier one. Raises NothingPushed."""
        commit = self.last_pushed(checkout.commit)
        if commit is None:
            remotes = " or ".join(self._remotes) or "a remote"
            cause = f"has no commit of HEAD that was pushed to {remotes}; push, fetch, or name a revision"
            raise NothingPushed(describe(self._repository.folder, cause))
        self._note_unpushed(checkout.commit, problems)
        return checkout.at(commit)

    def last_pushed(self, commit: str) -> str | None:
        """The commit if it was pushed, or else the newest before it that was. None if none was."""
        unpushed = self._unpushed_up_to(commit)
        if not unpushed:
            return commit
        pushed_parents = {parent for parents in unpushed.values() for parent in parents} - unpushed.keys()
        if not pushed_parents:
            return None
        commits = self._repository.commits(pushed_parents, before=commit).values()
        return max(commits, key=lambda each: each.age).hash

    def default_part(self, checkout: Checkout) -> Checkout:
        """The checkout if the default branch has its commit, and else the tip of that branch."""
        if self._default_tip is None or self.is_on_default_branch(checkout.commit):
            return checkout
        return checkout.at(self._default_tip)

    def is_on_default_branch(self, commit: str) -> bool:
        """Whether the default branch has this commit. In a clone with no such branch, every commit counts."""
        return self._default_tip is None or self._repository.merge_base(commit, self._default_tip) == commit

    def _unpushed_up_to(self, commit: str) -> dict[str, list[str]]:
        """The parents of each commit up to this one that the counted remotes lack."""
        if commit not in self._unpushed:
            self._unpushed[commit] = self._repository.unpushed(commit, *self._remotes)
        return self._unpushed[commit]

    def _note_unpushed(self, commit: str, problems: Problems) -> None:
        """Adds a notice of how many unpushed commits are left out, if any are."""
        if unpushed := self._unpushed_up_to(commit):
            remotes = " or ".join(self._remotes) or "a remote"
            cause = f"left out {counted(len(unpushed), 'commit')} not yet pushed to {remotes}"
            problems.notice(self._repository.folder, cause)


def before_own_commits(checkout: Checkout) -> Checkout:
    """The checkout, less any last commits that only store a sync. Else each sync would give the next one work."""
    repository = checkout.repository
    locks = {posixpath.normpath(f"./{root}/{LOCK}") for root in checkout.site_roots}
    commit = checkout.commit
    while locks and (parent := repository.commit_at(f"{commit}^")):
        [changes] = repository.changes([(commit, parent)])
        only_stores = all(each.path in locks or checkout.is_in_a_site(each.path) for each in changes)
        if not changes or not only_stores:
            break
        commit = parent
    return checkout.at(commit)
