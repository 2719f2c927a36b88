"""Cites random lines of a repository's functions at an old commit, and holds `check --repo` to the rules of `audit`."""

import argparse
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from scripts.benchmarks.audit import Audit, Place
from scripts.benchmarks.checkouts import functions_in, git, years_before
from scripts.benchmarks.measuring import measure

_LENGTHS = (1, 1, 2, 4, 8, 20)


def random_places(repository: Path, commit: str, count: int, chance: random.Random) -> list[Place]:
    """Ranges inside the functions of those files that have changed since a commit."""
    paths = git(repository, "diff", "--name-only", "--no-renames", commit, "HEAD", "--", "*.go").splitlines()
    functions = functions_in(repository, commit, [path for path in paths if "/vendor/" not in f"/{path}"])
    places = set()
    for function in chance.sample(functions, min(count, len(functions))):
        first = chance.choice([number for number, line in enumerate(function.lines, function.first) if line.strip()])
        places.add(Place(commit, function.path, first, min(first + chance.choice(_LENGTHS) - 1, function.last)))
    return sorted(places)


def report(repository: Path, places: list[Place]) -> None:
    """Prints each fault, then the count of each status."""
    links = [f"https://github.com/a/b/blob/{each.commit}/{each.path}#L{each.first}-L{each.last}" for each in places]
    with tempfile.TemporaryDirectory() as scratch:
        document = Path(scratch, "links.md")
        document.write_text("".join(f"- <{link}>\n" for link in links), "utf-8")
        cost = measure("-m", "seedbook", "check", document, "--repo", repository, "--json", statuses=(0, 1))
    items, audit, wrong = json.loads(cost.output), Audit(repository), 0
    for place, item in zip(places, items, strict=True):
        faults = list(audit.faults_of_check(place, item))
        wrong += bool(faults)
        for fault in faults:
            print(f"  {place.commit[:10]} {place.path}#L{place.first}-L{place.last}: {item['upstream']}: {fault}")
    statuses = ", ".join(f"{count} {status}" for status, count in Counter(item["upstream"] for item in items).items())
    print(f"{repository.name}: {len(places) - wrong} of {len(places)} keep the rules ({statuses})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--years", type=float, default=2, help="how far back the old commit lies")
    parser.add_argument("--ranges", type=int, default=300)
    parser.add_argument("--random", type=int, default=1, help="the seed of the choice")
    args = parser.parse_args()
    for repository in map(Path.resolve, args.repositories):
        old = years_before(repository, args.years)
        report(repository, random_places(repository, old, args.ranges, random.Random(args.random)))


if __name__ == "__main__":
    main()
