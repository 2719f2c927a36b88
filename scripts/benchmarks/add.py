"""Times `seedbook add` by name beside one `git grep`, in a scratch repository of a tree of Go source."""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

from scripts.benchmarks.checkouts import functions_in, git_seconds, go_files
from scripts.benchmarks.locate import make_repository
from scripts.benchmarks.measuring import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--names", type=int, default=15)
    args = parser.parse_args()
    chance, ratios = random.Random(1), []
    with tempfile.TemporaryDirectory() as scratch:
        repository, site = make_repository(args.tree, Path(scratch, "tree")), Path(scratch, "site")
        paths = go_files(repository, "HEAD")
        measure("-m", "seedbook", "init", site)
        start_up = min(measure("-m", "seedbook", "check", cwd=site).cpu_seconds for _ in range(3))
        functions = functions_in(repository, "HEAD", chance.sample(paths, 10 * args.names))
        for each in chance.sample(functions, args.names):
            name = f"{Path(each.path).parent.name}.{each.name}"
            grep = git_seconds(repository, "grep", "-n", "-F", each.name.rpartition(".")[2], "HEAD")
            cost = measure("-m", "seedbook", "add", repository, name, "--to", "a.txt", cwd=site, statuses=(0, 1))
            ratios += [(cost.cpu_seconds - start_up) / grep] * (bool(cost.output))  # an ambiguous name adds nothing
        lines = sum((repository / path).read_bytes().count(b"\n") for path in paths)
    print(f"{lines:,} lines of Go, {len(ratios)} names")
    print(
        f"Median {statistics.median(ratios):.1f} ×, worst {max(ratios):.1f} × one `git grep` in the commit (target 10)"
    )


if __name__ == "__main__":
    main()
