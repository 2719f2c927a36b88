"""One checkout of the `repos` option, with what has been worked out from it."""

from collections.abc import Container

from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import ListedRepository, Project
from seedbook.base.core.upstream import OriginKey, Stamp, UpstreamRecord
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.tasks.locate.clones import checkout_for
from seedbook.tasks.locate.revisions import NothingPushed
from seedbook.tasks.sync.context import LINES_AROUND_A_CITATION
from seedbook.tasks.sync.session import Share, SyncSession
from seedbook.tasks.sync.syncing import upstream_of


class ListedCheckout:
    """A listed repository as it stood when it was opened. It answers each question once."""

    def __init__(self, listed: ListedRepository, repository: Repository, project: Project) -> None:
        """Raises SeedbookError if the repository is damaged, or lacks the listed revision."""
        self.repository = repository
        self._tips = repository.read_tips()
        if listed.revision is None and not repository.commit_at("HEAD"):
            raise SeedbookError(describe(listed.path, "git cannot read the commit at HEAD; try `git fsck`"))
        self._is_given = listed.revision is not None
        self.checkout = checkout_for(project, repository, listed.revision or "HEAD")
        self.problems = Problems()
        """What there is to say about the repository as a whole."""
        self._upstream: tuple[Checkout, Stamp] | None = None
        try:
            self._upstream = upstream_of(self.checkout, project.forges, self.problems, is_given=self._is_given)
        except NothingPushed as error:
            self.problems.notices += error.args
        self._judged: dict[OriginKey, tuple[UpstreamRecord | None, UpstreamRecord]] = {}
        """For each origin, what was stored of it, and the record that came of that."""

    def has_changed(self) -> bool:
        """Whether HEAD, a branch or a tag has moved since the repository was opened."""
        return self.repository.read_tips() != self._tips

    def judge(self, share: Share, session: SyncSession, cited: Container[OriginKey]) -> None:
        """Gives the session a record for each of these excerpts. `cited` are those that links have picked."""
        if self._upstream is None:
            return
        checkout, stamp = self._upstream
        stored = {key: session.upstream.get(key) for key in share}
        due = [key for key in share if not self._is_answered(key, stored[key], stamp)]
        due_cited = {key: share[key] for key in due if key in cited}
        due_others = {key: share[key] for key in due if key not in cited}
        session.update(due_cited, checkout, stamp, may_go_back=self._is_given, margin=LINES_AROUND_A_CITATION)
        session.update(due_others, checkout, stamp, may_go_back=self._is_given)
        for key in due:
            self._judged[key] = stored[key], _better(session.upstream[key], stored[key])
        for key in share:
            if key in self._judged and self._judged[key][0] == stored[key]:
                session.upstream[key] = self._judged[key][1]

    def _is_answered(self, key: OriginKey, stored: UpstreamRecord | None, stamp: Stamp) -> bool:
        """Whether judging an origin could tell nothing new: that was done, or a sync did it with more history."""
        if key in self._judged and self._judged[key][0] == stored:
            return True
        is_current = stored and stored.stamp and stored.stamp.commit.hash == stamp.commit.hash
        return bool(is_current) and self.repository.is_shallow


def _better(judged: UpstreamRecord, stored: UpstreamRecord | None) -> UpstreamRecord:
    """The new record, unless the checkout could not judge lines on which a verdict is stored."""
    if stored and judged.trail.reason and not stored.trail.reason:
        return stored
    return judged
