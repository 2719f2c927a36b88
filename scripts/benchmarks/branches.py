"""Replays a repository's merged branches as squashes, and judges the functions that each branch changed.

Each is cited at the branch's tip. Before the squash it must be `unmerged`; after it, `same` or `moved` if its text
stands there and `changed` if not. The last is asked again as a clone without the branch would, from what `add` stores.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scripts.benchmarks.checkouts import Function, functions_in, git
from seedbook.base.core.origin import Origin
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.history.track.branches import branch_work
from seedbook.history.track.judge import judge
from seedbook.history.track.ranges import PinnedLines

_MOST_FUNCTIONS = 10


def texts(clone: Path, commit: str, paths: list[str]) -> set[tuple[str, ...]]:
    return {each.lines for each in functions_in(clone, commit, paths)}


def replayed(clone: Path, merge: str, main: str, tip: str) -> Iterator[tuple[str, Function, str | None, bool]]:
    """For each function and each moment, its status and whether that is right."""
    base = git(clone, "merge-base", main, tip).strip()
    paths = [
        path
        for path in git(clone, "diff", "--name-only", "--no-renames", base, tip).splitlines()
        if path.endswith(".go")
    ]
    old, before, after = (texts(clone, commit, paths) for commit in (base, main, merge))
    names = Counter(each.name for each in functions_in(clone, tip, paths))
    cited = [
        each for each in functions_in(clone, tip, paths) if each.lines not in old | before and names[each.name] == 1
    ]
    cited = cited[:_MOST_FUNCTIONS]
    squash = git(clone, "commit-tree", "-m", "Squashed", "-p", main, f"{merge}^{{tree}}").strip()
    repository = Repository(clone)
    ranges = [PinnedLines(tip, each.path, (each.first, each.last), each.lines) for each in cited]
    works = branch_work(ranges, Checkout(repository, main))
    stored = [replace(each, commit="0" * len(tip), branch=works.get(each)) for each in ranges]
    for moment, commit, asked in (
        ("before", main, ranges),
        ("after", squash, ranges),
        ("after, without the branch", squash, stored),
    ):
        for function, (each, trail) in zip(cited, judge(asked, Checkout(repository, commit)).items(), strict=True):
            status = trail.verdict(Origin(each.path, each.lines), None).status
            right = ("unmerged",) if commit == main else ("same", "moved") if function.lines in after else ("changed",)
            yield moment, function, status, status in right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--merges", type=int, default=60)
    args = parser.parse_args()
    os.environ.update(
        {f"GIT_{who}_{what}": "benchmark" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    )
    for repository in args.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["git", "clone", "-qs", "--bare", repository, scratch], check=True)
            merges = git(
                repository,
                "rev-list",
                "--first-parent",
                "--merges",
                "--parents",
                f"-{args.merges}",
                "HEAD",
                "--",
                "*.go",
            )
            counts: Counter[str] = Counter()
            for merge in git(
                repository, "rev-list", "--no-walk", "--parents", *(row.split()[0] for row in merges.splitlines())
            ).splitlines():
                for moment, function, status, is_right in replayed(Path(scratch), *merge.split()[:3]):
                    counts[f"{moment}: {'right' if is_right else status}"] += 1
                    if not is_right:
                        print(f"  {merge[:10]} {function.name}: {status} {moment}")
        print(repository.name, *(f"{count} {what}" for what, count in sorted(counts.items())), sep="\n  ")


if __name__ == "__main__":
    main()
