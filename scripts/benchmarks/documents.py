"""Publishes a folder of design documents, and compares its pages with cmark-gfm's and its time with plain MkDocs'."""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from pathlib import Path
from urllib.parse import unquote

import cmarkgfm  # type: ignore[import-untyped]
import nh3

from scripts.benchmarks.checkouts import unlist_repositories
from scripts.benchmarks.measuring import Cost, measure
from seedbook.app.engine.options import load_project
from seedbook.base.core.front_matter import hidden_front_matter
from seedbook.history.citations.gfm import lines_of
from seedbook.site.publish.folders import text_of

_STRUCTURE = re.compile(r"<(/?(?:ul|ol|li|table|tr|td|th|pre|h[1-6]))[\s>]")
_ARTICLE = re.compile(r"<article[^>]*>(.*)</article>", re.DOTALL)
_THEMES_TITLE = re.compile(r"<h1>.*?</h1>")
"""Material gives one to a page that has none. A document's own have ids."""


def structure_on_github(document: Path) -> list[str]:
    """The tags of a document's lists, tables, code blocks and headings, in order, as cmark-gfm renders it."""
    lines = lines_of(text_of(document))
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    html = cmarkgfm.github_flavored_markdown_to_html("\n".join(lines[hidden_front_matter(lines) :]), options)
    # Parsed as a browser would, which drops comments and closes open tags.
    return _STRUCTURE.findall(nh3.clean(html))


def structure_in_site(page: Path) -> list[str]:
    """The same tags in a built page."""
    (article,) = _ARTICLE.findall(page.read_text("utf-8"))
    return _STRUCTURE.findall(_THEMES_TITLE.sub("", article))


def report_structure(site: Path) -> None:
    """Prints how many of the published documents have cmark-gfm's structure, and names the others."""
    documents = [page for page in load_project(site / "mkdocs.yml").pages if page.is_gfm and not page.is_draft]
    alike = 0
    for document in documents:
        page = site / "site" / unquote(document.url)
        if structure_in_site(page / "index.html" if page.is_dir() else page) == structure_on_github(document.path):
            alike += 1
        else:
            print(f"differs: {document.source}")
    print(f"As cmark-gfm: {alike} of {len(documents)} documents, {alike / len(documents):.1%} (target 99%)")


def plain_site(site: Path, documents: Path, features: list[str]) -> Path:
    """Starts a site of MkDocs with Material alone, whose docs_dir is the folder."""
    config = {
        "site_name": "Plain",
        "docs_dir": str(documents.resolve()),
        "theme": {"name": "material", "features": features},
    }
    site.mkdir()
    (site / "mkdocs.yml").write_text(json.dumps(config), "utf-8")
    return site


def cold_build(program: str, site: Path) -> Cost:
    """The cost of a build that finds nothing of an earlier one."""
    for output in ("site", "docs/book"):
        shutil.rmtree(site / output, ignore_errors=True)
    return measure("-m", program, "build", cwd=site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of Markdown, such as a checkout's design/")
    parser.add_argument("--runs", type=int, default=3, help="of each build; the median counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "seedbook")
        measure("-m", "seedbook", "init", site, "--reviews", args.folder.resolve())
        # Plain MkDocs reads no history, and cmark-gfm shows none.
        unlist_repositories(site)
        # `init --reviews` prunes the navigation, which saves much on nested folders. So MkDocs is timed both ways.
        builds = {
            "seedbook": ("seedbook", site),
            "plain MkDocs": ("mkdocs", plain_site(Path(scratch, "plain"), args.folder, [])),
            "MkDocs, pruned": ("mkdocs", plain_site(Path(scratch, "pruned"), args.folder, ["navigation.prune"])),
        }
        runs = [[cold_build(*build) for build in builds.values()] for _ in range(args.runs)]
        report_structure(site)
    for name, field in (("Time", "seconds"), ("CPU time", "cpu_seconds")):
        ours, *others = (statistics.median(getattr(cost, field) for cost in costs) for costs in zip(*runs, strict=True))
        for other, theirs in zip(list(builds)[1:], others, strict=True):
            print(f"{name}: {ours:.1f} s, {other} {theirs:.1f} s, {ours / theirs:.2f} × (target 1.0)")


if __name__ == "__main__":
    main()
