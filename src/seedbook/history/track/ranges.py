"""The lines that the judge is asked about, and what stands in for their file in a clone that lacks its commit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from seedbook.base.core.origin import LineRange, Opening
from seedbook.base.core.verdicts import BranchWork
from seedbook.base.git.checkout import Checkout, SourceFile
from seedbook.base.git.command import GitError
from seedbook.base.golang.masking import DELIMITERS


@dataclass(frozen=True, eq=False)
class PinnedLines:
    """Lines of a file at a commit, and what stands in for that commit in a clone that lacks it."""

    commit: str
    path: str
    lines: LineRange
    text: Sequence[str] = ()
    above: Sequence[str] = ()
    below: Sequence[str] = ()
    """The rest of their declarations."""
    opening: Opening = Opening.CODE
    """What the first of all those lines starts in."""
    time: int = 0
    """The commit's date in seconds, if known."""
    branch: BranchWork | None = None

    def committed_file(self, clone: Checkout) -> SourceFile | None:
        """Their file, if this clone has it."""
        with suppress(GitError):  # a partial clone may lack it
            file = clone.at(self.commit).file(self.path) if clone.repository.commit_at(self.commit) else None
            return file if file and self.lines[1] <= len(file.lines) else None
        return None

    def file(self, clone: Checkout) -> SourceFile:
        """Their file or, failing that, one that is blank but for the stored lines."""
        return self.committed_file(clone) or self._stand_in

    @cached_property
    def _stand_in(self) -> SourceFile:
        """A file that has the stored lines at their numbers, for a commit that the clone lacks."""
        blank = self.lines[0] - len(self.above) - 1
        padding = [*[""] * (blank - 1), DELIMITERS[self.opening].rstrip()] if blank > 0 else []
        return SourceFile(self.path, "\n".join([*padding, *self.above, *self.text, *self.below, ""]))
