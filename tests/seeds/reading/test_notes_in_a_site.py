"""What a build says about notes and files, and where the links in notes lead."""

import pytest
from crawling import dead_links, read_page
from seed_files import read_folder
from sites import new_site

CODE = "func Take() error {\n\tspend()\n\treturn nil\n}\n"
DEEP = "".join(f"{'  ' * depth}- level {depth}\n" for depth in range(40))
NOTES = f"""\
## Take

> func Take(

See [the review](../../docs/reviews/a.md#why), [the same](../docs/reviews/a.md) and [a line](#L2).
Not [this](/A.md),
nor [that](#later).

{DEEP}
The end.
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    renamed = "diff --git a/a.go b/b.go\nsimilarity index 100%\nrename from a.go\nrename to b.go\n"
    seeds = {"a.txt": CODE, "a.txt.notes.md": NOTES, "README.md": f"```go\n{CODE}```\n", "moved.diff": renamed}
    site = new_site(folder / "site", seeds).write({"docs/reviews/a.md": "# A\n\n## Why\n"})
    said = site.seedbook("build").stderr.splitlines()
    return site, said, read_page(site, f"book/e/{site.excerpts()[0]['id']}")


def test_links_in_notes_lead_to_pages_or_are_warned_of(built):
    site, said, page = built
    assert {"reviews/a/#why", "reviews/a/"} <= {link.rpartition("../")[2] for link in page.links}
    assert dead_links(site.root / "site") == []
    assert [line for line in said if line.startswith("warning")] == [
        "warning: seeds/a.txt.notes.md:6: the link to /A.md leads to no page of this site",
        "warning: seeds/a.txt.notes.md:7: the link to #later leads to no page of this site",
    ]


def test_a_skipped_readme_gets_a_line(built):
    assert [line.split(": ")[1] for line in built[1] if line.startswith("note: ")] == ["seeds/README.md"]


def test_a_deep_list_loses_nothing(built):
    assert "level 39" in built[2].text
    assert "The end." in built[2].text


def test_a_diff_with_no_hunk_says_what_it_does(built):
    assert "Renames a.go to b.go." in read_page(built[0], "book").text


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("### Take\n\n> func Take(\n\nIt pays.\n", "md:3: this quote of the code is in the introduction"),
        ("# Take\n\n> func Take(\n\nIt pays.\n", "md:3: this quote of the code is in the introduction"),
        ("Words first.\n\n> func Take(\n\nIt pays.\n", "md:3: this quote of the code is in the introduction"),
        ("## Take\n\n> func Take(\n\n##Spend\n\n> spend()\n\nPays.\n", "md:5: this is no heading until"),
        ("## Take\n\nAll.\n\n> func Take(\n\nPays.\n\n> spend()\n\nEnds.\n\n> return\n", "md:13: nothing stands under"),
    ],
)
def test_notes_that_would_land_elsewhere_are_warned_of(tmp_path, notes, cause):
    (warning,) = read_folder(tmp_path, {"a.txt": CODE, "a.txt.notes.md": notes})[1].warnings
    assert cause in warning
