"""Fits the splitter's two tables on labelled seeds, and writes them into the package.

    fit_splitter.py TREE TREE... [--seeds 300]

Each TREE is the source of one Go project. The weights are a logistic regression on the evidence at each gap.
"""

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from scripts.labelled import Labelled, labelled_seeds
from seedbook.seeds import splitting
from seedbook.seeds.splitting.evidence import EvidenceFinder
from seedbook.seeds.splitting.paragraphs import read_paragraphs
from seedbook.seeds.splitting.vocabulary import COMMON_WORDS, names_in, parts_in

Example = tuple[dict[str, float], bool]
"""How strongly each clue holds at a gap, and whether the gap is a cut."""

PACKAGE = Path(splitting.__file__).parent
LEAST_WORD_SHARE = 0.005
LEAST_SIGHTINGS = 30
PENALTY = 0.5
EPOCHS = 10


def word_shares(projects: Sequence[Sequence[Labelled]]) -> dict[str, float]:
    shares = []
    for seeds in projects:
        texts = ["\n".join(lines) for seed in seeds for lines in seed.excerpts()]
        counts = Counter(word for text in texts for word in {*map(str.lower, names_in(text)), *parts_in(text)})
        shares.append({word: count / len(texts) for word, count in counts.items()})
    table = {}
    for word in {word for project in shares for word in project}:
        # Leaving out the project that uses a word most keeps out each project's own jargon.
        others = sorted(project.get(word, 0) for project in shares)[:-1]
        if (share := round(sum(others) / len(others), 3)) >= LEAST_WORD_SHARE:
            table[word] = share
    return table


def examples_in(seed: Labelled, rng: random.Random) -> Iterator[Example]:
    """Some people leave a wider space between excerpts, and some start a declaration's body with a blank line."""
    widening = rng.choice((0.7, 1)) if rng.random() < 0.04 else 0
    airing = 0.5 if rng.random() < 0.1 else 0
    lines: list[str] = []
    starts = set()
    for excerpt in seed.excerpts():
        starts.add(len(lines) + 1)
        for line, following in pairwise(excerpt):
            padded = following and line.startswith(("func", "type")) and line.endswith("{") and rng.random() < airing
            lines += [line, ""] if padded else [line]
        lines += [excerpt[-1], *[""] * (1 + (rng.random() < widening))]
    paragraphs = read_paragraphs(lines)
    finder = EvidenceFinder(paragraphs)
    for gap, paragraph in enumerate(paragraphs[1:], 1):
        evidence = finder.evidence(gap)
        yield dict.fromkeys(evidence.facts, 1.0) | evidence.measures, paragraph.start in starts


def fit(examples: list[Example], rng: random.Random) -> dict[str, float]:
    """By AdaGrad, with a penalty on the squares of the weights."""
    sightings = Counter(clue for amounts, _ in examples for clue in amounts)
    weights = {clue: 0.0 for clue, count in sightings.items() if count >= LEAST_SIGHTINGS}
    travelled = dict.fromkeys(weights, 0.1)
    for epoch in range(EPOCHS):
        rate = 0.8 * (1 - epoch / EPOCHS)
        rng.shuffle(examples)
        for amounts, cut in examples:
            known = [(clue, amount) for clue, amount in amounts.items() if clue in weights]
            error = 1 / (1 + math.exp(-sum(weights[clue] * amount for clue, amount in known))) - cut
            for clue, amount in known:
                slope = error * amount + PENALTY * weights[clue] / sightings[clue]
                travelled[clue] += slope * slope
                weights[clue] -= rate * slope / math.sqrt(travelled[clue])
    return {clue: round(weight, 2) for clue, weight in weights.items()}


def write(name: str, table: dict[str, float]) -> None:
    (PACKAGE / name).write_text(json.dumps(table, indent=2, sort_keys=True) + "\n", encoding="utf-8")
    print(f"{name}: {len(table)} entries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", type=Path, nargs="+", metavar="TREE")
    parser.add_argument("--seeds", type=int, default=300, help="of each style from each tree")
    args = parser.parse_args()
    if len(args.trees) < 2:
        parser.error("give at least two trees")

    rng = random.Random(0)
    projects = [labelled_seeds(tree, args.seeds, rng) for tree in args.trees]
    # The evidence that the weights are fitted on must already use the new table.
    COMMON_WORDS.clear()
    COMMON_WORDS.update(word_shares([project["pasted"] for project in projects]))
    write("common_words.json", COMMON_WORDS)
    seeds = [seed for project in projects for style in project.values() for seed in style]
    write("weights.json", fit([example for seed in seeds for example in examples_in(seed, rng)], rng))


if __name__ == "__main__":
    main()
