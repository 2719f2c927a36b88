"""Replays a repository's last merges through the manual's pull-request check, and prints every failure to be read.

Each merge or squash is checked out with its documents as they then stood, and the default branch is set back to its
first parent. Git alone then confirms each failure: some cited line, spacing aside, must be in that merge's own diff.
The check runs in this process, so that its times leave start-up aside. They are CPU times, git's included.
"""

import argparse
import gc
import json
import os
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

from click.testing import CliRunner

from scripts.benchmarks.checkouts import git
from seedbook.cli import main as seedbook

_WHOLE_RUNS = 3


class Run(NamedTuple):
    """What one `seedbook check` did."""

    has_failed: bool
    output: str
    cpu_seconds: float

    @property
    def items(self) -> list[dict[str, Any]]:
        """What it printed under `--json`."""
        return list(json.loads(self.output))


class Replayed(NamedTuple):
    """One merge, and its check."""

    commit: str
    paths: set[str]
    run: Run


def check(folder: str, *options: str) -> Run:
    """Runs `seedbook check` on a folder of the repository in the working directory."""
    before = sum(os.times()[:4])
    done = CliRunner().invoke(seedbook, ["check", folder, "--repo", ".", *options], catch_exceptions=False)
    has_failed, output = done.exit_code != 0, done.stdout
    del done
    gc.collect()  # ends git's long-lived processes, whose time counts only then
    return Run(has_failed, output, sum(os.times()[:4]) - before)


def clone_for_replay(source: Path, clone: Path, folder: str) -> str:
    """Makes a clone as the manual's workflow has it, with only the documents on disk. Returns its default branch."""
    git(source, "clone", "--shared", "--no-checkout", ".", str(clone))
    git(clone, "fetch", "origin", "+refs/remotes/origin/*:refs/remotes/origin/*", "+refs/pull/*/head:refs/pull/*/head")
    git(clone, "remote", "set-url", "origin", git(source, "remote", "get-url", "origin").strip())
    git(clone, "sparse-checkout", "set", folder)
    branch = git(clone, "branch", "--show-current").strip()
    git(clone, "checkout", "--detach")
    git(clone, "branch", "-D", branch)
    return branch


def replay(clone: Path, folder: str, branch: str, commit: str) -> Replayed:
    """Checks one merge, and prints its report if it fails."""
    git(clone, "checkout", "--detach", commit)
    git(clone, "update-ref", f"refs/remotes/origin/{branch}", f"{commit}^")
    run = check(folder, "--since", "HEAD^", "--json")
    if run.has_failed:
        confirmed = "git confirms it" if is_confirmed(clone, run.items) else "GIT DOES NOT CONFIRM IT"
        print(f"\n=== {git(clone, 'log', '-1', '--format=%h %cs %s').strip()} ({confirmed})")
        print(check(folder, "--since", "HEAD^").output, flush=True)
    return Replayed(commit, set(git(clone, "diff", "--name-only", "--no-renames", "HEAD^", "HEAD").split("\n")), run)


def is_confirmed(clone: Path, items: Sequence[dict[str, Any]]) -> bool:
    """Whether HEAD's own diff adds or removes a line of some listed link: its address, or its lines then or now."""
    diff = git(clone, "diff", "-w", "-U0", "HEAD^", "HEAD").split("\n")
    differing = {"".join(line[1:].split()) for line in diff if line.startswith(("+", "-"))} - {""}
    for item in items:
        if any(item["url"] in line for line in differing):
            return True
        for place in (item["cited"], item["now"]):
            if place and item["upstream"] in ("changed", "gone"):
                first, last = place["lines"]
                lines = git(clone, "show", f"{place.get('commit', 'HEAD')}:{place['path']}").split("\n")
                if any("".join(line.split()) in differing for line in lines[first - 1 : last]):
                    return True
    return False


def count_overlooked(clone: Path, whole: Run, replayed: Sequence[Replayed]) -> int:
    """How many of the replayed commits the whole check blames for a link, though no `--since` listed them for it."""
    in_replay = set(git(clone, "rev-list", replayed[-1].commit, f"^{replayed[0].commit}^").split())
    listed = {(item["url"], commit) for each in replayed for item in each.run.items for commit in item["commits"]}
    blamed = {(item["url"], commit) for item in whole.items for commit in item["commits"] if commit in in_replay}
    return len(blamed - listed)


def report(clone: Path, folder: str, replayed: Sequence[Replayed]) -> None:
    """Prints the counts, and the time of `--since` against that of the whole check at the last merge."""
    wholes = [check(folder, "--json") for _ in range(_WHOLE_RUNS)]
    outcomes = Counter(
        "fail" if each.run.has_failed else "pass with a notice" if each.run.items else "pass in silence"
        for each in replayed
    )
    print(f"{len(replayed)} merges: {', '.join(f'{count} {outcome}' for outcome, count in outcomes.most_common())}")
    print(f"Changes that the whole check finds and --since overlooked: {count_overlooked(clone, wholes[0], replayed)}")

    cited = {place["path"] for item in wholes[0].items for place in (item["cited"], item["now"]) if place}
    whole = statistics.median(each.cpu_seconds for each in wholes)
    unrelated = [each for each in replayed if not each.paths & cited]
    with_go = [each for each in unrelated if any(path.endswith(".go") for path in each.paths)]
    for kind, some in (("merges that touch no cited file", unrelated), ("of those, which touch Go", with_go)):
        if some:
            since = statistics.median(each.run.cpu_seconds for each in some)
            print(f"--since, median of {len(some)} {kind}: {since / whole:.2f} × {whole:.1f} s (target 0.1)")
    print(f"The whole report has {len(check(folder).output.splitlines())} lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone whose origin is on GitHub, with refs/pull/*/head")
    parser.add_argument("folder", help="its folder of documents")
    parser.add_argument("--merges", type=int, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        branch = clone_for_replay(args.repository.resolve(), clone, args.folder)
        commits = git(clone, "rev-list", "--first-parent", f"-{args.merges}", "HEAD").split()
        with chdir(clone):
            replayed = [replay(clone, args.folder, branch, commit) for commit in reversed(commits)]
            report(clone, args.folder, replayed)


if __name__ == "__main__":
    main()
