"""Time seedbook's search beside an earlier release's, Pagefind's and Material's, in Chromium.

The excerpts are cut from a tree of Go source.
Prints a Markdown table for each size, and exits with 1 if a target is missed at 10,000 excerpts.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import quote

from playwright.sync_api import Browser, Page, sync_playwright

from scripts.benchmarks.release import add_release_option, sources
from scripts.benchmarks.search_host import Host, encoded, hosting
from scripts.benchmarks.search_sites import build_sites, choose_terms
from scripts.provision import find_chromium

SIZES = [1_000, 10_000, 30_000]
TARGET_SIZE = 10_000
COLD_TERMS, WARM_TERMS = 5, 15
TARGET_KINDS = ("rare", "common", "absent")
WARM = "Warm query to final count, median, ms"
BEFORE = "Index fetched before a search, kB"


@dataclass(frozen=True)
class Engine:
    name: str
    page: str
    parameter: str
    index: tuple[str, ...]
    """Patterns for the paths of its index data."""
    cold_terms: int = COLD_TERMS


INDEX_FILES = ("**/parts/*.js", "**/manifest.js")
SEEDBOOK = Engine("seedbook", "seedbook/book/search/index.html", "q", INDEX_FILES)
RELEASE = Engine("release", "release/book/search/index.html", "q", INDEX_FILES)
PAGEFIND = Engine("pagefind", "seedbook/book/search/pagefind.html", "term", ("pagefind/*/*.pf_*", "pagefind/*.pf_*"))
# Material loads and builds its whole index whatever the term, which takes many seconds: once for each kind will do.
MATERIAL = Engine("material", "material/index.html", "q", ("material/search/*",), cold_terms=1)

Samples = dict[str, dict[Engine, list[float]]]
"""By the table's row, then its column."""


def cold_row(kind: str) -> str:
    return f"Cold page to first results, {kind}, ms"


def final_row(kind: str) -> str:
    return f"Cold page to final count, {kind}, ms"


@contextmanager
def fresh_page(browser: Browser, host: Host, engine: Engine, *, slow: bool) -> Iterator[Page]:
    host.slow = slow
    host.sent.clear()
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        harness = Path(__file__).with_suffix(".js").read_text("utf-8")
        context.add_init_script(f"{harness}\nglobalThis.cold = timeCold('{engine.name}');")
        page = context.new_page()
        page.set_default_timeout(300_000)
        yield page


def kilobytes(host: Host, patterns: tuple[str, ...] = ("*",)) -> float:
    return sum(size for name, size in host.sent if any(map(Path(name).match, patterns))) / 1000


def measure_cold(browser: Browser, host: Host, engine: Engine, kind: str, term: str) -> dict[str, float]:
    with fresh_page(browser, host, engine, slow=True) as page:
        page.goto(f"{host.url}{engine.page}?{engine.parameter}={quote(term)}", wait_until="commit")
        first, final = page.evaluate("cold")
    return {
        cold_row(kind): first,
        final_row(kind): final,
        f"Fetched by then, page included, {kind}, kB": kilobytes(host),
    }


def measure_warm(
    browser: Browser, host: Host, engine: Engine, terms: dict[str, list[str]]
) -> Iterator[tuple[str, float]]:
    """A warm page has answered one common term. Each term is then new to it, and at last asked again."""
    with fresh_page(browser, host, engine, slow=False) as page:

        def timed(term: str) -> float:
            return float(page.evaluate("([engine, term]) => bench.timeWarm(engine, term)", [engine.name, term]))

        page.goto(host.url + engine.page, wait_until="networkidle")
        yield BEFORE, kilobytes(host, engine.index)
        page.goto(f"{host.url}{engine.page}?{engine.parameter}=func")
        page.evaluate("cold")
        mixed = [(kind, terms[kind][turn]) for turn in range(WARM_TERMS) for kind in TARGET_KINDS]
        for kind, term in mixed:
            time = timed(term)
            yield WARM, time
            yield f"Warm query to final count, {kind}, ms", time
        for _, term in mixed:
            yield "Warm query that was asked before, median, ms", timed(term)
        yield "Index fetched for all those, kB", kilobytes(host, engine.index)
        yield "Memory after those, MB", page.evaluate("performance.measureUserAgentSpecificMemory()")["bytes"] / 1e6


def measure(browser: Browser, host: Host, engines: list[Engine], terms: dict[str, list[str]]) -> Samples:
    samples: Samples = defaultdict(lambda: defaultdict(list))
    for engine in engines:
        for pattern in engine.index:
            for path in host.folder.glob(pattern):
                encoded(path)  # so that no engine waits for gzip
        for row, value in measure_warm(browser, host, engine, terms):
            samples[row][engine].append(value)
    for kind in terms:
        for turn, term in enumerate(terms[kind][:COLD_TERMS]):
            # Material takes many seconds over each term, so it is spared the further kinds.
            able = (engine for engine in engines if engine is not MATERIAL or kind in TARGET_KINDS)
            for engine in (engine for engine in able if turn < engine.cold_terms):
                for row, value in measure_cold(browser, host, engine, kind, term).items():
                    samples[row][engine].append(value)
    return samples


def report(samples: Samples, engines: list[Engine], kinds: list[str]) -> bool:
    """Prints the table, and says whether seedbook is no slower than the release, and ahead of Pagefind on each term."""
    rivals = [engine for engine in engines if engine in (RELEASE, PAGEFIND)]
    headings = [*(engine.name for engine in engines), *(f"ratio to {engine.name}" for engine in rivals), "target"]
    print(f"| | {' | '.join(headings)} |\n" + "|---" * (len(headings) + 1) + "|")
    timed, held = {WARM, *map(cold_row, kinds), *map(final_row, kinds)}, []
    for row, by_engine in samples.items():
        medians = {engine: median(by_engine[engine]) for engine in engines if by_engine[engine]}
        shown = {engine: f"{value:,.{int(0 < value < 100)}f}" for engine, value in medians.items()}
        cells = [shown.get(engine, "") for engine in engines]
        cells += [f"{medians[SEEDBOOK] / medians[rival]:.2f}" if medians[rival] else "" for rival in rivals]
        if is_target := row in timed or row == BEFORE:
            held.append(all(medians[SEEDBOOK] <= medians[rival] for rival in rivals))
        print(f"| {row} | {' | '.join(cells)} | {('holds' if held[-1] else 'MISSED') if is_target else ''} |")
    finals = [samples[final_row(kind)] for kind in kinds]
    worst = max(ours / theirs for each in finals for ours, theirs in zip(each[SEEDBOOK], each[PAGEFIND], strict=True))
    print(f"\nThe highest ratio to Pagefind of any one term's final count: {worst:.2f}", flush=True)
    return all(held) and worst < 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a tree of Go source, such as $(go env GOROOT)/src")
    parser.add_argument("--excerpts", type=int, nargs="+", default=SIZES, metavar="N", help="sizes to measure")
    parser.add_argument("--work", type=Path, help="keep the built sites in this folder, and reuse those in it")
    parser.add_argument("--no-material", action="store_true", help="skip Material's search, which is slow to start")
    add_release_option(parser)
    options = parser.parse_args()

    missed = False
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        roots = {size: (options.work or Path(scratch)).resolve() / str(size) for size in options.excerpts}
        # All the sites are built before anything is timed.
        sides = sources(options.release, Path(scratch))
        books = [build_sites(options.tree.resolve(), size, root, sides) for size, root in roots.items()]
        flags = ["--enable-blink-features=ForceEagerMeasureMemory"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        for (size, root), excerpts in zip(roots.items(), books, strict=True):
            engines = [SEEDBOOK, *([RELEASE] if options.release else []), PAGEFIND]
            # Past the target's size, Material's search would take minutes over its five starts.
            engines += [MATERIAL] if size <= TARGET_SIZE and not options.no_material else []
            terms = choose_terms(excerpts, WARM_TERMS)
            print(f"\n{len(excerpts):,} distinct excerpts, Chromium {browser.version}\n", flush=True)
            with hosting(root / "site") as host:
                held = report(measure(browser, host, engines, terms), engines, list(terms))
            missed |= size == TARGET_SIZE and not held
    sys.exit(missed)


if __name__ == "__main__":
    main()
