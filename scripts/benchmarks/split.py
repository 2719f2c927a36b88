"""Measures the splitter on labelled seeds, and prints tables in Markdown.

    python -m scripts.benchmarks.split TREE... [--seeds 100] [--random 1] [--scale]

Each TREE is the source of one Go project, best one that the splitter was not fitted on.
"""

import argparse
import random
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, pairwise
from pathlib import Path

from pygments.lexers.go import GoLexer

from scripts.labelled import STYLES, Labelled, labelled_seeds
from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import COMMENT, STRING, SharedTokens, TokenLine, by_line
from seedbook.base.golang.lexer import lex_go
from seedbook.base.golang.opening import opening_of
from seedbook.seeds.splitting.cuts import find_gaps
from seedbook.seeds.splitting.language import language_of
from seedbook.seeds.splitting.term import search_term

Seeds = dict[str, list[Labelled]]
Row = dict[str, str]


def percent(outcomes: Iterable[bool]) -> str:
    counts = Counter(outcomes)
    return f"{counts[True] / counts.total():.1%}" if counts else "none"


def dump(seed: Labelled) -> tuple[list[str], set[int]]:
    """Its lines, and those at which it should be cut."""
    lines: list[str] = []
    starts = set()
    for excerpt in seed.excerpts():
        starts.add(len(lines) + 1)
        lines += [*excerpt, ""]
    return lines[:-1], starts - {1}


def splitter(lines: list[str]) -> set[int]:
    return {gap.line for gap in find_gaps(lines, {}) if gap.cut}


def every_blank_line(lines: list[str]) -> set[int]:
    return {number for number, (above, line) in enumerate(pairwise(lines), 2) if line.strip() and not above.strip()}


def accuracy(seeds: Sequence[Labelled], split: Callable[[list[str]], set[int]]) -> str:
    """Boundary F1, and the share of excerpts that come out whole."""
    right = claimed = 0
    whole = []
    for lines, truth in map(dump, seeds):
        cuts = split(lines)
        right += len(cuts & truth)
        claimed += len(cuts) + len(truth)
        found, wanted = (set(pairwise([1, *sorted(starts), 0])) for starts in (cuts, truth))
        whole += [excerpt in found for excerpt in wanted]
    return f"{2 * right / claimed:.3f} / {percent(whole)}"


def cuts_row(seeds: Seeds) -> Row:
    row = {}
    for style in seeds:
        row[f"`{style}`"] = accuracy(seeds[style], splitter)
        row[f"`{style}`, every blank line"] = accuracy(seeds[style], every_blank_line)
    files = list(
        dict.fromkeys(
            tuple(seed.tree[w.path]) for seed in seeds["pasted"] for w in seed.windows if w.path.endswith(".go")
        )
    )
    row["One file stays whole"] = percent(not splitter(list(lines)) for lines in files[: 2 * len(seeds["pasted"])])
    runs = [seed.excerpts()[0] for seed in seeds["declarations"] if len(seed.windows) == 1]
    row["Its declarations alone do"] = percent(not splitter(lines) for lines in runs)
    return row


def spaces_row(seeds: Seeds) -> Row:
    def with_spaces(width: int) -> Callable[[list[str]], set[int]]:
        return lambda lines: splitter([line.expandtabs(width) for line in lines])

    return {f"`{style}`, {n} spaces": accuracy(seeds[style], with_spaces(n)) for style in STYLES for n in (2, 4, 8)}


def doubt_row(seeds: Seeds) -> Row:
    dumps = [dump(seed) for style in STYLES for seed in seeds[style]]
    gaps = [(gap.doubtful, gap.cut != (gap.line in truth)) for lines, truth in dumps for gap in find_gaps(lines, {})]
    terms = [(seed.term or "", search_term(seed.excerpts())) for seed in seeds["search"]]
    return {
        "Gaps called doubtful": percent(doubtful for doubtful, _ in gaps),
        "Errors called doubtful": percent(doubtful for doubtful, wrong in gaps if wrong),
        "Other gaps right": percent(not wrong for doubtful, wrong in gaps if not doubtful),
        "Term exact": percent(found is not None and found.lower() == term for term, found in terms),
        "Term not found": percent(found is None for _, found in terms),
        "No term for `pasted`": percent(search_term(seed.excerpts()) is None for seed in seeds["pasted"]),
    }


def classes(lines: Iterable[TokenLine]) -> str:
    """A letter for each visible character: comment, string or code."""
    return "".join(
        (kind if kind in (COMMENT, STRING) else "-") * len("".join(text.split()))
        for line in lines
        for kind, text in line
    )


def fragments_row(seeds: Seeds) -> Row:
    files: dict[str, tuple[TokenLine, ...]] = {}
    ours, plain, languages = [], [], []
    for seed in (seed for style in STYLES for seed in seeds[style]):
        for window, lines in zip(seed.windows, seed.excerpts(), strict=True):
            language = language_of(lines)
            languages.append(language == ("go" if window.path.endswith(".go") else "markdown"))
            if window.path.endswith(".go"):
                if window.path not in files:
                    files[window.path] = lex_go(seed.tree[window.path], Opening.CODE)
                truth = classes(files[window.path][window.start : window.stop])
                ours.append(language == "go" and classes(lex_go(lines, opening_of(lines))) == truth)
                plain.append(
                    classes(by_line(GoLexer().get_tokens_unprocessed("\n".join(lines) + "\n"), {}, SharedTokens()))
                    == truth
                )
    return {
        "Classed as in the file": percent(ours),
        "By Pygments alone": percent(plain),
        "Language": percent(languages),
    }


def scale_row(seeds: Seeds, megabytes: int) -> Row:
    lines: list[str] = []
    size = 0
    supply = cycle(seeds["search"])
    while size < megabytes * 1e6:
        more, _ = dump(next(supply))
        lines += [*more, ""]
        size += sum(len(line) + 1 for line in more)
    start = time.process_time()
    find_gaps(lines, {})
    seconds = time.process_time() - start
    tracemalloc.start()
    find_gaps(lines, {})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"CPU seconds": f"{seconds:.1f}", "Peak memory": f"{peak / 1e6:.0f} MB"}


def print_table(subject: str, rows: dict[str, Row]) -> None:
    columns = list(next(iter(rows.values())))
    for cells in (
        [subject, *columns],
        ["---"] * (len(columns) + 1),
        *([name, *row.values()] for name, row in rows.items()),
    ):
        print("|", " | ".join(cells), "|")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", type=Path, nargs="+", metavar="TREE")
    parser.add_argument("--seeds", type=int, default=100, help="of each style from each tree")
    parser.add_argument("--random", type=int, default=1)
    parser.add_argument("--scale", action="store_true", help="measure time and memory instead, on the first tree")
    args = parser.parse_args()

    projects = {tree.name: labelled_seeds(tree, args.seeds, random.Random(args.random)) for tree in args.trees}
    if args.scale:
        print_table("Seed", {f"{size} MB": scale_row(projects[args.trees[0].name], size) for size in (1, 10)})
        return
    for measure in (cuts_row, spaces_row, doubt_row, fragments_row):
        print_table("Project", {name: measure(seeds) for name, seeds in projects.items()})


if __name__ == "__main__":
    main()
