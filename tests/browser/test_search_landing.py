"""Whatever a page shows is found, and its result opens at that place."""

import shutil

import pytest
from playwright.sync_api import expect
from repositories import Book, Repo
from searching import ask, open_search
from sites import Site, hosted, new_site

MARK = "mark[data-md-highlight]"
SHARED = "func isEmpty(tray []int) bool {\n\treturn len(tray) == 0\n}\n"
OVEN = f"""\
package oven

// Kelvin is counted from absolute zero.
type Kelvin int

func Bake(door Door) {{
	preheated := true
	defer door.Shut()
	warm(Kelvin(450), preheated)
}}

{SHARED}"""
FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(60))
GUIDE = f"""\
# Guide

A crumb comes first, with a remark.[^1]

## Long

{FILLER}The *last*  crumb
of many.

{FILLER}=== "Open"

    Plain.

=== "Closed"

    ### Proofing

    Overnight.

<details><summary>More</summary>Sourdough</details>

## Rising

{FILLER}Buy yeast.

{FILLER}Feed the yeast.

{FILLER}Feed the yeast.

{FILLER}[^1]: Rye flour.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("landing")
    files = {"go.mod": "module example.com/oven\n", "oven.go": OVEN, "rack/rack.go": f"package rack\n\n{SHARED}"}
    repo = Repo(root / "oven", files, "https://github.com/acme/oven")
    book = Book(root / "site", dict.fromkeys(["c.txt", "d.txt"], "func knead() {}\n"))
    book.write({"mkdocs.yml": None, "docs/guide.md": GUIDE})
    new_site(book.root)
    book.add(repo, "oven.go:8-9", "oven.go:12-14", to="a.txt")
    book.add(repo, "rack/rack.go:3-5", to="b.txt")
    edits = {"oven.go": OVEN.replace("Shut", "Latch"), "rack/rack.go": files["rack/rack.go"].replace("== 0", "< Least")}
    repo.commit(edits, "Stop the draught")
    book.sync(repo)
    return book.build()


@pytest.fixture(scope="module")
def url(site):
    with hosted(site.root / "site") as address:
        yield address


def open_first_result(page):
    page.locator(".sb-hit-head").first.click()
    page.wait_for_url(lambda address: "/search/" not in address)


@pytest.mark.parametrize(
    ("query", "label", "marked"),
    [
        ("latch", "Now", "defer door.Latch()"),
        ("least", "Now", "return len(tray) < Least"),  # only beside the second copy
        ("preheated :=", "context", "preheated := true"),
        ("draught", "commit", "Stop the draught"),
        ("last deferred first", "Explained beside", "The call runs when the function returns"),
        ('"last crumb of"', "Guide", "last crumb of"),
        ("sourdough", "Guide", "Sourdough"),
    ],
)
def test_a_result_is_labelled_and_opens_where_its_text_shows(page, url, query, label, marked):
    open_search(page, url, query)
    expect(page.locator(".sb-hit").first).to_contain_text(label)
    open_first_result(page)
    expect(page.locator(MARK).first).to_be_in_viewport()
    assert marked.replace(" ", "") in "".join("".join(page.locator(MARK).all_text_contents()).split())


def test_the_tip_on_a_name_shows_on_the_line_that_uses_it(page, url):
    open_search(page, url, "absolute zero")
    open_first_result(page)
    expect(page.locator("[data-selected]")).to_contain_text("Kelvin(450)")
    page.mouse.move(900, 700)
    page.wait_for_timeout(400)  # by when a tip that nothing holds open has gone
    expect(page.locator(".sb-tip")).to_contain_text("absolute zero")


@pytest.mark.parametrize("row", range(3))
def test_each_match_in_a_section_opens_at_its_own_line(page, url, row):
    open_search(page, url, "yeast")
    page.locator(".sb-hit-line").nth(row).click()
    expect(page.locator("p", has_text="yeast").nth(row).locator(MARK)).to_be_in_viewport()


def test_a_result_opens_in_the_seed_that_was_asked_for_though_no_mark_tells_it(page, url):
    open_search(page, url, "seed:d.txt knead")
    open_first_result(page)
    expect(page.locator(".sb-excerpt")).to_have_attribute("data-seed", "d.txt")
    expect(page.locator("[data-selected]")).to_contain_text("knead")


@pytest.mark.parametrize(("query", "target"), [("proofing", "#proofing"), ("rye", "[id='fn:1']")])
def test_a_heading_in_a_closed_tab_and_a_footnote_open(page, url, query, target):
    open_search(page, url, query)
    open_first_result(page)
    expect(page.locator(target)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "path"),
    [("isEmpty", "oven.go"), ("isEmpty path:rack/", "rack/rack.go"), ("isEmpty seed:b.txt", "rack/rack.go")],
)
def test_a_result_opens_the_copy_that_matched(page, url, query, path):
    open_search(page, url, query)
    expect(page.locator("[data-excerpt] .sb-hit-facts")).to_contain_text(path)
    open_first_result(page)
    expect(page.locator(".sb-excerpt")).to_have_attribute("data-origin", path)
    expect(page.locator("[data-selected]")).to_contain_text("isEmpty")


def test_materials_search_highlight_marks_every_match(page, site, tmp_path, host):
    copy = Site(shutil.copytree(site.root, tmp_path / "copy"))
    config = (copy.root / "mkdocs.yml").read_text("utf-8").replace("features: [", "features: [search.highlight, ")
    url = host(copy.write({"mkdocs.yml": config}).build())
    open_search(page, url, "crumb")
    assert ask(page, [None]) == [[]]
    open_first_result(page)
    expect(page.locator(MARK)).to_have_text(["crumb", "crumb"])
    open_search(page, url, "tray")
    open_first_result(page)
    expect(page.locator(f".sb-text {MARK}")).to_have_text(["tray", "tray"])
    expect(page.locator("[data-selected]")).to_have_text("func isEmpty(tray []int) bool {")
    page.goto(f"{url}guide/?h=flour+remark")
    expect(page.locator(MARK)).to_have_text(["remark", "flour"])
