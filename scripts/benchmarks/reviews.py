"""Times a build whose reviews embed their citations, beside one that has the same citations as links in sentences."""

import argparse
import json
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from scripts.benchmarks.build import EMBEDS_IN_A_REVIEW, report_sizes
from scripts.benchmarks.checkouts import functions_in, go_files, site_of, years_before
from scripts.benchmarks.measuring import measure

LONGEST_CITATION = 25
"""Lines."""


def choose_citations(site: Path, reviews: int) -> list[list[str]]:
    """For each review, links to stretches of excerpts that are picked at random."""
    excerpts = json.loads((site / "site/book/excerpts.json").read_text("utf-8"))
    chance = random.Random(1)

    def link() -> str:
        excerpt = chance.choice(excerpts)
        length = excerpt["text"].count("\n") + 1
        cited = min(length, chance.randint(3, LONGEST_CITATION))
        first = chance.randint(1, length - cited + 1)
        return f"[these lines](../book/e/{excerpt['id']}/#L{first}-L{first + cited - 1})"

    return [[link() for _ in range(EMBEDS_IN_A_REVIEW)] for _ in range(reviews)]


def build_with(site: Path, citations: list[list[str]], paragraph: str) -> float:
    """Seconds for a cold build, with each citation in such a paragraph."""
    (site / "docs/reviews").mkdir(exist_ok=True)
    for number, links in enumerate(citations):
        sections = (f"## Point {n}\n\nA remark.\n\n{paragraph.format(link)}\n\n" for n, link in enumerate(links))
        (site / f"docs/reviews/{number}.md").write_text(f"# Review {number}\n\n{''.join(sections)}", "utf-8")
    for output in ("site", "docs/book"):
        shutil.rmtree(site / output, ignore_errors=True)
    return measure("-m", "seedbook", "build", "--strict", cwd=site).seconds


def report(state: str, site: Path, citations: list[list[str]], runs: int) -> None:
    """Prints what the embeds cost, and the size of the excerpts' pages."""
    pairs = [(build_with(site, citations, "See {}."), build_with(site, citations, "{}")) for _ in range(runs)]
    links, embeds = map(statistics.median, zip(*pairs, strict=True))
    shown = sum(page.read_bytes().count(b" data-embed=") for page in site.glob("site/reviews/*/index.html"))
    print(f"{state}: {shown:,} embeds {embeds:.1f} s, as links {links:.1f} s, {embeds / links:.2f} × (target 1.5)")
    report_sizes(site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="its functions of two years ago are the excerpts")
    parser.add_argument("--excerpts", type=int, default=1000)
    parser.add_argument("--reviews", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3, help="of each build; the median counts")
    args = parser.parse_args()
    repository = args.repository.resolve()
    old = years_before(repository, 2)
    functions = functions_in(repository, old, go_files(repository, old))
    functions = sorted(random.Random(1).sample(functions, min(args.excerpts, len(functions))))
    with tempfile.TemporaryDirectory() as scratch:
        site = site_of(functions, Path(scratch, "site"), old)
        measure("-m", "seedbook", "build", cwd=site)
        citations = choose_citations(site, args.reviews)
        report("Unsynced", site, citations, args.runs)
        measure("-m", "seedbook", "sync", repository, cwd=site)
        report("Synced", site, citations, args.runs)


if __name__ == "__main__":
    main()
