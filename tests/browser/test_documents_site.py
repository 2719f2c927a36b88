"""A site of documents: its home page, its tabs, the names of its code, long embeds, and paper."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import read_page
from playwright.sync_api import expect
from repositories import Repo
from sites import Site, hosted

REMOTE = "https://github.com/acme/oven"
STEPS = "".join(f"\tstep({number})\n" for number in range(400))
SOURCE = f"package oven\n\n// step takes one.\nfunc step(n int) {{}}\n\nfunc Bake() {{\n{STEPS}}}\n"
WIDE = f"""\
```go
{"call(argument); " * 30}
```

|{" Heading |" * 14}
|{"-|" * 14}
|{" unbreakablyLongWord |" * 14}

##### About `api.Foo`

![](a.svg#gh-dark-mode-only) ![](a.svg#gh-light-mode-only)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("documents") / "oven", {"oven.go": SOURCE}, REMOTE)
    file = f"{REMOTE}/blob/{repo.head}/oven.go"
    front_matter = "---\nstatus: Accepted\ndate: 2024-05-06\nauthors:\n  - @ana\n---\n"
    repo.commit(
        {
            "design/baking.md": f"{front_matter}# Baking <&>\n\nIn [steps]({file}#L6-L407).\n\n{file}#L10\n\n{WIDE}",
            "design/20250102-cooling.md": "# Cooling",
            "design/alarm.md": "---\nstatus: Draft\n---\n# Alarm",
            "design/a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
            "oven.go": SOURCE.replace("step(300)", "step(-300)"),
        }
    )
    repo.seedbook("init", "website", "--reviews", "design")
    return Site(repo.root / "website").build("--strict")


@pytest.fixture(scope="module")
def url(site):
    with hosted(site.root / "site") as address:
        yield address


def test_the_home_page_is_a_table_of_all_documents_that_can_be_sorted(page, url):
    page.goto(url)
    titles = page.locator(".sb-reviews td:first-child > a")
    expect(titles).to_have_text(["Cooling", "Baking <&>", "Alarm"])
    expect(page.locator(".sb-reviews tbody tr").nth(1).locator("td")).to_have_text(
        ["Baking <&> @ana", "Accepted", "2024-05-06", "1 of 2 changed"]
    )
    for column, order in [
        ("Document", ["Alarm", "Baking <&>", "Cooling"]),
        ("Status", ["Baking <&>", "Alarm", "Cooling"]),
        ("Status", ["Alarm", "Baking <&>", "Cooling"]),
        ("Cited code", ["Baking <&>", "Alarm", "Cooling"]),
    ]:
        page.get_by_role("button", name=column).click()
        expect(titles).to_have_text(order)
    assert page.locator(".sb-card").count() == 0

    page.set_viewport_size({"width": 320, "height": 553})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    results = Axe().run(page, context=".sb-reviews")
    assert results.violations_count == 0, results.generate_report()
    page.get_by_text("1 of 2 changed").click()
    expect(page.locator(".sb-change:target > h3")).to_be_in_viewport()


def test_empty_tabs_are_left_out_and_code_goes_by_its_documents_title(page, url, site):
    page.goto(url)
    expect(page.locator(".md-tabs__link")).to_have_text(["Home", "Documents", "Code", "Symbols"])
    code = read_page(site, "book").text
    assert ("Baking <&>" in code, "baking.txt" in code) == (True, False)


def test_a_long_fold_opens_on_the_nearest_lines_and_their_names_have_tips(page, url):
    page.goto(f"{url}reviews/design/baking/")
    below = page.locator("[data-embed] .sb-context").last
    below.locator("summary").click()
    expect(below.locator("code").first).to_have_text("step(4)")
    expect(below).to_contain_text("247 more lines upstream")
    below.locator("code a").first.hover()
    expect(page.locator(".sb-tip")).to_contain_text("step takes one.")


def test_paper_is_dark_on_white_with_nothing_cut_off(page, url):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 640, "height": 900})
    page.goto(f"{url}reviews/design/baking/")
    shown = page.locator("article img:visible")
    expect(shown).to_have_attribute("src", "../a.svg#gh-dark-mode-only")
    expect(page.locator("h5")).to_have_css("text-transform", "none")

    page.emulate_media(media="print")
    expect(shown).to_have_attribute("src", "../a.svg#gh-light-mode-only")
    for text in ("h1", ".sb-fence > code", ".sb-history .sb-added"):
        colour = page.locator(text).first.evaluate("each => getComputedStyle(each).color.match(/\\d+/g).slice(0, 3)")
        assert max(map(int, colour)) < 100, text
    is_cut_off = "each => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth"
    assert [page.locator(wide).evaluate(is_cut_off) for wide in (".sb-fence > code", "article table")] == [False, False]
