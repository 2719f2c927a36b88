"""Measures the memory of `check --repo` on many links into one long table, which many commits edit."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

from scripts.benchmarks.checkouts import git
from scripts.benchmarks.measuring import measure

_HEAD = ["package rules", "", "var rules = []Rule{"]
_ROW_LINES = 5
_ROWS_IN_A_COMMIT = 10


def commit_table(repository: Path, limits: list[int]) -> str:
    """Commits a table with a row for each limit, and returns the commit."""
    lines = list(_HEAD)
    for number, limit in enumerate(limits):
        lines += ["\t{", f'\t\tName:  "rule-{number}",', f"\t\tLimit: {limit},", "\t\tAudit: true,", "\t},"]
    (repository / "rules.go").write_text("\n".join([*lines, "}", ""]), "utf-8")
    git(repository, "add", "rules.go")
    git(repository, "-c", "user.name=benchmark", "-c", "user.email=benchmark", "commit", "-qm", "Edit the rules")
    return git(repository, "rev-parse", "HEAD").strip()


def link_to_row(commit: str, row: int) -> str:
    first = len(_HEAD) + row * _ROW_LINES + 1
    return f"https://github.com/a/b/blob/{commit}/rules.go#L{first}-L{first + _ROW_LINES - 1}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3000)
    parser.add_argument("--links", type=int, default=100)
    parser.add_argument("--commits", type=int, default=15)
    args = parser.parse_args()
    chance, limits = random.Random(1), [0] * (args.lines // _ROW_LINES)
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch)
        subprocess.run(["git", "init", "-q", repository], check=True)
        cited = commit_table(repository, limits)
        for _ in range(args.commits):
            for row in chance.sample(range(len(limits)), _ROWS_IN_A_COMMIT):
                limits[row] += 1
            commit_table(repository, limits)
        rows = chance.sample(range(len(limits)), args.links)
        (repository / "rules.md").write_text("".join(f"- <{link_to_row(cited, row)}>\n" for row in rows), "utf-8")
        cost = measure("-m", "seedbook", "check", "rules.md", "--repo", ".", "--json", cwd=repository, statuses=(0, 1))
    items = zip(rows, json.loads(cost.output), strict=True)
    right = sum(
        len(item["commits"]) == limits[row] and (item["upstream"] == "same") == (not limits[row]) for row, item in items
    )
    print(f"{right} of {len(rows)} have their status and their commits")
    print(f"{cost.megabytes:.0f} MB (target 200), {cost.cpu_seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
