"""The commits that lead to a tip: its main line, and the commits that each step of that line brought in."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.verdicts import Commit
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.graph import main_line
from seedbook.base.git.objects import FileChange


class History:
    """The history of one checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._repository, self._tip = checkout.repository, checkout.commit
        self.parents = self._repository.parents(checkout.commit)
        self.line = main_line(checkout.commit, self.parents)[::-1]
        """The commits along first parents, oldest first. A *position* is an index of this."""
        self._positions = self._arrivals()
        self._brought: dict[int, list[str]] = defaultdict(list)
        for commit in reversed(self.parents):
            self._brought[self._positions[commit]].append(commit)

    def position_of(self, commit: str) -> int | None:
        """The position of the step that brought a commit in. None if the tip does not contain it."""
        return self._positions.get(commit)

    def commits_between(self, start: str, position: int) -> Sequence[str]:
        """The commits that a step of the line has and an earlier commit lacks, each after its parents."""
        if position and start == self.line[position - 1]:
            return self._brought[position]
        return list(reversed(self._repository.parents(self.line[position], since=[start])))

    def is_whole_since(self, position: int) -> bool:
        """Whether the clone has all that the steps from a position on brought in. A shallow one may not."""
        roots = (commit for commit, parents in self.parents.items() if not parents)
        return not any(
            self._positions[root] >= max(position, 1) and self._repository.is_cut_off_at(root) for root in roots
        )

    def changes_after(self, position: int, paths: Collection[str]) -> dict[int, Mapping[str, FileChange]]:
        """By position, what each later step did to these files. Steps that left them alone are not listed."""
        positions = range(position + 1, len(self.line))
        changes = self.changes_by([self.line[each] for each in positions], paths)
        return {each: changes[self.line[each]] for each in positions if self.line[each] in changes}

    def changes_by(self, commits: Sequence[str], paths: Collection[str]) -> dict[str, Mapping[str, FileChange]]:
        """What each commit did to these files, against its first parent. Those that left them alone are not listed."""
        steps = [(commit, self.parents[commit][0]) for commit in commits if self.parents[commit]]
        found = self._repository.changes(steps, sorted(paths)) if steps and paths else [[] for _ in steps]
        wanted = ({change.path: change for change in changes if change.path in paths} for changes in found)
        return {commit: changes for (commit, _), changes in zip(steps, wanted, strict=True) if changes}

    def described(self, hashes: Collection[str]) -> dict[str, Commit]:
        """Each of these commits with its date, its subject and the pull request that brought it in."""
        steps = {each: self.line[self._positions[each]] for each in hashes}
        commits = self._repository.commits({*steps, *steps.values()}, before=self._tip)
        numbers = {each: commits[step].pull_request or commits[each].pull_request for each, step in steps.items()}
        return {each: replace(commits[each], pull_request=number) for each, number in numbers.items()}

    def _arrivals(self) -> dict[str, int]:
        """For each commit, the position on the first-parent line of the step that brought it in."""
        positions: dict[str, int] = {}
        for position, commit in enumerate(self.line):
            pending = [commit]
            while pending:
                if (each := pending.pop()) not in positions:
                    positions[each] = position
                    pending += self.parents[each]
        return positions
