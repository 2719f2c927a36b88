"""Labelled seeds in memory, for fitting the splitter and for measuring it."""

import random
from pathlib import Path
from typing import NamedTuple

import make_seeds
from make_seeds import Tree, Window

STYLES = ("search", "pasted")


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
    return seeds
