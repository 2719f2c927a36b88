"""Times the opening of a review with many citations in its sentences, beside the same page with none."""

import argparse
import gzip
import random
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from scripts.benchmarks.checkouts import Function, functions_in, go_files, years_before
from scripts.benchmarks.measuring import measure
from scripts.benchmarks.search_host import hosting
from scripts.provision import find_chromium

LONGEST_CITATION = 15
"""Lines."""
SENTENCE = "The work is done by [{name}]({url}), which this design would have to change in step with its callers."
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def review_of(functions: list[Function], commit: str, *, cites: bool) -> str:
    """A sentence on each function. As in real documents, two links in three name one line. Without, they cite none."""
    parts = ["# A review"]
    for number, each in enumerate(functions):
        if number % 10 == 0:
            parts.append(f"## Point {number}")
        url = f"https://github.com/a/b/blob/{commit}/{each.path}"
        if cites:
            length = min(len(each.lines), LONGEST_CITATION) if number % 3 == 0 else 1
            url += f"#L{each.first}-L{each.first + length - 1}"
        parts.append(SENTENCE.format(name=each.name, url=url))
    return "\n\n".join(parts)


def opening(browser: Browser, url: str) -> tuple[float, float]:
    """Milliseconds until the first frame after the page has loaded, and those for which its main thread ran."""
    with browser.new_context() as context:
        page = context.new_page()
        session = context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        response = page.goto(url)
        assert response and response.ok, url
        painted = page.evaluate(PAINTED)
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        return painted, metrics["TaskDuration"] * 1000


def report(site: Path, runs: int) -> None:
    """Opens the two pages in turn, and prints the medians."""
    html = (site / "reviews/cited/index.html").read_bytes()
    citations, changed = html.count(b" data-citation="), html.count(b' data-state="changed"') - 1  # less the summary
    print(f"{citations} citations, {changed} changed, and {html.count(b' data-commit=')} rows of commits:", end=" ")
    print(f"{len(html) // 1000} kB, {len(gzip.compress(html)) // 1000} kB gzipped")
    with hosting(site) as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        urls = [f"{host.url}reviews/{name}/index.html" for name in ("cited", "plain")]
        pairs = [[opening(browser, url) for url in urls] for _ in range(runs)]
    for index, name in enumerate(("Until painted", "Main thread")):
        cited, plain = (median(pair[side][index] for pair in pairs) for side in (0, 1))
        print(f"{name}: {cited:.0f} ms, with none {plain:.0f} ms, {cited / plain:.2f} × (target 1.2)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="its functions of two years ago are cited")
    parser.add_argument("--citations", type=int, default=200)
    parser.add_argument("--runs", type=int, default=15, help="of each page; the median counts")
    args = parser.parse_args()
    repository = args.repository.resolve()
    old = years_before(repository, 2)
    functions = random.Random(1).sample(functions_in(repository, old, go_files(repository, old)), args.citations)
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch)
        measure("-m", "seedbook", "init", site)
        (site / "docs/reviews").mkdir(exist_ok=True)
        for name in ("cited", "plain"):
            (site / f"docs/reviews/{name}.md").write_text(review_of(functions, old, cites=name == "cited"), "utf-8")
        for command in (("add", repository, "--cited"), ("sync", repository), ("build",)):
            measure("-m", "seedbook", *command, cwd=site)
        report(site / "site", args.runs)


if __name__ == "__main__":
    main()
