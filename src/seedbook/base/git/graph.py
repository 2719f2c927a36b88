"""Reads a repository's history: its commits, their order, and the versions of a file."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.forges import pull_request_of
from seedbook.base.core.phrases import subject_of
from seedbook.base.core.verdicts import Commit
from seedbook.base.git.objects import ObjectStore
from seedbook.base.git.runner import pathspecs


class FileVersion(NamedTuple):
    """A file as a commit left it."""

    commit: str
    authored: int
    """The commit's author date, in seconds."""
    path: str
    blob: str


class CommitGraph(ObjectStore):
    """The commits of a repository, and how they descend from each other."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.merge_base = lru_cache(maxsize=None)(self._merge_base)
        """The latest commit that two descend from, which may be either. None if this clone has none."""
        self.commits_to = lru_cache(maxsize=None)(self._commits_to)
        """The commits of the main line that changed a file, after one commit and up to another, oldest first."""
        self._dated_main_line = lru_cache(maxsize=16)(self._date_main_line)
        self.generations = lru_cache(maxsize=2)(self._count_generations)
        """For a commit and each before it, one more than its parents' highest."""

    @cached_property
    def is_shallow(self) -> bool:
        """Whether the clone lacks the start of its history."""
        return self._ask("rev-parse", "--is-shallow-repository") == ["true"]

    def parents(self, commit: str, since: Collection[str] = ()) -> dict[str, list[str]]:
        """The parents of a commit and of all before it, newest first. With `since`, only back to where those meet."""
        bases = [f"^{base}" for base in self._ask("merge-base", "--octopus", commit, *since)] if since else []
        rows = self._run("rev-list", "--date-order", "--parents", commit, *bases, "--").decode().splitlines()
        return {child: parents for child, *parents in map(str.split, rows)}

    def commits(self, hashes: Iterable[str], before: str | None = None) -> dict[str, Commit]:
        """The date and subject of each, and its generation if it is `before` or comes before that commit."""
        given = "".join(f"{each}\n" for each in hashes).encode()
        options = ("--no-walk", "--stdin", "--encoding=UTF-8", "--format=%x00%H%x00%cs%x00%ct%x00%B%x00")
        fields = self._run("rev-list", *options, given=given).decode(errors="replace").split("\0") if given else []
        generations = self.generations(before) if before and given else {}
        rows = (fields[at : at + 4] for at in range(1, len(fields), 5))
        return {
            name: Commit(
                name, date, subject_of(message), int(time or 0), generations.get(name, 0), pull_request_of(message)
            )
            for name, date, time, message in rows
        }

    def commit(self, name: str) -> Commit:
        """The date, subject and generation of one commit."""
        return self.commits([name], before=name)[name]

    def message(self, commit: str) -> str:
        """A commit's whole message."""
        printed = self._run("rev-list", "--no-walk", "--encoding=UTF-8", "--format=%B", commit, "--")
        return printed.decode(errors="replace").partition("\n")[2].strip()

    def is_older(self, commit: str, other: Commit) -> bool:
        """Whether a commit comes before another: by descent, or else by their committers' dates."""
        if self.commit_at(other.hash) and (base := self.merge_base(commit, other.hash)) in (commit, other.hash):
            return base != other.hash
        time = self.commits([commit])[commit].time
        # A whole clone that lacks the other commit has nothing that came after it.
        return time < other.time or (time == other.time and not (self.is_shallow or self.commit_at(other.hash)))

    def commit_as_of(self, tip: str, time: int) -> str | None:
        """What a branch was at a moment, by committer dates along first parents."""
        return next((commit for committed, commit in self._dated_main_line(tip) if committed <= time), None)

    def versions_of(self, path: str, tip: str) -> list[FileVersion]:
        """The versions of the file with this path up to a commit, newest first."""
        rows = (
            self._run("rev-list", "--date-order", "--format=%H %at", tip, "--", *pathspecs([path]))
            .decode()
            .splitlines()
        )
        folder, _, name = path.rpartition("/")
        blobs = (
            (commit, time, self.folder_at(commit, folder).files.get(name))
            for commit, time in map(str.split, rows[1::2])
        )
        return [FileVersion(commit, int(time), path, blob) for commit, time, blob in blobs if blob]

    def steps_of(self, path: str, tip: str) -> list[str]:
        """The commits of a tip's main line that changed a file, newest first."""
        return self._run("rev-list", "--first-parent", tip, "--", *pathspecs([path])).decode().split()

    def is_cut_off_at(self, commit: str) -> bool:
        """Whether this is a shallow clone that lacks the commit's parents."""
        header = (self.content(commit) or b"").partition(b"\n\n")[0]
        return b"\nparent " in header and self.is_shallow and not self.commit_at(f"{commit}^")

    def lacking(self, commit: str) -> str:
        """Says that the clone lacks a commit, and how to get it."""
        if self.is_shallow:
            return f"this shallow clone lacks the commit {commit[:12]}; run `git fetch --unshallow`"
        return f"the clone lacks the commit {commit[:12]}; pull or, if it is on no branch, `git fetch origin FULL_HASH`"

    def _merge_base(self, one: str, other: str) -> str | None:
        """The latest commit that two descend from. None if this clone has none."""
        return one if one == other else next(iter(self._ask("merge-base", one, other)), None)

    def _commits_to(self, path: str, since: str, tip: str) -> list[str]:
        """The steps that changed a file, after one commit and up to another, oldest first."""
        return self._ask("rev-list", "--first-parent", "--reverse", tip, f"^{since}", "--", *pathspecs([path]))

    def _date_main_line(self, tip: str) -> list[tuple[int, str]]:
        """The committer's time and the hash of each commit on a tip's first-parent line, newest first."""
        rows = self._ask("rev-list", "--first-parent", "--timestamp", tip, "--")
        return [(int(time), commit) for time, commit in map(str.split, rows)]

    def _count_generations(self, tip: str) -> dict[str, int]:
        """For a commit and each before it, one more than its parents' highest generation."""
        generations: dict[str, int] = {}
        for commit, parents in reversed(self.parents(tip).items()):
            generations[commit] = 1 + max((generations.get(parent, 0) for parent in parents), default=0)
        return generations


def main_line(tip: str, parents: Mapping[str, Sequence[str]]) -> list[str]:
    """The commits on the first-parent line from a tip, newest first."""
    commits = [tip]
    while parents.get(commits[-1]):
        commits.append(parents[commits[-1]][0])
    return commits
