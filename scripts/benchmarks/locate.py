"""Measure `seedbook locate` on seeds cut from a tree of real Go source.

    python -m scripts.benchmarks.locate TREE [--other TREE] [--excerpts 1000] [--greps 1000] [--random 1]

TREE is copied into a scratch git repository. For each style of seed this prints how many excerpts come out whole with
their true place among the matches, how many matches are false, and the time and peak memory of `locate`
beside the time of one `git grep -F` for each excerpt. With --other, it also prints how many excerpts stay whole when
the checkout is that other tree, which does not hold them.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scripts.benchmarks.measuring import measure

MAKE_SEEDS = Path(__file__).parent.with_name("make_seeds.py")
SEEDBOOK = (sys.executable, "-m", "seedbook")
EXCERPTS_IN_A_SEED = {"search": 11, "pasted": 9}

Item = dict[str, Any]
Truth = dict[tuple[str, int, int], Item]


@dataclass(frozen=True)
class Run:
    items: list[Item]
    seconds: float
    megabytes: float


def make_repository(tree: Path, folder: Path) -> Path:
    shutil.copytree(tree, folder, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    for command in ("init -q", "add -Af", "commit -qm tree", "repack -adq"):
        subprocess.run(["git", *author, *command.split()], cwd=folder, check=True)
    return folder


def make_site(tree: Path, site: Path, style: str, excerpts: int, random: int) -> Truth:
    seeds = -(-excerpts // EXCERPTS_IN_A_SEED[style])
    subprocess.run([*SEEDBOOK, "init", site], check=True, capture_output=True)
    options = (f"--seeds={seeds}", f"--style={style}", f"--random={random}")
    subprocess.run([sys.executable, MAKE_SEEDS, tree, site, *options], check=True)
    truth = json.loads((site / "truth.json").read_text("utf-8"))
    return {(seed, *item["seed_lines"]): item for seed, items in truth.items() for item in items}


def run_seedbook(site: Path, *arguments: str | Path) -> Run:
    cost = measure("-m", "seedbook", *arguments, "--json", cwd=site)
    return Run(json.loads(cost.output), cost.seconds, cost.megabytes)


def place_in_seed(item: Item) -> tuple[str, int, int]:
    first, last = item["seed_lines"]
    return item["seed"], first, last


def stripped_lines(file: Path, first: int, last: int) -> list[str]:
    return [line.strip() for line in file.read_bytes().decode("utf-8-sig", "replace").split("\n")[first - 1 : last]]


def share_whole(items: list[Item], truth: Truth) -> float:
    return sum(place_in_seed(item) in truth for item in items) / len(truth)


def share_located(items: list[Item], truth: Truth) -> float:
    whole = ((item["matches"], true) for item in items if (true := truth.get(place_in_seed(item))))
    found = (any((m["path"], m["lines"]) == (true["path"], true["lines"]) for m in matches) for matches, true in whole)
    return sum(found) / len(truth)


def count_false(items: list[Item], site: Path, repository: Path) -> int:
    """Checked against the files on disk, with none of seedbook's code."""
    false = 0
    for item in items:
        excerpt = stripped_lines(site / "seeds" / item["seed"], *item["seed_lines"])
        false += sum(stripped_lines(repository / m["path"], *m["lines"]) != excerpt for m in item["matches"])
    return false


def grep_seconds(truth: Truth, site: Path, repository: Path, most: int) -> float:
    """Git greps the work tree, its fastest way, for each excerpt's longest line. Scaled up if `most` is fewer."""
    terms = [max(stripped_lines(site / "seeds" / seed, first, last), key=len) for seed, first, last in truth][:most]
    started = time.perf_counter()
    for term in terms:
        subprocess.run(["git", "grep", "-nF", "-e", term], cwd=repository, stdout=subprocess.DEVNULL, check=False)
    return (time.perf_counter() - started) * len(truth) / len(terms)


def figures(style: str, scratch: Path, args: argparse.Namespace) -> dict[str, str]:
    site, repository = scratch / style, scratch / "tree"
    truth = make_site(repository, site, style, args.excerpts, args.random)
    split = run_seedbook(site, "split", *sorted((site / "seeds").iterdir()))
    found = run_seedbook(site, "locate", repository)
    written = run_seedbook(site, "locate", repository, "--write")
    (site / "seedbook.lock").unlink()
    elsewhere = run_seedbook(site, "locate", scratch / "other") if args.other else None
    grep = grep_seconds(truth, site, repository, args.greps)
    return {
        "Excerpts": str(len(truth)),
        "Whole, by the splitter alone": f"{share_whole(split.items, truth):.1%}",
        "Whole, with the other checkout": f"{share_whole(elsewhere.items, truth):.1%}" if elsewhere else "not run",
        "Whole, with the true place among the matches": f"{share_located(found.items, truth):.1%}",
        "Matches reported": str(sum(len(item["matches"]) for item in found.items)),
        "False matches": str(count_false(found.items, site, repository)),
        "One `git grep -F` for each excerpt": f"{grep:.0f} s",
        "`locate`": f"{found.seconds:.1f} s ({found.seconds / grep:.3f} ×)",
        "`locate --write`": f"{written.seconds:.1f} s ({written.seconds / grep:.3f} ×)",
        "Peak memory": f"{max(found.megabytes, written.megabytes):.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--other", type=Path, help="a tree that does not hold the excerpts")
    parser.add_argument("--excerpts", type=int, default=1000, help="about how many, in each style")
    parser.add_argument("--greps", type=int, default=sys.maxsize, help="time only this many greps, and scale up")
    parser.add_argument("--random", type=int, default=1)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        make_repository(args.tree, scratch / "tree")
        if args.other:
            make_repository(args.other, scratch / "other")
        search, pasted = (figures(style, scratch, args) for style in EXCERPTS_IN_A_SEED)
    print("| | `search` | `pasted` |\n|---|---|---|")
    for row in search:
        print(f"| {row} | {search[row]} | {pasted[row]} |")


if __name__ == "__main__":
    main()
