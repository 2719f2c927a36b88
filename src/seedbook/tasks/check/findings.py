"""A link with the verdict on its lines, and the words and JSON that reports give it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from seedbook.base.core.forges import pull_request_link
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import counted
from seedbook.base.core.verdicts import Commit, Edit, Verdict
from seedbook.history.citations.checked import Checked
from seedbook.history.citations.reader import Link

_MOST_STEPS = 3
_MOST_HASHES = 5
_STATES = ("same", "moved", "changed nearby", "comments only", "changed", "gone", "checked", "unmerged", "not judged")


@dataclass(frozen=True)
class Finding:
    """One address in one line of a file."""

    file: Path
    link: Link
    verdict: Verdict
    checked: Checked
    """Its document's sign-offs."""

    @property
    def cited(self) -> Origin | None:
        """The lines that it means, if that is known."""
        raise NotImplementedError

    @property
    def needs_reading(self) -> bool:
        """Whether its lines have changed or are gone, and nobody has signed that off."""
        return self.checked.needs_reading(self.verdict)

    @property
    def state(self) -> str:
        """Its status, or what a reader would rather know, such as `checked`."""
        return self.checked.state_of(self.verdict)

    def unread(self, edits: Iterable[Edit]) -> list[Edit]:
        """The given edits that a report lists: the ones that nobody has signed off."""
        return self.checked.unread(edits, self.verdict)

    def place_json(self) -> dict[str, object]:
        """Where it stands, under `--json`."""
        return {"file": str(self.file), "line": self.link.line, "url": self.link.written}

    def verdict_json(self) -> dict[str, object]:
        """What upstream did with its lines, under `--json`."""
        commits = [edit.commit.hash for edit in self.verdict.edits]
        return {
            "upstream": self.verdict.status,
            "reason": self.verdict.reason,
            "changed_in": commits[0] if commits else None,
            "commits": commits,
            "nearby": [edit.commit.hash for edit in self.verdict.nearby],
            "comments_only": self.verdict.comments_only,
            "checked": self.checked.covers(self.verdict),
            "sign_off": self.verdict.sign_off,
        }

    def commit_lines(self, *, is_brief: bool = False) -> Iterator[str]:
        """The unread commits that changed its lines: a line for each of the last few steps, or briefly one for all."""
        steps = _by_step(self.unread(self.verdict.edits))
        described = 1 if is_brief else _MOST_STEPS
        lines = [self._step_line(commits) for commits in steps[-described:]]
        if earlier := steps[:-described]:
            lines[0] = f"{self._in_short(earlier)}, then {lines[0]}"
        yield from lines
        if not self.verdict.has_all_commits:
            yield "(not all of its commits are known)"

    def latest_commit(self) -> str:
        """`, by` and the last unread commit to its lines or to lines nearby. Empty if there is none."""
        edits = self.unread(self.verdict.edits if self.state == "comments only" else self.verdict.nearby)
        if not edits:
            return ""
        lead = "by" if len(edits) == 1 else f"by {len(edits)} commits, last"
        return f", {lead} {self._step_line([edits[-1].commit])}"

    def _step_line(self, commits: Sequence[Commit]) -> str:
        """The hashes of one step's commits, with the first one's date, subject and pull request."""
        first = commits[0]
        return f"{_hashes(commits)} {first.date} {first.subject}{self._pull_request(first, unless_in=first.subject)}"

    def _in_short(self, steps: Sequence[Sequence[Commit]]) -> str:
        """Some steps by their hashes and pull requests alone."""
        if len(steps) > _MOST_HASHES:
            return f"{counted(sum(map(len, steps)), 'commit')} that --json lists"
        return ", ".join(_hashes(commits) + self._pull_request(commits[0]) for commits in steps)

    def _pull_request(self, commit: Commit, unless_in: str = "") -> str:
        """` (#12)` for a commit's pull request. Empty if that is unknown, or if some text names it already."""
        link = pull_request_link(self.cited, commit, {}) if self.cited else None
        return f" ({link.name})" if link and link.name not in unless_in else ""


SomeFinding = TypeVar("SomeFinding", bound=Finding)


def grouped(findings: Iterable[SomeFinding], key: Callable[[SomeFinding], Hashable]) -> list[list[SomeFinding]]:
    """The findings that share a key, in the order in which each key first occurs."""
    groups: dict[Hashable, list[SomeFinding]] = {}
    for each in findings:
        groups.setdefault(key(each), []).append(each)
    return list(groups.values())


def commit_line(commit: Commit) -> str:
    """A commit's hash, date and subject."""
    return f"{commit.hash[:10]} {commit.date} {commit.subject}"


def tally(findings: Iterable[Finding]) -> str:
    """How many findings are in each state, as `2 same, 1 gone`."""
    counts = Counter(each.state for each in findings)
    return ", ".join(f"{counts[state]} {state}" for state in _STATES if counts[state])


def _hashes(commits: Sequence[Commit]) -> str:
    """The short hashes of the first few commits."""
    hashes = " ".join(each.hash[:10] for each in commits[:_MOST_HASHES])
    return f"{hashes} …" if len(commits) > _MOST_HASHES else hashes


def _by_step(edits: Iterable[Edit]) -> list[list[Commit]]:
    """The commits of some edits, in one list for each pull request or direct commit."""
    steps = groupby(edits, lambda edit: edit.step or edit.commit.hash)
    return [[edit.commit for edit in some] for _, some in steps]
