"""Compares the roles in the overviews of random searches with go/ast, as grep's output and as dumps.

A search is `git grep` for a random identifier that stands on 5 to 200 lines. Its dump is the same hunks without
prefixes, parted by blank lines. seedbook is not told the term. A `declared`, `set` or `called` is false unless an
identifier of that name has that role on the line. A line on which the term has such a role is found if it gets one.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from scripts.benchmarks.checkouts import git
from seedbook.base.core.problems import Problems
from seedbook.seeds.annotate.model import Use
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.sources import Source

JUDGED = ("declared", "set", "called")
LINES_WITH_A_TERM = range(5, 201)
SHORTEST_TERM = 4
_ROW = re.compile(r"(.+?\.go)[-:](\d+)[-:](.*)")

Place = tuple[str, int]
"""A path and a line."""
Truth = dict[Place, set[tuple[str, str]]]
"""The identifiers on each line, with their roles."""


class Row(NamedTuple):
    """A line of a seed, and where it is from. A separator is from nowhere."""

    text: str
    place: Place | None


def roles_by_go_ast(repository: Path) -> Truth:
    """The identifiers of a checkout's Go files, less vendored ones."""
    paths = git(repository, "ls-files", "--", "*.go", ":!vendor").splitlines()
    texts = "\n".join(json.dumps((repository / path).read_text("utf-8")) for path in paths)
    program = Path(__file__).with_name("roles_oracle") / "main.go"
    output = subprocess.check_output(["go", "run", program], input=texts, text=True)
    truth: Truth = defaultdict(set)
    for path, rows in zip(paths, output.splitlines(), strict=True):
        for line, name, role in json.loads(rows) or ():
            truth[path, line].add((name, role))
    return truth


def random_terms(truth: Truth, count: int, rng: random.Random) -> list[str]:
    """Identifiers to search for."""
    lines = Counter(name for found in truth.values() for name in {name for name, _ in found})
    return rng.sample(
        sorted(name for name in lines if lines[name] in LINES_WITH_A_TERM and len(name) >= SHORTEST_TERM), count
    )


def seeds_of(repository: Path, term: str, context: int) -> Iterator[tuple[str, list[Row]]]:
    """A search as grep's output and, if it has context, as a dump."""
    output = git(repository, "grep", "-nw", f"-C{context}", term, "--", "*.go", ":!vendor")
    printed = [(line, _ROW.match(line)) for line in output.removesuffix("\n").split("\n")]
    yield "grep", [Row(line, (row[1], int(row[2])) if row else None) for line, row in printed]
    if context:
        yield "dump", [Row(row[3], (row[1], int(row[2]))) if row else Row("", None) for _, row in printed]


def uses_by_seedbook(rows: list[Row]) -> tuple[str | None, dict[Place, Use]]:
    """The term that seedbook finds in a seed, and its use on each line."""
    source = Source("seed.txt", Path("seed.txt"), tuple(row.text for row in rows))
    seed = annotate_seed(assemble(source, Problems(), {}), ())
    found = {rows[each.excerpt.seed_lines[0] + use.line - 2].place: use for each in seed.excerpts for use in each.uses}
    return seed.term, {place: use for place, use in found.items() if place}


def judge(term: str, rows: list[Row], truth: Truth, *, verbose: bool) -> Counter[str]:
    """Counts one seed's false roles, and its lines with a role that were found and missed."""
    found_term, uses = uses_by_seedbook(rows)
    counts = Counter({"searches": 1, "terms": int(term in (found_term or ""))})
    if verbose and term != found_term:
        print(f"term: {found_term} for {term}, in {len(rows)} lines from {rows[0].text[:20]!r}")
    for text, place in rows:
        if place is None:
            continue
        use = uses.get(place)
        if use and use.role in JUDGED:
            counts["claimed"] += 1
            if (use.name.rpartition(".")[2], use.role) not in truth[place]:
                counts["false"] += 1
                print(f"false: {use.name} {use.role} at {place[0]}:{place[1]}: {text.strip()[-100:]}")
        if roles := {role for name, role in truth[place] if name == term and role in JUDGED}:
            verdict = "found" if use and use.role in roles else "missed"
            counts[verdict] += 1
            if verbose and verdict == "missed" and term == found_term:
                print(f"missed: {term} {roles} at {place[0]}:{place[1]}: {text.strip()[-100:]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--searches", type=int, default=100, help="of each repository")
    parser.add_argument("--context", type=int, nargs="+", default=[2, 3, 5, 8], help="lines of it, taken in turn")
    parser.add_argument("--random", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="also print what is missed")
    args = parser.parse_args()
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for repository in map(Path.resolve, args.repositories):
        truth = roles_by_go_ast(repository)
        terms = random_terms(truth, args.searches, random.Random(args.random))
        for term, context in zip(terms, cycle(args.context), strict=False):
            for form, rows in seeds_of(repository, term, context):
                totals[repository.name, form] += judge(term, rows, truth, verbose=args.verbose)
    print("| Repository | As | Terms named | Roles given | False | Lines with a role | Found |\n" + "|---" * 7 + "|")
    for (name, form), counts in totals.items():
        with_role = counts["found"] + counts["missed"]
        terms_named = f"{counts['terms']} of {counts['searches']}"
        cells = (
            name,
            form,
            terms_named,
            counts["claimed"],
            counts["false"],
            with_role,
            f"{counts['found'] / with_role:.1%}",
        )
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
