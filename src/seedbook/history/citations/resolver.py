"""The one resolver: turns a link to lines of a file into a repository, a commit, a path and those lines."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from seedbook.base.core.file_links import FileLink
from seedbook.base.core.files import real_path
from seedbook.base.core.forges import same_address, web_address
from seedbook.base.core.origin import LineRange
from seedbook.base.core.problems import SeedbookError
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.command import GitError
from seedbook.base.git.repository import FileVersion, Repository
from seedbook.history.citations.ages import DocumentHistory, path_from

_SHORTEST_HASH = 6
_TOO_SHALLOW = "this shallow clone cannot tell {}; run `git fetch --unshallow`"


class Target(NamedTuple):
    """The lines that a link means."""

    checkout: Checkout
    """That of their repository, as it was given."""
    commit: str
    path: str
    lines: LineRange | None
    by: Literal["commit", "tag", "branch", "date", "path"]
    """How the commit was found. `date` is a branch as it stood when the link was written."""
    revision: str = ""
    """As the link names it."""


class Unresolved(NamedTuple):
    """Why the lines that a link means cannot be told."""

    reason: str
    is_foreign: bool = False
    """Whether it leads into none of the repositories."""


class Resolver:
    """Resolves links into some repositories."""

    def __init__(self, checkouts: Sequence[Checkout]) -> None:
        self._checkouts = checkouts
        self._repository_in = cache(_repository_in)
        self.history_of = cache(self._history_of)
        """A document's history, if it lies in a work tree."""

    def resolve(self, link: FileLink, document: Path | None = None) -> Target | Unresolved:
        """The lines that a link means in this document, which their file is sure to have."""
        try:
            target = self._resolve_url(link, document) if link.repo else self._resolve_path(link, document)
            return (isinstance(target, Target) and _missing(target)) or target
        except SeedbookError as error:
            return Unresolved(str(error))

    def _history_of(self, document: Path) -> DocumentHistory | None:
        repository = self._repository_in((path := real_path(document)).parent)
        return DocumentHistory(repository, path) if repository else None

    def _resolve_url(self, link: FileLink, document: Path | None) -> Target | Unresolved:
        remotes = [(each, name) for each in self._checkouts for name in _remotes_at(link.repo or "", each.repository)]
        for checkout, remote in remotes if link.kind != "commit" else ():
            for revision, path in link.readings():
                if link.kind != "tag" and (tip := _branch(revision, remote, checkout.repository)):
                    return self._as_written(Target(checkout, tip, path, link.lines, "branch", revision), document)
                if link.kind != "branch" and (tag := checkout.repository.refs.get(f"refs/tags/{revision}")):
                    commit = checkout.repository.commit_at(tag) or tag
                    return Target(checkout, commit, path, link.lines, "tag", revision)
        revision, path = next(link.readings())
        # A commit is its repository's under any address, but a very short hash may be another's by chance.
        own = [checkout for checkout, _ in remotes]
        for checkout in (*own, *(self._checkouts if len(revision) >= _SHORTEST_HASH else ())) if link.hash else ():
            if (found := checkout.repository.commit_at(revision)) and found.startswith(revision.lower()):
                return Target(checkout, found, path, link.lines, "commit", revision)
        if not own:
            return Unresolved(f"it leads into another repository, {link.repo}", is_foreign=True)
        if link.hash:
            return Unresolved(own[0].repository.lacking(link.hash))
        remedy = (
            "run `git fetch --unshallow --tags`" if own[0].repository.is_shallow else "fetch it, if it still exists"
        )
        return Unresolved(f"the clone has no branch or tag {revision}; {remedy}")

    def _as_written(self, target: Target, document: Path | None) -> Target | Unresolved:
        """Takes a link to a branch back to the day when it was committed."""
        history, repository = document and self.history_of(document), target.checkout.repository
        if not (history and (version := _first_version(history, target))):
            return target
        if history.repository.is_cut_off_at(version.commit):
            return Unresolved(_TOO_SHALLOW.format("when the link was written"))
        if commit := repository.commit_as_of(target.commit, version.authored):
            return target._replace(commit=commit, by="date")
        if repository.is_shallow:
            return Unresolved(_TOO_SHALLOW.format(f"what {target.revision} was when the link was written"))
        return Unresolved(f"{target.revision} had no commit yet when the link was written")

    def _resolve_path(self, link: FileLink, document: Path | None) -> Target | Unresolved:
        history = self.history_of(document or Path("-"))
        head = history and history.repository.commit_at("HEAD")
        same = (each for each in self._checkouts if history and _is_same(each.repository, history.repository))
        if not (history and head and (checkout := next(same, None))):
            return Unresolved("it is relative to a document in none of the repositories", is_foreign=True)
        target = Target(checkout, head, path_from(history.path, link.tail), link.lines, "path")
        if target.path.startswith("../"):
            return Unresolved("it leads out of the repository", is_foreign=True)
        if document and (version := _first_version(history, target)):
            if history.repository.is_cut_off_at(version.commit):
                return Unresolved(_TOO_SHALLOW.format("when the link was written"))
            target = target._replace(commit=version.commit)
        is_at_hand = checkout.repository.commit_at(target.commit)
        return target if is_at_hand else Unresolved(checkout.repository.lacking(target.commit))


def _repository_in(folder: Path) -> Repository | None:
    with suppress(GitError):
        return repository if (repository := Repository(folder)).work_tree else None
    return None


def _is_same(one: Repository, other: Repository) -> bool:
    """Whether two clones are of one repository."""
    if one.work_tree == other.work_tree or one.commit_at(other.commit_at("HEAD") or "-"):
        return True
    return any(same_address(ours, theirs) for ours in one.addresses for theirs in other.addresses)


def _remotes_at(address: str, repository: Repository) -> list[str]:
    remotes = repository.remotes.items()
    return [name for name, urls in remotes if any(same_address(web_address(url) or "", address) for url in urls)]


def _branch(name: str, remote: str, repository: Repository) -> str | None:
    """A branch's commit: the remote's, or else the local one. A `master` that is gone is the default branch."""
    found = repository.refs.get(f"refs/remotes/{remote}/{name}") or repository.refs.get(f"refs/heads/{name}")
    if not found and name in ("master", "HEAD"):
        return repository.default_branch(remote) or repository.commit_at("HEAD")
    return found


def _first_version(history: DocumentHistory, target: Target) -> FileVersion | None:
    def is_revision(name: str) -> bool:
        repository = target.checkout.repository
        refs = (f"refs/remotes/{remote}/{name}" for remote in repository.remotes)
        return name == "master" or any(ref in repository.refs for ref in refs) or bool(repository.commit_at(name))

    return history.first_version(target.path, target.lines, is_revision) if target.lines else None


def _missing(target: Target) -> Unresolved | None:
    """Why a target's file does not have its lines, if it does not."""
    file, at = target.checkout.at(target.commit).file(target.path), target.commit[:12]
    at += f", where {target.revision} stood when the link was written" if target.by == "date" else ""
    if not file:
        return Unresolved(f"there is no file {target.path} at {at}")
    if target.lines and target.lines[1] > len(file.lines):
        return Unresolved(f"{target.path} has no line {target.lines[1]} at {at}: it ends at {len(file.lines)}")
    return None
