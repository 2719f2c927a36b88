"""Times `seedbook sync` on a real history, and checks its commits against git's and its names against a type check."""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from scripts.benchmarks.checkouts import Function, functions_in, git, go_files, site_of, years_before
from scripts.benchmarks.measuring import Cost, measure
from seedbook.seeds.store.upstream import read_upstream


def synced(repository: Path, site: Path, revision: str, *, with_go: bool) -> Cost:
    shutil.rmtree(site / "seedbook.upstream", ignore_errors=True)
    with tempfile.TemporaryDirectory() as only_git:
        Path(only_git, "git").symlink_to(shutil.which("git") or "git")
        with patch.dict(os.environ, {} if with_go else {"PATH": only_git}):
            return measure("-m", "seedbook", "sync", repository, "--rev", revision, "--json", cwd=site)


def report_changes(repository: Path, old: str, site: Path) -> None:
    cost = synced(repository, site, "HEAD", with_go=False)
    items = json.loads(cost.output)
    start, agreeing, changed = time.perf_counter(), 0, 0
    for item in items:
        place = item["now"] or item["was"]
        span = "-L{},{}:{}".format(*place["lines"], place["path"])
        commits = git(
            repository, "log", "-s", "--format=%H", span, *([f"{old}..HEAD"] if item["now"] else [old])
        ).split()
        changed += item["status"] == "changed"
        agreeing += item["status"] == "changed" and item["changed_in"] in commits[-1:]
    logs = time.perf_counter() - start
    unnamed = sum(item["status"] in ("changed", "gone") and not item["changed_in"] for item in items)
    print(
        f"Changes: {cost.seconds:.1f} s, {cost.seconds / logs:.2f} × `git log -L` (target 1), {cost.megabytes:.0f} MB"
    )
    print(
        f"  {agreeing} of {changed} changed ones have the oldest commit of `git log -L`; {unnamed} stale ones have none"
    )


def report_names(repository: Path, old: str, functions: list[Function], site: Path, scratch: Path) -> None:
    """The reference is scripts/benchmarks/typecheck, which checks whole packages on disk."""
    tree, checker = scratch / "tree", scratch / "typecheck"
    subprocess.run(["git", "clone", "-qs", "-n", repository, tree], check=True)
    git(tree, "checkout", "-q", old)
    subprocess.run(["go", "build", "-o", checker, "."], cwd=Path(__file__).with_name("typecheck"), check=True)
    folders = sorted({str(Path(each.path).parent) for each in functions})
    start = time.perf_counter()
    listing = subprocess.run([checker, *folders], cwd=tree, capture_output=True, text=True, check=True).stdout
    reference = time.perf_counter() - start
    synced(repository, site, old, with_go=True)  # fills Go's build cache
    without, cost = (synced(repository, site, old, with_go=with_go) for with_go in (False, True))

    lines = {(each.path, line) for each in functions for line in range(each.first, each.last + 1)}
    uses = [(path, int(line), name, place) for path, line, name, place in map(str.split, listing.splitlines())]
    true = {use for use in uses if use[:2] in lines}
    ours = {
        (key.path, line, name.name, "{}:{}".format(*name.place))
        for key, entry in read_upstream(site / "seedbook.upstream").items()
        for name in entry.at_origin.names or ()
        for line, _ in name.uses
        if name.place
    }
    known = {use[:3] for use in true}
    false = sum(use[:3] in known for use in ours - true)
    print(f"Names: {len(ours & true) / len(true):.2%} of {len(true):,} uses (target 98%), {false} false")
    ratios = (
        f"{seconds:.1f} s, {seconds / reference:.1f} ×" for seconds in (cost.seconds - without.seconds, cost.seconds)
    )
    print("  {} one type check (target 3); the whole sync {}".format(*ratios))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--excerpts", type=int, default=1000)
    parser.add_argument("--years", type=float, default=2)
    args = parser.parse_args()
    repository = args.repository.resolve()
    old = years_before(repository, args.years)
    functions = functions_in(repository, old, go_files(repository, old))
    functions = sorted(random.Random(1).sample(functions, min(args.excerpts, len(functions))))
    with tempfile.TemporaryDirectory() as scratch:
        site = site_of(functions, Path(scratch, "site"), old)
        measure("-m", "seedbook", "locate", repository, "--write", cwd=site)
        print(f"{len(functions):,} functions from {old[:10]}")
        report_changes(repository, old, site)
        report_names(repository, old, functions, site, Path(scratch))


if __name__ == "__main__":
    main()
