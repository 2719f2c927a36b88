"""The files of the search index."""

import json
import random

from searching import fenced

from seedbook.build.library import Library
from seedbook.core.problems import Problems
from seedbook.core.project import DocPage
from seedbook.engine.options import load_project
from seedbook.render.search.entries import page_entry
from seedbook.render.search.index import index_files
from seedbook.store.lock import read_lock


def index_of(site, library):
    project = load_project(site.root / "mkdocs.yml")
    return dict(index_files(library.read(project, read_lock(project.lock_path), Problems()), project))


def shards_of(files):
    return set(json.loads(files["search/manifest.js"].partition(b"=")[2])["shards"])


def test_an_edit_changes_few_shards_and_a_preview_gives_the_bytes_of_a_fresh_build(site):
    rng = random.Random(1)
    seeds = {
        f"seeds/{number:02}.md": fenced(*(f"// {rng.randbytes(2000).hex()}" for _ in range(10))) for number in range(20)
    }
    library = Library()
    before = index_of(site.write(seeds), library)
    site.write({"seeds/00.md": fenced("func added() {}") + seeds["seeds/00.md"], "seeds/09.md.notes.md": "# Renamed\n"})
    after = index_of(site, library)
    assert len(shards_of(before)) > 8
    assert 2 <= len(shards_of(after) - shards_of(before)) <= 4
    site.seedbook("generate")
    assert after == {name: (site.root / "docs/book" / name).read_bytes() for name in after}


def test_a_page_is_indexed_as_it_reads(tmp_path):
    path = tmp_path / "page.md"
    path.write_bytes(
        b"\xef\xbb\xbf---\r\ntitle: Given\r\n---\r\n# Top\r\n\r\n<p>Raw <b>bold</b></p>\r\n\r\n"
        b"## Own { #mine }\r\n\r\n[Link](https://example.com/) &amp; `code`\r\n\r\n"
        b"## Top\r\n\r\n```go\r\na\r\nb\r\n```\r\n"
    )
    assert page_entry(DocPage("page/", path)) == {
        "url": "page/",
        "titles": "Given",
        "prose": "Top\nRaw bold\nOwn\nLink & code\nTop\na\nb",
        "anchors": ["top", "top", "mine", "mine", "top_1", "top_1", "top_1"],
    }


def test_broken_front_matter_is_part_of_the_page(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("---\nsearch: [\n---\n\nBody\n", "utf-8")
    assert "Body" in page_entry(DocPage("page/", path))["prose"]
