"""Rules out, without reading history, the cited lines that a change cannot have touched.

Code leaves its file only for a declaration or a file that is added at that moment. So cited lines cannot be in one that
has stood in another package ever since their commit.
"""

import posixpath
from collections.abc import Sequence
from functools import cache, partial

from seedbook.base.git.checkout import TooLarge
from seedbook.base.git.command import GitError
from seedbook.history.track.moves import Outlines, may_hold_code_of
from seedbook.history.track.outlines import Part
from seedbook.history.track.ranges import PinnedLines
from seedbook.tasks.check.change import Change


class Sieve:
    """Sifts cited lines for one change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._outlines = Outlines(change.base)
        self._edited_parts = cache(self._find_edited_parts)
        self._has_edited_parts = cache(self._find_edited_names)
        self._edits_a_newer_part = cache(self._find_newer_part)
        self._steps_of = cache(partial(change.base.repository.steps_of, tip=change.base.commit))

    def lets_through(self, cited: PinnedLines) -> bool:
        """False if the change surely left some cited lines and their declarations alone."""
        paths = [path for path in self._change.paths if may_hold_code_of(path, cited.path)]
        # Code that was removed may come back to any file of its package.
        if any(posixpath.dirname(path) == posixpath.dirname(cited.path) for path in paths):
            return True
        try:
            return any(self._edits_a_newer_part(path, cited.commit) for path in paths)
        except (GitError, TooLarge):
            return True

    def _find_newer_part(self, path: str, commit: str) -> bool:
        """Whether the change edits a part of a file which that file has lacked at a commit, or at any time since."""
        if not self._edited_parts(path):
            return False
        if not self._has_edited_parts(commit, path):
            return True
        base = self._change.base
        then = base.at(commit).blob(path)
        if then == base.blob(path):
            return False
        for step in self._steps_of(path):
            if base.at(step).blob(path) == then:
                return False
            if not self._has_edited_parts(step, path):
                break
        return True

    def _find_edited_names(self, commit: str, path: str) -> bool:
        """Whether a file stands at a commit, and declares there every name whose declaration the change edits."""
        file = self._outlines.at(commit, path)
        if file is None:
            return False
        for part in self._edited_parts(path):
            if part.body.kind in ("file", "header"):  # these move only with their whole file
                continue
            if not (part.body.names and file.declares(part.body.names)):
                return False
        return True

    def _find_edited_parts(self, path: str) -> Sequence[Part]:
        """The parts that a file had before the change, and that it has otherwise or not at all after it."""
        before = self._outlines.at(self._change.base.commit, path)
        after = self._outlines.at(self._change.tip.commit, path)
        if before is None:
            return []
        if after is None or after.constraint.meaning != before.constraint.meaning:
            return before.parts
        others = after.parts_lacking_in(before)
        return [part for part in before.parts_lacking_in(after) if not any(map(part.reads_like, others))]
