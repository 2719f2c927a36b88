"""What a repository has gained after a revision, as `--since` asks: usually one pull request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from seedbook.base.core.file_links import FileLink
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.git.checkout import Checkout, commit_of
from seedbook.base.git.objects import FileChange
from seedbook.base.git.repository import Repository
from seedbook.history.citations.ages import DocumentHistory
from seedbook.history.citations.versions import from_root
from seedbook.history.track.moves import may_hold_code_of


@dataclass(frozen=True)
class Change:
    """The commits that a checkout has and a revision lacks, and the files that they changed."""

    base: Checkout
    """The latest commit that both have."""
    tip: Checkout
    files: Sequence[FileChange]

    @cached_property
    def commits(self) -> Mapping[str, Sequence[str]]:
        """The parents of each of its commits."""
        return self.tip.repository.parents(self.tip.commit, since=[self.base.commit])

    @cached_property
    def paths(self) -> frozenset[str]:
        """The files that it added, edited or removed."""
        return frozenset(each.path for each in self.files)

    def edits(self, document: DocumentHistory) -> bool:
        """Whether it added or edited a document."""
        return document.path in self.paths and bool(document.repository.commit_at(self.tip.commit))

    def wrote(self, link: FileLink, document: DocumentHistory) -> bool:
        """Whether it put a link in a document, other than by moving it from another."""
        return self.edits(document) and document.is_written_by(link, self.files)

    def may_reach(self, link: FileLink) -> bool:
        """Whether it changed any file of a kind that a link's code could stand in."""
        return any(may_hold_code_of(path, link.tail) for path in self.paths)

    def touches_file_of(self, link: FileLink, document: DocumentHistory | None) -> bool:
        """Whether it changed the file that a link seems to name."""
        tail = "/" + (from_root(link, document.path) if document else link).tail
        return any(tail.endswith(f"/{path}") for path in self.paths)


def change_after(revision: str, checkout: Checkout) -> Change:
    """What a checkout has gained after a revision. Raises SeedbookError if the clone cannot tell."""
    repository = checkout.repository
    commit = repository.commit_at(revision) if repository.is_shallow else commit_of(revision, repository)
    base = repository.merge_base(commit, checkout.commit) if commit else None
    if base is None and repository.is_shallow:
        raise SeedbookError(too_shallow(repository))
    if base is None:
        raise SeedbookError(describe(repository.folder, f"shares no history with {revision}"))
    [files] = repository.changes([(checkout.commit, base)])
    return Change(checkout.at(base), checkout, files)


def too_shallow(repository: Repository) -> str:
    """Says that `--since` needs all of a clone's history, and how to get it."""
    remedy = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
    return describe(repository.folder, f"is a shallow clone, which cannot tell what a change did; {remedy}")
