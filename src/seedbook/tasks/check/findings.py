"""A link with the verdict on its lines, and the words and JSON that reports give it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from seedbook.base.core.phrases import counted
from seedbook.base.core.verdicts import Commit, Verdict
from seedbook.history.citations.checked import Checked
from seedbook.history.citations.reader import Link

_MOST_NEARBY = 5
_STATES = ("same", "moved", "changed nearby", "changed", "gone", "checked", "unmerged", "not judged")


@dataclass(frozen=True)
class Finding:
    """One address in one line of a file."""

    file: Path
    link: Link
    verdict: Verdict
    checked: Checked
    """Its document's sign-offs."""

    @property
    def needs_reading(self) -> bool:
        """Whether its lines have changed or are gone, and nobody has signed that off."""
        return self.checked.needs_reading(self.verdict)

    @property
    def state(self) -> str:
        """Its status, or what a reader would rather know."""
        return self.checked.state_of(self.verdict)

    def unread(self) -> list[Commit]:
        """The commits that changed its lines or lines nearby, and that nobody has signed off."""
        edits = (*self.verdict.edits, *self.verdict.nearby)
        return [edit.commit for edit in edits if not self.checked.entry_for(edit.commit)]

    def place_json(self) -> dict[str, object]:
        """Where it stands, under `--json`."""
        return {"file": str(self.file), "line": self.link.line, "url": self.link.written}

    def verdict_json(self) -> dict[str, object]:
        """What upstream did with its lines, under `--json`."""
        commits = [edit.commit.hash for edit in self.verdict.edits]
        return {
            "upstream": self.verdict.status,
            "reason": self.verdict.reason,
            "changed_in": next(iter(commits), None),
            "commits": commits,
            "nearby": [edit.commit.hash for edit in self.verdict.nearby],
            "checked": self.checked.covers(self.verdict),
        }

    def commit_lines(self, among: Container[str] | None = None) -> Iterator[str]:
        """A line for each commit that changed its lines, or each of those `among`, and for the last few nearby."""
        verdict = self.verdict
        direct, nearby = (
            [edit.commit for edit in edits if among is None or edit.commit.hash in among]
            for edits in (verdict.edits, verdict.nearby)
        )
        for commit in sorted((*direct, *nearby[-_MOST_NEARBY:]), key=lambda commit: commit.age):
            notes = ["nearby"] * (commit not in direct) + ["checked"] * bool(self.checked.entry_for(commit))
            yield commit_line(commit) + (f" [{', '.join(notes)}]" if notes else "")
        if earlier := len(nearby[:-_MOST_NEARBY]):
            yield f"and {counted(earlier, 'earlier commit')} nearby, which --json lists"
        if not verdict.has_all_commits and (verdict.is_stale or verdict.has_changed_nearby):
            yield "(not all of its commits are known)"


def commit_line(commit: Commit) -> str:
    """A commit's hash, date and subject."""
    return f"{commit.hash[:10]} {commit.date} {commit.subject}"


def tally(findings: Iterable[Finding]) -> str:
    """How many are in each state."""
    counts = Counter(each.state for each in findings)
    return ", ".join(f"{counts[state]} {state}" for state in _STATES if counts[state])


def sign_off_lines(findings: Sequence[Finding]) -> Iterator[str]:
    """For each document that cites changed code, the front matter that says its commits were read."""
    for file in dict.fromkeys(each.file for each in findings if each.needs_reading and each.unread()):
        own = [each for each in findings if each.file == file]
        commits = sorted({commit for each in own for commit in each.unread()}, key=lambda commit: commit.age)
        where = "under `checked:` in" if own[0].checked.entries else "into the front matter of"
        yield from ("", f"Once you have read these commits, paste this {where} {file}:")
        yield from () if own[0].checked.entries else ["checked:"]
        yield from (f"  {commit.hash[:10]}:  # {commit.date} {commit.subject}" for commit in commits)
