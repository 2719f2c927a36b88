"""The one resolver: turns a link to lines of a file into a repository, a commit, a path and those lines."""

import posixpath
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from seedbook.base.core.file_links import FileLink
from seedbook.base.core.files import real_path
from seedbook.base.core.forges import same_address, web_address
from seedbook.base.core.origin import LineRange
from seedbook.base.core.problems import SeedbookError
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.command import GitError, is_git_directory
from seedbook.base.git.graph import FileVersion
from seedbook.base.git.paths import InSubmodule, later_names, real_path_at
from seedbook.base.git.repository import Repository
from seedbook.history.citations.ages import DocumentHistory, Writing
from seedbook.history.citations.versions import Documents, Sought, path_from

_SHORTEST_HASH = 6
"""A shorter one may be another repository's by chance."""
_FULL_HASH_LENGTHS = (40, 64)
_TOO_SHALLOW = "this shallow clone cannot tell {}; run `git fetch --unshallow`"


class Target(NamedTuple):
    """The lines that a link means."""

    checkout: Checkout
    """The checkout of the lines' repository, as the user gave it."""
    commit: str
    path: str
    lines: LineRange | None
    by: Literal["commit", "tag", "branch", "date", "path"]
    """How the commit was found. `date` is a branch as it stood when the link was written."""
    revision: str = ""
    """The commit, tag or branch as the link spells it."""
    named_path: str = ""
    """The path that the link names. It is not `path` behind a symbolic link, or if it was corrected after a rename."""
    branch_tip: str | None = None
    """For a link to a branch, that branch's commit today."""
    written_in: str | None = None
    """For a link by path or branch, the commit of the document's repository that first held it."""


class Unresolved(NamedTuple):
    """Why the lines that a link means cannot be told."""

    reason: str
    is_foreign: bool = False
    """Whether it leads into none of the repositories."""
    missing: Target | None = None
    """What it names, if the commit is at hand and has no such lines."""


class Resolver:
    """Resolves links into some repositories."""

    def __init__(self, checkouts: Sequence[Checkout]) -> None:
        self._checkouts = checkouts
        self._repository_in = cache(self._find_repository)
        self._documents_of = cache(Documents)
        self._is_same_file = cache(_is_same_file)
        self.history_of = cache(self._history_of)
        """A document's history, if it lies in a work tree."""

    def resolve(self, link: FileLink, document: Path | None = None) -> Target | Unresolved:
        """The lines that a link means in this document, which their file is sure to have."""
        try:
            today = self._resolve_url(link) if link.repo else self._resolve_path(link, document)
            if isinstance(today, Unresolved):
                return today
            *earlier, latest = map(self._with_its_lines, self._as_written(today, document))
            if _names_no_file(latest):
                return latest
            # A link whose path was corrected means its earlier path, unless that was wrong from the start.
            return next((each for each in earlier if isinstance(each, Target)), latest)
        except SeedbookError as error:
            return Unresolved(str(error))

    def _history_of(self, document: Path) -> DocumentHistory | None:
        """A document's history. None if it lies in no work tree."""
        path = real_path(document)
        repository = self._repository_in(path.parent)
        return DocumentHistory(self._documents_of(repository), path) if repository else None

    def _find_repository(self, folder: Path) -> Repository | None:
        """The repository whose work tree holds a folder. One that was given is used again, with its caches."""
        top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
        if top is None or is_git_directory(top):
            return None
        for checkout in self._checkouts:
            if checkout.repository.work_tree == top:
                return checkout.repository
        try:
            repository = Repository(top)
        except GitError:
            return None
        return repository if repository.work_tree else None

    def _resolve_url(self, link: FileLink) -> Target | Unresolved:
        """What a forge's link names today."""
        remotes = [(each, name) for each in self._checkouts for name in _remotes_at(link.repo or "", each.repository)]
        for checkout, remote in remotes:
            if target := _by_branch_or_tag(link, checkout, remote):
                return target
        revision, path = next(link.readings())
        if link.hash:
            # A commit is its repository's under any address, such as a fork's.
            others = self._checkouts if len(revision) >= _SHORTEST_HASH else ()
            for checkout in (*(checkout for checkout, _ in remotes), *others):
                commit = checkout.repository.commit_at(revision)
                if commit and commit.startswith(link.hash):
                    return Target(checkout, commit, path, link.lines, "commit", revision, path)
        if not remotes:
            return Unresolved(f"it leads into another repository, {link.repo}", is_foreign=True)
        checkout, remote = remotes[0]
        return Unresolved(_lacking_revision(link, checkout.repository, remote))

    def _resolve_path(self, link: FileLink, document: Path | None) -> Target | Unresolved:
        """What a relative link names today."""
        elsewhere = Unresolved("it is relative to a document in none of the repositories", is_foreign=True)
        history = self.history_of(document or Path("-"))
        if history is None:
            return elsewhere
        head = history.repository.commit_at("HEAD")
        checkout = next((each for each in self._checkouts if _is_same(each.repository, history.repository)), None)
        if not (head and checkout):
            return elsewhere
        path = path_from(history.path, link.tail)
        return Target(checkout, head, path, link.lines, "path", named_path=path)

    def _as_written(self, today: Target, document: Path | None) -> Sequence[Target | Unresolved]:
        """What a link named when it was first committed, under each path that it has had, oldest first."""
        if today.by not in ("branch", "path") or today.path.startswith("../") or not (document and today.lines):
            return [today]
        history = self.history_of(document)
        if history is None:
            return [today]
        repository = today.checkout.repository
        path_in = partial(_path_in, repository, today.path)
        is_same_file = partial(self._is_same_file, repository, today.commit)
        writings = history.writings(Sought(today.path, today.lines, path_in, is_same_file))
        if writings and history.repository.is_cut_off_at(writings[0].version.commit):
            return [Unresolved(_TOO_SHALLOW.format("when the link was written"))]
        return [_at_writing(today, each) for each in writings] or [today]

    def _with_its_lines(self, target: Target | Unresolved) -> Target | Unresolved:
        """The target at the real path of its file, or why no file has its lines."""
        if isinstance(target, Unresolved):
            return target
        repository = target.checkout.repository
        if target.by == "path" and not repository.commit_at(target.commit):
            return Unresolved(repository.lacking(target.commit))
        path = real_path_at(repository, target.commit, target.path)
        if isinstance(path, InSubmodule):
            return self._in_submodule(target, path)
        if path.startswith(("../", "/")):
            return Unresolved("it leads out of the repository", is_foreign=True)
        target = target._replace(path=path)
        reason = _why_missing(target)
        return Unresolved(reason, missing=target) if reason else target

    def _in_submodule(self, target: Target, place: InSubmodule) -> Target | Unresolved:
        """The target in the submodule's own repository, if that was given."""
        for checkout in self._checkouts:
            if checkout.repository.commit_at(place.commit):
                inner = Target(checkout, place.commit, place.path, target.lines, "path", named_path=place.path)
                return self._with_its_lines(inner)
        return Unresolved(f"it leads into another repository, the submodule {place.folder}", is_foreign=True)


def _by_branch_or_tag(link: FileLink, checkout: Checkout, remote: str) -> Target | None:
    """What a link names, if its revision is a branch or a tag of this checkout."""
    if link.kind == "commit":
        return None
    repository = checkout.repository
    for revision, path in link.readings():
        if link.kind != "tag" and (tip := _branch_tip(revision, remote, repository)):
            return Target(checkout, tip, path, link.lines, "branch", revision, path, tip)
        if link.kind != "branch" and (tag := repository.refs.get(f"refs/tags/{revision}")):
            return Target(checkout, repository.commit_at(tag) or tag, path, link.lines, "tag", revision, path)
    return None


def _branch_tip(name: str, remote: str, repository: Repository) -> str | None:
    """A branch's commit: the remote's, or else the local one. A `master` that is gone is the default branch."""
    found = repository.refs.get(f"refs/remotes/{remote}/{name}") or repository.refs.get(f"refs/heads/{name}")
    if not found and name in ("master", "HEAD"):
        return repository.default_branch(remote) or repository.commit_at("HEAD")
    return found


def _lacking_revision(link: FileLink, repository: Repository, remote: str) -> str:
    """Says that the clone lacks a link's revision, and how to get it."""
    if not link.hash:
        options = "--unshallow --tags" if repository.is_shallow else f"--tags {remote}"
        return f"the clone has no branch or tag {link.tail.partition('/')[0]}; run `git fetch {options}`"
    if repository.is_shallow:
        return repository.lacking(link.hash)
    # Git fetches a commit only by its full hash.
    wanted = link.hash if len(link.hash) in _FULL_HASH_LENGTHS else '"+refs/*:refs/fetched/*"'
    return f"the clone lacks the commit {link.hash[:12]}; run `git fetch {remote} {wanted}`"


def _path_in(repository: Repository, likely_path: str, link: FileLink) -> str:
    """The path that a link names. After a branch that no longer exists, that is `likely_path` if it ends so."""
    if not link.repo:
        return link.tail
    for revision, path in link.readings():
        refs = [f"refs/{home}/{revision}" for home in ("heads", "tags", *(f"remotes/{r}" for r in repository.remotes))]
        if path == likely_path or revision in ("master", "HEAD", link.hash) or any(map(repository.refs.get, refs)):
            return path
    return link.tail.partition("/")[2]


def _is_same_file(repository: Repository, tip: str, earlier: str, later: str) -> bool:
    """Whether two paths in links mean one file: it was renamed, or one path has its name in a folder that never had it.

    The second is what becomes of a relative link whose document moves.
    """
    if later in later_names(repository, earlier, tip):
        return True
    if posixpath.basename(earlier) != posixpath.basename(later):
        return False
    return any(path.startswith("../") or not repository.versions_of(path, tip) for path in (earlier, later))


def _names_no_file(resolved: Target | Unresolved) -> bool:
    """Whether a link was dead when it got its present path, as a relative one is after its document moved."""
    missing = resolved.missing if isinstance(resolved, Unresolved) else None
    return missing is not None and not missing.checkout.at(missing.commit).blob(missing.path)


def _at_writing(today: Target, writing: Writing) -> Target | Unresolved:
    """Takes a link by path or branch back to the moment when it was committed."""
    target = today._replace(path=writing.path, written_in=writing.version.commit)
    if today.by == "path":
        return target._replace(commit=writing.version.commit)
    repository = today.checkout.repository
    if commit := _branch_as_of(repository, today.commit, writing.version):
        return target._replace(commit=commit, by="date")
    if repository.is_shallow:
        return Unresolved(_TOO_SHALLOW.format(f"what {today.revision} was when the link was written"))
    return Unresolved(f"{today.revision} had no commit yet when the link was written")


def _branch_as_of(repository: Repository, tip: str, version: FileVersion) -> str | None:
    """What a branch was when a document's version was written. Within that second, descent tells what came first."""
    commit = repository.commit_as_of(tip, version.authored)
    surely_earlier = repository.commit_as_of(tip, version.authored - 1)
    if commit == surely_earlier or not repository.commit_at(version.commit):
        return commit
    while commit and commit != surely_earlier and repository.merge_base(commit, version.commit) != commit:
        commit = repository.commit_at(f"{commit}^")
    return commit


def _why_missing(target: Target) -> str | None:
    """Why a target's file does not have its lines, if it does not."""
    file = target.checkout.at(target.commit).file(target.path)
    where = target.commit[:12]
    if target.by == "date":
        where += f", where {target.revision} stood when the link was written"
    if not file:
        return f"there is no file {target.path} at {where}"
    if target.lines and target.lines[1] > len(file.lines):
        return f"{target.path} has no line {target.lines[1]} at {where}: it ends at {len(file.lines)}"
    return None


def _is_same(one: Repository, other: Repository) -> bool:
    """Whether two clones are of one repository."""
    if one.work_tree == other.work_tree or one.commit_at(other.commit_at("HEAD") or "-"):
        return True
    return any(same_address(ours, theirs) for ours in one.addresses for theirs in other.addresses)


def _remotes_at(address: str, repository: Repository) -> list[str]:
    """The names of the remotes that have this web address."""
    remotes = repository.remotes.items()
    return [name for name, urls in remotes if any(same_address(web_address(url) or "", address) for url in urls)]
