"""Times `seedbook drift` against `locate` on the functions of an old commit, and holds it to the rules of `audit`."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from scripts.benchmarks.audit import Audit, Place, place_of
from scripts.benchmarks.checkouts import Function, functions_in, go_files, site_of, years_before
from scripts.benchmarks.measuring import measure


def report(repository: Path, old: str, functions: list[Function]) -> None:
    """Prints each fault, then the count and the times."""
    with tempfile.TemporaryDirectory() as scratch:
        site = site_of(functions, Path(scratch))
        start_up = measure("-m", "seedbook", "drift", "--help").cpu_seconds
        locate = measure("-m", "seedbook", "locate", repository, "--rev", old, cwd=site)
        measure("-m", "seedbook", "locate", repository, "--rev", old, "--write", cwd=site)
        drift = measure("-m", "seedbook", "drift", repository, "--json", cwd=site, statuses=(0, 1))
    items = {(item["was"]["path"], item["was"]["lines"][0]): item for item in json.loads(drift.output)}
    audit, wrong = Audit(repository), 0
    for each in functions:
        item = items.get((each.path, each.first), {"status": None, "now": None})
        cited = Place(old, each.path, each.first, each.last)
        for fault in list(audit.faults_of_status(cited, item["status"], place_of(item["now"])))[:1]:
            wrong += 1
            print(f"  {each.path}:{each.first} {each.name}: {item['status']}: {fault}")
    ratio = (drift.cpu_seconds - start_up) / (locate.cpu_seconds - start_up)
    print(f"{repository.name}: {len(functions) - wrong:,} of {len(functions):,} keep the rules")
    print(f"  {drift.cpu_seconds:.1f} s of CPU, {ratio:.1f} × `locate` (target 5), {drift.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--years", type=float, default=2, help="how far back the old commit lies")
    parser.add_argument("--functions", type=int, default=3000, help="how many to take, at random")
    parser.add_argument("--files", default="", help="take only files whose path has this text")
    args = parser.parse_args()
    for repository in map(Path.resolve, args.repositories):
        old = years_before(repository, args.years)
        functions = functions_in(repository, old, [path for path in go_files(repository, old) if args.files in path])
        report(repository, old, sorted(random.Random(1).sample(functions, min(args.functions, len(functions)))))


if __name__ == "__main__":
    main()
