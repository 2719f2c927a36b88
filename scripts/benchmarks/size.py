"""Measures how time and memory grow from a seed of 1 MB to one of 10 MB.

    python -m scripts.benchmarks.size TREE [--build] [--only KIND...]

TREE is a tree of Go source, from which the seeds are cut.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, product, repeat
from pathlib import Path

from scripts.benchmarks.measuring import Cost, measure
from scripts.make_seeds import Tree, pasted_windows, read_tree

SIZES = (1_000_000, 10_000_000)


def windows(tree: Tree) -> Iterator[tuple[str, int, list[str]]]:
    """Pieces of real files without end: path, first line and lines."""
    rng = random.Random(1)
    while True:
        for window in filter(None, pasted_windows(tree, rng)):
            yield window.path, window.start + 1, tree[window.path][window.start : window.stop]


def dump(tree: Tree) -> Iterator[str]:
    return ("\n".join(lines) + "\n\n" for _, _, lines in windows(tree))


def grep_output(tree: Tree) -> Iterator[str]:
    for path, first, lines in windows(tree):
        yield "".join(f"{path}:{number}:{line}\n" for number, line in enumerate(lines, first)) + "--\n"


def markdown(tree: Tree) -> Iterator[str]:
    return (
        f"## {path}\n\nFrom line {first}.\n\n~~~go\n" + "\n".join(lines) + "\n~~~\n\n"
        for path, first, lines in windows(tree)
    )


def go_file(tree: Tree) -> Iterator[str]:
    yield "package big\n\n"
    for number, (_, _, lines) in enumerate(windows(tree)):
        yield f"func f{number}() {{\n" + "".join(f"\tuse({json.dumps(line)})\n" for line in lines) + "}\n\n"


def no_blank_line(tree: Tree) -> Iterator[str]:
    return (f"{line}\n" for _, _, lines in windows(tree) for line in lines if line.strip())


def long_lines(_: Tree) -> Iterator[str]:
    return cycle(['var text = "' + r"\x1f" * 25_000 + '"\n\n', "var bytes = []byte{" + "0x1f, " * 16_000 + "}\n\n"])


def blank_lines(_: Tree) -> Iterator[str]:
    return repeat("func f() {}" + "\n" * 100_000)


KINDS: dict[str, tuple[str, Callable[[Tree], Iterator[str]]]] = {
    "dump": ("seed.txt", dump),
    "grep": ("seed.txt", grep_output),
    "markdown": ("seed.md", markdown),
    "go": ("seed.go", go_file),
    "no-blank-line": ("seed.txt", no_blank_line),
    "long-lines": ("seed.txt", long_lines),
    "blank-lines": ("seed.txt", blank_lines),
}


def write_seeds(tree_root: Path, kinds: Iterable[str], scratch: Path) -> None:
    tree = read_tree(tree_root, random.Random(1))
    for kind, size in product(kinds, SIZES):
        name, parts = KINDS[kind]
        folder = scratch / f"{kind}-{size}" / "seeds"
        folder.mkdir(parents=True)
        with (folder / name).open("wb") as seed:
            for part in parts(tree):
                seed.write(part.encode())
                if seed.tell() >= size:
                    break


def cost(site: Path, command: str) -> Cost:
    if command == "split":
        return measure("-m", "seedbook", "split", "seeds", cwd=site)
    measure("-m", "seedbook", "init", cwd=site)
    return measure("-m", "seedbook", "build", cwd=site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--build", action="store_true", help="measure `build` in place of `split`")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=list(KINDS), metavar="KIND")
    args = parser.parse_args()

    command = "build" if args.build else "split"
    print("| Command | Seed | CPU s, 1 MB | 10 MB | Ratio | Peak MB, 1 MB | 10 MB | Ratio |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts at its parent's, so this process must not hold the tree.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write_seeds, args.tree, args.only, Path(scratch)).result()
        for kind in args.only:
            small, large = (cost(Path(scratch, f"{kind}-{size}"), command) for size in SIZES)
            time = f"{small.cpu_seconds:.1f} | {large.cpu_seconds:.1f} | {large.cpu_seconds / small.cpu_seconds:.1f}"
            memory = f"{small.megabytes:.0f} | {large.megabytes:.0f} | {large.megabytes / small.megabytes:.1f}"
            print(f"| `{command}` | {kind} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
