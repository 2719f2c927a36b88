"""Measures how time and memory grow from a seed of 1 MB to one of 10 MB.

    bench_size.py TREE [--build] [--only KIND...]

TREE is a tree of Go source, from which the seeds are cut.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, repeat
from pathlib import Path

from make_seeds import Tree, pasted_windows, read_tree

SIZES = (1_000_000, 10_000_000)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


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


def seedbook(folder: Path, *arguments: str) -> Cost:
    process = subprocess.Popen([sys.executable, "-m", "seedbook", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"seedbook {' '.join(arguments)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def measure(tree: Tree, kind: str, size: int, command: str) -> Cost:
    name, parts = KINDS[kind]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        seedbook(root, "init")
        with (root / "seeds" / name).open("wb") as seed:
            for part in parts(tree):
                seed.write(part.encode())
                if seed.tell() >= size:
                    break
        return seedbook(root, "split", f"seeds/{name}") if command == "split" else seedbook(root, "build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--build", action="store_true", help="measure `build` in place of `split`")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS, metavar="KIND")
    args = parser.parse_args()

    tree = read_tree(args.tree, random.Random(1))
    command = "build" if args.build else "split"
    print("| Command | Seed | CPU s, 1 MB | 10 MB | Ratio | Peak MB, 1 MB | 10 MB | Ratio |\n" + "|---" * 8 + "|")
    for kind in args.only:
        small, large = (measure(tree, kind, size, command) for size in SIZES)
        time = f"{small.seconds:.1f} | {large.seconds:.1f} | {large.seconds / small.seconds:.1f}"
        memory = f"{small.megabytes:.0f} | {large.megabytes:.0f} | {large.megabytes / small.megabytes:.1f}"
        print(f"| `{command}` | {kind} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
