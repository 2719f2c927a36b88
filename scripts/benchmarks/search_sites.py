"""The same excerpts behind each search engine, and the terms to look for."""

import html
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

from scripts.benchmarks.build import build_figures, cold_build, make_project
from scripts.benchmarks.measuring import measure

MATERIAL_CONFIG = "site_name: Material\ntheme: {name: material, font: false}\nplugins: [search]\n"
PAGEFIND_MOUNT = """<div id="pagefind"></div>
<script type="module">import * as pagefind from "/pagefind/pagefind.js"; bench.mountPagefind(pagefind);</script>"""

Excerpts = list[dict[str, str]]


def build_sites(tree: Path, size: int, root: Path, sources: dict[str, Path]) -> Excerpts:
    """Fills root/site with a folder for each engine, unless an earlier run did, and gives the distinct excerpts."""
    site, finished = root / "site", root / "finished"
    if not finished.exists():
        site.mkdir(parents=True)
        for name, source in sources.items():
            project = make_project(tree, size, root / name, source)
            figures = build_figures(cold_build(project, source), project)
            print(f"{name}, {size:,} excerpts:", "; ".join(f"{row}: {value:.1f}" for row, value in figures.items()))
            (project / "site").rename(site / name)
            shutil.rmtree(project)
    listed = json.loads((site / "seedbook/book/excerpts.json").read_text("utf-8"))
    excerpts = list({excerpt["id"]: excerpt for excerpt in listed}.values())
    if not finished.exists():
        add_pagefind(excerpts, root)
        add_material(excerpts, root)
        finished.touch()
    return excerpts


def add_pagefind(excerpts: Excerpts, root: Path) -> None:
    """Pagefind indexes just titles and code, and runs in a copy of seedbook's search page."""
    pages = root / "pagefind-pages"
    pages.mkdir(exist_ok=True)
    for excerpt in excerpts:
        body = f"<h1>{html.escape(excerpt['title'])}</h1><pre>{html.escape(excerpt['text'])}</pre>"
        (pages / f"{excerpt['id']}.html").write_text(f'<html lang="en"><body>{body}</body></html>', "utf-8")
    measure("-m", "pagefind", "--site", pages, "--output-path", root / "site/pagefind")
    shutil.rmtree(pages)
    page = (root / "site/seedbook/book/search/index.html").read_text("utf-8")
    page = page.replace('<div id="sb-search-page"></div>', PAGEFIND_MOUNT)
    (root / "site/seedbook/book/search/pagefind.html").write_text(page, "utf-8")


def add_material(excerpts: Excerpts, root: Path) -> None:
    """A stock Material page, with the excerpts put into the index that its plugin wrote."""
    project = root / "material"
    (project / "docs").mkdir(parents=True, exist_ok=True)
    (project / "docs/index.md").write_text("# Search\n", "utf-8")
    (project / "mkdocs.yml").write_text(MATERIAL_CONFIG, "utf-8")
    measure("-m", "mkdocs", "build", "--site-dir", root / "site/material", cwd=project)
    index_path = root / "site/material/search/search_index.json"
    index = json.loads(index_path.read_text("utf-8"))
    index["docs"] = [
        {
            "location": f"{excerpt['id']}/",
            "title": html.escape(excerpt["title"]),
            "text": f"<pre><code>{html.escape(excerpt['text'], quote=False)}</code></pre>",
        }
        for excerpt in excerpts
    ]
    index_path.write_text(json.dumps(index, separators=(",", ":")), "utf-8")


def choose_terms(excerpts: Excerpts, count: int) -> dict[str, list[str]]:
    """Rare words are in at most 3 excerpts, common ones among the 40 commonest; absent ones join two real words.

    A pasted line is any distinct one; the common ones are such as `if err != nil {`.
    """
    rng = random.Random(1)
    everything = "\n".join(f"{excerpt['title']}\n{excerpt['text']}" for excerpt in excerpts).lower()
    spread = Counter(word for each in excerpts for word in sorted(set(re.findall(r"\b[A-Za-z]{4,20}\b", each["text"]))))
    ranked = [word for word, _ in spread.most_common()]
    rare = [word for word in ranked if spread[word] <= 3 and len(word) >= 8]
    joined = (rng.choice(ranked[:500]) + rng.choice(ranked[:500]).capitalize() for _ in range(10 * count))
    lines = [line.strip() for each in excerpts for line in each["text"].split("\n")]
    return {
        "rare": rng.sample(rare, count),
        "common": rng.sample(ranked[:40], count),
        "absent": [word for word in joined if word.lower() not in everything][:count],
        "short": ["e", "t", "r", "er", "err"],
        "punctuated": [":=", "{", "t.Errorf(", "[]byte", "fmt.Sprintf"],
        "pasted line": rng.sample(sorted({line for line in lines if 30 < len(line) < 80}), count),
        "common line": [line for line, _ in Counter(line for line in lines if " " in line).most_common(count)],
    }
