"""A git repository, read through plumbing commands: committed objects only, offline, and nothing is changed.

This module has its remotes, branches and work tree. It builds on `graph`, that on `objects`, and that on `runner`.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

from seedbook.base.core.forges import web_address
from seedbook.base.git.command import GitError
from seedbook.base.git.graph import CommitGraph
from seedbook.base.git.runner import pathspecs

_TEST_MERGES = "refs/remotes/pull/"


class Repository(CommitGraph):
    """A work tree, a folder inside one, or a bare repository."""

    @cached_property
    def work_tree(self) -> Path | None:
        """Its top folder on disk. None for a bare repository."""
        return next(map(Path, self._ask("rev-parse", "--show-toplevel")), None)

    @cached_property
    def remotes(self) -> dict[str, list[str]]:
        """The URLs of each remote, `origin` first: as configured, and as `insteadOf` rewrites them."""
        names = sorted(self._ask("remote"), key=lambda name: (name != "origin", name != "upstream"))
        return {
            name: [*self._ask("config", "--get", f"remote.{name}.url"), *self._ask("remote", "get-url", "--", name)]
            for name in names
        }

    @cached_property
    def addresses(self) -> tuple[str, ...]:
        """The web address of each remote, in that order."""
        return tuple(dict.fromkeys(filter(None, map(web_address, chain(*self.remotes.values())))))

    @cached_property
    def refs(self) -> dict[str, str]:
        """What each branch and tag points at, by its full name."""
        rows = self._ask("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes", "refs/tags")
        return dict(row.split(" ") for row in rows)

    @property
    def has_tracking_branches(self) -> bool:
        """Whether it has any remote-tracking branch. The test merge that CI fetches for a pull request is none."""
        return any(name.startswith("refs/remotes/") and not name.startswith(_TEST_MERGES) for name in self.refs)

    def default_branch(self, *remotes: str) -> str | None:
        """The tip of the default branch on these remotes, or on any; or else of the local one.

        A fork's may lag behind, so one that continues the first remote's counts in its place.
        """
        if self.work_tree is None and (own := self.commit_at("HEAD")):
            return own
        tip = self.refs.get(self._default_ref(remotes))
        for remote in remotes or self.remotes:
            ref = self._default_ref([remote])
            if tip and ref.startswith("refs/remotes/") and self.merge_base(tip, self.refs[ref]) == tip:
                tip = self.refs[ref]
        return tip

    def default_branch_name(self) -> str:
        """The default branch's name, or else `HEAD`."""
        ref = self._default_ref(())
        target = self._ask("symbolic-ref", "-q", ref) if ref.endswith("/HEAD") else ()
        return re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", next(iter(target), ref)) or "HEAD"

    def read_tips(self) -> list[str]:
        """Where HEAD, every branch and every tag point at this moment. It is never cached, and so shows a change."""
        return self._ask("show-ref", "--head")

    def files_of_tips(self) -> list[Path]:
        """The files and folders of git's own that change when HEAD, a branch or a tag does."""
        own, common = (self.folder / path for path in self._ask("rev-parse", "--git-dir", "--git-common-dir"))
        return [own / "HEAD", *(common / name for name in ("refs", "packed-refs", "reftable", "shallow"))]

    def ignored_paths(self, under: str) -> list[str]:
        """The files and whole folders at or under a path from the root that git ignores, and does not track."""
        options = ("-z", "--full-name", "--others", "--ignored", "--exclude-standard", "--directory")
        listing = self._run("ls-files", *options, "--", *pathspecs([under]))
        return [os.fsdecode(path) for path in listing.split(b"\0") if path]

    def has_rule_to_ignore(self, path: str) -> bool:
        """Whether a rule ignores this very file or folder, given from `folder`, and git tracks nothing there."""
        return bool(self._ask("check-ignore", "--", f"./{path}"))

    def branches_with(self, commit: str) -> list[str]:
        """The tips of the branches that contain a commit."""
        tips = self._ask("for-each-ref", "--format=%(objectname)", f"--contains={commit}", "refs/heads", "refs/remotes")
        return list(dict.fromkeys(tips))

    def unpushed(self, commit: str, *remotes: str) -> dict[str, list[str]]:
        """The parents of each commit up to this one that no branch of these remotes has, or of any remote.

        It is empty in a clone with no remote-tracking branch, which cannot tell.
        """
        if not self.has_tracking_branches:
            return {}
        pushed = [f"--remotes={remote}/*" for remote in remotes] or ["--remotes"]
        rows = self._run("rev-list", "--date-order", "--parents", commit, "--not", *pushed, "--").decode()
        return {child: parents for child, *parents in map(str.split, rows.splitlines())}

    def root_commit(self, commit: str) -> str | None:
        """Where the history starts. A shallow clone knows only if it was made from a folder that is still there."""
        if not self.is_shallow:
            return next(iter(self._ask("rev-list", "--first-parent", "--max-parents=0", commit, "--")), None)
        for remote in chain(*self.remotes.values()):
            if remote.startswith("file:///"):
                with suppress(GitError):
                    source = Repository(Path(remote.removeprefix("file://")))
                    if not source.is_shallow:
                        return source.root_commit(commit)
        return None

    def _default_ref(self, remotes: Sequence[str]) -> str:
        """The default branch's full name: on the first of these remotes, or of all, that has one; or else here."""
        homes = [*(f"remotes/{each}" for each in remotes or self.remotes), "heads"]
        names = (f"refs/{home}/{name}" for home in homes for name in ("HEAD", "main", "master", "trunk"))
        return next((name for name in names if name in self.refs), "")
