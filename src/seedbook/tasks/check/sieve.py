"""Rules out, without walking them, the cited lines that a change cannot have touched.

Code leaves its file only for a declaration or a file that is added at that moment. So cited lines cannot be in one that
has stood in another package ever since their commit.
"""

import posixpath
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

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
        self._has_edited_parts = cache(self._find_all_edited_parts_at)
        self._edits_a_newer_part = cache(self._find_newer_part)
        self._arrival_in = cache(self._find_arrival)

    def lets_through(self, cited: PinnedLines) -> bool:
        """False if the change surely left some cited lines and their declarations alone."""
        paths = [path for path in self._change.paths if may_hold_code_of(path, cited.path)]
        # Code that was removed may come back to any file of its package.
        if any(posixpath.dirname(path) == posixpath.dirname(cited.path) for path in paths):
            return True
        try:
            return any(self._edits_a_newer_part(path, cited.commit) or self._brings_back(path, cited) for path in paths)
        except (GitError, TooLarge):
            return True

    def _find_newer_part(self, path: str, commit: str) -> bool:
        """Whether the change edits a part of a file which that file has lacked at a commit, or at any time since."""
        if not self._edited_parts(path):
            return False
        if not self._has_edited_parts(commit, path):
            return True
        arrival = self._arrival_in(path)
        return not arrival or self._change.base.repository.merge_base(arrival, commit) != arrival

    def _find_arrival(self, path: str) -> str | None:
        """The step since which a file has had all the parts that the change edits, without a break."""
        base = self._change.base
        steps = base.repository.steps_of(path, base.commit)
        unbroken = list(takewhile(lambda step: self._has_edited_parts(step, path), steps))
        return unbroken[-1] if unbroken else None

    def _brings_back(self, path: str, cited: PinnedLines) -> bool:
        """Whether the change adds a declaration to a file, under the name of one that holds the cited lines."""
        base, tip = self._change.base.commit, self._change.tip.commit
        origin, after = self._outlines.at(cited.commit, cited.path), self._outlines.at(tip, path)
        if not (origin and after):
            return False
        before = self._outlines.at(base, path)
        named = (part.body.names for part in origin.parts_at(cited.lines) if part.body.kind != "header")
        return any(after.parts_named(names) and not (before and before.parts_named(names)) for names in named)

    def _find_all_edited_parts_at(self, commit: str, path: str) -> bool:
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
