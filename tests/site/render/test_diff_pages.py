"""How a hunk is titled and drawn."""

import pytest
from books import GLOSSARY
from crawling import read_page
from seed_files import read_seed
from sites import new_site

from seedbook.seeds.annotate.seeds import annotate_seed

HEADER = "diff --git a/old.go b/new.go\nrename from old.go\nrename to new.go\n--- a/old.go\n+++ b/new.go\n"
HUNK = "@@ -7,3 +17,3 @@\n-func Dial(host string) {\n+func Open(host string) {\n \tconnect(host)\n }\n"


@pytest.mark.parametrize(
    ("hunk", "title"),
    [
        (HUNK, "Replaces func Dial with func Open"),
        ("@@ -9 +9 @@ func (p *Pool) Get() {\n-\ta()\n+\tb()\n", "Changes Pool.Get"),
        ("@@ -9,2 +9,3 @@ func Get() {\n }\n \n+// The end.\n", "Changes new.go"),
        ('@@ -9 +9 @@ import (\n-\t"a"\n+\t"b"\n', "Changes imports"),
        ("@@ -1 +1 @@\n-package a\n+package b\n", "Changes the package clause"),
        ("@@ -9,2 +8,0 @@\n-// Old is old.\n-func Old() {}\n", "Removes func Old"),
    ],
)
def test_a_hunk_is_titled_by_what_it_changes(tmp_path, hunk, title):
    assert [each.title for each in annotate_seed(read_seed(tmp_path, HEADER + hunk), GLOSSARY).excerpts] == [title]


def test_a_page_shows_both_sides(tmp_path):
    site = new_site(tmp_path, {"a.diff": HEADER + HUNK}).build("--strict")
    (excerpt,) = site.excerpts()
    page = read_page(site, f"book/e/{excerpt['id']}")
    assert list(page.lines.values()) == HUNK.splitlines()[1:]
    numbers = [values["data-number"] for _, values in page.tags if "data-number" in values]
    assert numbers == ["7", "", "", "17", "8", "18", "9", "19"]
    assert [tag for tag, _ in page.tags if tag in ("del", "ins")] == ["del", "ins"]
    assert "(was old.go)" in page.text


def test_removed_code_declares_nothing(tmp_path):
    (annotated,) = annotate_seed(read_seed(tmp_path, HEADER + HUNK), GLOSSARY).excerpts
    assert [each.name for each in annotated.outline.declarations] == ["Open"]
