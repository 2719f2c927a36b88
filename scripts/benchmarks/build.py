"""Times seedbook beside the quickest way to a searchable site without it: plain MkDocs, then Pagefind's indexer."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripts.benchmarks.measuring import measure
from scripts.serving import free_address, wait_for

EXCERPTS_PER_SEED = 11
EMBEDS_IN_A_REVIEW = 20
PLAIN_CONFIG = """\
site_name: Plain
theme: {name: material, font: false}
plugins: []
not_in_nav: /e/
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""


def make_project(tree: Path, size: int, root: Path) -> Path:
    """A new site with about so many excerpts, cut from a tree of Go source."""
    measure("-m", "seedbook", "init", root)
    measure(Path(__file__).parent.with_name("make_seeds.py"), tree, root, "--seeds", round(size / EXCERPTS_PER_SEED))
    return root


def cold_build(root: Path) -> tuple[float, float]:
    """The seconds and megabytes of a build with no earlier output."""
    for output in ("site", "docs/book"):
        shutil.rmtree(root / output, ignore_errors=True)
    (root / "seedbook.lock").unlink(missing_ok=True)
    os.sync()
    cost = measure("-m", "seedbook", "build", cwd=root)
    return cost.seconds, cost.megabytes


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


def save_to_page(root: Path, edits: int) -> dict[str, float]:
    """Median seconds from saving a seed, and a review, until the preview serves the edit."""
    address, seed, review = free_address(), min((root / "seeds").iterdir()), root / "docs/reviews/saved.md"
    cited = json.loads((root / "site/book/excerpts.json").read_text("utf-8"))[-EMBEDS_IN_A_REVIEW:]
    review.parent.mkdir(exist_ok=True)
    review.write_text("".join(f"../book/e/{each['id']}/\n\n" for each in cited), "utf-8")
    site = f"http://{address}/"
    command = [sys.executable, "-m", "seedbook", "serve", "--dev-addr", address]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL) as server:
        try:
            # A review's heading shows at both ends: in the review, and under "Cited by".
            both_ends = [f"{site}reviews/saved/", f"{site}book/e/{cited[0]['id']}/"]
            return {
                "seed": _until_shown(seed, "// {}", [f"{site}book/s/{seed.stem}/"], edits),
                "review": _until_shown(review, "# {}", both_ends, edits),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a tree of Go source to cut seeds from")
    parser.add_argument("--excerpts", type=int, default=3000)
    parser.add_argument("--runs", type=int, default=3, help="of each cold build; the median counts")
    parser.add_argument("--growth", type=int, default=10, help="also build this many times the excerpts; 0 skips that")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        book = make_project(args.tree, args.excerpts, Path(scratch, "book"))
        runs = [(*cold_build(book), plain_build(book, Path(scratch, "plain"))) for _ in range(args.runs)]
        ours, memory, plain = map(statistics.median, zip(*runs, strict=True))
        print(f"Plain build with Pagefind: {plain:.1f} s")
        print(f"Cold build: {ours:.1f} s, {ours / plain:.2f} × plain (target 0.6), {memory:.0f} MB")
        report_sizes(book)
        for saved, preview in save_to_page(book, edits=5).items():
            print(f"Saved {saved} to page: {preview:.2f} s, {preview / plain:.3f} × plain (target 0.15)")
        if args.growth:
            large = make_project(args.tree, args.excerpts * args.growth, Path(scratch, "large"))
            seconds, memory = cold_build(large)
            print(f"{args.growth} × the excerpts: {seconds:.1f} s, {seconds / ours:.1f} × the time, {memory:.0f} MB")
            report_sizes(large)


if __name__ == "__main__":
    main()
