"""Labelled seeds in memory, for fitting the splitter and for measuring it."""

import random
from pathlib import Path
from typing import NamedTuple

from scripts import make_seeds
from scripts.make_seeds import Tree, Window
from seedbook.seeds.reading.gofile import declaration_starts

STYLES = ("search", "pasted")
"""Those that cut code anywhere. A third, `declarations`, does not."""


class Labelled(NamedTuple):
    tree: Tree
    windows: list[Window]
    term: str | None

    def excerpts(self) -> list[list[str]]:
        """As they stand in the dump, whose first line has lost its indentation."""
        excerpts = [self.tree[window.path][window.start : window.stop] for window in self.windows]
        excerpts[0][0] = excerpts[0][0].lstrip()
        return excerpts


def labelled_seeds(root: Path, count: int, rng: random.Random) -> dict[str, list[Labelled]]:
    """That many seeds of each style."""
    tree = make_seeds.read_tree(root, rng)
    terms = make_seeds.common_terms(tree)
    if len(tree) < 50 or not terms:
        raise SystemExit(f"{root} holds too little Go source")
    seeds: dict[str, list[Labelled]] = {style: [] for style in STYLES}
    for term in rng.choices(sorted(terms), k=count):
        found = make_seeds.search_windows(tree, {term: terms[term]}, rng)
        seeds["search"].append(Labelled(tree, list(filter(None, found)), term))
        seeds["pasted"].append(Labelled(tree, list(filter(None, make_seeds.pasted_windows(tree, rng))), None))
    starts = {path: lines for path in tree if path.endswith(".go") and (lines := declaration_starts(tree[path]))}
    seeds["declarations"] = [Labelled(tree, declaration_windows(tree, starts, rng), None) for _ in range(count)]
    return seeds


def declaration_windows(tree: Tree, starts: dict[str, list[int]], rng: random.Random) -> list[Window]:
    """What a person selects: a declaration or a few from each of several files, or else many from one."""
    counts = rng.choices((1, 1, 1, 2, 3), k=rng.randint(2, 12)) if rng.random() < 0.8 else [rng.randint(3, 12)]
    windows = []
    for path, count in zip(rng.choices(sorted(starts), k=len(counts)), counts, strict=True):
        edges = [*starts[path], len(tree[path]) + 1]
        first = rng.randrange(max(1, len(edges) - count))
        windows.append(make_seeds.trimmed(tree, path, edges[first] - 1, edges[first : first + count + 1][-1] - 1))
    return list(filter(None, windows))
