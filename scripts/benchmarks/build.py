"""Times a build beside an earlier release's, and beside plain MkDocs followed by Pagefind's indexer."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from scripts.benchmarks.measuring import Cost, environment_for, measure
from scripts.benchmarks.release import CURRENT, add_release_option, sources
from scripts.serving import free_address, wait_for

EXCERPTS_PER_SEED = 11
EMBEDS_IN_A_REVIEW = 20
APPENDED = "\n\n\nfunc appendedLater(items []string) int {\n\treturn len(items) + 1\n}\n"
TARGETS = {"Cold build, s": 1.05, "Search index, MB": 1, "Saved seed to page, s": 1, "Saved review to page, s": 1}
"""Against the release."""
PLAIN_CONFIG = """\
site_name: Plain
theme: {name: material, font: false}
plugins: []
not_in_nav: /e/
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""


def make_project(tree: Path, size: int, root: Path, source: Path) -> Path:
    """A new site with about so many excerpts, cut from a tree of Go source."""
    measure("-m", "seedbook", "init", root, source=source)
    measure(Path(__file__).parent.with_name("make_seeds.py"), tree, root, "--seeds", round(size / EXCERPTS_PER_SEED))
    return root


def cold_build(root: Path, source: Path) -> Cost:
    """The cost of a build with no earlier output, by the seedbook in this src/ folder."""
    for output in ("site", "docs/book"):
        shutil.rmtree(root / output, ignore_errors=True)
    (root / "seedbook.lock").unlink(missing_ok=True)
    os.sync()
    return measure("-m", "seedbook", "build", cwd=root, source=source)


def build_figures(cost: Cost, root: Path) -> dict[str, float]:
    return {
        "Cold build, s": cost.seconds,
        "Cold build, CPU s": cost.cpu_seconds,
        "Largest process, MB": cost.megabytes,
        "Search index, MB": sum(path.stat().st_size for path in (root / "site/book/search").rglob("*.js")) / 1e6,
    }


def append_function(root: Path, source: Path) -> dict[str, float]:
    """How much of a built site's search index is new after a function is appended to its middle seed."""

    def index() -> set[tuple[Path, bytes]]:
        return {(path, path.read_bytes()) for path in (root / "site/book/search").rglob("*.js")}

    before, seeds = index(), sorted((root / "seeds").iterdir())
    with seeds[len(seeds) // 2].open("a", encoding="utf-8") as seed:
        seed.write(APPENDED)
    measure("-m", "seedbook", "build", cwd=root, source=source)
    new = index() - before
    return {
        "Index files": len(before),
        "Index files that one more function changes": len(new),
        "Their size, MB": sum(len(content) for _, content in new) / 1e6,
    }


def plain_build(book: Path, root: Path) -> float:
    """Seconds for MkDocs and Pagefind alone, which get the excerpts already split and titled."""
    shutil.rmtree(root, ignore_errors=True)
    (root / "docs/e").mkdir(parents=True)
    (root / "mkdocs.yml").write_text(PLAIN_CONFIG)
    (root / "docs/index.md").write_text("# Plain\n")
    for excerpt in json.loads((book / "site/book/excerpts.json").read_text("utf-8")):
        page = f"# {excerpt['title']}\n\n``````{excerpt['language']}\n{excerpt['text']}\n``````\n"
        (root / f"docs/e/{excerpt['id']}.md").write_text(page, "utf-8")
    os.sync()
    return sum(measure("-m", *step, cwd=root).seconds for step in (["mkdocs", "build"], ["pagefind", "--site", "site"]))


def save_to_page(root: Path, source: Path, edits: int) -> dict[str, float]:
    """Median seconds from saving a seed, and a review, until the preview serves the edit."""
    address, seed, review = free_address(), min((root / "seeds").iterdir()), root / "docs/reviews/saved.md"
    cited = json.loads((root / "site/book/excerpts.json").read_text("utf-8"))[-EMBEDS_IN_A_REVIEW:]
    review.parent.mkdir(exist_ok=True)
    review.write_text("".join(f"../book/e/{each['id']}/\n\n" for each in cited), "utf-8")
    site = f"http://{address}/"
    command = [sys.executable, "-m", "seedbook", "serve", "--dev-addr", address]
    with subprocess.Popen(command, cwd=root, env=environment_for(source), stderr=subprocess.DEVNULL) as server:
        try:
            # A review's heading shows at both ends: in the review, and under "Cited by".
            both_ends = [f"{site}reviews/saved/", f"{site}book/e/{cited[0]['id']}/"]
            return {
                "Saved seed to page, s": _until_shown(seed, "// {}", [f"{site}book/s/{seed.stem}/"], edits),
                "Saved review to page, s": _until_shown(review, "# {}", both_ends, edits),
            }
        finally:
            server.terminate()


def _until_shown(file: Path, line: str, urls: list[str], edits: int) -> float:
    """Median seconds from saving the file with a new first line until these pages all show it."""
    original, waits = file.read_text("utf-8"), []
    wait_for(urls[0], "")
    for edit in range(edits):
        time.sleep(2)
        start, word = time.monotonic(), f"saved{file.suffix[1:]}{edit}"
        file.write_text(f"{line.format(word)}\n\n{original}", "utf-8")
        for url in urls:
            wait_for(url, word)
        waits.append(time.monotonic() - start)
    return statistics.median(waits)


def report_sizes(root: Path) -> None:
    """Prints the size of the median excerpt's page, and of the largest page."""
    book = root / "site/book"
    sizes = [page.stat().st_size for page in book.glob("e/*/index.html")]
    largest = max(book.rglob("*.html"), key=lambda page: page.stat().st_size)
    print(
        f"  {len(sizes):,} excerpt pages, median {statistics.median(sizes) / 1000:.1f} kB; "
        f"largest page {largest.stat().st_size / 1000:.0f} kB ({largest.relative_to(book).parent})"
    )


def report(samples: dict[str, dict[str, list[float]]], sides: list[str]) -> None:
    """Prints the medians as a Markdown table."""
    print(f"\n| | {' | '.join(sides)} | ratio | target |\n" + "|---" * (len(sides) + 3) + "|")
    for row, by_side in samples.items():
        medians = [statistics.median(by_side[side]) for side in sides]
        cells = " | ".join(f"{median:.4g}" for median in medians)
        print(f"| {row} | {cells} | {medians[0] / medians[-1]:.2f} | {TARGETS.get(row, '')} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a tree of Go source to cut seeds from")
    parser.add_argument("--excerpts", type=int, default=3000)
    parser.add_argument("--runs", type=int, default=3, help="of each cold build; the median counts")
    parser.add_argument("--growth", type=int, default=10, help="also build this many times the excerpts; 0 skips that")
    parser.add_argument("--edits", type=int, default=5, help="to time in the preview; 0 skips that")
    parser.add_argument("--no-plain", action="store_true", help="skip plain MkDocs with Pagefind")
    add_release_option(parser)
    args = parser.parse_args()

    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def record(side: str, figures: dict[str, float]) -> None:
        for row, value in figures.items():
            samples[row][side].append(value)

    with tempfile.TemporaryDirectory() as folder:
        scratch, plain = Path(folder), []
        sides = sources(args.release, scratch)
        for side, source in sides.items():
            make_project(args.tree, args.excerpts, scratch / side, source)
        for _ in range(args.runs):
            for side, source in sides.items():
                record(side, build_figures(cold_build(scratch / side, source), scratch / side))
            plain += [] if args.no_plain else [plain_build(scratch / "seedbook", scratch / "plain")]
        report_sizes(scratch / "seedbook")
        for side, source in sides.items():
            record(side, append_function(scratch / side, source))
            record(side, save_to_page(scratch / side, source, args.edits) if args.edits else {})
        report(samples, list(sides))
        ours = statistics.median(samples["Cold build, s"]["seedbook"])
        if plain:
            baseline = statistics.median(plain)
            print(f"Plain MkDocs with Pagefind: {baseline:.1f} s; the cold build takes {ours / baseline:.2f} × that")
        if args.growth:
            large = make_project(args.tree, args.excerpts * args.growth, scratch / "large", CURRENT)
            seconds, _, memory, _ = cold_build(large, CURRENT)
            print(f"{args.growth} × the excerpts: {seconds:.1f} s, {seconds / ours:.1f} × the time, {memory:.0f} MB")
            report_sizes(large)


if __name__ == "__main__":
    main()
