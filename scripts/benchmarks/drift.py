"""Judges `seedbook drift` on real histories: every function of an old commit, by what became of its name.

A function that its folder still declares must be found there, as `changed` if its text differs. Any other must be
`gone`, unless `drift` gives a function that is new: under that name or with that body elsewhere, or renamed in its
folder. It must not be `gone` if its folder has one new function that is evidently it: with its body, or with its name
and most of its lines on another receiver.
"""

import argparse
import json
import posixpath
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from scripts.benchmarks.checkouts import Function, functions_in, go_files, site_of, years_before
from scripts.benchmarks.measuring import measure

Declared = dict[tuple[str, str], list[Function]]


def by_name(functions: list[Function]) -> Declared:
    declared = defaultdict(list)
    for each in functions:
        declared[posixpath.dirname(each.path), each.name].append(each)
    return declared


def is_like(other: Function, function: Function) -> bool:
    """Whether it has the function's body, or its name and most of its lines."""
    body = function.lines[1:]
    is_namesake = other.name.rpartition(".")[2].lower() == function.name.rpartition(".")[2].lower()
    return other.lines[1:] == body or (is_namesake and 2 * len(set(body) & set(other.lines)) > len(set(body)))


def is_evidently_renamed(function: Function, before: Declared, after: Declared) -> bool:
    folder = posixpath.dirname(function.path)
    old, new = (
        [
            each
            for key, some in side.items()
            if key[0] == folder and not other.get(key)
            for each in some
            if is_like(each, function)
        ]
        for side, other in ((before, after), (after, before))
    )
    return len(function.lines) > 3 and len(old) == len(new) == 1


def verdict(function: Function, item: dict[str, Any], before: Declared, after: Declared) -> str:
    folder, now = posixpath.dirname(function.path), item["now"]
    if now is None:
        if after[folder, function.name]:
            return "gone, but still declared"
        return "gone, but renamed" if is_evidently_renamed(function, before, after) else "right"
    place = now["path"], *now["lines"]
    there = posixpath.dirname(now["path"]), function.name
    if there[0] != folder and (after[folder, function.name] or any(is_like(each, function) for each in before[there])):
        return "in another package"
    if not after[there]:
        standing = (each for some in after.values() for each in some if (each.path, each.first, each.last) == place)
        new = (each for each in standing if not before.get((there[0], each.name)))
        is_renamed = any(there[0] == folder or is_like(each, function) for each in new)
        return "renamed" if is_renamed else "another function"
    places = {(each.path, each.first, each.last): each for each in after[there]}
    if not (found := places.get(place)):
        return "at other lines"
    is_same = [line.strip() for line in found.lines] == [line.strip() for line in function.lines]
    return "right" if is_same == (item["status"] != "changed") else "with the wrong status"


def report(repository: Path, old: str, verbose: bool) -> str:
    functions = functions_in(repository, old, go_files(repository, old))
    before, after = by_name(functions), by_name(functions_in(repository, "HEAD", go_files(repository, "HEAD")))
    functions = [each for [each, *others] in before.values() if not others and each.name not in ("init", "_")]
    with tempfile.TemporaryDirectory() as scratch:
        site = site_of(functions, Path(scratch))
        locate = measure("-m", "seedbook", "locate", repository, "--rev", old, cwd=site)
        measure("-m", "seedbook", "locate", repository, "--rev", old, "--write", cwd=site)
        drift = measure("-m", "seedbook", "drift", repository, "--json", cwd=site, statuses=(0, 1))
    items = {(item["was"]["path"], item["was"]["lines"][0]): item for item in json.loads(drift.output)}
    verdicts: Counter[str] = Counter()
    for each in functions:
        item = items.get((each.path, each.first))
        verdicts[said := verdict(each, item, before, after) if item else "not covered"] += 1
        if verbose and said not in ("right", "renamed"):
            print(f"{said}: {each.path}:{each.first} {each.name} {item and (item['status'], item['now'])}")
    renamed = verdicts.pop("renamed", 0)
    right = (verdicts.pop("right", 0) + renamed) / len(functions)
    wrong = ", ".join(f"{count} {said}" for said, count in verdicts.items()) or "none"
    times = f"{drift.seconds:.1f} s, {drift.seconds / locate.seconds:.1f} ×"
    return f"| {repository.name} | {len(functions):,} | {right:.2%} | {renamed} | {wrong} | {times} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--years", type=float, default=2, help="how far back the old commit lies")
    parser.add_argument("--verbose", action="store_true", help="list the wrong ones")
    args = parser.parse_args()
    print("| Repository | Functions | Right | Renamed | Wrong | Time, against `locate` |\n|---|---|---|---|---|---|")
    for repository in map(Path.resolve, args.repositories):
        print(report(repository, years_before(repository, args.years), args.verbose))


if __name__ == "__main__":
    main()
